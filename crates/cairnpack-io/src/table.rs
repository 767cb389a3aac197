//! Tables, written as CSV.
//!
//! ```
//! use cairnpack_io::table::Table;
//!
//! let mut table = Table::new(["part", "count", "density"]);
//! table.push(["die".into(), 12_usize.into(), None::<f64>.into()]);
//! assert_eq!(table.encode()?, b"part,count,density\ndie,12,\n");
//! # Ok::<(), cairnpack_core::Error>(())
//! ```

use std::io::{self, Write};
use std::path::Path;

use cairnpack_core::{Error, Result};

/// One field, made with `into` from text, a number, a `bool` or an `Option` of these. `None` and
/// numbers that aren't finite are left empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell(String);

impl From<&str> for Cell {
    /// An apostrophe keeps a spreadsheet from running text as a formula.
    fn from(text: &str) -> Self {
        let is_number = text.parse().is_ok_and(f64::is_finite);
        let is_formula =
            text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
        Self(if is_formula && !is_number { format!("'{text}") } else { text.into() })
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<f64> for Cell {
    /// The shortest digits that read back as the same number.
    fn from(number: f64) -> Self {
        match number.abs() {
            0.0 => Self("0".into()),
            1e-5..1e16 => Self(number.to_string()),
            size if size.is_finite() => Self(format!("{number:e}")),
            _ => Self::default(),
        }
    }
}

macro_rules! cell_as_displayed {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Cell {
            fn from(value: $kind) -> Self {
                Self(value.to_string())
            }
        }
    )*};
}
cell_as_displayed!(bool, u64, usize);

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(Into::into).unwrap_or_default()
    }
}

/// A header and rows of the same length.
#[derive(Clone, Debug)]
pub struct Table {
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these column names and no rows.
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { rows: vec![header.into_iter().map(|name| name.as_ref().into()).collect()] }
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    /// The CSV file, in UTF-8.
    ///
    /// # Errors
    /// If a row's length differs from the header's.
    pub fn encode(&self) -> Result<Vec<u8>> {
        encode_rows(self.rows.iter())
    }

    /// Writes the CSV file, whole or not at all.
    ///
    /// # Errors
    /// If a row's length differs from the header's, or the file can't be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::files::write_file(path, &self.encode()?)
    }
}

pub(crate) fn encode_rows(rows: impl Iterator<Item = impl AsRef<[Cell]>>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_rows(rows, &mut bytes).map_err(malformed)?;
    Ok(bytes)
}

/// CSV of rows that need not all be in memory.
pub(crate) fn write_rows(
    rows: impl Iterator<Item = impl AsRef<[Cell]>>,
    out: impl Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        writer.write_record(row.as_ref().iter().map(|cell| &cell.0))?;
    }
    writer.flush()
}

fn malformed(error: impl std::fmt::Display) -> Error {
    Error::bug(format!("the table is malformed: {error}"))
}

#[test]
fn text_in_a_table_is_no_formula_and_numbers_stay_numbers() {
    let mut table = Table::new(["=a", "b", "c"]);
    table.push(["=1+1".into(), " @sum".into(), "-1+2".into()]);
    table.push(["-0.5".into(), (-0.5).into(), "3,\"1\"".into()]);
    table.push([f64::NAN.into(), 1e-300.into(), u64::MAX.into()]);
    let expected = "'=a,b,c\n'=1+1,' @sum,'-1+2\n-0.5,-0.5,\"3,\"\"1\"\"\"\n\
                    ,1e-300,18446744073709551615\n";
    assert_eq!(String::from_utf8(table.encode().unwrap()).unwrap(), expected);
    table.push(["short".into()]);
    assert!(table.encode().is_err());
}
