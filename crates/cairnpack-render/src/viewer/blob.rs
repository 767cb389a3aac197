//! Little-endian numbers, which the page reads as typed arrays.

use cairnpack_core::drawing::Rgb;
use glam::{DQuat, DVec3};

/// Every method adds whole words of four bytes.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Blob(pub Vec<u8>);

/// The first word of a part of a blob, and the one after its last.
pub type Span = [usize; 2];

impl Blob {
    pub fn word(&mut self, bytes: [u8; 4]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    pub fn whole(&mut self, value: usize) -> &mut Self {
        self.word((value as u32).to_le_bytes())
    }

    pub fn number(&mut self, value: f64) -> &mut Self {
        self.word((value as f32).to_le_bytes())
    }

    pub fn point(&mut self, point: DVec3) -> &mut Self {
        self.number(point.x).number(point.y).number(point.z)
    }

    /// In 16 bits a component, which is right to 0.004°.
    pub fn turn(&mut self, turn: DQuat) -> &mut Self {
        let parts = turn.to_array().map(|part| (part * f64::from(i16::MAX)).round() as i16);
        self.0.extend(parts.into_iter().flat_map(i16::to_le_bytes));
        self
    }

    pub fn colour(&mut self, [red, green, blue]: Rgb) -> &mut Self {
        self.word([red, green, blue, u8::MAX])
    }

    pub fn append(&mut self, part: &Self) -> Span {
        let start = self.0.len() / 4;
        self.0.extend(&part.0);
        [start, self.0.len() / 4]
    }
}
