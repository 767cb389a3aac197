//! The rings of a user's part, and which of its holes matter.

use std::f64::consts::PI;

use cairnpack_core::mass::Moments;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::polygon::{self, Ring};
use glam::DVec2;

/// A disc is nested as the polygon around it, which touches it in rows and in a honeycomb.
const DISC_SIDES: usize = 48;
const LEAST_EDGE: f64 = 1e-11;
/// The width of a finely drawn ring is taken across so many of its edges.
const WIDTHS_TRIED: usize = 64;

/// Measures of a ring that those of any ring around it exceed.
#[derive(Clone, Copy)]
pub struct Reach {
    area: f64,
    /// Of the convex hull.
    girth: f64,
    width: f64,
}

impl Reach {
    fn of(ring: &[DVec2]) -> Self {
        let hull = polygon::convex_hull(ring.iter().copied());
        let across = |(a, b): polygon::Edge| {
            hull.iter().map(|&p| (b - a).perp_dot(p - a)).fold(0.0, f64::max) / a.distance(b)
        };
        let widths = polygon::edges(&hull).step_by(hull.len().div_ceil(WIDTHS_TRIED)).map(across);
        Self {
            area: polygon::signed_area(ring).abs(),
            girth: polygon::edges(&hull).map(|(a, b)| a.distance(b)).sum(),
            width: widths.fold(f64::MAX, f64::min),
        }
    }

    fn may_hold(&self, part: &Self, spacing: f64) -> bool {
        // The widths of fine rings are estimates.
        let [rounding, estimate] = [1.0 + 1e-9, 1.05];
        part.area <= self.area * rounding
            && part.girth + 2.0 * PI * spacing <= self.girth * rounding
            && part.width + 2.0 * spacing <= self.width * estimate
    }
}

pub struct Outline {
    /// Each with the solid on its left; the holes follow the first.
    rings: Vec<Ring>,
    /// The centre of mass.
    pub centre: DVec2,
    pub reach: Reach,
}

/// A ring about another origin and in another unit.
pub fn rescaled(ring: &[DVec2], origin: DVec2, unit: f64) -> Ring {
    let mut own: Ring = ring.iter().map(|&p| (p - origin) / unit).collect();
    // An edge this short has no direction to speak of, and may even have become a point.
    let least = LEAST_EDGE * polygon::signed_area(&own).abs().sqrt();
    own.dedup_by(|next, kept| next.distance(*kept) < least);
    let first = own[0];
    own.pop_if(|last| last.distance(first) < least);
    own
}

impl Outline {
    pub fn new(geometry: &Geometry) -> Self {
        let rings = match *geometry {
            Geometry::Ball { radius } => {
                let half = PI / DISC_SIDES as f64;
                let corners = polygon::circle(radius / libm::cos(half), DISC_SIDES).into_iter();
                vec![corners.map(|p| DVec2::from_angle(half).rotate(p)).collect()]
            }
            _ => boundary::rings(geometry, 0),
        };
        let centre = Moments::of(geometry, 2).centre.truncate();
        Self { reach: Reach::of(&rings[0]), rings, centre }
    }

    /// Fills the holes in which none of the parts can lie.
    pub fn keep_holes_for(&mut self, parts: &[Reach], spacing: f64) {
        let mut holes = self.rings.split_off(1);
        holes.retain(|hole| {
            let hole = Reach::of(hole);
            parts.iter().any(|part| hole.may_hold(part, spacing))
        });
        self.rings.extend(holes);
    }

    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| polygon::signed_area(ring)).sum()
    }

    /// About its centre.
    pub fn in_units_of(&self, unit: f64) -> Vec<Ring> {
        self.rings.iter().map(|ring| rescaled(ring, self.centre, unit)).collect()
    }
}
