//! The lines along which a shape is cut, for every format.

use std::f64::consts::TAU;

use cairnpack_core::drawing::{Arc, Curve, Path, Pen, Role, Stroke, Text, control_points};
use cairnpack_core::{Geometry, Shape, boundary};
use cairnpack_geom::{Bounds, polygon};
use glam::DVec2;

use crate::assemble::Label;

/// What is written on a shape.
pub fn texts(shape: &Shape) -> &[Text] {
    shape.drawing.as_ref().map_or(&[], |drawing| &drawing.texts)
}

/// What a cut file says of a path of the part with this number.
pub fn label(part: usize, path: &Path) -> Label {
    let gaps = path.strokes.iter().filter(|stroke| stroke.pen.lifted);
    let width =
        |Stroke { curves, .. }: &Stroke| curves[0].start().distance(curves[curves.len() - 1].end());
    let gap = gaps.map(width).reduce(f64::max).map_or(0.0, |widest| {
        let points = control_points(path.curves());
        widest / Bounds::of(points.iter().map(|point| point.extend(0.0))).size().length()
    });
    Label { part, role: path.role, gap }
}

/// A shape's drawing, or else its exact boundary.
pub fn paths(shape: &Shape) -> Vec<Path> {
    let path = |(i, curves)| Path {
        role: if i == 0 { Role::Outline } else { Role::Hole },
        closed: true,
        strokes: vec![Stroke { pen: Pen::default(), curves }],
    };
    let lines = |ring: &polygon::Ring| {
        polygon::edges(ring).map(|(from, to)| Curve::Line { from, to }).collect()
    };
    match (&shape.drawing, &shape.geometry) {
        (Some(drawing), _) => drawing.paths.clone(),
        (None, &Geometry::Ball { radius }) => {
            vec![path((0, vec![Curve::Arc(Arc::circular(DVec2::ZERO, radius, 0.0, TAU))]))]
        }
        (None, other) => {
            boundary::rings(other, 0).iter().map(lines).enumerate().map(path).collect()
        }
    }
}
