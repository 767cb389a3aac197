//! Where one part lies, and how it is turned.

use glam::DVec2;

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// An index of the problem's parts.
    pub kind: usize,
    pub at: DVec2,
    pub angle: f64,
    /// Whether it belongs to a repeating middle, which must stay as it is.
    pub held: bool,
}

impl Pose {
    pub fn new(kind: usize, at: DVec2, angle: f64) -> Self {
        Self { kind, at, angle, held: false }
    }

    pub fn shifted(self, by: f64) -> Self {
        Self { at: self.at + DVec2::X * by, ..self }
    }
}
