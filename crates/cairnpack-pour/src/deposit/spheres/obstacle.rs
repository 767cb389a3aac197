//! What is in the way of a sphere's centre: each body and wall, thickened by the sphere's radius.

use glam::{DVec3, Vec3Swizzles};

use crate::deposit::turn::{FLAT, falling_root};

#[derive(Clone, Copy, Debug)]
pub enum Obstacle {
    /// The centre stays outside.
    Ball { centre: DVec3, radius: f64 },
    /// The centre stays inside.
    Bowl { centre: DVec3, radius: f64 },
    /// The centre stays where `normal` · centre ≥ `offset`.
    Plane { normal: DVec3, offset: f64 },
    /// The centre stays within this distance of the z axis.
    Tube { radius: f64 },
}

impl Obstacle {
    pub fn thickened(self, by: f64) -> Self {
        match self {
            Self::Ball { centre, radius } => Self::Ball { centre, radius: radius + by },
            Self::Bowl { centre, radius } => Self::Bowl { centre, radius: (radius - by).max(0.0) },
            Self::Plane { normal, offset } => Self::Plane { normal, offset: offset + by },
            Self::Tube { radius } => Self::Tube { radius: (radius - by).max(0.0) },
        }
    }

    pub fn gap(&self, point: DVec3) -> f64 {
        match *self {
            Self::Ball { centre, radius } => point.distance(centre) - radius,
            Self::Bowl { centre, radius } => radius - point.distance(centre),
            Self::Plane { normal, offset } => normal.dot(point) - offset,
            Self::Tube { radius } => radius - point.xy().length(),
        }
    }

    /// The direction in which the gap grows.
    pub fn normal(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Ball { centre, .. } => (point - centre).normalize_or(DVec3::Z),
            Self::Bowl { centre, .. } => (centre - point).normalize_or(DVec3::Z),
            Self::Plane { normal, .. } => normal,
            Self::Tube { .. } => -point.with_z(0.0).normalize_or(DVec3::X),
        }
    }

    /// How the normal changes with the point. A tube's does so in the level directions only.
    pub fn curvature(&self) -> f64 {
        match *self {
            Self::Ball { radius, .. } => 1.0 / radius,
            Self::Bowl { radius, .. } | Self::Tube { radius } => -1.0 / radius,
            Self::Plane { .. } => 0.0,
        }
    }

    /// How far a point can go in a straight line before it meets a ball or a plane. A way that
    /// leads along one, or grazes it, doesn't meet it.
    pub fn run_from(&self, point: DVec3, way: DVec3, touching: f64) -> Option<f64> {
        let (gap, rate) = (self.gap(point), self.normal(point).dot(way));
        match *self {
            _ if gap <= touching || rate >= 0.0 => None,
            Self::Ball { centre, radius } => {
                let offset = point - centre;
                let grazes = offset.cross(way).length() >= radius - touching / 4.0;
                falling_root(1.0, offset.dot(way), gap * (gap + 2.0 * radius)).filter(|_| !grazes)
            }
            _ => Some(gap / -rate),
        }
    }

    /// How far a point can fall before it meets this. A graze no deeper than `slack` is no meeting.
    pub fn drop_from(&self, point: DVec3, slack: f64) -> Option<f64> {
        match *self {
            Self::Ball { centre, radius } => {
                let offset = point - centre;
                let (aside, inner) = (offset.xy().length_squared(), radius - slack);
                (offset.z > 0.0 && aside < inner * inner)
                    .then(|| offset.z - (radius * radius - aside).sqrt())
            }
            Self::Bowl { centre, radius } => {
                let offset = point - centre;
                let room = (radius * radius - offset.length_squared()).max(0.0);
                falling_root(-1.0, offset.z, room).or(Some(0.0))
            }
            Self::Plane { normal, .. } => (normal.z > FLAT).then(|| self.gap(point) / normal.z),
            Self::Tube { .. } => None,
        }
    }
}

/// An obstacle that the sphere touches.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub obstacle: Obstacle,
    pub normal: DVec3,
}
