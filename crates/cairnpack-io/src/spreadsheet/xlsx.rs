//! The visible sheets of an Excel workbook, as rows of text.

use std::fmt::Display;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use cairnpack_core::words::as_decimal;
use cairnpack_core::{Error, Result};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::measure::Measure;
use super::row::Row;
use crate::input::{self, SizeLimit};

const LIMIT: SizeLimit = SizeLimit::WORKBOOK;

pub struct Sheet {
    pub name: String,
    pub rows: Vec<Row>,
}

fn malformed(error: impl Display) -> Error {
    let cause = format!("it is no workbook that can be read: {error}");
    Error::new(cause, "save it again as .xlsx without a password, or as .csv")
}

/// The sizes that an archive declares may be false, so its parts are unpacked to count them.
fn admit_unzipped(bytes: &[u8]) -> Result<()> {
    let (mut archive, mut total) =
        (zip::ZipArchive::new(Cursor::new(bytes)).map_err(malformed)?, 0);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(malformed)?.take(LIMIT.bytes() + 1);
        total += io::copy(&mut part, &mut io::sink()).map_err(malformed)?;
        LIMIT.admit(total).map_err(|error| error.at("unzipped"))?;
    }
    Ok(())
}

/// A number to the 15 digits that Excel keeps, with the unit that its format shows, as `0.0 "kg"` does.
fn shown(number: f64, format: &str) -> String {
    let format = format.split(';').next().unwrap_or_default().replace('\\', "");
    let suffix = format.rsplit(['0', '#', '?']).next().unwrap_or_default();
    let suffix = suffix.trim_start_matches("General");
    let unit = suffix.replace('"', "");
    match Measure::of(&unit).or(Measure::of(suffix)) {
        Some(Measure::Percent) if !suffix.contains('"') => {
            format!("{}%", as_decimal(100.0 * number, 0.0))
        }
        Some(_) if unit.trim().is_empty() => format!("{} in", as_decimal(number, 0.0)),
        Some(_) => format!("{} {}", as_decimal(number, 0.0), unit.trim()),
        None => as_decimal(number, 0.0).to_string(),
    }
}

fn text(value: &DataRef, format: &str) -> String {
    match value {
        DataRef::Int(number) => shown(*number as f64, format),
        DataRef::Float(number) => shown(*number, format),
        DataRef::String(text) | DataRef::DurationIso(text) => text.trim().into(),
        DataRef::SharedString(text) => text.trim().into(),
        DataRef::Bool(answer) => answer.to_string(),
        // Excel makes one of a `3/4`, and its serial number must not pass for a size.
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) => "a date".into(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

pub fn read(path: &Path) -> Result<Vec<Sheet>> {
    let bytes = input::read(path, LIMIT)?;
    admit_unzipped(&bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(malformed)?;
    let listed = book.sheets_metadata().iter();
    let visible = listed
        .filter(|own| own.visible == SheetVisible::Visible && own.typ == SheetType::WorkSheet);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let (mut sheets, mut held) = (Vec::new(), 0);
    for name in names {
        let (noun, mut rows) = (Rc::<str>::from(format!("sheet `{name:.40}`, row")), Vec::new());
        // Cell by cell, since a whole range takes memory for all between its corners.
        let mut cells = book.worksheet_cells_reader(&name).map_err(malformed)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(malformed)? {
            let format = cells.styles().get(style).and_then(|own| own.number_format.as_ref());
            let text = text(cell.get_value(), format.map_or("", |own| &own.format_code));
            let (row, column) = cell.get_position();
            let (number, column) = (row as usize + 1, column as usize);
            if text.is_empty() {
                continue;
            } else if rows.last().is_none_or(|last: &Row| last.number != number) {
                rows.push(Row { noun: noun.clone(), number, cells: Vec::new() });
            }
            let last = rows.len() - 1;
            let own = &mut rows[last].cells;
            let added = (column + 1).saturating_sub(own.len());
            // A shared text, or a cell far to the right, takes much more here than in the file.
            held += (text.len() + added * size_of::<String>()) as u64;
            LIMIT.admit(held).map_err(|error| error.at("with every cell written out"))?;
            own.resize(own.len() + added, String::new());
            own[column] = text;
        }
        sheets.push(Sheet { name, rows });
    }
    Ok(sheets)
}

#[test]
fn a_number_has_the_unit_that_its_format_shows() {
    for (format, text) in [
        ("General", "0.385"),
        ("#,##0.00_);(#,##0.00)", "0.385"),
        ("0.0%", "38.5%"),
        ("0.0\"%\"", "0.385 %"),
        ("0.00\\ \"kg\"", "0.385 kg"),
        ("General\" mm\"", "0.385 mm"),
        ("# ?/?\\\"", "0.385 in"),
        ("0.00 \"EUR\"", "0.385"),
    ] {
        assert_eq!(shown(0.385, format), text, "{format}");
    }
}
