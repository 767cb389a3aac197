//! What the columns of a list of boxes mean.

use cairnpack_core::{Error, Result, Unit};

use crate::spreadsheet::Row;
use crate::text::some_of;

pub const FORM: &str = "give a header such as `x,y,z,width,depth,height,weight`, \
                        with each box's low corner and z up";
const AXES: [&str; 3] = ["x", "y", "z"];
/// What may stand before or after an axis's letter.
const LOW_WORDS: [&str; 9] =
    ["", "0", "1", "min", "low", "pos", "position", "corner", "coordinate"];
const HIGH_WORDS: [&str; 3] = ["2", "max", "high"];
const SIZE_WORDS: [&str; 8] = ["d", "l", "s", "size", "dim", "len", "length", "extent"];
/// Each may have an `s` too.
const WEIGHT_UNITS: [&str; 12] =
    ["kg", "g", "t", "lb", "oz", "n", "kilogram", "kilo", "gram", "tonne", "pound", "ounce"];
/// The first that a file has is taken.
const NAME_WORDS: [&str; 7] = ["name", "label", "id", "box", "item", "carton", "sku"];

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Low(usize),
    High(usize),
    Size(usize),
    /// Which axes these three lie along depends on which of them there are.
    Length,
    Width,
    Depth,
    Weight,
    Name(usize),
}

/// A column's name in lower case, without its punctuation and its unit.
fn bare(title: &str) -> (String, Option<Unit>) {
    let title = title.to_lowercase();
    let mut words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut unit = None;
    if let [_, .., last] = words[..] {
        unit = last.parse().ok();
        if unit.is_some() || WEIGHT_UNITS.contains(&last.trim_end_matches('s')) {
            words.pop();
            words.pop_if(|word| *word == "in");
        }
    }
    if let ["box" | "item" | "carton", _, ..] = words[..] {
        words.remove(0);
    }
    (words.concat(), unit)
}

fn meaning(name: &str) -> Option<Meaning> {
    let axis = |words: &[&str]| {
        AXES.iter().position(|axis| {
            let rests = [name.strip_prefix(axis), name.strip_suffix(axis)];
            rests.iter().flatten().any(|rest| words.contains(rest))
        })
    };
    match name {
        "l" | "len" | "length" => Some(Meaning::Length),
        "w" | "width" | "b" | "breadth" => Some(Meaning::Width),
        "d" | "depth" => Some(Meaning::Depth),
        "h" | "height" => Some(Meaning::Size(2)),
        "weight" | "wt" | "grossweight" | "mass" | "m" | "kg" | "weightkg" | "masskg" => {
            Some(Meaning::Weight)
        }
        _ => (axis(&LOW_WORDS).map(Meaning::Low))
            .or_else(|| axis(&HIGH_WORDS).map(Meaning::High))
            .or_else(|| axis(&SIZE_WORDS).map(Meaning::Size))
            .or_else(|| NAME_WORDS.iter().position(|word| *word == name).map(Meaning::Name)),
    }
}

/// A column of lengths.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub column: usize,
    /// To the file's unit.
    pub factor: f64,
}

pub struct Columns {
    pub titles: Vec<String>,
    pub low: [Lengths; 3],
    /// Each with whether it holds the high corner in place of the size.
    pub extent: [(Lengths, bool); 3],
    pub weight: Option<usize>,
    pub name: Option<usize>,
    pub unit: Option<Unit>,
    pub notes: Vec<String>,
}

impl Columns {
    /// `None` if the row is no header, and an error if it is one that can't be used.
    pub fn of(row: &Row) -> Option<Result<Self>> {
        let (meanings, units): (Vec<_>, Vec<_>) = (row.cells.iter().map(|title| bare(title)))
            .map(|(name, unit)| (meaning(&name), unit))
            .unzip();
        let known = meanings.iter().flatten().count();
        (known >= 4).then(|| {
            let header = Header { titles: &row.cells, meanings, units };
            header.columns().map_err(|error| error.at(format!("line {}", row.line)))
        })
    }
}

struct Header<'a> {
    titles: &'a [String],
    meanings: Vec<Option<Meaning>>,
    units: Vec<Option<Unit>>,
}

impl Header<'_> {
    fn titled(&self, columns: &[usize]) -> String {
        some_of(columns.iter().map(|&column| self.titles[column].as_str()))
    }

    fn all(&self, meaning: Meaning) -> Vec<usize> {
        (0..self.titles.len()).filter(|&column| self.meanings[column] == Some(meaning)).collect()
    }

    fn find(&self, meaning: Meaning) -> Result<Option<usize>> {
        match &self.all(meaning)[..] {
            columns @ [_, _, ..] => Err(Error::new(
                format!("the columns {} mean the same", self.titled(columns)),
                "rename or remove all but one",
            )),
            columns => Ok(columns.first().copied()),
        }
    }

    /// The columns of the sizes along x, y and z.
    fn sizes(&self) -> Result<[Option<usize>; 3]> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.find(Meaning::Size(axis)));
        let mut sizes = [x?, y?, z?];
        let [length, width, depth] =
            [Meaning::Length, Meaning::Width, Meaning::Depth].map(|side| self.find(side));
        let sides: Vec<usize> = [length?, width?, depth?].into_iter().flatten().collect();
        let open: Vec<usize> = (0..2).filter(|&axis| sizes[axis].is_none()).collect();
        if sides.len() > open.len() {
            let cause = format!("it is unclear which axes {} lie along", self.titled(&sides));
            return Err(Error::new(
                cause,
                "name the sizes `dx`, `dy`, `dz`, and the weight `weight`",
            ));
        }
        open.into_iter().zip(sides).for_each(|(axis, column)| sizes[axis] = Some(column));
        Ok(sizes)
    }

    /// The smallest unit that the columns name, in which the others' numbers stay decimals.
    fn unit(&self, columns: &[usize]) -> Result<Option<Unit>> {
        let named: Vec<Unit> = columns.iter().filter_map(|&column| self.units[column]).collect();
        if named.len() < columns.len() && named.iter().any(|&unit| unit != named[0]) {
            let cause = format!("{} have several units, and some none", self.titled(columns));
            return Err(Error::new(cause, "give each its unit, as in `x (mm)`"));
        }
        Ok(named.into_iter().reduce(|a, b| if b.in_units_of(a) < 1.0 { b } else { a }))
    }

    fn columns(&self) -> Result<Columns> {
        let sizes = self.sizes()?;
        let (mut low, mut extent) = ([0; 3], [0; 3]);
        for (axis, letter) in AXES.iter().enumerate() {
            let missing = |what: &str| Error::new(format!("no column gives {what} {letter}"), FORM);
            let corner = self.find(Meaning::Low(axis))?;
            low[axis] = corner.ok_or_else(|| missing("the low corner's"))?;
            let size = sizes[axis].or(self.find(Meaning::High(axis))?);
            extent[axis] = size.ok_or_else(|| missing("the size along"))?;
        }
        let unit = self.unit(&[low, extent].concat())?;
        let lengths = |column: usize| Lengths {
            column,
            factor: self.units[column].zip(unit).map_or(1.0, |(own, all)| own.in_units_of(all)),
        };
        let weight = self.find(Meaning::Weight)?;
        let name = (0..NAME_WORDS.len()).find_map(|k| self.all(Meaning::Name(k)).first().copied());

        let mut notes = Vec::new();
        // Some planners have y up, and list width, height and depth in that order.
        if !extent.is_sorted() || self.meanings.contains(&Some(Meaning::Length)) {
            notes.push(format!("read {} as along x, y and z, with z up", self.titled(&extent)));
        }
        if weight.is_none() {
            notes.push("no column is named `weight` or `mass`, so a box weighs its volume".into());
        }
        let is_ignored = |&c: &usize| self.meanings[c].is_none() && !self.titles[c].is_empty();
        let ignored: Vec<usize> = (0..self.titles.len()).filter(is_ignored).collect();
        if !ignored.is_empty() {
            notes.push(format!("ignored {}", self.titled(&ignored)));
        }
        Ok(Columns {
            titles: self.titles.to_vec(),
            low: low.map(lengths),
            extent: [0, 1, 2].map(|axis| (lengths(extent[axis]), sizes[axis].is_none())),
            weight,
            name,
            unit,
            notes,
        })
    }
}
