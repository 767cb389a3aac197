//! From the parts, stock and lengths that a user names to options in one unit.

use std::path::{Path, PathBuf};

use cairnpack_core::words::{self, split_quantity};
use cairnpack_io::PartsFile;

use super::order::Order;
use crate::{Error, Geometry, NestOptions, NestPart, Result, Rotations, Shape, Stock, Unit};

/// A nesting as the command line describes it. Start from [`NestRequest::new`] and set fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NestRequest {
    /// Each a file or a word such as `rect:40x20mm`, then perhaps `:4` for a quantity and `@0,180`
    /// for its rotations.
    pub parts: Vec<String>,
    /// A factor on every quantity.
    pub copies: Option<usize>,
    /// The height of a strip, such as `300mm`. It is not needed if a file of parts gives one.
    pub strip: Option<String>,
    /// In place of a strip: a sheet such as `600x400mm`, or the word or file of a remnant.
    pub sheet: Option<String>,
    /// For parts with no `@`, in place of what their file says.
    pub rotations: Option<Rotations>,
    /// The least distance between parts, such as `2mm`. By default, what a file asks for, or 0.
    pub spacing: Option<String>,
    /// The least distance to the stock's edges.
    pub margin: Option<String>,
    /// The unit of files that name none.
    pub units: Option<Unit>,
}

/// A request, read and brought to one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NestInputs {
    /// With the defaults for all that a request doesn't set.
    pub options: NestOptions,
    /// What had to be mended or left out in the files.
    pub notes: Vec<String>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

/// The parts of a word or a file, in their own unit.
struct Named<'a> {
    text: &'a str,
    content: PartsFile,
    is_file: bool,
}

fn quantity(text: &str) -> Result<(f64, Option<Unit>)> {
    let (value, suffix) = split_quantity(text)?;
    Ok((value, (!suffix.is_empty()).then(|| suffix.parse()).transpose()?))
}

impl<'a> Named<'a> {
    fn of(text: &'a str, geometry: Geometry, unit: Option<Unit>) -> Self {
        let parts = vec![Shape::new(text, geometry).into()];
        Self {
            text,
            content: PartsFile { parts, unit, strip: None, spacing: None, notes: Vec::new() },
            is_file: false,
        }
    }

    fn read(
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
    fn factor(&self, common: Option<Unit>) -> Result<f64> {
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

impl NestRequest {
    /// A request for some parts, with no stock yet.
    pub fn new(parts: &[impl AsRef<str>]) -> Self {
        Self { parts: parts.iter().map(|text| text.as_ref().into()).collect(), ..Self::default() }
    }

    fn read_sheet<'a>(&self, text: &'a str) -> Result<Named<'a>> {
        let path = Path::new(text);
        let has_extension = path
            .extension()
            .is_some_and(|end| end.to_string_lossy().chars().all(char::is_alphabetic));
        if words::is_word(text) || path.is_file() || has_extension {
            return Named::read(text, self.units, cairnpack_io::read_remnant);
        }
        match words::parse_sizes(text).map_err(|error| error.at("the sheet"))? {
            (size, unit) if size.len() == 2 => Ok(Named::of(text, Geometry::Box { size }, unit)),
            _ => Err(Error::new(
                format!("`{text}` is no sheet"),
                "give its width and height, such as 600x400mm, or the drawing of a remnant",
            )),
        }
    }

    /// The unit of bare lengths, if the stock names none.
    fn unit_of(&self, parts: &[Named]) -> Result<Option<Unit>> {
        let mut units = parts.iter().filter_map(|part| Some((part.content.unit?, part.text)));
        let Some((first, one)) = units.next() else { return Ok(self.units) };
        match units.find(|other| other.0 != first) {
            Some((second, other)) if self.units.is_none() => Err(Error::new(
                format!(
                    "`{one}` is in {first} and `{other}` in {second}, so the stock could be in either"
                ),
                "give the strip or sheet a unit, such as 600x400mm",
            )),
            Some(_) => Ok(self.units),
            None => Ok(Some(first)),
        }
    }

    /// The strip that the files of parts ask for.
    fn strip_of(parts: &[Named], common: Option<Unit>) -> Result<Stock> {
        let mut heights = Vec::new();
        for part in parts {
            heights.extend(
                part.content
                    .strip
                    .map(|height| part.factor(common).map(|by| by * height))
                    .transpose()?,
            );
        }
        heights.dedup();
        let cause = match heights[..] {
            [height] => return Ok(Stock::Strip(height)),
            [] => "there is nothing to cut from",
            _ => "the files ask for strips of different heights",
        };
        Err(Error::new(cause, "give --strip HEIGHT or --sheet WxH"))
    }

    /// Reads its files and lengths. The job's unit is that of the stock, or else that of the parts.
    ///
    /// # Errors
    /// If a word, file or length is malformed, a part is a solid, there is no stock, or a file has no
    /// unit though the job has one.
    pub fn read(&self) -> Result<NestInputs> {
        if self.strip.is_some() && self.sheet.is_some() {
            return Err(Error::new("there is both a strip and a sheet", "give one of them"));
        }
        let orders =
            self.parts.iter().map(|text| Order::parse(text)).collect::<Result<Vec<_>>>()?;
        let named = orders
            .iter()
            .map(|order| Named::read(order.what, self.units, cairnpack_io::read_parts));
        let named = named.collect::<Result<Vec<_>>>()?;
        let sheet = self.sheet.as_deref().map(|text| self.read_sheet(text)).transpose()?;
        let strip = self.strip.as_deref().map(quantity).transpose();
        let strip = strip.map_err(|error| error.at("the strip's height"))?;
        let own =
            strip.and_then(|strip| strip.1).or(sheet.as_ref().and_then(|sheet| sheet.content.unit));
        let common = if own.is_some() { own } else { self.unit_of(&named)? };

        let stock = match (&sheet, strip) {
            (Some(sheet), _) => {
                match sheet.content.parts[0].shape.geometry.scaled(sheet.factor(common)?) {
                    Geometry::Box { size } => Stock::Sheet([size[0], size[1]]),
                    other => Stock::Remnant(other),
                }
            }
            (None, Some((height, _))) => Stock::Strip(height),
            (None, None) => Self::strip_of(&named, common)?,
        };
        let mut options = NestOptions::new([], stock);
        for (order, named) in orders.iter().zip(&named) {
            let factor = named.factor(common)?;
            options.parts.extend(named.content.parts.iter().map(|own| {
                let factors = [order.quantity, self.copies.unwrap_or(1)];
                let copies = factors.into_iter().fold(own.quantity, usize::saturating_mul);
                let mut part = NestPart::new(own.shape.scaled(factor), copies);
                let listed = own.rotations.clone().filter(|_| self.rotations.is_none());
                part.rotations = order.rotations.clone().or(listed.map(Rotations::Only));
                part
            }));
        }
        options.units = common;
        options.rotations = self.rotations.clone().unwrap_or_default();
        options.spacing = length(self.spacing.as_deref(), common).map_err(|e| e.at("--spacing"))?;
        for named in named.iter().filter(|_| self.spacing.is_none()) {
            let asked = named.content.spacing.unwrap_or(0.0) * named.factor(common)?;
            options.spacing = options.spacing.max(asked);
        }
        options.margin = length(self.margin.as_deref(), common).map_err(|e| e.at("--margin"))?;

        let files = || named.iter().chain(&sheet).filter(|named| named.is_file);
        let notes = files().flat_map(|file| {
            file.content.notes.iter().map(|note| format!("{}: {note}", file.text))
        });
        Ok(NestInputs {
            options,
            notes: notes.collect(),
            files: files().map(|file| file.text.into()).collect(),
        })
    }
}

/// A length in the job's unit; 0 if none is given.
fn length(text: Option<&str>, common: Option<Unit>) -> Result<f64> {
    let Some(text) = text else { return Ok(0.0) };
    match (quantity(text)?, common) {
        ((value, None), _) => Ok(value),
        ((value, Some(own)), Some(common)) => Ok(value * own.in_units_of(common)),
        (_, None) => Err(Error::new(
            format!("`{text}` has a unit, but the parts and the stock have none"),
            "give the strip or sheet a unit too, or leave this one out",
        )),
    }
}
