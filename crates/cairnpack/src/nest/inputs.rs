//! From the part and the lengths that a user names to options in one unit.

use std::path::Path;

use cairnpack_core::words::split_quantity;

use crate::source::Source;
use crate::{Error, NestOptions, Result, Unit};

/// The part and the strip of a nesting, read and brought to one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NestInputs {
    /// The default settings for one copy.
    pub options: NestOptions,
    /// What had to be mended in the file.
    pub notes: Vec<String>,
}

fn quantity(text: &str) -> Result<(f64, Option<Unit>)> {
    let (value, suffix) = split_quantity(text)?;
    Ok((value, (!suffix.is_empty()).then(|| suffix.parse()).transpose()?))
}

impl NestInputs {
    /// Reads a part, which is a word such as `rect:40x20mm` or the path of a file, and a strip's
    /// height such as `300mm`. Units are treated as for a pour, with the strip as the container.
    ///
    /// # Errors
    /// If the word, file or height is malformed, the part is a solid, or the file's unit is needed.
    pub fn read(part: &str, strip: &str, units: Option<Unit>) -> Result<Self> {
        let mut notes = Vec::new();
        let (height, unit) = quantity(strip).map_err(|error| error.at("the strip's height"))?;
        let source =
            Source::read(part, Path::new(""), units, cairnpack_io::read_shape, &mut notes)?;
        if source.dimension == Some(3) {
            let cause = format!("`{}` is a solid, and only outlines are nested", source.text);
            return Err(Error::new(cause, "name a polygon in JSON, or a word such as rect:2x1"));
        }
        let common = unit.or(source.unit).or(units);
        let mut options = NestOptions::new(source.in_unit(common)?, 1, height);
        options.units = common;
        Ok(Self { options, notes })
    }

    /// Reads a length such as `2mm` in the unit of the options.
    ///
    /// # Errors
    /// If it is malformed, or has a unit though the job has none.
    pub fn length(&self, text: &str) -> Result<f64> {
        match (quantity(text)?, self.options.units) {
            ((value, None), _) => Ok(value),
            ((value, Some(own)), Some(common)) => Ok(value * own.in_units_of(common)),
            (_, None) => Err(Error::new(
                format!("`{text}` has a unit, but the part and the strip have none"),
                "give the strip a unit too, or leave this one out",
            )),
        }
    }
}
