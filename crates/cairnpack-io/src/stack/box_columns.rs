//! What the columns of a list of boxes mean.

use cairnpack_core::{Error, Result, Unit};

use super::box_titles::{AXES, Meaning, NAME_WORDS, Title, Weight};
use super::up::Up;
use crate::spreadsheet::{self, Measure, Numbers, Table};
use crate::text::some_of;

pub const FORM: &str = "give a header such as `x,y,z,width,depth,height,weight`, \
                        with each box's low corner and z up";

pub struct Columns {
    pub titles: Vec<String>,
    pub read: Vec<Title>,
    /// Each with whether it holds the centre in place of the low corner.
    pub low: [(usize, bool); 3],
    /// Each with whether it holds the high corner in place of the size.
    pub extent: [(usize, bool); 3],
    pub centre_of_mass: [Option<usize>; 3],
    /// Those that add up to a box's weight.
    pub weights: Vec<usize>,
    pub max_load: Option<usize>,
    pub sequence: Option<usize>,
    pub name: Option<usize>,
    pub unit: Option<Unit>,
    pub notes: Vec<String>,
}

impl Columns {
    pub fn is_header(header: &spreadsheet::Header, up: Up) -> bool {
        let meanings = header.titles.iter().filter_map(|title| Title::of(&title.text, up).meaning);
        meanings.filter(|meaning| meaning.is_basic()).count() >= 4
    }

    /// The columns of a table, and the reader of their lengths and masses.
    pub fn of(table: &mut Table, up: Up) -> Result<(Self, Numbers)> {
        let titles: Vec<String> = table.header.titles.iter().map(|own| own.text.clone()).collect();
        let mut read: Vec<Title> = titles.iter().map(|title| Title::of(title, up)).collect();
        let is_measured = |own: Meaning| own.is_length() || own.is_mass();
        let measured: Vec<usize> =
            (0..read.len()).filter(|&own| read[own].meaning.is_some_and(is_measured)).collect();
        // Here `m` is a mass and no metre, and `kg gross` has a unit.
        measured.iter().for_each(|&own| table.header.titles[own].unit = read[own].unit);
        let (footer, numbers) = (table.drop_footer(&measured), table.numbers(&measured)?);
        let at_header = |error: Error| error.at(&table.header.place);
        for column in measured {
            let (unit, is_length) =
                (numbers.unit(column), read[column].meaning.is_some_and(Meaning::is_length));
            if unit.is_some_and(|own| {
                if is_length { own.length().is_none() } else { own.grams().is_none() }
            }) {
                let cause =
                    format!("the cells of `{:.40}` have a unit of another kind", titles[column]);
                return Err(at_header(Error::new(cause, "correct the unit, or rename the column")));
            }
            read[column].unit = unit;
        }
        let mut columns = Header { titles: &titles, read, up }.columns().map_err(at_header)?;
        columns.notes.extend(footer);
        Ok((columns, numbers))
    }

    /// That of the first column of weights.
    pub fn mass_unit(&self) -> Option<Measure> {
        self.read[*self.weights.first()?].unit
    }

    /// Whether the height is listed between the other two sizes, as by planners that have y up.
    pub fn lists_height_second(&self) -> bool {
        let [x, y, z] = self.extent.map(|own| own.0);
        x < z && z < y && self.read[z].meaning == Some(Meaning::Height)
    }
}

struct Header<'a> {
    titles: &'a [String],
    read: Vec<Title>,
    up: Up,
}

impl Header<'_> {
    fn titled(&self, columns: &[usize]) -> String {
        some_of(columns.iter().map(|&column| self.titles[column].as_str()))
    }

    fn all(&self, meaning: Meaning) -> Vec<usize> {
        (0..self.titles.len())
            .filter(|&column| self.read[column].meaning == Some(meaning))
            .collect()
    }

    fn same(&self, columns: &[usize]) -> Error {
        let cause = format!("the columns {} mean the same", self.titled(columns));
        Error::new(cause, "rename or remove all but one")
    }

    fn find(&self, meaning: Meaning) -> Result<Option<usize>> {
        match &self.all(meaning)[..] {
            columns @ [_, _, ..] => Err(self.same(columns)),
            columns => Ok(columns.first().copied()),
        }
    }

    /// The columns of the sizes along x, y and z.
    fn sizes(&self) -> Result<[Option<usize>; 3]> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.find(Meaning::Size(axis)));
        let mut sizes = [x?, y?, z?];
        match (sizes[2], self.find(Meaning::Height)?) {
            (Some(size), Some(height)) => return Err(self.same(&[size, height])),
            (size, height) => sizes[2] = size.or(height),
        }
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
        let named: Vec<Unit> =
            columns.iter().filter_map(|&column| self.read[column].unit?.length()).collect();
        if named.len() < columns.len() && named.iter().any(|&unit| unit != named[0]) {
            let cause = format!("{} have several units, and some none", self.titled(columns));
            return Err(Error::new(cause, "give each its unit, as in `x (mm)`"));
        }
        Ok(named.into_iter().reduce(|a, b| if b.in_units_of(a) < 1.0 { b } else { a }))
    }

    /// The surest kind of weight that there is. A net weight comes with its tare.
    fn weights(&self) -> Result<Vec<usize>> {
        for kind in Weight::BY_TRUST {
            if let Some(column) = self.find(Meaning::Weight(kind))? {
                let tare = self.find(Meaning::Tare)?.filter(|_| kind == Weight::Net);
                return Ok([column].into_iter().chain(tare).collect());
            }
        }
        Ok(Vec::new())
    }

    fn columns(&self) -> Result<Columns> {
        let sizes = self.sizes()?;
        let (mut low, mut extent, mut centres) = ([(0, false); 3], [0; 3], [None; 3]);
        for axis in 0..3 {
            let letter = AXES[self.up.axis(axis)];
            let missing = |what: &str| Error::new(format!("no column gives {what} {letter}"), FORM);
            let (corner, centre) =
                (self.find(Meaning::Low(axis))?, self.find(Meaning::Centre(axis))?);
            let place = corner.or(centre.filter(|_| sizes[axis].is_some()));
            low[axis] = (place.ok_or_else(|| missing("the low corner's"))?, corner.is_none());
            let size = sizes[axis].or(self.find(Meaning::High(axis))?);
            extent[axis] = size.ok_or_else(|| missing("the size along"))?;
            // Beside the corner, a centre either is that of the mass or says nothing new.
            centres[axis] = self.find(Meaning::CentreOfMass(axis))?.or(corner.and(centre));
        }
        let unit = self.unit(&[low.map(|own| own.0), extent].concat())?;
        let name = (0..NAME_WORDS.len()).find_map(|k| self.all(Meaning::Name(k)).first().copied());

        let mut notes = Vec::new();
        if self.up == Up::Z && (!extent.is_sorted() || !self.all(Meaning::Length).is_empty()) {
            notes.push(format!("read {} as along x, y and z, with z up", self.titled(&extent)));
        }
        Ok(Columns {
            titles: self.titles.to_vec(),
            read: self.read.clone(),
            low,
            extent: [0, 1, 2].map(|axis| (extent[axis], sizes[axis].is_none())),
            centre_of_mass: centres,
            weights: self.weights()?,
            max_load: self.find(Meaning::MaxLoad)?,
            sequence: self.find(Meaning::Sequence)?,
            name,
            unit,
            notes,
        })
    }
}
