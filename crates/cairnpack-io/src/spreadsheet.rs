//! CSV as spreadsheets save it: any separator, a title above the header, decimal commas.

use cairnpack_core::{Error, Result};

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

/// What `header` makes of the first row that it accepts, given the separator, and the rows below.
pub fn table<H>(
    text: &str,
    header: impl Fn(&Row, u8) -> Option<H>,
) -> Result<Option<(H, Vec<Row>)>> {
    let text = text.replace("\r\n", "\n");
    let too_many = |what: String| {
        Err(Error::new(format!("it has more than the limit of {what}"), "remove what isn't needed"))
    };
    for (number, line) in (1..).zip(text.lines()) {
        if line.len() > MAX_LINE_BYTES {
            return too_many(format!("{MAX_LINE_BYTES} characters in line {number}"));
        } else if number > MAX_LINES {
            return too_many(format!("{MAX_LINES} lines"));
        }
    }
    Ok([b'\t', b';', b','].into_iter().find_map(|delimiter| {
        let mut rows = rows(&text, delimiter);
        Some((rows.find_map(|row| header(&row, delimiter))?, rows.collect()))
    }))
}

/// Whether a number could be one with `mark` between its thousands.
pub fn may_be_thousands(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(whole, rest)| {
        let whole = whole.trim_start_matches(['-', '+']);
        whole != "0" && (1..=3).contains(&whole.len()) && rest.len() == 3
    })
}

/// A cell's number, if it is one. `1,200` is refused unless the file is known to have decimal commas.
pub fn number(text: &str, decimal_commas: bool) -> Result<Option<f64>> {
    if may_be_thousands(text, ',') && !decimal_commas {
        let cause = format!("the comma in `{text:.40}` may mark thousands or decimals");
        return Err(Error::new(cause, "write the number with a decimal point alone"));
    }
    Ok(text.replace(',', ".").parse().ok())
}

impl Row {
    /// A cell, which is empty if the row ends before it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Whether a cell holds just this word.
    pub fn is_labelled(&self, label: &str) -> bool {
        self.cells.iter().any(|cell| cell.eq_ignore_ascii_case(label))
    }

    pub fn is_total(&self) -> bool {
        self.is_labelled("total") || self.is_labelled("sum")
    }
}
