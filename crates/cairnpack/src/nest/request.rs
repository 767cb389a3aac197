//! From the parts, stock and lengths that a user names to options in one unit.

use std::path::{Path, PathBuf};

use cairnpack_core::request::{Form, FromValue, Length, Request, Value, option_names};
use cairnpack_core::{request, words};
use cairnpack_io::{DrawnIn, LayerRule, Reading};

use super::named::Named;
use super::order::Order;
use crate::shape_input::ShapeInput;
use crate::{
    Effort, Error, ErrorKind, Geometry, NestOptions, NestPart, Result, Rotations, Stock, Unit,
};

const DRAWINGS: &str = "Drawings";
const SEARCH: &str = "Search";

request! {
    /// A nesting in the words of the command line.
    ///
    /// ```
    /// let mut request = cairnpack::NestRequest::new(&["rect:40x20mm:12@0,90"]);
    /// request.set("sheet", "20x10cm")?;
    /// request.set("spacing", "5mm")?;
    /// assert_eq!(request.read()?.options.spacing, 0.5);
    /// # Ok::<(), cairnpack::Error>(())
    /// ```
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct NestRequest {
        /// Drawings (.dxf, .svg), JSON, or words: square:2, rect:2x1, disc:1, ngon:5x1.
        parts: Vec<Order> => operand("PART[:N][@ANGLES]").required().or_set(),
        /// The parts that a program gave as text, which are read with their files.
        unparsed: Vec<String>,
        /// The height of a strip, which grows along x.
        strip: Option<Length> => shown_as("HEIGHT"),
        /// Sheets of this size, or the drawing of a remnant.
        sheet: Option<Sheet> => shown_as("WxH|FILE").alias("remnant"),
        /// The most sheets to use. By default, as many as it takes; 1 for a remnant or with --fill.
        sheets: Option<usize> => shown_as("N"),
        /// How many times each part's quantity is wanted; by default once.
        copies: Option<usize> => shown_as("N"),
        /// Place as many as fit, in the proportion of their quantities.
        fill: bool => plain(),
        /// The allowed degrees of parts that have none of their own, such as 0,180; by default any.
        rotations: Option<Rotations> => shown_as("any|LIST").or_set(),
        /// Allow parts to be turned over.
        mirror: bool => plain(),
        /// The least distance between parts; by default 0.
        spacing: Option<Length> => shown_as("LENGTH"),
        /// The least distance to the stock's edges; by default 0.
        margin: Option<Length> => shown_as("LENGTH"),
        /// The unit of files that name none.
        units: Option<Unit> => shown_as("UNIT"),
        /// What a layer or a colour of the drawings is for: Holes=cut, blue=engrave or Notes=ignore.
        layer: Vec<LayerRule> => shown_as("NAME=cut|engrave|ignore").repeated().under(DRAWINGS),
        /// What one unit of the drawings is, whatever they say: mm, in, 72dpi and so on.
        drawn_in: Option<DrawnIn> => shown_as("UNIT|Ndpi").under(DRAWINGS),
        /// Bridge gaps up to this width, such as holding tabs; by default 0.5 mm. They stay in the cut file.
        join: Option<Length> => shown_as("LENGTH").under(DRAWINGS),
        /// How many seconds to search; by default 10.
        time: Option<f64> => shown_as("SECONDS").under(SEARCH),
        /// Try this many layouts instead, which gives the same result every time.
        iterations: Option<u64> => shown_as("N").under(SEARCH),
        /// The seed of the search; by default 1.
        seed: Option<u64> => shown_as("N").under(SEARCH),
        /// How many threads search; by default one per core.
        threads: Option<usize> => shown_as("N").under(SEARCH),
    }
}

/// What is cut from, if not a strip.
#[derive(Clone, Debug, PartialEq)]
enum Sheet {
    Sized(Vec<f64>, Option<Unit>),
    Shaped(ShapeInput),
}

impl FromValue for Sheet {
    const FORM: Form = Form::Shape;

    fn from_value(value: &Value) -> Result<Self> {
        let text = value.joined("x");
        let path = Path::new(&text);
        let has_extension = path
            .extension()
            .is_some_and(|end| end.to_string_lossy().chars().all(char::is_alphabetic));
        if matches!(value, Value::Shape(_))
            || words::is_word(&text)
            || path.is_file()
            || has_extension
        {
            return ShapeInput::from_value(value).map(Self::Shaped);
        }
        match words::parse_sizes(&text)? {
            (size, unit) if size.len() == 2 => Ok(Self::Sized(size, unit)),
            _ => Err(Error::new(
                format!("`{text}` is no sheet"),
                "give its width and height, such as 600x400mm, or the drawing of a remnant",
            )),
        }
    }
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

impl NestRequest {
    /// The flags of `cairnpack nest` that [`set`](Self::set) takes.
    pub const FLAGS: &'static [&'static str] =
        &option_names::<{ Self::FIELDS.len() - 1 }>(&[Self::FIELDS]);

    /// A nesting of parts, each a file or a word such as `rect:40x20mm`, then perhaps `:4` for a
    /// quantity and `@0,180` for its rotations.
    pub fn new(parts: &[impl AsRef<str>]) -> Self {
        Self {
            unparsed: parts.iter().map(|text| text.as_ref().into()).collect(),
            ..Self::default()
        }
    }

    /// Sets a flag. A list has commas between its values, and a switch is `true` or `false`.
    ///
    /// # Errors
    /// If there is no such flag, or the value is malformed. Files are only opened by
    /// [`read`](Self::read).
    pub fn set(&mut self, flag: &str, value: impl Into<String>) -> Result<()> {
        self.assign(flag, &Value::Text(value.into()))
    }

    fn reading(&self) -> Result<Reading> {
        if self.join.is_some_and(|join| !(0.0..1e12).contains(&join.0)) {
            let error =
                Error::new("it is negative or too large", "give the width of the widest gap");
            return Err(error.at("--join").of_kind(ErrorKind::Option));
        }
        let of_stock = match &self.sheet {
            Some(Sheet::Sized(_, unit)) => *unit,
            _ => self.strip.and_then(|strip| strip.1),
        };
        let join = self.join.map(|Length(width, unit)| Length(width, unit.or(of_stock)));
        Ok(Reading::new(self.layer.clone(), self.drawn_in, join, self.units))
    }

    fn read_sheet(&self, sheet: &Sheet, reading: &Reading) -> Result<Named> {
        match sheet {
            Sheet::Sized(size, unit) => {
                Ok(Named::of("the sheet".into(), Geometry::Box { size: size.clone() }, *unit))
            }
            Sheet::Shaped(remnant) => {
                Named::read(remnant, self.units, &|path| cairnpack_io::read_remnant(path, reading))
            }
        }
    }

    /// The unit of bare lengths, if the stock names none.
    fn unit_of(parts: &[Named], of_files: Option<Unit>) -> Result<Option<Unit>> {
        let mut units = parts.iter().filter_map(|part| Some((part.content.unit?, &part.text)));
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
            if let Some(height) = part.content.strip {
                heights.push(part.factor(common)? * height);
            }
        }
        heights.dedup();
        let cause = match heights[..] {
            [height] => return Ok(Stock::Strip(height)),
            [] => "there is nothing to cut from",
            _ => "the files ask for strips of different heights",
        };
        Err(Error::new(cause, "give --strip HEIGHT or --sheet WxH"))
    }

    fn require_no_rivals(&self) -> Result<()> {
        let rivals = [
            ("--strip", "--sheet", self.strip.is_some() && self.sheet.is_some()),
            ("--copies", "--fill", self.copies.is_some() && self.fill),
        ];
        let Some((one, other, _)) = rivals.into_iter().find(|own| own.2) else { return Ok(()) };
        let error = Error::new(format!("{one} cannot be used with {other}"), "give one of them");
        Err(error.of_kind(ErrorKind::Option))
    }

    /// Reads its files and flags. The job's unit is that of the stock, or else that of the parts.
    ///
    /// # Errors
    /// If a word, file or value is malformed, a part is a solid, there is no stock, or a file has no
    /// unit though the job has one.
    pub fn read(&self) -> Result<NestInputs> {
        self.require_no_rivals()?;
        let effort = Effort::of_flags(self.time, self.iterations)?;
        let &Self { units, copies, strip, ref rotations, .. } = self;
        let parsed = self.unparsed.iter().map(|text| Order::parse(text));
        let orders =
            parsed.chain(self.parts.iter().cloned().map(Ok)).collect::<Result<Vec<_>>>()?;
        let reading = self.reading()?;
        let read = |path: &Path| cairnpack_io::read_parts_with(path, &reading);
        let named = orders.iter().map(|order| Named::read(&order.what, units, &read));
        let named = named.collect::<Result<Vec<_>>>()?;
        let sheet =
            self.sheet.as_ref().map(|sheet| self.read_sheet(sheet, &reading)).transpose()?;
        reading.require_rules_used().map_err(|error| error.of_kind(ErrorKind::Option))?;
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
            (None, Some(Length(height, _))) => Stock::Strip(height),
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
        options.rotations = rotations.clone().unwrap_or_default();
        options.spacing = length(self.spacing, common).map_err(|error| error.at("--spacing"))?;
        for named in named.iter().filter(|_| self.spacing.is_none()) {
            let asked = named.content.spacing.unwrap_or(0.0) * named.factor(common)?;
            options.spacing = options.spacing.max(asked);
        }
        options.margin = length(self.margin, common).map_err(|error| error.at("--margin"))?;
        (options.sheets, options.fill, options.mirror) = (self.sheets, self.fill, self.mirror);
        options.effort = effort.unwrap_or(options.effort);
        (options.seed, options.threads) = (self.seed.unwrap_or(options.seed), self.threads);

        let files = || named.iter().chain(&sheet).filter(|named| named.is_file);
        let notes = files().flat_map(|file| {
            file.content.notes.iter().map(|note| format!("{}: {note}", file.text))
        });
        Ok(NestInputs {
            options,
            notes: notes.collect(),
            files: files().map(|file| (&file.text).into()).collect(),
        })
    }
}

/// A length in the job's unit; 0 if none is given.
fn length(given: Option<Length>, common: Option<Unit>) -> Result<f64> {
    given.map_or(Some(0.0), |own| own.in_unit(common)).ok_or_else(|| {
        Error::new(
            "it has a unit, but the parts and the stock have none",
            "give the strip or sheet a unit too, or leave this one out",
        )
    })
}
