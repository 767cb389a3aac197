//! From the loose curves of a drawing to parts.

use cairnpack_core::drawing::Stroke;
use cairnpack_core::{Error, Result, Unit};

use crate::PartsFile;

/// What a reader found in a drawing.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// A stroke per entity or subpath, in any order and direction, with y up. A stroke is closed if
    /// it ends where it starts, so a reader adds the line that closes a polygon.
    pub strokes: Vec<Stroke>,
    /// The unit of the coordinates, if the file names it.
    pub unit: Option<Unit>,
    /// What the reader left out or assumed.
    pub notes: Vec<String>,
}

/// On which side of the true curves a polygon lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It covers all the material, as a part's must.
    Around,
    /// It covers nothing but material, as the stock's must. Such a shape has no drawing.
    Within,
}

/// Chains strokes into outlines, holes and engravings, and makes a part of each outline. Parts are
/// called `name`, with a number if there are several, and keep the sketch's coordinates.
///
/// # Errors
/// If a curve is malformed, an outline has a large gap, or there is no outline.
pub fn assemble(_sketch: Sketch, _name: &str, _fit: Fit) -> Result<PartsFile> {
    Err(Error::new("drawings can't be read yet", "give the part as JSON"))
}
