//! A list of boxes in CSV: each row has a low corner, three sizes, and perhaps a weight and a name.

use cairnpack_core::limits::require_size;
use cairnpack_core::words::as_decimal;
use cairnpack_core::{Error, Geometry, Layout, Placement, Result, Shape};

use super::box_columns::{Columns, FORM, Lengths};
use super::{StackFile, named};
use crate::numerals::Numerals;
use crate::spreadsheet::{self, Row};

pub fn parse(text: &str) -> Result<StackFile> {
    let table = spreadsheet::table(text, Columns::of)?
        .ok_or_else(|| Error::new("no row names the columns of a list of boxes", FORM))?;
    let columns = table.header.as_ref().map_err(Error::clone)?;
    let lengths = columns.low.into_iter().chain(columns.extent.map(|extent| extent.0));
    let lengths: Vec<usize> = lengths.map(|own| own.column).collect();
    let numerals = table.numerals(&[&lengths, columns.weight.as_slice()].concat());
    let reader = Reader { columns, numerals };
    let is_placed = |row: &Row| !matches!(reader.numerals.read(row.cell(lengths[2])), Ok(None));
    let mut rows: Vec<&Row> = table.rows.iter().collect();
    rows.retain(|row| !row.is_total() || is_placed(row));
    // A sum of the weights needs no label.
    rows.pop_if(|last| lengths.iter().chain(&columns.name).all(|&own| last.cell(own).is_empty()));
    if rows.split_last().is_some_and(|(last, above)| last.is_total() && reader.is_sum(last, above))
    {
        rows.pop();
    }
    if rows.is_empty() {
        return Err(Error::new("it lists no boxes", "add a row for each below the header"));
    }

    let mut layout = Layout::new(3, None, Vec::new());
    layout.units = columns.unit;
    for (i, row) in rows.iter().enumerate() {
        let name = columns.name.map(|column| row.cell(column)).filter(|name| !name.is_empty());
        let at_row = |error: Error| error.at(named(format!("line {}", row.line), name));
        let (size, mut placement) = reader.read(i, row).map_err(at_row)?;
        placement.name = name.map(Into::into);
        layout.shapes.push(Shape::new(name.unwrap_or("box"), Geometry::Box { size }));
        layout.placements.push(placement);
    }
    let notes = columns.notes.clone();
    Ok(StackFile { layout, notes })
}

struct Reader<'a> {
    columns: &'a Columns,
    numerals: Numerals,
}

impl Reader<'_> {
    fn number(&self, row: &Row, column: usize) -> Result<f64> {
        let (text, title) = (row.cell(column), &self.columns.titles[column]);
        let value = self.numerals.read(text)?;
        value.filter(|value| value.abs() <= 1e29).ok_or_else(|| match text {
            "" => Error::new(format!("its `{title:.40}` is empty"), "fill in the cell"),
            _ => Error::new(
                format!("its `{title:.40}`, `{text:.40}`, is not a finite number"),
                "write the number alone, and any unit in the header",
            ),
        })
    }

    /// Whether a row adds up all the columns, and is no box that happens to be named so.
    fn is_sum(&self, row: &Row, above: &[&Row]) -> bool {
        self.columns.extent.iter().all(|(Lengths { column, .. }, _)| {
            let sum: Result<f64> = above.iter().map(|own| self.number(own, *column)).sum();
            let both = sum.ok().zip(self.number(row, *column).ok());
            both.is_some_and(|(sum, given)| (sum - given).abs() <= 1e-3 * sum.abs())
        })
    }

    fn length(&self, row: &Row, Lengths { column, factor }: Lengths) -> Result<f64> {
        let value = self.number(row, column)?;
        Ok(if factor == 1.0 { value } else { as_decimal(value * factor, 0.0) })
    }

    /// A box's size, and its placement.
    fn read(&self, shape: usize, row: &Row) -> Result<(Vec<f64>, Placement)> {
        if row.cells.iter().skip(self.columns.titles.len()).any(|cell| !cell.is_empty()) {
            let remedy = "put quotes round any cell that holds the separator";
            return Err(Error::new("it has more cells than the header", remedy));
        }
        let (mut sizes, mut centre) = (Vec::new(), Vec::new());
        for (low, (extent, is_corner)) in self.columns.low.into_iter().zip(self.columns.extent) {
            let (low, given) = (self.length(row, low)?, self.length(row, extent)?);
            let size = if is_corner { as_decimal(given - low, low) } else { given };
            let title = &self.columns.titles[extent.column];
            require_size("size", size).map_err(|error| error.at(format!("`{title:.40}`")))?;
            sizes.push(size);
            centre.push(as_decimal(low + size / 2.0, low));
        }
        let mass = match self.columns.weight {
            Some(column) => self.number(row, column)?,
            None => as_decimal(sizes.iter().product(), 0.0),
        };
        require_size("mass", mass)?;
        let mut placement = Placement::new(shape, centre, None);
        placement.mass = Some(mass);
        Ok((sizes, placement))
    }
}
