//! A shape that a user names, by a word or a file, and its unit.

use std::path::Path;

use cairnpack_core::words;
use cairnpack_io::ShapeFile;

use crate::{Error, Result, Shape, Unit};

/// A word or a file, in its own unit.
pub struct Source<'a> {
    pub text: &'a str,
    shape: Shape,
    pub dimension: Option<usize>,
    pub unit: Option<Unit>,
    is_file: bool,
}

impl<'a> Source<'a> {
    /// A file is looked for in `folder`, and is in `file_unit` unless it names its own.
    pub fn read(
        text: &'a str,
        folder: &Path,
        file_unit: Option<Unit>,
        read: impl Fn(&Path) -> Result<ShapeFile>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let path = folder.join(text);
        if words::is_word(text) && !path.is_file() {
            let word = words::parse(text)?;
            let (shape, dimension) = (Shape::new(text, word.geometry), Some(word.dimension));
            return Ok(Self { text, shape, dimension, unit: word.unit, is_file: false });
        }
        let file = read(&path)?;
        notes.extend(file.notes.iter().map(|note| format!("{text}: {note}")));
        let (dimension, unit) = (file.shape.geometry.dimension(), file.unit.or(file_unit));
        Ok(Self { text, shape: file.shape, dimension, unit, is_file: true })
    }

    pub fn in_unit(self, common: Option<Unit>) -> Result<Shape> {
        let factor = factor(self.unit, common, self.is_file).map_err(|e| e.in_file(self.text))?;
        Ok(self.shape.scaled(factor))
    }
}

/// What lengths in their `own` unit are multiplied by to be in the `common` one.
pub fn factor(own: Option<Unit>, common: Option<Unit>, is_file: bool) -> Result<f64> {
    match (own, common) {
        (Some(own), Some(common)) => Ok(own.in_units_of(common)),
        // Most CAD files are in millimetres, so any other guess could be wrong 25 times over.
        (None, Some(common)) if is_file && common != Unit::Millimetre => Err(Error::new(
            format!("the file names no unit, and the job is in {common}"),
            format!("say what the file is in, with --units mm or --units {common}"),
        )),
        _ => Ok(1.0),
    }
}
