//! From a shape's own coordinates to the world's. A 2D layout lies in the plane z = 0.

use cairnpack_geom::bounds::point;
use glam::{DAffine3, DQuat, DVec3};

use crate::{Placement, Rotation};

/// How a body is turned, as a rotation in space.
pub fn rotation(placement: &Placement) -> DQuat {
    match placement.rotation {
        None => DQuat::IDENTITY,
        Some(Rotation::Angle(angle)) => DQuat::from_rotation_z(angle),
        Some(Rotation::Quaternion(q)) => DQuat::from_array(q).normalize(),
    }
}

/// The map from a body's own coordinates to the world's.
pub fn to_world(placement: &Placement) -> DAffine3 {
    let mirror = if placement.mirror { -1.0 } else { 1.0 };
    let scale = DVec3::new(mirror, 1.0, 1.0) * placement.scale;
    let position = point(&placement.position);
    DAffine3::from_scale_rotation_translation(scale, rotation(placement), position)
}
