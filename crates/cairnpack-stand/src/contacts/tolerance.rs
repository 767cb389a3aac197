//! How near is touching, and how level is flat.

use glam::DVec3;

/// However wide the gap, a line that rises more steeply than this isn't level.
const MAX_SLOPE: f64 = 0.05;
/// A line is level if it rises by fewer gaps than this, over no more than a body's size.
const LEVEL_GAPS: f64 = 8.0;
/// Normals that differ by more than this, in radians, never share a contact.
const MAX_DOUBT: f64 = 0.01;
const ROUNDING: f64 = 1e-9;

/// For one pair of bodies.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub gap: f64,
    /// Faces whose common area is narrower than this only share an edge.
    pub flush: f64,
    /// The length of the smaller body.
    pub size: f64,
    /// How far facets may lie from the round surfaces that they stand for.
    pub sag: f64,
}

impl Tolerance {
    pub const EXACT: Self = Self { gap: 0.0, flush: 0.0, size: 1.0, sag: 0.0 };

    pub fn reach(self) -> f64 {
        self.gap + self.sag
    }

    /// The steepest slope at which a line of this length is level.
    pub fn slope(self, length: f64) -> f64 {
        (LEVEL_GAPS * self.gap / length.min(self.size)).clamp(ROUNDING, MAX_SLOPE)
    }

    /// Whether a step is level, or goes against a unit direction.
    pub fn trails(self, step: DVec3, direction: DVec3) -> bool {
        let length = step.length();
        length == 0.0 || step.dot(direction) <= self.slope(length) * length
    }

    pub fn is_level(self, step: DVec3, up: DVec3) -> bool {
        self.trails(step, up) && self.trails(step, -up)
    }

    /// By how much, in radians, the normal of something of this width may be off.
    pub fn doubt(self, width: f64) -> f64 {
        (2.0 * self.gap / width.min(self.size)).clamp(ROUNDING, MAX_DOUBT)
    }

    /// `flush`, or less beside something so narrow that nothing would be left of it.
    pub fn flush_beside(self, width: f64) -> f64 {
        self.flush.min(width / 4.0)
    }
}
