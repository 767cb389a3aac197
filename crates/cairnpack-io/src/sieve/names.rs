//! Sieves as laboratories name them: `4.75 mm`, `3/4"`, `No. 4`, `<2` or `2-4`.

use cairnpack_core::words::as_decimal;
use cairnpack_core::{Error, Result, Unit};

use super::columns::Columns;
use crate::spreadsheet::{Measure, Numerals, Quantity, Row, Table};

/// The numbers of ASTM E11, each with its aperture in millimetres.
#[rustfmt::skip]
const NUMBERED: [(&str, f64); 34] = [
    ("3.5", 5.6), ("3 1/2", 5.6), ("4", 4.75), ("5", 4.0), ("6", 3.35), ("7", 2.8), ("8", 2.36),
    ("10", 2.0), ("12", 1.7), ("14", 1.4), ("16", 1.18), ("18", 1.0), ("20", 0.85), ("25", 0.71),
    ("30", 0.6), ("35", 0.5), ("40", 0.425), ("45", 0.355), ("50", 0.3), ("60", 0.25),
    ("70", 0.212), ("80", 0.18), ("100", 0.15), ("120", 0.125), ("140", 0.106), ("170", 0.09),
    ("200", 0.075), ("230", 0.063), ("270", 0.053), ("325", 0.045), ("400", 0.038),
    ("450", 0.032), ("500", 0.025), ("635", 0.02),
];
const REMEDY: &str = "name each sieve by its aperture and not its mesh number, as in `4.75 mm` or `3/4\"`, \
                      or as in ASTM E11, such as `No. 4`";

/// The sizes that a row stands for.
#[derive(Clone, Copy)]
pub enum Class<T = f64> {
    On(T),
    Between(T, T),
}

impl Class {
    pub fn low(self) -> f64 {
        let (Self::On(low) | Self::Between(low, _)) = self;
        low
    }
}

enum Size {
    Aperture(Quantity),
    /// With its aperture in millimetres.
    Numbered(f64),
}

impl Size {
    fn of(text: &str) -> Option<Self> {
        let lower = text.trim().to_lowercase();
        let Some(rest) =
            ["#", "no", "nr", "n°", "nº", "№"].iter().find_map(|own| lower.strip_prefix(own))
        else {
            return Quantity::of(&lower).map(Self::Aperture);
        };
        let number =
            Quantity::of(rest.trim_start_matches(['.', ' '])).filter(|own| own.unit.is_none())?;
        NUMBERED.iter().find(|own| own.0 == number.digits).map(|own| Self::Numbered(own.1))
    }

    fn quantity(&self) -> Option<&Quantity> {
        if let Self::Aperture(quantity) = self { Some(quantity) } else { None }
    }

    fn is_metric(&self) -> bool {
        self.quantity().and_then(|own| own.unit).is_some_and(|unit| !unit.has_fractions())
    }

    fn names_unit(&self) -> bool {
        self.quantity().is_none_or(|own| own.unit.is_some() || own.digits.contains('/'))
    }
}

fn class(text: &str) -> Option<Class<Size>> {
    if let Some(rest) = text.strip_prefix(['<', '≤']) {
        return Some(Class::Between(Size::of("0")?, Size::of(rest.trim_start_matches('='))?));
    }
    let text = text.trim_start_matches(['>', '≥', '=']);
    // The hyphens of `1-1/2` and `1e-3` part no bounds.
    let bounds = ["-", "–", " to ", "..."].iter().find_map(|mark| text.split_once(mark));
    let bounds = bounds.filter(|own| !own.1.contains('/'));
    if let Some((mut one, other)) = bounds.and_then(|(a, b)| Size::of(a).zip(Size::of(b))) {
        if let (Size::Aperture(first), Some(second)) = (&mut one, other.quantity()) {
            first.unit = first.unit.or(second.unit);
        }
        return Some(Class::Between(one, other));
    }
    // Of two names, as in `No. 4 (4.75 mm)`, the metric one is the standard's.
    text.split(['(', ')']).filter_map(Size::of).min_by_key(|own| !own.is_metric()).map(Class::On)
}

fn sizes(text: &str) -> Vec<Size> {
    match class(text) {
        Some(Class::On(size)) => vec![size],
        Some(Class::Between(one, other)) => vec![one, other],
        None => Vec::new(),
    }
}

/// How the numbers of the sieves and of the amounts are written.
pub fn numerals(table: &Table, columns: &Columns) -> Numerals {
    let cells =
        table.rows.iter().flat_map(|row| [columns.size, columns.amount].map(|own| row.cell(own)));
    table.numerals(cells.flat_map(sizes).filter_map(|own| Some(own.quantity()?.digits.clone())))
}

/// Reads the names in a table's column of sieves.
pub struct Names<'a> {
    columns: &'a Columns,
    numerals: Numerals,
    /// That of the title.
    titled: Option<Unit>,
    /// Tyler's numbers stand for other apertures.
    is_tyler: bool,
    /// That of the sizes that are read.
    pub unit: Option<Unit>,
}

fn name(columns: &Columns, row: &Row) -> String {
    let unit = columns.units.map_or("", |column| row.cell(column));
    format!("{} {unit}", row.cell(columns.size)).trim().into()
}

impl<'a> Names<'a> {
    pub fn of(table: &Table, columns: &'a Columns, rows: &[&Row]) -> Self {
        let title = &table.header.titles[columns.size];
        let titled = title.unit.and_then(Measure::length);
        let is_named =
            rows.iter().flat_map(|row| sizes(&name(columns, row))).any(|own| own.names_unit());
        let unit = titled.or((is_named || columns.is_numbered).then_some(Unit::Millimetre));
        Self {
            columns,
            numerals: numerals(table, columns),
            titled,
            is_tyler: title.has(&["tyler"]),
            unit,
        }
    }

    pub fn read(&self, row: &Row) -> Result<Class> {
        let text = name(self.columns, row);
        let no_sieve = || match text.as_str() {
            "" => Error::new("its sieve is empty", "fill in the cell"),
            _ => Error::new(format!("`{text:.40}` is no sieve that is known"), REMEDY),
        };
        let aperture = |size: Size| {
            let (value, unit) = match size {
                Size::Numbered(_) if self.is_tyler => return Err(no_sieve()),
                Size::Numbered(millimetres) => (millimetres, Some(Unit::Millimetre)),
                Size::Aperture(Quantity { digits, unit }) => {
                    let own = unit.map(|unit| unit.length().ok_or_else(no_sieve)).transpose()?;
                    let own = own.or(self.titled).or(digits.contains('/').then_some(Unit::Inch));
                    let value = self.numerals.read(&digits, own.map(Measure::Length))?;
                    (value.filter(|own| (0.0..1e30).contains(own)).ok_or_else(no_sieve)? + 0.0, own)
                }
            };
            match (unit, self.unit) {
                (Some(own), Some(all)) if own != all => {
                    Ok(as_decimal(value * own.in_units_of(all), 0.0))
                }
                (None, Some(_)) if value > 0.0 => {
                    let cause =
                        format!("`{text:.40}` has no unit, and may be an aperture or a number");
                    Err(Error::new(cause, REMEDY))
                }
                _ => Ok(value),
            }
        };
        Ok(match class(&text).ok_or_else(no_sieve)? {
            Class::On(size) => Class::On(aperture(size)?),
            Class::Between(one, other) => {
                let (one, other) = (aperture(one)?, aperture(other)?);
                Class::Between(one.min(other), one.max(other))
            }
        })
    }
}
