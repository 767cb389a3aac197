//! Flat parts that a user names, by a word or a file, and their unit.

use std::path::Path;

use cairnpack_core::words;
use cairnpack_io::PartsFile;

use crate::{Error, Geometry, Result, Shape, Unit};

/// The parts of a word or a file, in their own unit.
pub struct Named<'a> {
    pub text: &'a str,
    pub content: PartsFile,
    pub is_file: bool,
}

impl<'a> Named<'a> {
    pub fn of(text: &'a str, geometry: Geometry, unit: Option<Unit>) -> Self {
        let parts = vec![Shape::new(text, geometry).into()];
        Self {
            text,
            content: PartsFile { parts, unit, strip: None, spacing: None, notes: Vec::new() },
            is_file: false,
        }
    }

    pub fn read(
        text: &'a str,
        units: Option<Unit>,
        read: fn(&Path) -> Result<PartsFile>,
    ) -> Result<Self> {
        let (named, dimension) = if words::is_word(text) && !Path::new(text).is_file() {
            let word = words::parse(text)?;
            (Self::of(text, word.geometry, word.unit), Some(word.dimension))
        } else {
            let mut content = read(Path::new(text))?;
            content.unit = content.unit.or(units);
            let dimension =
                content.parts.iter().filter_map(|part| part.shape.geometry.dimension()).max();
            (Self { text, content, is_file: true }, dimension)
        };
        if dimension == Some(3) {
            let cause = format!("`{text}` is a solid, and only outlines are nested");
            return Err(Error::new(cause, "name a drawing, or a word such as rect:2x1"));
        }
        Ok(named)
    }

    /// What its lengths are multiplied by to be in the job's unit.
    pub fn factor(&self, common: Option<Unit>) -> Result<f64> {
        match (self.content.unit, common) {
            (Some(own), Some(common)) => Ok(own.in_units_of(common)),
            (None, Some(common)) if self.is_file => {
                let cause = format!("the file names no unit, and the job is in {common}");
                let remedy = "say what the file is in, with --units mm, --units in or the like";
                Err(Error::new(cause, remedy).in_file(self.text))
            }
            _ => Ok(1.0),
        }
    }
}
