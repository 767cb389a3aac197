//! Colours as CSS writes them, and when two count as one.

use cairnpack_core::drawing::Rgb;
use color::Srgb;

pub const WHITE: Rgb = [255; 3];

/// A colour in sRGB, and whether it is wholly transparent.
pub fn parse(text: &str) -> Option<(Rgb, bool)> {
    let own = color::parse_color(text.trim()).ok()?.to_alpha_color::<Srgb>().to_rgba8();
    Some(([own.r, own.g, own.b], own.a == 0))
}

/// Whether two colours differ by no more than a conversion rounds them.
pub fn are_alike(a: Rgb, b: Rgb) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 3)
}
