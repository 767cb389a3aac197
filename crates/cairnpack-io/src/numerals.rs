//! Numbers in a table, where `1,200` and `1.200` each have two meanings.

use cairnpack_core::{Error, Result};

const MARKS: [(char, &str); 2] = [('.', "point"), (',', "comma")];

/// What the numbers of a table show about each other.
pub struct Numerals {
    /// For each of the [`MARKS`], whether it is a decimal one even before three digits.
    is_decimal: [bool; 2],
    /// Says so, if that is a guess.
    pub note: Option<String>,
}

fn may_be_thousands(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(whole, rest)| {
        let whole = whole.trim_start_matches(['-', '+']);
        let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
        whole != "0" && (1..=3).contains(&whole.len()) && is_group
    })
}

impl Numerals {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, delimiter: u8) -> Self {
        let (mut shown, mut doubtful, mut has_hundreds) = ([false; 2], [None; 2], false);
        for cell in cells {
            has_hundreds |= cell.parse::<u32>().is_ok_and(|whole| whole >= 100);
            for (i, (mark, _)) in MARKS.into_iter().enumerate() {
                if may_be_thousands(cell, mark) {
                    doubtful[i].get_or_insert(cell);
                } else {
                    shown[i] |= cell.contains(mark);
                }
            }
        }
        let mut note = None;
        let is_decimal = [0, 1].map(|i| {
            if shown[i] || shown[1 - i] || doubtful[1 - i].is_some() {
                return shown[i];
            }
            // Languages with decimal commas part cells by semicolons, and never by commas.
            match (MARKS[i].0, delimiter) {
                ('.', b',') => return true,
                (',', b',' | b'\t') => return false,
                _ => {}
            }
            if let Some(cell) = doubtful[i].filter(|_| !has_hundreds) {
                note = Some(format!("took the {} in `{cell}` for a decimal one", MARKS[i].1));
            }
            !has_hundreds
        });
        Self { is_decimal, note }
    }

    /// A cell's number, if it is one.
    pub fn read(&self, text: &str) -> Result<Option<f64>> {
        for ((mark, name), is_decimal) in MARKS.into_iter().zip(self.is_decimal) {
            if !is_decimal && may_be_thousands(text, mark) {
                let cause = format!("the {name} in `{text}` may mark thousands or decimals");
                let remedy = "write no mark for thousands, or add a 0 after the decimals";
                return Err(Error::new(cause, remedy));
            }
        }
        Ok(text.replace(',', ".").parse().ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_number_is_read_only_as_the_others_suggest() {
        // The first cell's value, and whether that gets a note.
        for (cells, delimiter, expected) in [
            ("1.200 800", b',', Some(false)),
            ("1,200 8", b',', None),
            ("1.200 800", b';', None),
            ("1,200 800", b';', None),
            ("1,200 800 0,5", b';', Some(false)),
            ("1.200 800 0.500", b'\t', Some(false)),
            ("1.200 8,5", b';', None),
            ("1,200 8.5", b'\t', None),
            ("1.200 3,400", b';', None),
            ("1,200 8", b';', Some(true)),
            ("1.200 8", b'\t', Some(true)),
            ("1.2000 800", b';', Some(false)),
        ] {
            let numerals = Numerals::of(cells.split(' '), delimiter);
            let value = numerals.read(cells.split(' ').next().unwrap()).ok().flatten();
            let found = value.map(|value| (value, numerals.note.is_some()));
            assert_eq!(found, expected.map(|is_noted| (1.2, is_noted)), "{cells}");
        }
    }
}
