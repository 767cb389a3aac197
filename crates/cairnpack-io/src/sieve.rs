//! A sieve analysis in CSV: a column of apertures, and one of what passes or stays on each.

use std::path::Path;

use cairnpack_core::{Error, Result, Unit};

use crate::SizeLimit;
use crate::numerals::Numerals;
use crate::spreadsheet::{self, Row};

const FORM: &str = "give a header such as `size_mm,passing` or `size_mm,retained`, and a row for each sieve, with its aperture and not its mesh number";
const SIZE_WORDS: [&str; 5] = ["size", "aperture", "opening", "diameter", "sieve"];
/// A column with one of these and no unit numbers the sieves, the finest highest.
const NUMBER_WORDS: [&str; 4] = ["mesh", "no", "nr", "number"];
/// A mass with one of these is not that of the material alone.
const TARE_WORDS: [&str; 4] = ["sieve", "tare", "empty", "gross"];
const PASSING_WORDS: [&str; 7] =
    ["passing", "pass", "passed", "passes", "through", "finer", "undersize"];
const SUMMED_WORDS: [&str; 6] =
    ["cumulative", "cumulated", "cumul", "cum", "accumulated", "oversize"];
const RETAINED_WORDS: [&str; 8] =
    ["retained", "oversize", "mass", "weight", "fraction", "share", "percent", "%"];
/// The step between standard sieves, taken where the analysis gives a class only one bound.
const SIEVE_STEP: f64 = 2.0;
/// Rounding doesn't make percentages sum to more than this.
const MAX_PERCENT: f64 = 110.0;

/// A sieve analysis as a file gave it.
#[derive(Clone, Debug)]
pub struct SieveFile {
    /// Rising apertures, each with the share of the mass that passes it, from 0 to 1.
    pub passing: Vec<[f64; 2]>,
    /// The unit of the apertures, if the header names it.
    pub unit: Option<Unit>,
    /// What had to be assumed.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Amount {
    Passing,
    Retained,
    /// On this sieve and all coarser ones.
    AllRetained,
}

struct Columns {
    size: usize,
    amount: usize,
    kind: Amount,
    unit: Option<Unit>,
    /// Which columns these are, for the user.
    reading: String,
    is_percent: bool,
}

impl Columns {
    fn of(header: &[String]) -> Option<Self> {
        let words = |cell: &String| -> Vec<String> {
            let spaced = cell.to_lowercase().replace('%', " % ");
            spaced.split(|c: char| !c.is_alphabetic() && c != '%').map(Into::into).collect()
        };
        let cells: Vec<Vec<String>> = header.iter().map(words).collect();
        let has = |column: usize, word: &str| cells[column].iter().any(|own| own == word);
        let has_any = |column: usize, words: &[&str]| words.iter().any(|word| has(column, word));
        let find = |words: &[&str], may_be: &dyn Fn(usize) -> bool| {
            words.iter().find_map(|word| (0..cells.len()).find(|&c| may_be(c) && has(c, word)))
        };
        // "in" is a word as well as a unit, so a unit only counts in brackets or as the last word.
        let unit_of = |column: usize| {
            let last = cells[column].iter().rfind(|word| !word.is_empty())?.parse().ok();
            last.or_else(|| header[column].split(['(', ')', '[', ']']).nth(1)?.parse().ok())
        };
        let size = (0..cells.len()).find(|&column| unit_of(column).is_some());
        let size = size.or(find(&SIZE_WORDS, &|column| !has_any(column, &NUMBER_WORDS)))?;
        let (amount, kind) = match find(&PASSING_WORDS, &|column| column != size) {
            Some(column) => (column, Amount::Passing),
            None => {
                let is_net = |column: usize| !has_any(column, &TARE_WORDS) || has(column, "on");
                let column = find(&RETAINED_WORDS, &|column| column != size && is_net(column))?;
                let summed = has_any(column, &SUMMED_WORDS);
                (column, if summed { Amount::AllRetained } else { Amount::Retained })
            }
        };
        let meaning = match kind {
            Amount::Passing => "what passes each sieve",
            Amount::Retained => "what stays on each sieve",
            Amount::AllRetained => "what stays on each sieve and all coarser ones",
        };
        let is_percent = has_any(amount, &["%", "percent"]);
        let reading = format!(
            "read sizes from `{:.40}`, and {meaning} from `{:.40}`",
            header[size], header[amount]
        );
        Some(Self { size, amount, kind, unit: unit_of(size), reading, is_percent })
    }

    /// A sieve's aperture, which is 0 for the pan, and its amount; `None` for a row of totals.
    fn read(&self, row: &Row, numerals: &Numerals) -> Result<Option<[f64; 2]>> {
        let number = |text: &str| {
            let value = numerals.read(text.trim_end_matches('%').trim())?;
            value.filter(|value| (0.0..1e30).contains(value)).ok_or_else(|| match text {
                "" => Error::new("a size or an amount is empty", "fill in the cell"),
                _ => Error::new(
                    format!("`{text:.40}` is not a number from 0 up"),
                    "correct the cell",
                ),
            })
        };
        let is_pan = row.is_labelled("pan");
        if row.is_total() || (is_pan && self.kind != Amount::Retained) {
            return Ok(None);
        }
        let size = if is_pan { 0.0 } else { number(row.cell(self.size))? };
        Ok(Some([size, number(row.cell(self.amount))?]))
    }
}

/// Reads a sieve analysis.
pub fn read_sieve(path: &Path) -> Result<SieveFile> {
    crate::read_text(path, SizeLimit::SIEVE, parse)
}

fn parse(text: &str) -> Result<SieveFile> {
    let table = spreadsheet::table(text, |row| Columns::of(&row.cells))?
        .ok_or_else(|| Error::new("no row names a column of sizes and one of amounts", FORM))?;
    let numerals = table.numerals(&[table.header.size, table.header.amount]);
    let (columns, mut sieves) = (table.header, Vec::new());
    for row in table.rows {
        let line = row.line;
        let sieve =
            columns.read(&row, &numerals).map_err(|error| error.at(format!("line {line}")))?;
        sieves.extend(sieve.map(|[size, amount]| (size, amount, line)));
    }
    sieves.sort_by(|a, b| a.0.total_cmp(&b.0));

    let amounts = || sieves.iter().map(|sieve| sieve.1);
    let whole = match (columns.kind, amounts().fold(0.0, f64::max)) {
        (Amount::Retained, _) => amounts().sum(),
        (_, ..=1.0) => 1.0,
        (_, most) => most.max(100.0),
    };
    if columns.is_percent && whole > MAX_PERCENT {
        let cause = format!("{}, but that makes {whole:.0}%", columns.reading);
        return Err(Error::new(cause, "name the column `passing` or `cumulative retained`"));
    }
    let (mut passing, mut finer) = (Vec::<[f64; 2]>::new(), 0.0);
    for &(size, amount, line) in &sieves {
        let share = match columns.kind {
            Amount::Passing => amount / whole,
            Amount::Retained => finer / whole,
            Amount::AllRetained => 1.0 - amount / whole,
        };
        finer += amount;
        if passing.last().is_some_and(|last| last[0] == size || last[1] > share) {
            let cause =
                format!("the sieve of {size} is listed twice, or passes less than a finer one");
            return Err(Error::new(cause, "correct the row").at(format!("line {line}")));
        }
        passing.extend((size > 0.0).then_some([size, share]));
    }
    let (Some(&[finest, pan]), Some(&[coarsest, through]), true) =
        (passing.first(), passing.last(), whole > 0.0 && amounts().any(|amount| amount > 0.0))
    else {
        return Err(Error::new("it lists no sieve, or no material", FORM));
    };
    let mut notes = vec![columns.reading];
    if pan > 0.0 {
        passing.insert(0, [finest / SIEVE_STEP, 0.0]);
        notes.push(format!(
            "{:.1}% passes the finest sieve, and is taken to be from {} to {finest}",
            100.0 * pan,
            finest / SIEVE_STEP
        ));
    }
    if through < 1.0 {
        passing.push([coarsest * SIEVE_STEP, 1.0]);
        notes.push(format!(
            "{:.1}% stays on the coarsest sieve, and is taken to be from {coarsest} to {}",
            100.0 * (1.0 - through),
            coarsest * SIEVE_STEP
        ));
    }
    Ok(SieveFile { passing, unit: columns.unit, notes })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_an_analysis_gives_the_same_curve() {
        let texts = [
            "size_mm,passing\n1,0\n2,25\n4,100\n",
            "Sand, batch 7\n\nPassing (%);Aperture [mm]\n100;4,0\n25,0;2\n0;1\n",
            "Sieve no.,Opening (mm),Mass retained (g)\n5,4,0\n10,2,300\n18,1,100\npan,,0\nTotal,,400",
            "Sieve No.,mm,Sieve mass (g),Sample mass (g)\n5,4,500,0\n10,2,480,30\n18,1,470,10\n",
            "Sieve analysis,Total mass (g),400\nSize (mm) nominal,% passed\n4,100\n2,25\n1,0\n",
            "Sieve analysis; sample mass 400 g\nmm,Cumul. retained (%)\n4,0\n2,75\n1,100\n",
            "mm;Retained at 20 C\n4;0\n2;1,5\n1;0,500\nGrand total:;2\n",
            "size in mm\tcumulative retained\n4\t0\n2\t0.75\n1\t1\n",
        ];
        for text in texts {
            let file = parse(text).unwrap();
            assert_eq!(file.passing, [[1.0, 0.0], [2.0, 0.25], [4.0, 1.0]], "{text}");
            assert!(file.unit == Some(Unit::Millimetre) && file.notes.len() == 1, "{text}");
        }
    }

    #[test]
    fn open_classes_are_bounded_with_a_note() {
        let file = parse("size,retained\n2,1\n1,2\n0,1\n").unwrap();
        assert_eq!(file.passing, [[0.5, 0.0], [1.0, 0.25], [2.0, 0.75], [4.0, 1.0]]);
        assert_eq!(file.notes.len(), 3);
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, cause) in [
            ("size,passing\n1,60\n2,40\n", "line 3: the sieve of 2"),
            ("size,passing\n1,lots\n", "line 2: `lots`"),
            ("Mesh,Retained (g)\n4,0\n8,9\n", "not its mesh number"),
            ("size,retained\n1,\"1,200\"\n", "thousands or decimals"),
            ("size;retained\n2;1.200\n1;200,5\n", "line 2: the point in `1.200`"),
            ("size,%\n4,100\n2,25\n1,0\n", "that makes 125%"),
            ("size,retained,note\n2,1,\"wet\n1,1,dry\n", "line 2: a quotation mark"),
            ("1,0\n2,100\n", "no row names"),
            ("size,retained\n1,0\n", "no material"),
        ] {
            assert!(parse(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
