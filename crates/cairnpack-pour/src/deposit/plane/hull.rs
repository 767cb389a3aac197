//! Convex hulls of true shapes, which say where a body may enter.

use cairnpack_geom::polygon::{self, Ring};
use glam::DVec2;

use super::outline::{Outline, Pose};

/// The corners of a convex polygon, anticlockwise, or the centre of a disc.
pub struct Hull {
    points: Ring,
    radius: f64,
}

impl Hull {
    pub fn of(shape: &Outline) -> Self {
        let points = shape.corners.iter().map(|corner| corner.point);
        let points = if shape.is_disc() { points.collect() } else { polygon::convex_hull(points) };
        Self { points, radius: shape.corners[0].radius }
    }

    pub fn placed(&self, scale: f64, pose: Pose) -> Self {
        let points = self.points.iter().map(|&p| pose.centre + pose.rotation.rotate(p) * scale);
        Self { points: points.collect(), radius: self.radius * scale }
    }

    /// The least and the greatest coordinate along a unit direction.
    pub fn span(&self, direction: DVec2) -> [f64; 2] {
        let along = self.points.iter().map(|point| point.dot(direction));
        let [low, high] =
            along.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)]);
        [low - self.radius, high + self.radius]
    }

    /// The span along x when it is turned.
    pub fn width(&self, rotation: DVec2) -> [f64; 2] {
        self.span(DVec2::new(rotation.x, -rotation.y))
    }

    pub fn is_clear_of(&self, other: &Self) -> bool {
        self.faces_away(other) || other.faces_away(self)
    }

    /// Whether an edge, or for a disc a line to a corner, gives a direction that parts the two.
    fn faces_away(&self, other: &Self) -> bool {
        let parts = |direction: DVec2| {
            direction.try_normalize().is_some_and(|unit| self.span(unit)[1] < other.span(unit)[0])
        };
        match self.points[..] {
            [centre] => other.points.iter().any(|&point| parts(point - centre)),
            _ => polygon::edges(&self.points).any(|(a, b)| parts((a - b).perp())),
        }
    }
}
