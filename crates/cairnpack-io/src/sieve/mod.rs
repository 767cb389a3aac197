//! A sieve analysis: a column of sieves, and one of what passes or stays on each.

mod columns;
mod names;

use std::path::Path;

use cairnpack_core::{Error, Result, Unit};
use columns::{Amount, Columns};
use names::{Class, Names};

use crate::SizeLimit;
use crate::spreadsheet::{self, Book, Measure, Numbers, Quantity, Row, Table};

const FORM: &str =
    "give a header such as `size_mm,passing` or `size_mm,retained`, and a row for each sieve";
/// These count only in the column of the sieves, and `pan` in any.
const PAN_NAMES: [&str; 3] = ["bottom pan", "bottom", "receiver"];
/// The step between standard sieves, taken where the analysis gives a class only one bound.
const SIEVE_STEP: f64 = 2.0;
/// Rounding doesn't make percentages sum to more than this.
const MAX_PERCENT: f64 = 110.0;

/// A sieve analysis as a file gave it.
#[derive(Clone, Debug)]
pub struct SieveFile {
    /// Rising apertures, each with the share of the mass that passes it, from 0 to 1.
    pub passing: Vec<[f64; 2]>,
    /// The unit of the apertures, if the table names it.
    pub unit: Option<Unit>,
    /// What had to be assumed.
    pub notes: Vec<String>,
}

/// Reads a sieve analysis.
pub fn read_sieve(path: &Path) -> Result<SieveFile> {
    spreadsheet::read(path, SizeLimit::SIEVE, parse)
}

/// An aperture, which is 0 for the pan, with its amount and its row.
type Sieve<'a> = (f64, f64, &'a Row);

/// The sieves from the finest up, and the unit of their apertures.
fn sieves<'a>(
    table: &'a Table,
    columns: &Columns,
    numbers: &Numbers,
) -> Result<(Vec<Sieve<'a>>, Option<Unit>)> {
    let is_pan = |row: &Row| {
        row.is_labelled("pan")
            || PAN_NAMES.contains(&row.cell(columns.size).to_lowercase().as_str())
    };
    let (pans, rows): (Vec<&Row>, Vec<&Row>) =
        table.rows.iter().filter(|row| !row.is_total()).partition(|row| is_pan(row));
    let names = Names::of(table, columns, &rows);
    let mut classes: Vec<(Class, &Row)> =
        pans.into_iter().map(|row| (Class::On(0.0), row)).collect();
    for row in rows {
        if row.cells.iter().skip(table.header.titles.len()).any(|cell| Quantity::of(cell).is_some())
        {
            let remedy =
                "put quotes round any number with a decimal comma, or give the column a title";
            return Err(Error::new("it has more cells than the header", remedy).at(row.place()));
        }
        classes.push((names.read(row).map_err(|error| error.at(row.place()))?, row));
    }
    let amount = |row: &Row| match numbers.read(row, columns.amount, None)? {
        amount if amount >= 0.0 => Ok(amount),
        amount => Err(Error::new(format!("the amount {amount} is below 0"), "correct the cell")),
    };
    let mut lows: Vec<f64> = classes.iter().map(|own| own.0.low()).collect();
    lows.sort_by(f64::total_cmp);
    let next_above = |size: f64| lows.get(lows.partition_point(|&own| own <= size)).copied();
    let is_listed = |size: f64| lows.binary_search_by(|own| own.total_cmp(&size)).is_ok();
    let mut sieves = Vec::new();
    for &(class, row) in &classes {
        let size = match (class, columns.kind) {
            // `<2` below a sieve of 2 is its pan.
            (Class::Between(0.0, high), Amount::Passing) if is_listed(high) => 0.0,
            (Class::Between(_, high), Amount::Passing) => high,
            (Class::Between(low, high), _) if next_above(low).is_some_and(|own| own < high) => {
                let cause = format!("its class, up to {high}, takes in another row's");
                return Err(Error::new(cause, "correct the row, or name the amounts `passing`")
                    .at(row.place()));
            }
            (Class::Between(low, high), Amount::Retained) if !is_listed(high) => {
                sieves.push((high, 0.0, row));
                low
            }
            _ => class.low(),
        };
        let amount = amount(row).map_err(|error| error.at(row.place()));
        match columns.kind {
            Amount::Passing if size == 0.0 => {}
            // The pan's share tells nothing new, but its mass completes the whole.
            Amount::AllRetained if size == 0.0 => {
                let is_percent = numbers.unit(columns.amount) == Some(Measure::Percent);
                sieves.extend(
                    amount.ok().filter(|&own| own > 0.0 && !is_percent).map(|own| (0.0, own, row)),
                );
            }
            _ => sieves.push((size, amount?, row)),
        }
    }
    let mut open = classes.iter().filter(|own| matches!(own.0, Class::Between(0.0, _)));
    if let Some((_, row)) = open.nth(1).filter(|_| columns.kind != Amount::Passing) {
        let cause = "several rows take in all below a size";
        return Err(Error::new(cause, "name the amounts `passing`").at(row.place()));
    }
    sieves.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok((sieves, names.unit))
}

fn parse(book: &Book) -> Result<SieveFile> {
    let no_header = || Error::new("no row names a column of sizes and one of amounts", FORM);
    let mut table = book.table(|header| Columns::of(header).is_some())?.ok_or_else(no_header)?;
    let columns = Columns::of(&table.header).ok_or_else(no_header)??;
    let footer = table.drop_footer(&[columns.size, columns.amount]);
    let mut numbers = table.numbers(&[columns.amount])?;
    numbers.numerals = names::numerals(&table, &columns);
    let (sieves, unit) = sieves(&table, &columns, &numbers)?;

    let (amounts, measure) = (|| sieves.iter().map(|sieve| sieve.1), numbers.unit(columns.amount));
    let whole = match (columns.kind, amounts().fold(0.0, f64::max)) {
        (Amount::Retained, _) => amounts().sum(),
        (_, most) if measure.and_then(Measure::grams).is_some() => most,
        (_, ..=1.0) => 1.0,
        (_, most) => most.max(100.0),
    };
    if measure == Some(Measure::Percent) && whole > MAX_PERCENT {
        let cause = format!("{}, but that makes {whole:.0}%", columns.reading);
        return Err(Error::new(cause, "name the column `passing` or `cumulative retained`"));
    }
    let (mut passing, mut finer) = (Vec::<[f64; 2]>::new(), 0.0);
    for &(size, amount, row) in &sieves {
        let share = match columns.kind {
            Amount::Passing => amount / whole,
            Amount::Retained => finer / whole,
            Amount::AllRetained => 1.0 - amount / whole,
        };
        finer += amount;
        if passing.last().is_some_and(|last| last[0] == size || last[1] > share) {
            let cause =
                format!("the sieve of {size} is listed twice, or passes less than a finer one");
            return Err(Error::new(cause, "correct the row").at(row.place()));
        }
        passing.extend((size > 0.0).then_some([size, share]));
    }
    let (Some(&[finest, pan]), Some(&[coarsest, through]), true) =
        (passing.first(), passing.last(), whole > 0.0 && amounts().any(|amount| amount > 0.0))
    else {
        return Err(Error::new("it lists no sieve, or no material", FORM));
    };
    let mut notes = vec![columns.reading];
    notes.extend(footer);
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
    Ok(SieveFile { passing, unit, notes })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<SieveFile> {
        super::parse(&Book::of_text(text)?)
    }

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
            "Sieve,Passing\n(mm),%\n4,100\n2,25\n1,0\n",
            "Sieve,Retained\n4 mm,0\n2mm,1.5 kg\n1000 µm,500 g\n< 1 mm,0\n",
            "Size (mm);Retained (g)\n2-4;1\u{a0}500,0\n1 – 2;500\n",
            "Size,Share\n>4 mm,0%\n2 to 4 mm,75%\n1-2 mm,25%\n<1 mm,0%\n",
            "Size (mm),Finer\n<4,100\n<2,25\n<1,0\n",
            "Size (mm),Finer\n4,100\n2,25\n1,0\n<1,-\n",
            "Sieve No.,% passing\nNo. 5,100\n#10,25\nno 18,0\nPan,\n",
            "Sieve,% passing\n5/32\" (4 mm),100\n2 mm (No. 10),25\nNo. 18 (1.0 mm),0\n",
            "Sieve (in),Sieve (mm),Spec min passing,Pass/fail,% passing\n,4,90,ok,100\n,2,9,ok,25\n,1,0,ok,0\n",
            "Mean size (mm),Opening (mm),Max passing,% retained,Mass retained (g)\n6,4,9,0,0\n3,2,9,75,3\n1.5,1,9,25,1\n",
            "mm,retained,remark\n-,-,\n４,0,\n２．０,3,bottom\n1,1,\nReceiver,0,\n",
            "Size,Sample height (mm),Passing (g),Passing (%)\n4mm,1,90,100\n2mm,2,9,25\n1mm,3,0,0\n",
            "size,unit,retained\n4,mm,0\n2,mm,3\n1000,um,1\n",
            "mm,Cumulative retained (g)\n4,0\n2,30\n1,40\npan,40\n",
            "```csv\nmm,passing\n4,100\n2,25\n1,0\n```\n",
        ];
        for text in texts {
            let file = parse(text).unwrap();
            assert_eq!(file.passing, [[1.0, 0.0], [2.0, 0.25], [4.0, 1.0]], "{text}");
            assert!(file.unit == Some(Unit::Millimetre) && file.notes.len() == 1, "{text}");
        }
    }

    #[test]
    fn a_remark_below_the_table_gets_a_note() {
        let file = parse("size,passing\n1,0\n2,100\n\nDried at 105 C\n").unwrap();
        assert_eq!(file.passing, [[1.0, 0.0], [2.0, 1.0]]);
        assert!(file.notes[1].contains("from line 5 on"), "{:?}", file.notes);
    }

    #[test]
    fn open_classes_are_bounded_with_a_note() {
        let file = parse("size,retained\n2,1\n1,2\n0,1\n").unwrap();
        assert_eq!(file.passing, [[0.5, 0.0], [1.0, 0.25], [2.0, 0.75], [4.0, 1.0]]);
        assert_eq!(file.notes.len(), 3);
    }

    #[test]
    fn sieves_may_be_named_in_inches_and_by_number() {
        for names in [
            ["1 1/2 in", "3/4\"", "No. 4", "#200"],
            ["1½″", "3/4", "No.4", "# 200"],
            ["1-1/2 in.", "0.75 inch", "4.75 mm", "75 um"],
        ] {
            let rows =
                names.iter().zip([100, 50, 25, 0]).map(|(name, share)| format!("{name},{share}\n"));
            let file =
                parse(&format!("Sieve size,% passing\n{}", rows.collect::<String>())).unwrap();
            assert_eq!(
                file.passing,
                [[0.075, 0.0], [4.75, 0.25], [19.05, 0.5], [38.1, 1.0]],
                "{names:?}"
            );
            assert_eq!(file.unit, Some(Unit::Millimetre));
        }
    }

    #[test]
    fn the_mass_in_the_pan_counts_in_a_running_sum() {
        let file = parse("mm,cumulative retained (g)\n2,0\n1,150\npan,200\n").unwrap();
        assert_eq!(file.passing, [[0.5, 0.0], [1.0, 0.25], [2.0, 1.0]]);
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, cause) in [
            ("size,passing\n1,60\n2,40\n", "line 3: the sieve of 2"),
            ("size,passing\n1,lots\n", "line 2: its `passing`, `lots`"),
            ("size,passing A,passing B\n1,0,0\n", "which of the columns `passing A`, `passing B`"),
            ("size,passing1,passing2\n1,0,0\n", "which of the columns"),
            ("size,retained\n4,75,10\n", "line 2: it has more cells"),
            ("size,min passing,max passing\n1,0,0\n", "which of the columns"),
            ("from (mm),to (mm),retained\n1,2,5\n", "which of the columns"),
            ("sieve,passing\n3/4\",100\n4,20\n", "line 3: `4` has no unit"),
            ("sieve,passing\nNo. 9,100\n", "`No. 9` is no sieve"),
            ("Tyler sieve,passing\n#10,100\n", "`#10` is no sieve"),
            ("sieve (mm),retained\n1/2,100\n", "`1/2` is no sieve"),
            ("size (mm),passing\ncm,%\n1,100\n", "has the unit `cm` below it"),
            ("size,retained\n4,1\n1,1\n<2,1\n", "takes in another row's"),
            ("size,retained\n4,1 kg\n2,300 g\n1,5\n", "line 4: its `retained` has no unit"),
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
