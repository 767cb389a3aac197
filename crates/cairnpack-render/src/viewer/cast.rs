//! What a layout and its replay share.

use cairnpack_core::drawing::Rgb;
use cairnpack_core::palette::colour;
use glam::{DQuat, DVec3};

/// How a layout's shapes stand on the stage.
pub struct Cast {
    /// The middle of each shape's bounds, which is its model's origin.
    pub middles: Vec<DVec3>,
}

impl Cast {
    pub fn centre(&self, shape: usize, scale: f64, position: DVec3, turn: DQuat) -> DVec3 {
        position + turn * (self.middles[shape] * scale)
    }
}

/// What tells a body from its neighbours.
pub fn own_colour(body: usize) -> Rgb {
    colour(body % 8)
}
