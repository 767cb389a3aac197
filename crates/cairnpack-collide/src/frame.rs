//! Where a body lies.

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// Where a body lies, and how large it is.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub rotation: DMat3,
    pub position: DVec3,
    pub scale: f64,
}

impl Frame {
    pub const WORLD: Self = Self { rotation: DMat3::IDENTITY, position: DVec3::ZERO, scale: 1.0 };

    pub fn new(position: DVec3, rotation: DQuat, scale: f64) -> Self {
        Self { rotation: DMat3::from_quat(rotation), position, scale }
    }

    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.rotation * (local * self.scale) + self.position
    }

    #[inline]
    pub fn local_direction(&self, direction: DVec3) -> DVec3 {
        let DMat3 { x_axis, y_axis, z_axis } = self.rotation;
        DVec3::new(x_axis.dot(direction), y_axis.dot(direction), z_axis.dot(direction))
    }

    /// Another frame as it is seen from this one's place and axes, at its own scale.
    pub fn sees(&self, other: &Self) -> Self {
        let position = self.local_direction(other.position - self.position);
        Self { rotation: self.rotation.transpose() * other.rotation, position, scale: other.scale }
    }

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.rotation * self.scale, self.position)
    }
}
