//! The lines along which a shape is cut, for every format.

use std::f64::consts::TAU;

use cairnpack_core::drawing::{Arc, Curve, Path, Pen, Role, Stroke};
use cairnpack_core::{Geometry, Shape, boundary};
use cairnpack_geom::polygon;
use glam::DVec2;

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
