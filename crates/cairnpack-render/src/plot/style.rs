//! What all parts of a plot are drawn with.

use plotters::coord::Shift;
use plotters::prelude::*;

/// Plotters draws on whole coordinates, so each pixel of the page is this many of them.
pub const FINE: i32 = 4;

pub const FONT: &str = "DejaVu Sans, Verdana, sans-serif";

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub const INK: RGBColor = RGBColor(40, 44, 52);

pub fn font(size: i32) -> TextStyle<'static> {
    (FONT, size * FINE).into_font().color(&INK)
}

/// Text that XML can hold, with its middle left out if it has more than `most` characters.
pub fn legible(text: &str, most: usize) -> String {
    let plain = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
    let characters: Vec<char> = plain.chars().collect();
    if characters.len() <= most {
        return plain;
    }
    let (head, tail) = (&characters[..most / 2], &characters[characters.len() - most / 2..]);
    head.iter().chain(&['…']).chain(tail).collect()
}
