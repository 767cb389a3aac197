//! CSV as spreadsheets save it: any separator, a title above the header, a row of totals.

use cairnpack_core::{Error, Result};

use crate::numerals::Numerals;

/// Above the most rows that a spreadsheet has.
const MAX_LINES: usize = 2_000_000;
const MAX_LINE_BYTES: usize = 100_000;

/// A row that isn't empty.
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

/// The rows, of a text whose lines end in `\n`.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let filled = records.filter(|record| record.iter().any(|cell| !cell.is_empty()));
    filled.map(move |record| {
        // A record's position is before the blank lines that precede it.
        let line = record.position().map_or(0, |start| {
            let rest = text.bytes().skip(start.byte() as usize);
            start.line() as usize + rest.take_while(|&byte| byte == b'\n').count()
        });
        Row { line, cells: record.iter().map(Into::into).collect() }
    })
}

pub struct Table<H> {
    pub header: H,
    /// Those below the header.
    pub rows: Vec<Row>,
    delimiter: u8,
}

/// The table under the first row that `header` accepts.
pub fn table<H>(text: &str, header: impl Fn(&Row) -> Option<H>) -> Result<Option<Table<H>>> {
    let text = text.replace("\r\n", "\n");
    let too_many = |what: String| {
        Err(Error::beyond_limit(
            format!("it has more than the limit of {what}"),
            "remove what isn't needed",
        ))
    };
    for (number, line) in (1..).zip(text.lines()) {
        if line.len() > MAX_LINE_BYTES {
            return too_many(format!("{MAX_LINE_BYTES} characters in line {number}"));
        } else if number > MAX_LINES {
            return too_many(format!("{MAX_LINES} lines"));
        }
    }
    // A title such as `Sieve analysis, mass 400 g` has the words of a header, but also a number.
    let found = [false, true].into_iter().find_map(|may_have_number| {
        [b'\t', b';', b','].into_iter().find_map(|delimiter| {
            let mut rows = rows(&text, delimiter);
            let accepted = |row: Row| header(&row).filter(|_| may_have_number || !row.has_number());
            Some(Table { header: rows.find_map(accepted)?, rows: rows.collect(), delimiter })
        })
    });
    let swallower = |table: &Table<H>| {
        table.rows.iter().find(|row| row.holds_rows(table.delimiter.into())).map(|row| row.line)
    };
    if let Some(line) = found.as_ref().and_then(swallower) {
        let cause = "a quotation mark is not closed, and takes in the rows below it";
        return Err(Error::new(cause, "close or remove it").at(format!("line {line}")));
    }
    Ok(found)
}

impl<H> Table<H> {
    /// How the numbers of some columns are written.
    pub fn numerals(&self, columns: &[usize]) -> Numerals {
        let cells = self.rows.iter().flat_map(|row| columns.iter().map(|&own| row.cell(own)));
        Numerals::of(cells, self.delimiter)
    }
}

impl Row {
    /// A cell, which is empty if the row ends before it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Whether a cell holds just this label.
    pub fn is_labelled(&self, label: &str) -> bool {
        self.cells.iter().any(|cell| cell.trim_end_matches([':', ' ']).eq_ignore_ascii_case(label))
    }

    pub fn is_total(&self) -> bool {
        ["total", "totals", "grand total", "sum"].iter().any(|label| self.is_labelled(label))
    }

    fn has_number(&self) -> bool {
        let mut words = self.cells.iter().flat_map(|cell| cell.split_whitespace());
        words.any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
    }

    /// Whether a cell goes on over lines that are rows themselves.
    fn holds_rows(&self, delimiter: char) -> bool {
        let mut lines = self.cells.iter().flat_map(|cell| cell.lines().skip(1));
        lines.any(|line| line.split(delimiter).count() >= self.cells.len().max(2))
    }
}
