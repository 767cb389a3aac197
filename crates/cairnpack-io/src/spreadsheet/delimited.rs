//! Rows of CSV, with any separator.

use std::rc::Rc;

use cairnpack_core::{Error, Result};

use super::row::Row;

pub const DELIMITERS: [u8; 3] = *b"\t;,";
/// Above the most rows that a spreadsheet has.
const MAX_LINES: usize = 2_000_000;
const MAX_LINE_BYTES: usize = 100_000;
/// A table that is copied from Markdown stands between two of these.
const FENCE: &str = "```";

pub fn admit(text: &str) -> Result<()> {
    let too_many = |what: String| {
        let cause = format!("it has more than the limit of {what}");
        Err(Error::beyond_limit(cause, "remove what isn't needed"))
    };
    for (number, line) in (1..).zip(text.lines()) {
        if line.len() > MAX_LINE_BYTES {
            return too_many(format!("{MAX_LINE_BYTES} characters in line {number}"));
        } else if number > MAX_LINES {
            return too_many(format!("{MAX_LINES} lines"));
        }
    }
    Ok(())
}

/// The rows, of a text whose lines end in `\n`.
pub fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let (mut reader, noun) = (csv::ReaderBuilder::new(), Rc::<str>::from("line"));
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let filled =
        records.filter(|record| record.iter().any(|cell| !cell.is_empty() && cell != FENCE));
    filled.map(move |record| {
        // A record's position is before the blank lines that precede it.
        let number = record.position().map_or(0, |start| {
            let rest = text.bytes().skip(start.byte() as usize);
            start.line() as usize + rest.take_while(|&byte| byte == b'\n').count()
        });
        Row { noun: noun.clone(), number, cells: record.iter().map(Into::into).collect() }
    })
}

/// Refuses a cell that goes on over lines that are rows themselves.
pub fn require_closed_quotes(rows: &[Row], delimiter: u8) -> Result<()> {
    let holds_rows = |row: &&Row| {
        let mut lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
        lines.any(|line| line.split(char::from(delimiter)).count() >= row.cells.len().max(2))
    };
    rows.iter().find(holds_rows).map_or(Ok(()), |row| {
        let cause = "a quotation mark is not closed, and takes in the rows below it";
        Err(Error::new(cause, "close or remove it").at(row.place()))
    })
}
