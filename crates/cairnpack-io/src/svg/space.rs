//! Lengths, transforms and viewports.

use cairnpack_core::{Error, Result};
use glam::{DAffine2, DVec2};
use roxmltree::Node;
use svgtypes::{
    Align, AspectRatio, TransformListParser, TransformListToken, TransformOrigin, ViewBox,
};

use super::cascade::Declared;
use super::values::Rulers;

pub fn unreadable(name: &str, text: &str, why: impl std::fmt::Display) -> Error {
    let cause = format!("`{name}=\"{text:.40}\"` can't be read: {why}");
    Error::new(cause, "correct it, or save the drawing again as plain SVG")
}

/// The lengths of an element, in user units.
#[derive(Clone, Copy)]
pub struct Lengths<'a> {
    pub node: Node<'a, 'a>,
    pub declared: &'a Declared,
    /// What percentages are of, if that is known.
    pub viewport: Option<DVec2>,
    pub rulers: Rulers,
}

impl Lengths<'_> {
    /// From its style or its attribute. `whole` is what a percentage is of.
    pub fn get(self, name: &str, whole: Option<f64>) -> Result<Option<f64>> {
        self.of(name, self.declared.get(name).or(self.node.attribute(name)), whole)
    }

    pub fn of(self, name: &str, text: Option<&str>, whole: Option<f64>) -> Result<Option<f64>> {
        let given = text.map(str::trim).filter(|text| !["", "auto"].contains(text));
        let Some(text) = given else { return Ok(None) };
        let length = self.rulers.parse(text).map_err(|error| unreadable(name, text, error))?;
        let measured = self.rulers.measure(length, whole);
        measured.map(Some).ok_or_else(|| unreadable(name, text, "the page has no size"))
    }

    /// Two lengths along x and y.
    pub fn pair(self, names: [&str; 2]) -> Result<[Option<f64>; 2]> {
        let along = |axis: usize| self.get(names[axis], self.viewport.map(|size| size[axis]));
        Ok([along(0)?, along(1)?])
    }

    /// A point, whose missing coordinates are 0.
    pub fn point(self, names: [&str; 2]) -> Result<DVec2> {
        Ok(self.pair(names)?.map(Option::unwrap_or_default).into())
    }
}

/// An element's transform, about its `transform-origin`.
pub fn own_transform(Lengths { declared, viewport, rulers, .. }: Lengths) -> Result<DAffine2> {
    let Some(map) = declared.get("transform").map(transform).transpose()? else {
        return Ok(DAffine2::IDENTITY);
    };
    if let Some(own) = declared.get("transform-box").filter(|&own| own != "view-box") {
        return Err(unreadable("transform-box", own, "only view-box is supported"));
    }
    let Some(text) = declared.get("transform-origin") else { return Ok(map) };
    let refuse = |why: &str| unreadable("transform-origin", text, why);
    let origin: TransformOrigin = text.parse().map_err(|_| refuse("it is no position"))?;
    let x = rulers.measure(origin.x_offset, viewport.map(|size| size.x));
    let y = rulers.measure(origin.y_offset, viewport.map(|size| size.y));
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

/// The corner and the size of an element's `viewBox`.
pub fn view_box(node: Node) -> Result<Option<(DVec2, DVec2)>> {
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
