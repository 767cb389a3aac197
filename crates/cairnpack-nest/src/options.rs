//! What to nest, on what, and for how long.

use cairnpack_core::{Error, Result, Shape, Unit};
use serde::Serialize;

const MAX_COPIES: usize = 1_000_000;
const MAX_THREADS: usize = 1024;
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

/// How long a search goes on, unless it reaches the bound from area first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effort {
    /// For this many seconds on the clock. The result depends on the machine.
    Seconds(f64),
    /// For this many trial layouts. The same seed then gives the same result.
    Iterations(u64),
}

/// The settings of a nesting. Start from [`NestOptions::new`] and change fields.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NestOptions {
    /// The outline: a polygon, a rectangle or a disc.
    #[serde(skip)]
    pub shape: Shape,
    /// How many of it.
    pub copies: usize,
    /// The strip's height, along y. It grows along x.
    pub strip: f64,
    /// The unit of length. It changes no result, and is recorded in the layout.
    #[serde(skip)]
    pub units: Option<Unit>,
    /// How a part may be turned. By default, by any angle.
    pub rotations: Rotations,
    /// Whether a part may be turned over. By default it may not.
    pub mirror: bool,
    /// The least distance between two parts. Default 0.
    pub spacing: f64,
    /// The least distance from a part to the strip's edges and ends. Default 0.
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

impl NestOptions {
    /// The default settings for `copies` of `shape` on a strip of height `strip`.
    pub fn new(shape: Shape, copies: usize, strip: f64) -> Self {
        Self {
            shape,
            copies,
            strip,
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
        self.shape.geometry.validate(2).map_err(|e| e.at(format!("`{}`", self.shape.name)))?;
        let seconds = if let Effort::Seconds(seconds) = self.effort { seconds } else { 0.0 };
        let ranges = [
            ("copies", self.copies as f64, 1.0, MAX_COPIES as f64),
            ("threads", self.threads.unwrap_or(1) as f64, 1.0, MAX_THREADS as f64),
            ("the strip's height", self.strip, 1e-30, 1e30),
            ("spacing", self.spacing, 0.0, 1e30),
            ("margin", self.margin, 0.0, 1e30),
            ("time", seconds, 0.0, 1e9),
        ];
        for (name, value, low, high) in ranges {
            if !(low..=high).contains(&value) {
                let remedy = match high {
                    ..1e7 => format!("give a number from {low} to {high}"),
                    _ if low > 0.0 => "give a positive, finite number".to_owned(),
                    _ => "give a finite number from 0 up".to_owned(),
                };
                return Err(Error::new(format!("{name} can't be {value}"), remedy));
            }
        }
        match &self.rotations {
            Rotations::Only(angles)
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
