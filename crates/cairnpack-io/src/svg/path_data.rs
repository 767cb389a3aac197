//! The `d` of a path, as curves.

use std::f64::consts::{PI, TAU};

use cairnpack_core::Result;
use cairnpack_core::drawing::{Arc, Curve};
use glam::DVec2;
use svgtypes::{PathParser, PathSegment};

use super::space::unreadable;

/// Curves that follow each other, end to start.
pub type Subpath = Vec<Curve>;

/// Whether two points differ by no more than the rounding of relative moves.
fn coincide(a: DVec2, b: DVec2) -> bool {
    a.distance(b) <= 1e-12 * a.length().max(1.0)
}

pub fn line(from: DVec2, to: DVec2) -> Option<Curve> {
    (!coincide(from, to)).then_some(Curve::Line { from, to })
}

/// The line that a subpath lacks to be closed.
pub fn closing_line(subpath: &[Curve]) -> Option<Curve> {
    line(subpath.last()?.end(), subpath.first()?.start())
}

fn bezier(points: &[DVec2]) -> Option<Curve> {
    points.iter().any(|&point| !coincide(points[0], point)).then(|| Curve::bezier(points))
}

/// An arc from its ends, as in the implementation notes of the SVG standard.
fn arc(ends: [DVec2; 2], radii: DVec2, degrees: f64, large: bool, rising: bool) -> Option<Curve> {
    let [from, to] = ends;
    if radii.min_element() == 0.0 || coincide(from, to) {
        return line(from, to);
    }
    let axis = DVec2::from_angle(degrees.to_radians());
    // Half the chord, in a frame where the ellipse is the unit circle.
    let half = DVec2::new(axis.dot(to - from), axis.perp_dot(to - from)) / radii / 2.0;
    // Radii that are too small grow until they reach.
    let growth = half.length().max(1.0);
    let (half, radii) = (half / growth, radii * growth);
    let slack = 1.0 - half.length_squared();
    let aside = if slack < 1e-14 { 0.0 } else { slack.sqrt() };
    let centre = half.normalize().perp() * if large == rising { -aside } else { aside };
    let minor = if aside == 0.0 { PI } else { 2.0 * libm::atan2(half.length(), aside) };
    let (u, v, first) = (axis * radii.x, axis.perp() * radii.y, -half - centre);
    Some(Curve::Arc(Arc {
        centre: from.midpoint(to) + u * centre.x + v * centre.y,
        u,
        v,
        start: libm::atan2(first.y, first.x),
        sweep: if large { TAU - minor } else { minor } * if rising { 1.0 } else { -1.0 },
    }))
}

pub fn parse(data: &str) -> Result<Vec<Subpath>> {
    use PathSegment as S;

    let (mut subpaths, mut curves) = (Vec::new(), Subpath::new());
    let (mut start, mut at) = (DVec2::ZERO, DVec2::ZERO);
    // The last control point of the segment before, if that was a quadratic or a cubic.
    let (mut quadratic, mut cubic) = (None, None);
    for segment in PathParser::from(data) {
        let segment = segment.map_err(|error| unreadable("d", data, error))?;
        let origin = if segment.is_abs() { DVec2::ZERO } else { at };
        let point = |x, y| origin + DVec2::new(x, y);
        let mirrored = |control: Option<DVec2>| control.map_or(at, |control| 2.0 * at - control);
        let [smooth_quadratic, smooth_cubic] = [quadratic.take(), cubic.take()].map(mirrored);
        let to = match segment {
            S::ClosePath { .. } => start,
            S::HorizontalLineTo { x, .. } => at.with_x(origin.x + x),
            S::VerticalLineTo { y, .. } => at.with_y(origin.y + y),
            S::MoveTo { x, y, .. }
            | S::LineTo { x, y, .. }
            | S::CurveTo { x, y, .. }
            | S::SmoothCurveTo { x, y, .. }
            | S::Quadratic { x, y, .. }
            | S::SmoothQuadratic { x, y, .. }
            | S::EllipticalArc { x, y, .. } => point(x, y),
        };
        curves.extend(match segment {
            S::MoveTo { .. } => None,
            S::CurveTo { x1, y1, x2, y2, .. } => {
                bezier(&[at, point(x1, y1), *cubic.insert(point(x2, y2)), to])
            }
            S::SmoothCurveTo { x2, y2, .. } => {
                bezier(&[at, smooth_cubic, *cubic.insert(point(x2, y2)), to])
            }
            S::Quadratic { x1, y1, .. } => bezier(&[at, *quadratic.insert(point(x1, y1)), to]),
            S::SmoothQuadratic { .. } => bezier(&[at, *quadratic.insert(smooth_quadratic), to]),
            S::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, .. } => {
                arc([at, to], DVec2::new(rx, ry).abs(), x_axis_rotation, large_arc, sweep)
            }
            _ => line(at, to),
        });
        at = to;
        if matches!(segment, S::MoveTo { .. } | S::ClosePath { .. }) {
            start = to;
            subpaths.push(std::mem::take(&mut curves));
        }
    }
    subpaths.push(curves);
    subpaths.retain(|subpath| !subpath.is_empty());
    Ok(subpaths)
}
