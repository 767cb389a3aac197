//! The elements that draw something, as curves in their own coordinates.

use std::f64::consts::{FRAC_PI_2, TAU};

use cairnpack_core::drawing::{Arc, Curve};
use cairnpack_core::{Error, Result};
use glam::DVec2;
use roxmltree::Node;
use svgtypes::NumberListParser;

use super::document::name;
use super::path_data::{self, Subpath, closing_line, line};
use super::space::{Lengths, unreadable};

/// The subpaths of an element; none if it is no figure, or has no size.
pub fn subpaths(lengths: Lengths) -> Result<Vec<Subpath>> {
    let (node, point) = (lengths.node, |names| lengths.point(names));
    let curves = match name(node) {
        "path" => return path_data::parse(node.attribute("d").unwrap_or_default()),
        "line" => line(point(["x1", "y1"])?, point(["x2", "y2"])?).into_iter().collect(),
        "polyline" => polyline(node)?,
        "polygon" => {
            let mut curves = polyline(node)?;
            curves.extend(closing_line(&curves));
            curves
        }
        "circle" => {
            let diagonal = lengths.viewport.map(|size| size.length() / 2f64.sqrt());
            let radius = lengths.get("r", diagonal)?.unwrap_or_default();
            ellipse(point(["cx", "cy"])?, size(DVec2::splat(radius))?)
        }
        "ellipse" => ellipse(point(["cx", "cy"])?, radii(lengths)?),
        "rect" => {
            let size = size(point(["width", "height"])?)?;
            rectangle(point(["x", "y"])?, size, radii(lengths)?.min(size / 2.0))
        }
        _ => Vec::new(),
    };
    Ok(if curves.is_empty() { Vec::new() } else { vec![curves] })
}

fn size(size: DVec2) -> Result<DVec2> {
    let negative = || Error::new("a size or radius is negative", "give a positive one");
    (size.min_element() >= 0.0).then_some(size).ok_or_else(negative)
}

/// Either radius stands in for the other.
fn radii(lengths: Lengths) -> Result<DVec2> {
    let [x, y] = lengths.pair(["rx", "ry"])?;
    size([x.or(y), y.or(x)].map(Option::unwrap_or_default).into())
}

fn polyline(node: Node) -> Result<Subpath> {
    let text = node.attribute("points").unwrap_or_default().trim();
    let numbers =
        NumberListParser::from(text).map(|n| n.map_err(|e| unreadable("points", text, e)));
    let numbers = numbers.collect::<Result<Vec<f64>>>()?;
    let (points, []) = numbers.as_chunks::<2>() else {
        return Err(unreadable("points", text, "the last has no y"));
    };
    Ok(points.windows(2).filter_map(|ends| line(ends[0].into(), ends[1].into())).collect())
}

fn upright_arc(centre: DVec2, radii: DVec2, start: f64, sweep: f64) -> Option<Curve> {
    let arc = Arc { centre, u: radii.with_y(0.0), v: radii.with_x(0.0), start, sweep };
    (radii.min_element() > 0.0).then_some(Curve::Arc(arc))
}

fn ellipse(centre: DVec2, radii: DVec2) -> Subpath {
    upright_arc(centre, radii, 0.0, TAU).into_iter().collect()
}

fn rectangle(corner: DVec2, size: DVec2, radii: DVec2) -> Subpath {
    if size.min_element() == 0.0 {
        return Vec::new();
    }
    let radii = if radii.min_element() > 0.0 { radii } else { DVec2::ZERO };
    let (low, high) = (corner + radii, corner + size - radii);
    let centres = [low, low.with_x(high.x), high, low.with_y(high.y)];
    let outwards = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X];
    let side_and_corner = |i: usize| {
        let (from, to, out) = (centres[i], centres[(i + 1) % 4], outwards[i] * radii);
        let start = (i as f64 - 1.0) * FRAC_PI_2;
        [line(from + out, to + out), upright_arc(to, radii, start, FRAC_PI_2)]
    };
    (0..4).flat_map(side_and_corner).flatten().collect()
}
