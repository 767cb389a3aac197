//! Directions that are spread evenly.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

/// Maps the unit square evenly to the directions in the plane or in space.
pub fn direction([around, up]: [f64; 2], dimension: usize) -> DVec3 {
    let z = if dimension == 2 { 0.0 } else { 2.0 * up - 1.0 };
    (DVec2::from_angle(TAU * around) * (1.0 - z * z).sqrt()).extend(z)
}
