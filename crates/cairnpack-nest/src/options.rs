//! What to nest, on what, and for how long.

use cairnpack_core::budget::Effort;
use cairnpack_core::request::Form;
use cairnpack_core::{Error, Geometry, Result, Shape, Unit};
use serde::Serialize;

pub const MAX_COPIES: usize = 1_000_000;
const MAX_ANGLES: usize = 3600;

/// How a part may be turned. It parses from `any` or a list such as `0,90,180,270`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rotations {
    /// By any angle.
    #[default]
    Any,
    /// By one of these angles, in degrees anticlockwise, after any mirroring.
    Only(Vec<f64>),
}

impl std::str::FromStr for Rotations {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("any") {
            return Ok(Self::Any);
        }
        let angle = |angle: &str| {
            let remedy = "write any, or degrees such as 0,90,180,270";
            angle
                .trim()
                .parse()
                .map_err(|_| Error::new(format!("`{angle}` is not an angle"), remedy))
        };
        text.split(',').map(angle).collect::<Result<_>>().map(Self::Only)
    }
}

cairnpack_core::from_text!(Rotations, Form::Numbers);

/// A part, and how many of it are wanted.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NestPart {
    /// A polygon, a rectangle or a disc.
    #[serde(skip)]
    pub shape: Shape,
    /// How many of it.
    pub copies: usize,
    /// How it may be turned, if that differs from [`NestOptions::rotations`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotations: Option<Rotations>,
}

impl NestPart {
    /// So many of a shape, turned as the job allows.
    pub fn new(shape: Shape, copies: usize) -> Self {
        Self { shape, copies, rotations: None }
    }
}

/// What parts are cut from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stock {
    /// A strip of this height, along y. It grows along x.
    Strip(f64),
    /// Sheets of this width and height.
    Sheet([f64; 2]),
    /// A piece of any outline, which may have holes: a polygon, or a disc about the origin.
    Remnant(#[serde(skip)] Geometry),
}

/// The settings of a nesting. Start from [`NestOptions::new`] and change fields.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NestOptions {
    /// What to cut. They become the layout's shapes, in this order.
    pub parts: Vec<NestPart>,
    /// What to cut it from.
    pub stock: Stock,
    /// The most sheets that may be used. By default as many as it takes, but one for a remnant or
    /// with `fill`.
    pub sheets: Option<usize>,
    /// Whether to go on adding parts, in the proportion of their copies, for as long as they fit.
    pub fill: bool,
    /// The unit of length. It changes no result, and is recorded in the layout.
    #[serde(skip)]
    pub units: Option<Unit>,
    /// How parts may be turned, unless they have their own rule. By default, by any angle.
    pub rotations: Rotations,
    /// Whether a part may be turned over. By default it may not.
    pub mirror: bool,
    /// The least distance between two parts. Default 0.
    pub spacing: f64,
    /// The least distance from a part to any edge of the stock. Default 0.
    pub margin: f64,
    /// How long to search. By default, 10 seconds.
    #[serde(skip)]
    pub effort: Effort,
    /// The seed of the search. Default 1.
    #[serde(skip)]
    pub seed: u64,
    /// How many threads work; by default one per core.
    #[serde(skip)]
    pub threads: Option<usize>,
}

impl Rotations {
    fn validate(&self) -> Result<()> {
        match self {
            Self::Only(angles)
                if !(1..=MAX_ANGLES).contains(&angles.len())
                    || !angles.iter().all(|a| a.abs() <= 1e6) =>
            {
                let remedy = format!("list from 1 to {MAX_ANGLES} finite angles, in degrees");
                Err(Error::new("the rotations are no list of angles", remedy))
            }
            _ => Ok(()),
        }
    }
}

fn require_within(name: &str, value: f64, low: f64, high: f64) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let remedy = match high {
        ..1e7 => format!("give a number from {low} to {high}"),
        _ if low > 0.0 => "give a positive, finite number".to_owned(),
        _ => "give a finite number from 0 up".to_owned(),
    };
    Err(Error::new(format!("{name} can't be {value}"), remedy))
}

impl NestOptions {
    /// The default settings for cutting `parts` from `stock`.
    pub fn new(parts: impl Into<Vec<NestPart>>, stock: Stock) -> Self {
        Self {
            parts: parts.into(),
            stock,
            sheets: None,
            fill: false,
            units: None,
            rotations: Rotations::Any,
            mirror: false,
            spacing: 0.0,
            margin: 0.0,
            effort: Effort::Seconds(10.0),
            seed: 1,
            threads: None,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        for part in &self.parts {
            let checked = part.shape.geometry.validate(2);
            checked
                .and_then(|()| require_within("copies", part.copies as f64, 1.0, MAX_COPIES as f64))
                .and_then(|()| part.rotations.as_ref().map_or(Ok(()), Rotations::validate))
                .map_err(|error| error.at(format!("`{}`", part.shape.name)))?;
        }
        match &self.stock {
            Stock::Strip(_) if self.fill || self.sheets.is_some() => {
                let cause = "a strip has no end, so it can't be filled and has no sheets";
                return Err(Error::new(cause, "give a sheet in place of the strip"));
            }
            Stock::Strip(height) => require_within("the strip's height", *height, 1e-30, 1e30)?,
            Stock::Sheet(sides) => sides
                .iter()
                .try_for_each(|&side| require_within("a sheet's side", side, 1e-30, 1e30))?,
            Stock::Remnant(geometry) => geometry.validate(2).map_err(|e| e.at("the remnant"))?,
        }
        self.effort.validate()?;
        let copies: usize = self.parts.iter().map(|part| part.copies).sum();
        let ranges = [
            ("the number of parts", copies as f64, 1.0, MAX_COPIES as f64),
            ("sheets", self.sheets.unwrap_or(1) as f64, 1.0, MAX_COPIES as f64),
            ("spacing", self.spacing, 0.0, 1e30),
            ("margin", self.margin, 0.0, 1e30),
        ];
        for (name, value, low, high) in ranges {
            require_within(name, value, low, high)?;
        }
        self.rotations.validate()
    }
}
