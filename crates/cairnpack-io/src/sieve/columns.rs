//! Which columns of a sieve analysis hold the sieves and the amounts.

use cairnpack_core::Result;

use crate::spreadsheet::{Header, Measure, Title};

const SIZE_NAMES: [&str; 10] = [
    "size",
    "aperture",
    "opening",
    "diameter",
    "sieve",
    "sieve size",
    "sieve opening",
    "sieve aperture",
    "particle size",
    "",
];
/// A column with one of these and no unit numbers the sieves, the finest highest.
const NUMBER_WORDS: [&str; 4] = ["mesh", "no", "nr", "number"];
/// A mass with one of these is not that of the material alone.
const TARE_WORDS: [&str; 4] = ["sieve", "tare", "empty", "gross"];
/// A column with one of these says what is asked for, and not what was measured.
const LIMIT_WORDS: [&str; 14] = [
    "spec",
    "specs",
    "specification",
    "specified",
    "min",
    "max",
    "minimum",
    "maximum",
    "limit",
    "limits",
    "lower",
    "upper",
    "target",
    "required",
];
const PASSING_NAMES: [&str; 9] = [
    "passing",
    "pass",
    "passed",
    "passes",
    "through",
    "finer",
    "undersize",
    "cumulative passing",
    "total passing",
];
const SUMMED_WORDS: [&str; 6] =
    ["cumulative", "cumulated", "cumul", "cum", "accumulated", "oversize"];
const RETAINED_NAMES: [&str; 7] = [
    "retained",
    "mass retained",
    "weight retained",
    "retained mass",
    "retained weight",
    "cumulative retained",
    "oversize",
];
const VAGUE_NAMES: [&str; 4] = ["mass", "weight", "fraction", "share"];

#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Passing,
    Retained,
    /// On this sieve and all coarser ones.
    AllRetained,
}

pub struct Columns {
    pub size: usize,
    /// Whether the title of the sizes speaks of the sieves' numbers.
    pub is_numbered: bool,
    /// One that holds the unit of each row's size.
    pub units: Option<usize>,
    pub amount: usize,
    pub kind: Amount,
    /// Which columns these are, for the user.
    pub reading: String,
}

/// The exact names of a column, and what makes a title likely.
type Search<'a> = (&'a [&'a str], &'a dyn Fn(&Title) -> bool);

/// What the first search that finds anything finds.
fn first(header: &Header, searches: &[Search]) -> Option<Result<usize>> {
    searches.iter().find_map(|(names, is_likely)| header.choose(names, is_likely).transpose())
}

fn is_length(title: &Title) -> bool {
    title.unit.and_then(Measure::length).is_some()
}

fn size(header: &Header) -> Option<Result<usize>> {
    let named = |title: &Title, words: &[&str]| {
        let is_amount = [&PASSING_NAMES[..], &RETAINED_NAMES, &VAGUE_NAMES[..2]]
            .iter()
            .any(|own| title.has(own));
        title.has(words) && title.unit.is_none() && !is_amount
    };
    let plain = |title: &Title, words: &[&str]| named(title, words) && !title.has(&NUMBER_WORDS);
    first(
        header,
        &[
            (&SIZE_NAMES, &|title| is_length(title) && title.is(&SIZE_NAMES)),
            (&SIZE_NAMES, &|title| {
                is_length(title) && title.has(&["aperture", "opening", "sieve"])
            }),
            (&SIZE_NAMES, &|title| title.unit.is_none() && title.is(&["aperture", "opening"])),
            (&SIZE_NAMES, &|title| title.unit.is_none() && title.is(&["size"])),
            (&SIZE_NAMES, &is_length),
            (&SIZE_NAMES, &|title| plain(title, &["aperture", "opening"])),
            (&SIZE_NAMES, &|title| plain(title, &["size", "diameter"])),
            (&SIZE_NAMES, &|title| plain(title, &["sieve"])),
            (&SIZE_NAMES, &|title| named(title, &["sieve", "mesh"])),
        ],
    )
}

fn amount(header: &Header, size: Option<&Title>) -> Option<Result<usize>> {
    let is_free =
        |title: &Title| !is_length(title) && size.is_none_or(|own| own.text != title.text);
    let passes =
        |title: &Title| is_free(title) && title.has(&PASSING_NAMES) && !title.has(&["fail"]);
    let stays = |title: &Title| {
        let is_net = !title.has(&TARE_WORDS) || title.has(&["on"]);
        is_free(title) && is_net && !title.has(&LIMIT_WORDS) && !title.has(&PASSING_NAMES)
    };
    let each = |title: &Title, words: &[&str]| {
        stays(title) && title.has(words) && !title.has(&SUMMED_WORDS)
    };
    let is_mass = |title: &Title| title.unit.and_then(Measure::grams).is_some();
    let is_percent = |title: &Title| title.unit == Some(Measure::Percent);
    first(
        header,
        &[
            // A running sum of masses may not reach the whole, so its shares come first.
            (&PASSING_NAMES, &|title| passes(title) && !title.has(&LIMIT_WORDS) && !is_mass(title)),
            (&PASSING_NAMES, &|title| passes(title) && !title.has(&LIMIT_WORDS)),
            (&RETAINED_NAMES, &|title| each(title, &["retained"]) && !is_percent(title)),
            (&RETAINED_NAMES, &|title| each(title, &["retained"])),
            (&RETAINED_NAMES, &|title| {
                stays(title) && title.has(&RETAINED_NAMES) && !is_mass(title)
            }),
            (&RETAINED_NAMES, &|title| stays(title) && title.has(&RETAINED_NAMES)),
            (&VAGUE_NAMES, &|title| each(title, &VAGUE_NAMES[..2])),
            (&VAGUE_NAMES, &|title| stays(title) && title.has(&VAGUE_NAMES)),
            (&["retained", ""], &|title| stays(title) && is_percent(title)),
            (&PASSING_NAMES, &passes),
        ],
    )
}

impl Columns {
    /// `None` if the row is no header, and an error if it is one that leaves the choice open.
    pub fn of(header: &Header) -> Option<Result<Self>> {
        let size = size(header)?;
        let amount = amount(header, size.as_ref().ok().map(|&own| &header.titles[own]))?;
        Some(size.and_then(|size| Ok(Self::at(header, size, amount?))))
    }

    fn at(header: &Header, size: usize, amount: usize) -> Self {
        let [sizes, amounts] = [size, amount].map(|column| &header.titles[column]);
        let (kind, meaning) = if amounts.has(&PASSING_NAMES) {
            (Amount::Passing, "what passes each sieve")
        } else if amounts.has(&SUMMED_WORDS) {
            (Amount::AllRetained, "what stays on each sieve and all coarser ones")
        } else {
            (Amount::Retained, "what stays on each sieve")
        };
        let reading = format!(
            "read sizes from `{:.40}`, and {meaning} from `{:.40}`",
            sizes.text, amounts.text
        );
        let is_numbered = sizes.unit.is_none() && sizes.has(&NUMBER_WORDS);
        let names_units = |title: &Title| title.is(&["unit", "units", "size unit"]);
        let units = header.titles.get(size + 1).filter(|own| names_units(own)).map(|_| size + 1);
        Self { size, is_numbered, units, amount, kind, reading }
    }
}
