//! From a shape's own coordinates to the world's. A 2D layout lies in the plane z = 0.

use glam::{DAffine3, DQuat, DVec3};

use crate::{Geometry, Placement, Rotation};

/// How a body is turned, as a rotation in space.
pub fn rotation(placement: &Placement) -> DQuat {
    match placement.rotation {
        None => DQuat::IDENTITY,
        Some(Rotation::Angle(angle)) => DQuat::from_rotation_z(angle),
        Some(Rotation::Quaternion(q)) => DQuat::from_array(q).normalize(),
    }
}

/// Up to three coordinates as a point in space, the missing ones being zero.
pub fn point(coordinates: &[f64]) -> DVec3 {
    DVec3::from_array(std::array::from_fn(|axis| coordinates.get(axis).copied().unwrap_or(0.0)))
}

/// The map from a body's own coordinates to the world's.
pub fn to_world(placement: &Placement) -> DAffine3 {
    let mirror = if placement.mirror { -1.0 } else { 1.0 };
    let scale = DVec3::new(mirror, 1.0, 1.0) * placement.scale;
    let position = point(&placement.position);
    DAffine3::from_scale_rotation_translation(scale, rotation(placement), position)
}

/// Where a geometry's own origin lies when it serves as a container.
pub fn container_origin(container: &Geometry) -> DVec3 {
    match container {
        Geometry::Box { size } => point(size) / 2.0,
        Geometry::Cylinder { height, .. } => DVec3::Z * height / 2.0,
        _ => DVec3::ZERO,
    }
}
