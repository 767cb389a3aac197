//! From the parts, stock and lengths that a user names to options in one unit.

use std::path::{Path, PathBuf};

use cairnpack_core::words::{self, split_quantity};

use super::named::Named;
use super::order::Order;
use crate::flags::{Flags, number, whole, yes_or_no};
use crate::{Effort, Error, Geometry, NestOptions, NestPart, Result, Rotations, Stock, Unit};

/// Flags that exclude each other.
const RIVALS: [[&str; 2]; 3] = [["strip", "sheet"], ["copies", "fill"], ["time", "iterations"]];

/// A nesting in the words of the command line.
///
/// ```
/// let mut request = cairnpack::NestRequest::new(&["rect:40x20mm:12@0,90"]);
/// request.set("sheet", "20x10cm")?;
/// request.set("spacing", "5mm")?;
/// assert_eq!(request.read()?.options.spacing, 0.5);
/// # Ok::<(), cairnpack::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NestRequest {
    parts: Vec<String>,
    flags: Flags,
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

fn quantity(text: &str) -> Result<(f64, Option<Unit>)> {
    let (value, suffix) = split_quantity(text)?;
    Ok((value, (!suffix.is_empty()).then(|| suffix.parse()).transpose()?))
}

impl NestRequest {
    /// The flags of `cairnpack nest` that [`set`](Self::set) takes.
    pub const FLAGS: &'static [&'static str] = &[
        "strip",
        "sheet",
        "sheets",
        "copies",
        "fill",
        "rotations",
        "mirror",
        "spacing",
        "margin",
        "units",
        "time",
        "iterations",
        "seed",
        "threads",
    ];

    /// A nesting of parts, each a file or a word such as `rect:40x20mm`, then perhaps `:4` for a
    /// quantity and `@0,180` for its rotations.
    pub fn new(parts: &[impl AsRef<str>]) -> Self {
        Self { parts: parts.iter().map(|text| text.as_ref().into()).collect(), ..Self::default() }
    }

    /// Sets a flag. A list has commas between its values, and a switch is `true` or `false`.
    ///
    /// # Errors
    /// If there is no such flag. Its value is only looked at by [`read`](Self::read).
    pub fn set(&mut self, flag: &str, value: impl Into<String>) -> Result<()> {
        self.flags.set(Self::FLAGS, flag, value.into())
    }

    fn read_sheet(text: &str, units: Option<Unit>) -> Result<Named<'_>> {
        let path = Path::new(text);
        let has_extension = path
            .extension()
            .is_some_and(|end| end.to_string_lossy().chars().all(char::is_alphabetic));
        if words::is_word(text) || path.is_file() || has_extension {
            return Named::read(text, units, cairnpack_io::read_remnant);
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
    fn unit_of(parts: &[Named], of_files: Option<Unit>) -> Result<Option<Unit>> {
        let mut units = parts.iter().filter_map(|part| Some((part.content.unit?, part.text)));
        let Some((first, one)) = units.next() else { return Ok(of_files) };
        match units.find(|other| other.0 != first) {
            Some((second, other)) if of_files.is_none() => Err(Error::new(
                format!(
                    "`{one}` is in {first} and `{other}` in {second}, so the stock could be in either"
                ),
                "give the strip or sheet a unit, such as 600x400mm",
            )),
            Some(_) => Ok(of_files),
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

    /// Sets what needs no unit.
    fn read_search(&self, options: &mut NestOptions) -> Result<()> {
        let flags = &self.flags;
        options.sheets = flags.value("sheets", whole)?;
        options.fill = flags.value("fill", yes_or_no)?.unwrap_or(options.fill);
        options.mirror = flags.value("mirror", yes_or_no)?.unwrap_or(options.mirror);
        let time = flags.value("time", number)?.map(Effort::Seconds);
        let iterations = flags.value("iterations", whole)?.map(Effort::Iterations);
        options.effort = time.or(iterations).unwrap_or(options.effort);
        options.seed = flags.value("seed", whole)?.unwrap_or(options.seed);
        options.threads = flags.value("threads", whole)?;
        Ok(())
    }

    /// Reads its files and flags. The job's unit is that of the stock, or else that of the parts.
    ///
    /// # Errors
    /// If a word, file or value is malformed, a part is a solid, there is no stock, or a file has no
    /// unit though the job has one.
    pub fn read(&self) -> Result<NestInputs> {
        let flags = &self.flags;
        let is_set = |flag: &str| flags.get(flag).is_some_and(|value| value != "false");
        for [one, other] in RIVALS {
            if is_set(one) && is_set(other) {
                let cause = format!("--{one} cannot be used with --{other}");
                return Err(Error::new(cause, "give one of them"));
            }
        }
        let (units, copies) = (flags.value("units", str::parse)?, flags.value("copies", whole)?);
        let rotations: Option<Rotations> = flags.value("rotations", str::parse)?;
        let orders =
            self.parts.iter().map(|text| Order::parse(text)).collect::<Result<Vec<_>>>()?;
        let named =
            orders.iter().map(|order| Named::read(order.what, units, cairnpack_io::read_parts));
        let named = named.collect::<Result<Vec<_>>>()?;
        let sheet = flags.get("sheet").map(|text| Self::read_sheet(text, units)).transpose()?;
        let strip = flags.get("strip").map(|text| quantity(text)).transpose();
        let strip = strip.map_err(|error| error.at("the strip's height"))?;
        let own =
            strip.and_then(|strip| strip.1).or(sheet.as_ref().and_then(|sheet| sheet.content.unit));
        let common = if own.is_some() { own } else { Self::unit_of(&named, units)? };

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
                let factors = [order.quantity, copies.unwrap_or(1)];
                let copies = factors.into_iter().fold(own.quantity, usize::saturating_mul);
                let mut part = NestPart::new(own.shape.scaled(factor), copies);
                let listed = own.rotations.clone().filter(|_| rotations.is_none());
                part.rotations = order.rotations.clone().or(listed.map(Rotations::Only));
                part
            }));
        }
        options.units = common;
        options.rotations = rotations.unwrap_or_default();
        options.spacing = flags.value("spacing", |text| length(text, common))?.unwrap_or(0.0);
        for named in named.iter().filter(|_| !is_set("spacing")) {
            let asked = named.content.spacing.unwrap_or(0.0) * named.factor(common)?;
            options.spacing = options.spacing.max(asked);
        }
        options.margin = flags.value("margin", |text| length(text, common))?.unwrap_or(0.0);
        self.read_search(&mut options)?;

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

/// A length in the job's unit.
fn length(text: &str, common: Option<Unit>) -> Result<f64> {
    match (quantity(text)?, common) {
        ((value, None), _) => Ok(value),
        ((value, Some(own)), Some(common)) => Ok(value * own.in_units_of(common)),
        (_, None) => Err(Error::new(
            format!("`{text}` has a unit, but the parts and the stock have none"),
            "give the strip or sheet a unit too, or leave this one out",
        )),
    }
}
