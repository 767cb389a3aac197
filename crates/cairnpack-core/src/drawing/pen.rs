//! How a line is drawn: its layer, colour and dashes.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// How a stroke is drawn, which tells a machine what to do along it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Pen {
    /// The name of its layer; may be empty. It is the user's text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub layer: String,
    /// The colour of the line, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Rgb>,
    /// The number of that colour in DXF's palette, if it was given by number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour_index: Option<u8>,
    /// The colour of the inside, if it is filled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fill: Option<Rgb>,
    /// Its dashes, unless it is continuous.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_type: Option<Box<LineType>>,
    /// Whether it only bridges a gap, such as a holding tab, and is not cut.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lifted: bool,
}

impl Pen {
    /// The pen of what was not drawn.
    pub const LIFTED: Self = Self {
        layer: String::new(),
        colour: None,
        colour_index: None,
        fill: None,
        line_type: None,
        lifted: true,
    };

    /// The same with its dashes `factor` times as long.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        let mut pen = self.clone();
        // A turn's factor is 1 but for rounding, which must not make a new pen.
        if let Some(own) = pen.line_type.as_mut().filter(|_| (factor - 1.0).abs() > 1e-9) {
            own.dashes.iter_mut().for_each(|dash| *dash *= factor);
        }
        pen
    }
}

/// A pattern of dashes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LineType {
    /// Its name in a DXF file; may be empty. It is the user's text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The lengths of a dash, a space, a dash and so on. It is empty if a file gave only the name.
    pub dashes: Vec<f64>,
}

impl Ord for LineType {
    fn cmp(&self, other: &Self) -> Ordering {
        let bits = |dash: &f64| dash.to_bits();
        let dashes = || self.dashes.iter().map(bits).cmp(other.dashes.iter().map(bits));
        self.name.cmp(&other.name).then_with(dashes)
    }
}

impl PartialOrd for LineType {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for LineType {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for LineType {}
