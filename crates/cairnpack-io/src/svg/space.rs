//! Lengths, transforms and viewports.

use cairnpack_core::{Error, Result};
use glam::{DAffine2, DVec2};
use roxmltree::Node;
use svgtypes::{
    Align, AspectRatio, Length, LengthUnit, TransformListParser, TransformListToken,
    TransformOrigin, ViewBox,
};

use super::cascade::Declared;

const PIXELS_PER_INCH: f64 = 96.0;
pub const MILLIMETRES_PER_PIXEL: f64 = 25.4 / PIXELS_PER_INCH;
/// The usual default, in pixels.
const FONT_SIZE: f64 = 16.0;

pub fn unreadable(name: &str, text: &str, why: impl std::fmt::Display) -> Error {
    let cause = format!("`{name}=\"{text:.40}\"` can't be read: {why}");
    Error::new(cause, "correct it, or save the drawing again as plain SVG")
}

/// A length in user units. `whole` is what a percentage is of, if that is known.
pub fn length(node: Node, name: &str, whole: Option<f64>) -> Result<Option<f64>> {
    let given = node.attribute(name).map(str::trim).filter(|text| !["", "auto"].contains(text));
    let Some(text) = given else { return Ok(None) };
    let length: Length = text.to_lowercase().parse().map_err(|e| unreadable(name, text, e))?;
    let pixels = in_user_units(length, whole);
    pixels.map(Some).ok_or_else(|| unreadable(name, text, "the page has no size"))
}

fn in_user_units(length: Length, whole: Option<f64>) -> Option<f64> {
    let unit = match length.unit {
        LengthUnit::None | LengthUnit::Px => Some(1.0),
        LengthUnit::In => Some(PIXELS_PER_INCH),
        LengthUnit::Cm => Some(10.0 / MILLIMETRES_PER_PIXEL),
        LengthUnit::Mm => Some(1.0 / MILLIMETRES_PER_PIXEL),
        LengthUnit::Pt => Some(PIXELS_PER_INCH / 72.0),
        LengthUnit::Pc => Some(PIXELS_PER_INCH / 6.0),
        LengthUnit::Em => Some(FONT_SIZE),
        LengthUnit::Ex => Some(FONT_SIZE / 2.0),
        LengthUnit::Percent => whole.map(|whole| whole / 100.0),
    };
    unit.map(|unit| length.number * unit)
}

/// Two lengths along x and y, within a viewport.
pub fn pair(node: Node, names: [&str; 2], viewport: Option<DVec2>) -> Result<[Option<f64>; 2]> {
    let along = |axis: usize| length(node, names[axis], viewport.map(|size| size[axis]));
    Ok([along(0)?, along(1)?])
}

/// A point, whose missing coordinates are 0.
pub fn point(node: Node, names: [&str; 2], viewport: Option<DVec2>) -> Result<DVec2> {
    Ok(pair(node, names, viewport)?.map(Option::unwrap_or_default).into())
}

/// An element's transform, about its `transform-origin`.
pub fn own_transform(declared: &Declared, viewport: Option<DVec2>) -> Result<DAffine2> {
    let Some(map) = declared.get("transform").map(transform).transpose()? else {
        return Ok(DAffine2::IDENTITY);
    };
    if let Some(own) = declared.get("transform-box").filter(|&own| own != "view-box") {
        return Err(unreadable("transform-box", own, "only view-box is supported"));
    }
    let Some(text) = declared.get("transform-origin") else { return Ok(map) };
    let refuse = |why: &str| unreadable("transform-origin", text, why);
    let origin: TransformOrigin = text.parse().map_err(|_| refuse("it is no position"))?;
    let x = in_user_units(origin.x_offset, viewport.map(|size| size.x));
    let y = in_user_units(origin.y_offset, viewport.map(|size| size.y));
    let origin = DVec2::from(x.zip(y).ok_or_else(|| refuse("the page has no size"))?);
    Ok(DAffine2::from_translation(origin) * map * DAffine2::from_translation(-origin))
}

/// A list of transforms. svgtypes would multiply them with the system's sine.
fn transform(text: &str) -> Result<DAffine2> {
    let slope = |degrees: f64| libm::tan(degrees.to_radians());
    let matrix = |columns: [f64; 6]| DAffine2::from_cols_array(&columns);
    // As a style, a transform names the units that the attribute implies.
    let plain = text.replace("px", "").replace("deg", "").replace("none", "");
    TransformListParser::from(&*plain).try_fold(DAffine2::IDENTITY, |before, token| {
        let next = match token.map_err(|error| unreadable("transform", text, error))? {
            TransformListToken::Matrix { a, b, c, d, e, f } => matrix([a, b, c, d, e, f]),
            TransformListToken::Translate { tx, ty } => DAffine2::from_translation([tx, ty].into()),
            TransformListToken::Scale { sx, sy } => DAffine2::from_scale([sx, sy].into()),
            TransformListToken::Rotate { angle } => DAffine2::from_angle(angle.to_radians()),
            TransformListToken::SkewX { angle } => matrix([1.0, 0.0, slope(angle), 1.0, 0.0, 0.0]),
            TransformListToken::SkewY { angle } => matrix([1.0, slope(angle), 0.0, 1.0, 0.0, 0.0]),
        };
        Ok(before * next)
    })
}

fn view_box(node: Node) -> Result<Option<(DVec2, DVec2)>> {
    let Some(text) = node.attribute("viewBox") else { return Ok(None) };
    let ViewBox { x, y, w, h } = text.parse().map_err(|e| unreadable("viewBox", text, e))?;
    Ok(Some((DVec2::new(x, y), DVec2::new(w, h))))
}

/// For an `svg` or `symbol` that is shown at `size`: the map from the coordinates within it, and
/// the size that percentages within it are of.
pub fn viewport(node: Node, size: Option<DVec2>) -> Result<(DAffine2, Option<DVec2>)> {
    let Some((corner, inner)) = view_box(node)? else { return Ok((DAffine2::IDENTITY, size)) };
    let size = size.unwrap_or(inner);
    let text = node.attribute("preserveAspectRatio").unwrap_or("xMidYMid");
    let ratio: AspectRatio =
        text.trim().parse().map_err(|e| unreadable("preserveAspectRatio", text, e))?;
    let stretch = size / inner;
    let scale = match ratio.align {
        Align::None => stretch,
        _ if ratio.slice => DVec2::splat(stretch.max_element()),
        _ => DVec2::splat(stretch.min_element()),
    };
    let share = DVec2::from(match ratio.align {
        Align::None | Align::XMinYMin => [0.0, 0.0],
        Align::XMidYMin => [0.5, 0.0],
        Align::XMaxYMin => [1.0, 0.0],
        Align::XMinYMid => [0.0, 0.5],
        Align::XMidYMid => [0.5, 0.5],
        Align::XMaxYMid => [1.0, 0.5],
        Align::XMinYMax => [0.0, 1.0],
        Align::XMidYMax => [0.5, 1.0],
        Align::XMaxYMax => [1.0, 1.0],
    });
    let shift = (size - inner * scale) * share - corner * scale;
    Ok((DAffine2::from_translation(shift) * DAffine2::from_scale(scale), Some(inner)))
}

/// The size of the page in pixels. A side in percent, or none, follows from the `viewBox`.
pub fn page_size(root: Node) -> Result<Option<DVec2>> {
    let side = |name| match root.attribute(name) {
        Some(text) if text.contains('%') => Ok(None),
        text => match length(root, name, None)? {
            Some(..=0.0) => Err(unreadable(name, text.unwrap_or_default(), "it is not positive")),
            side => Ok(side),
        },
    };
    Ok(match (side("width")?, side("height")?, view_box(root)?.map(|(_, size)| size)) {
        (Some(width), Some(height), _) => Some(DVec2::new(width, height)),
        (Some(width), None, Some(inner)) => Some(inner * (width / inner.x)),
        (None, Some(height), Some(inner)) => Some(inner * (height / inner.y)),
        (_, _, inner) => inner,
    })
}

/// Whether the page's size is in a unit of the real world.
pub fn has_true_size(root: Node) -> bool {
    let sides = ["width", "height"].into_iter().filter_map(|name| root.attribute(name));
    let mut sides = sides.map(|text| text.trim().to_lowercase());
    sides.any(|text| ["mm", "cm", "in", "pt", "pc"].iter().any(|unit| text.ends_with(unit)))
}
