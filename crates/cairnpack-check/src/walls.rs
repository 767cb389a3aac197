//! How far a body sticks out of its container.

use cairnpack_core::{Geometry, geometry};
use glam::{DAffine3, DVec3};

use crate::body::{Body, Form};
use crate::depth::depth;
use crate::patch::Interest;

/// A container, ready for queries.
pub struct Walls<'a> {
    form: Form<'a>,
}

impl<'a> Walls<'a> {
    pub fn new(container: &'a Geometry, dimension: usize) -> Self {
        Self { form: Form::new(container, dimension) }
    }

    /// The space inside, as a body.
    pub fn cavity(&self) -> Body<'_> {
        let to_world = DAffine3::from_translation(geometry::container_origin(self.form.geometry));
        Body { form: &self.form, to_world, scale: 1.0, hollow: false }
    }

    /// How far the body sticks out, or minus its clearance.
    pub fn protrusion(&self, body: &Body, interest: Interest) -> f64 {
        let beyond = |axis: usize, size: f64| {
            let direction = DVec3::AXES[axis];
            body.extent(-direction).max(body.extent(direction) - size)
        };
        let solid = Body { hollow: true, ..self.cavity() };
        match *self.form.geometry {
            Geometry::Box { ref size } => {
                // Most bodies are far inside, and their corners need no look.
                let own = body.bounds();
                let clear =
                    (0..size.len()).map(|axis| own.low[axis].min(size[axis] - own.high[axis]));
                let clear = clear.fold(f64::MAX, f64::min);
                if clear > interest.reach.max(0.0) && -clear <= interest.above {
                    return -clear;
                }
                (0..size.len()).map(|axis| beyond(axis, size[axis])).fold(f64::MIN, f64::max)
            }
            Geometry::Ball { radius } => farthest(body, DVec3::length) - radius,
            Geometry::Cylinder { radius, height, bore_radius } => {
                let out = beyond(2, height).max(farthest(body, |p| p.truncate().length()) - radius);
                let has_core = bore_radius.is_some_and(|bore| bore > 0.0);
                if has_core { out.max(depth(body, &solid, interest)) } else { out }
            }
            _ => depth(body, &solid, interest),
        }
    }
}

/// The greatest value over a body of a distance from a point or a line.
pub fn farthest(body: &Body, distance: impl Fn(DVec3) -> f64) -> f64 {
    let over = |points: &mut dyn Iterator<Item = DVec3>| {
        points.map(|p| distance(body.to_world.transform_point3(p))).fold(0.0, f64::max)
    };
    match *body.form.geometry {
        Geometry::Ball { radius } => distance(body.origin()) + radius * body.scale,
        Geometry::Capsule { radius, length } => {
            over(&mut [-0.5, 0.5].into_iter().map(|end| DVec3::Z * end * length))
                + radius * body.scale
        }
        _ if body.form.dimension == 2 => {
            over(&mut body.form.rings[0].iter().map(|p| p.extend(0.0)))
        }
        _ => over(&mut body.form.surface().tree.mesh.vertices.iter().copied()),
    }
}
