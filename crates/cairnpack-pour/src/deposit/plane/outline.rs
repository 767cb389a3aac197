//! Boundaries in the plane, as corners that each know their two edges.

use std::ops::Range;

use cairnpack_geom::polygon::Ring;
use glam::DVec2;

use crate::deposit::turn::FLAT;

/// The most edges that share a bounding circle.
const STRETCH_EDGES: usize = 8;
/// Higher than ten million bodies can be stacked.
const ENDLESS: f64 = 1e10;

/// A corner and the edge that starts at it, with the solid on the left. A disc is a single corner
/// with a radius and no edges.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub point: DVec2,
    pub radius: f64,
    /// The directions to the next corner and to the one before.
    pub ahead: DVec2,
    pub behind: DVec2,
    pub length: f64,
    pub length_behind: f64,
    /// Whether it, and the next, can touch anything: a corner that points inwards can't.
    pub juts: [bool; 2],
}

impl Corner {
    pub fn is_disc(&self) -> bool {
        self.radius > 0.0
    }

    /// Of its edge, outwards.
    pub fn normal(&self) -> DVec2 {
        -self.ahead.perp()
    }

    /// Whether it, or its edge, comes within `reach` of a point.
    pub fn is_within(&self, reach: f64, point: DVec2) -> bool {
        let offset = point - self.point;
        let foot = self.ahead * offset.dot(self.ahead).max(0.0).min(self.length);
        offset.distance_squared(foot) <= (reach + self.radius) * (reach + self.radius)
    }

    /// The sine of the least angle by which its edges rise from a face with this normal.
    pub fn rise_from(&self, normal: DVec2) -> f64 {
        self.ahead.dot(normal).min(self.behind.dot(normal))
    }
}

/// Some corners in a row, with a circle that holds them and their edges.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub centre: DVec2,
    pub radius: f64,
    pub corners: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub corners: Vec<Corner>,
    pub stretches: Vec<Stretch>,
    /// The greatest distance from the origin of the coordinates in which it was made.
    pub reach: f64,
}

/// Where a body's centre of mass is, and the cosine and sine of its rotation.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub centre: DVec2,
    pub rotation: DVec2,
}

impl Outline {
    pub fn disc(radius: f64) -> Self {
        let none = DVec2::ZERO;
        let juts = [true; 2];
        Self {
            corners: vec![Corner {
                point: none,
                radius,
                ahead: none,
                behind: none,
                length: 0.0,
                length_behind: 0.0,
                juts,
            }],
            stretches: vec![Stretch { centre: none, radius, corners: 0..1 }],
            reach: radius,
        }
    }

    /// From rings that have the solid on their left.
    pub fn polygon(rings: &[Ring]) -> Self {
        let mut outline = Self::default();
        for ring in rings {
            let point = |i: usize| ring[i % ring.len()];
            let direction = |i: usize| (point(i + 1) - point(i)).normalize_or_zero();
            let juts = |i: usize| direction(i + ring.len() - 1).perp_dot(direction(i)) >= -FLAT;
            let first = outline.corners.len();
            outline.corners.extend((0..ring.len()).map(|i| Corner {
                point: point(i),
                radius: 0.0,
                ahead: direction(i),
                behind: -direction(i + ring.len() - 1),
                length: point(i).distance(point(i + 1)),
                length_behind: point(i).distance(point(i + ring.len() - 1)),
                juts: [juts(i), juts(i + 1)],
            }));
            for from in (0..ring.len()).step_by(STRETCH_EDGES) {
                let to = (from + STRETCH_EDGES).min(ring.len());
                let points = || (from..=to).map(point);
                let low = points().fold(DVec2::MAX, DVec2::min);
                let centre = low.midpoint(points().fold(DVec2::MIN, DVec2::max));
                let radius = points().map(|p| p.distance(centre)).fold(0.0, f64::max);
                outline.stretches.push(Stretch {
                    centre,
                    radius,
                    corners: first + from..first + to,
                });
            }
        }
        outline.reach = rings.iter().flatten().map(|p| p.length()).fold(0.0, f64::max);
        outline
    }

    /// The inside of a floor about the origin, and of two upright sides that no pile outgrows.
    pub fn trough(half: f64) -> Self {
        let corners = [[half, ENDLESS], [half, 0.0], [-half, 0.0], [-half, ENDLESS]];
        Self::polygon(&[corners.map(DVec2::from).to_vec()])
    }

    pub fn is_disc(&self) -> bool {
        self.corners[0].is_disc()
    }

    /// Becomes `shape`, scaled and in its place.
    pub fn place(&mut self, shape: &Self, scale: f64, pose: Pose) {
        let moved = |point: DVec2| pose.centre + pose.rotation.rotate(point) * scale;
        self.corners.clear();
        self.corners.extend(shape.corners.iter().map(|corner| Corner {
            point: moved(corner.point),
            radius: corner.radius * scale,
            ahead: pose.rotation.rotate(corner.ahead),
            behind: pose.rotation.rotate(corner.behind),
            length: corner.length * scale,
            length_behind: corner.length_behind * scale,
            juts: corner.juts,
        }));
        self.stretches.clear();
        self.stretches.extend(shape.stretches.iter().map(|stretch| Stretch {
            centre: moved(stretch.centre),
            radius: stretch.radius * scale,
            corners: stretch.corners.clone(),
        }));
        self.reach = shape.reach * scale;
    }
}
