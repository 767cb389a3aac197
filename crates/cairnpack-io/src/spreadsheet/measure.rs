//! The units that a table may name.

use cairnpack_core::{MassUnit, Unit};

/// The grams that weigh a newton.
const NEWTON: f64 = 1000.0 / 9.806_65;

/// The unit of a column or of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// Of a length.
    Length(Unit),
    /// Of a mass.
    Mass(MassUnit),
    /// Of a force, with the grams that weigh as much.
    Force(f64),
    /// Hundredths.
    Percent,
}

impl From<Unit> for Measure {
    fn from(unit: Unit) -> Self {
        Self::Length(unit)
    }
}

impl From<MassUnit> for Measure {
    fn from(unit: MassUnit) -> Self {
        Self::Mass(unit)
    }
}

impl Measure {
    /// The unit that a text names and nothing else, perhaps in brackets.
    pub fn of(text: &str) -> Option<Self> {
        let name = text.trim_matches(|c: char| c.is_whitespace() || "()[].".contains(c));
        Some(match name.to_lowercase().as_str() {
            "" => return None,
            "\"" | "''" | "″" | "”" => Unit::Inch.into(),
            "'" | "′" => Unit::Foot.into(),
            "%" | "percent" | "pct" => Self::Percent,
            "gm" | "gms" => MassUnit::Gram.into(),
            "n" | "newton" | "newtons" => Self::Force(NEWTON),
            "dan" => Self::Force(10.0 * NEWTON),
            "kn" => Self::Force(1e3 * NEWTON),
            "kgf" => Self::Force(MassUnit::Kilogram.grams()),
            "lbf" => Self::Force(MassUnit::Pound.grams()),
            name => return name.parse().map(Self::Length).or(name.parse().map(Self::Mass)).ok(),
        })
    }

    /// The unit of length that it is, if it is one.
    pub fn length(self) -> Option<Unit> {
        if let Self::Length(unit) = self { Some(unit) } else { None }
    }

    /// Its mass, or the mass that weighs as much.
    pub fn grams(self) -> Option<f64> {
        match self {
            Self::Mass(unit) => Some(unit.grams()),
            Self::Force(grams) => Some(grams),
            Self::Length(_) | Self::Percent => None,
        }
    }

    /// How many of `other` make one of this, if they measure the same.
    pub fn in_units_of(self, other: Self) -> Option<f64> {
        match (self, other) {
            (Self::Length(own), Self::Length(other)) => Some(own.in_units_of(other)),
            (Self::Percent, Self::Percent) => Some(1.0),
            _ => Some(self.grams()? / other.grams()?),
        }
    }

    /// Whether its numbers may be written like `1 1/2`.
    pub(crate) fn has_fractions(self) -> bool {
        matches!(self, Self::Length(Unit::Inch | Unit::Foot))
    }
}
