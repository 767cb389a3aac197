//! From the words and files that a user names to shapes in one unit.

use std::path::Path;

use cairnpack_core::words;

use crate::{Error, PourOptions, Result, Shape, Unit};

/// The shapes and the container of a pour, read and brought to one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PourInputs {
    /// The default settings for them.
    pub options: PourOptions,
    /// What had to be mended in the files.
    pub notes: Vec<String>,
}

/// A word or a file, in its own unit.
struct Source<'a> {
    text: &'a str,
    shape: Shape,
    dimension: Option<usize>,
    unit: Option<Unit>,
    is_file: bool,
}

impl<'a> Source<'a> {
    fn read(text: &'a str, file_unit: Option<Unit>, notes: &mut Vec<String>) -> Result<Self> {
        if words::is_word(text) && !Path::new(text).is_file() {
            let word = words::parse(text)?;
            let (shape, dimension) = (Shape::new(text, word.geometry), Some(word.dimension));
            return Ok(Self { text, shape, dimension, unit: word.unit, is_file: false });
        }
        let file = cairnpack_io::read_shape(Path::new(text))?;
        notes.extend(file.notes.iter().map(|note| format!("{text}: {note}")));
        let dimension = file.shape.geometry.dimension();
        Ok(Self {
            text,
            shape: file.shape,
            dimension,
            unit: file.unit.or(file_unit),
            is_file: true,
        })
    }

    fn in_unit(self, common: Option<Unit>) -> Result<Shape> {
        let factor = match (self.unit, common) {
            (Some(own), Some(common)) => own.in_units_of(common),
            // Most CAD files are in millimetres, so any other guess could be wrong 25 times over.
            (None, Some(common)) if self.is_file && common != Unit::Millimetre => {
                let cause = format!("the file names no unit, and the job is in {common}");
                let remedy =
                    format!("say what the file is in, with --units mm or --units {common}");
                return Err(Error::new(cause, remedy).in_file(self.text));
            }
            _ => 1.0,
        };
        Ok(Shape::new(self.shape.name, self.shape.geometry.scaled(factor)))
    }
}

impl PourInputs {
    /// Reads shapes and a container, each a word such as `cube:16mm` or the path of a file.
    ///
    /// Everything is brought to the container's unit or, if that has none, to the first unit that
    /// is named. `units` is the unit of files that have none; without it, they are taken to be in
    /// the common unit if that is millimetres or unnamed.
    ///
    /// # Errors
    /// If a word or file is malformed, the dimensions differ, or a file's unit is needed.
    pub fn read(shapes: &[impl AsRef<str>], container: &str, units: Option<Unit>) -> Result<Self> {
        let mut notes = Vec::new();
        let container = Source::read(container, units, &mut notes)?;
        let sources = shapes.iter().map(|text| Source::read(text.as_ref(), units, &mut notes));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        for source in &sources {
            if let Some((own, space)) =
                source.dimension.zip(container.dimension).filter(|(a, b)| a != b)
            {
                let cause = format!(
                    "`{}` is a {own}D shape, but `{}` is a {space}D container",
                    source.text, container.text
                );
                let remedy = "pair them like square:2 with box:40x40, or cube:2 with box:40x40x40";
                return Err(Error::new(cause, remedy));
            }
        }
        let common = container.unit.or(sources.iter().find_map(|source| source.unit)).or(units);
        let shapes = sources.into_iter().map(|source| source.in_unit(common));
        let shapes = shapes.collect::<Result<Vec<_>>>()?;
        let Some(first) = shapes.first().cloned() else {
            return Err(Error::new(
                "there is nothing to pour",
                "name a shape, such as cube:16mm or part.stl",
            ));
        };
        let mut options = PourOptions::new(first, container.in_unit(common)?.geometry);
        (options.shapes, options.units) = (shapes, common);
        Ok(Self { options, notes })
    }
}
