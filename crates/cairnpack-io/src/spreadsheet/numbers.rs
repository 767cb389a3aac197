//! Cells as lengths, masses or plain numbers.

use std::collections::BTreeMap;

use cairnpack_core::words::as_decimal;
use cairnpack_core::{Error, Result};

use super::header::{Header, Title};
use super::measure::Measure;
use super::numerals::{Numerals, Quantity};
use super::row::Row;

/// Products of a few such numbers stay finite.
const LARGEST: f64 = 1e29;

/// Reads the cells of some columns. Its errors name the column, and leave the row to the caller.
pub struct Numbers {
    pub(crate) numerals: Numerals,
    /// Each with the unit of its cells, if it names none itself.
    titles: BTreeMap<usize, Title>,
}

/// The smallest unit among a column's cells, in which the others' numbers stay decimals.
fn unit_of_cells(title: &Title, rows: &[Row], column: usize) -> Result<Option<Measure>> {
    let cells = || rows.iter().filter_map(|row| Some((row, Quantity::of(row.cell(column))?)));
    let units = || cells().filter_map(|own| own.1.unit);
    let smallest =
        units().reduce(|a, b| if b.in_units_of(a).is_some_and(|own| own < 1.0) { b } else { a });
    let is_bare = |(row, own): &(&Row, Quantity)| own.is_bare() && !row.is_total();
    match cells().find(is_bare).filter(|_| units().any(|unit| Some(unit) != smallest)) {
        Some((row, _)) => {
            let cause =
                format!("its `{:.40}` has no unit, and the others have several", title.text);
            Err(Error::new(cause, "give it its unit").at(row.place()))
        }
        None => Ok(smallest),
    }
}

impl Numbers {
    pub(super) fn of(
        header: &Header,
        rows: &[Row],
        columns: &[usize],
        numerals: Numerals,
    ) -> Result<Self> {
        let mut titles = BTreeMap::new();
        for &column in columns {
            let mut title = header.titles[column].clone();
            if title.unit.is_none() {
                title.unit = unit_of_cells(&title, rows, column)?;
            }
            titles.insert(column, title);
        }
        Ok(Self { numerals, titles })
    }

    /// The unit of one of its columns, from the title, the row of units or the cells.
    pub fn unit(&self, column: usize) -> Option<Measure> {
        self.titles[&column].unit
    }

    /// A cell of one of its columns, in the `wanted` unit or else in the column's. A number that has
    /// no unit at all is taken as it is.
    ///
    /// # Errors
    /// If the cell is empty, is no number, may be read in two ways, or measures something else.
    pub fn read(&self, row: &Row, column: usize, wanted: Option<Measure>) -> Result<f64> {
        let (text, Title { text: title, unit, .. }) = (row.cell(column), &self.titles[&column]);
        let refusal = |cause: &str, remedy: &str| {
            Error::new(format!("its `{title:.40}`, `{text:.40}`, {cause}"), remedy)
        };
        let no_number = || match text {
            "" => Error::new(format!("its `{title:.40}` is empty"), "fill in the cell"),
            _ => refusal("is not a finite number", "write a number, with or without its unit"),
        };
        let quantity = Quantity::of(text).ok_or_else(no_number)?;
        let own = quantity.unit.or(*unit);
        let value = self.numerals.read(&quantity.digits, own)?;
        let value = value.filter(|value| value.abs() <= LARGEST).ok_or_else(no_number)?;
        match own.zip(wanted.or(*unit)).map_or(Some(1.0), |(own, to)| own.in_units_of(to)) {
            Some(1.0) => Ok(value),
            Some(factor) => Ok(as_decimal(value * factor, 0.0)),
            None => Err(refusal("has a unit of another kind", "correct the unit")),
        }
    }
}
