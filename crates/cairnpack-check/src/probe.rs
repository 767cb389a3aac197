//! Questions about single points and pairs of a layout, which may be asked from many threads.

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, Layout};
use glam::{DAffine3, DVec3};

use crate::body::{Body, Form};
use crate::contact::{interest, touch};
use crate::depth::depth;
use crate::patch::Interest;
use crate::walls::{Walls, farthest};

/// A well-formed layout, ready for queries. Bodies are indices of its placements.
pub struct Probe<'a> {
    layout: &'a Layout,
    forms: Vec<Form<'a>>,
    walls: Option<Walls<'a>>,
}

impl<'a> Probe<'a> {
    /// Prepares a layout's shapes and container.
    pub fn new(layout: &'a Layout) -> Self {
        Self::within(layout, layout.container.as_ref())
    }

    /// The same with another container.
    pub fn within(layout: &'a Layout, container: Option<&'a Geometry>) -> Self {
        let walls = container.map(|own| Walls::new(own, layout.dimension));
        Self { layout, forms: Form::all(layout), walls }
    }

    fn body(&self, index: usize) -> Body<'_> {
        Body::new(&self.forms, &self.layout.placements[index])
    }

    /// The sizes of a shape.
    pub fn metrics(&self, shape: usize) -> &Metrics {
        &self.forms[shape].metrics
    }

    /// How far a point, in a shape's own coordinates, lies outside it; negative inside.
    pub fn distance_to_shape(&self, shape: usize, point: DVec3) -> f64 {
        self.forms[shape].signed_distance(point)
    }

    /// How far a shape reaches from a point in its own coordinates.
    pub fn reach(&self, shape: usize, from: DVec3) -> f64 {
        let to_world = DAffine3::from_translation(-from);
        let body = Body { form: &self.forms[shape], to_world, scale: 1.0, hollow: false };
        farthest(&body, DVec3::length)
    }

    /// The greatest coordinate of a body along a unit direction.
    pub fn extent(&self, body: usize, direction: DVec3) -> f64 {
        self.body(body).extent(direction)
    }

    /// Whether a point lies in a body.
    pub fn covers(&self, body: usize, point: DVec3) -> bool {
        let body = self.body(body);
        // The map is a scaled rotation, so its transpose all but inverts it.
        let turned = body.to_world.matrix3.transpose() * (point - body.origin());
        body.form.contains(turned / (body.scale * body.scale))
    }

    /// Whether a point lies in the container, as any does on open ground.
    pub fn is_in_container(&self, point: DVec3) -> bool {
        let mut cavities = self.walls.iter().map(Walls::cavity);
        cavities.all(|cavity| cavity.form.contains(point - cavity.origin()))
    }

    /// How far a point lies inside the container; negative outside, and infinite on open ground.
    pub fn depth_in_container(&self, point: DVec3) -> f64 {
        self.walls.as_ref().map_or(f64::INFINITY, |walls| -walls.cavity().signed_distance(point))
    }

    /// How deep two bodies overlap. A depth below `above` may be overstated, up to that.
    pub fn depth(&self, [first, second]: [usize; 2], above: f64) -> f64 {
        depth(&self.body(first), &self.body(second), Interest { above, reach: 0.0 })
    }

    /// How far a body sticks out of the container, in the same way; 0 on open ground.
    pub fn protrusion(&self, body: usize, above: f64) -> f64 {
        let interest = Interest { above, reach: 0.0 };
        self.walls.as_ref().map_or(0.0, |walls| walls.protrusion(&self.body(body), interest))
    }

    /// Whether two bodies, the second moved by `shift`, overlap or are no farther apart than `gap`
    /// times the smaller gauge.
    pub fn touch(&self, [first, second]: [usize; 2], shift: DVec3, gap: f64) -> bool {
        let (a, mut b) = (self.body(first), self.body(second));
        b.to_world.translation += shift;
        touch(&a, &b, gap * a.gauge().min(b.gauge()))
    }

    /// Whether a body is no farther from the container's boundary than `gap` times its gauge.
    pub fn touches_container(&self, body: usize, gap: f64) -> bool {
        let body = self.body(body);
        let gap = gap * body.gauge();
        self.walls.as_ref().is_some_and(|walls| walls.protrusion(&body, interest(gap)) >= -gap)
    }
}
