//! What the title of a column in a list of boxes says.

use super::up::Up;
use crate::spreadsheet::Measure;

pub const AXES: [&str; 3] = ["x", "y", "z"];
/// The first that a file has is taken.
pub const NAME_WORDS: [&str; 7] = ["name", "label", "id", "box", "item", "carton", "sku"];
/// What may stand before or after an axis's letter, between bars. The vague ones name no point of a box.
const VAGUE: &str = "|pos|position|coordinate";
const LOW: &str = "0|1|min|low|corner";
const HIGH: &str = "2|max|high";
const SIZE: &str = "d|l|s|size|dim|len|length|extent";
const CENTRE: &str = "c|centre|center|mid|middle";
/// The names of a centre of mass, each before those that it contains.
const CENTRE_OF_MASS: &str = "centreofgravity|centerofgravity|centreofmass|centerofmass|masscentre|\
                              masscenter|gravity|centroid|schwerpunkt|cofg|cog|cdg|com|cg|cm|sp";
/// These are whole words, and then parts of a name.
const WEIGHT: [&str; 2] =
    ["wt|wgt|wght|gw|nw|gew|kg|kgs|lb|lbs|m", "weight|mass|gewicht|poids|peso"];
const LIMITING: [&str; 2] =
    ["top|on|safe", "max|limit|capacity|bear|allow|ontop|topload|above|stack|rating|support"];
const STRENGTH: [&str; 2] =
    ["bct|swl", "strength|crush|loadbear|traglast|auflast|stapellast|tragkraft|belastbar"];
const PRESSURE: [&str; 2] =
    ["pa|kpa|mpa|psi|psf|bar|m2|m²|cm2|cm²|ft2|in2|sq|sqm|sqft|sqin", "pressure"];
const ROTATION: [&str; 2] = [
    "rot|rx|ry|rz|rotx|roty|rotz|qx|qy|qz|yaw|pitch|roll|turn|turned|theta|phi|alpha|deg|tilt|flip|\
     flipped|axis|heading|direction",
    "rotat|angle|orient|quaternion|dreh|winkel|swap",
];
/// A number here may change the answer, but in no way that is understood.
const UNCLEAR: [&str; 2] = [
    "mu|cof|ect|load|fixed|cog|cg|com|lcg|vcg|tcg|xg|yg|zg|gx|gy|gz|ecc",
    "friction|stack|offset|max|limit|capacity|compress|ontop|gravity|eccentr|schwerpunkt",
];
/// These label a thing, or say what a planner was allowed to do.
const LABELS: [&str; 2] = [
    "id|no|nr|num|number|idx|index|type|group|class|kind|code|name|can|may",
    "rotatable|rotationsallow|rotationallow|allowrot|allowedrot",
];
/// Other numbers that are no weights.
const HARMLESS: [&str; 2] = [
    "row|line|bin|lot|po|ean|upc|vol|stop",
    "layer|level|tier|volum|colo|order|pallet|container|price|cost|value|priority|code|fragile",
];

/// The kinds of weight that a list may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Gross,
    Plain,
    Total,
    Net,
    /// Of one of the things in a box, or of the box if it is the only one.
    Each,
    Other,
}

impl Weight {
    pub const BY_TRUST: [Self; 6] =
        [Self::Gross, Self::Plain, Self::Net, Self::Total, Self::Each, Self::Other];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Low(usize),
    High(usize),
    Size(usize),
    Centre(usize),
    Height,
    /// Which axes these three lie along depends on which of them there are.
    Length,
    Width,
    Depth,
    Weight(Weight),
    Tare,
    Density,
    Quantity,
    Name(usize),
    CentreOfMass(usize),
    MaxLoad,
    /// With the answer that lets something rest on the box.
    Stackable(bool),
    Rotation,
    Sequence,
    Unclear,
    Harmless,
}

impl Meaning {
    pub fn is_length(self) -> bool {
        use Meaning::*;
        matches!(
            self,
            Low(_)
                | High(_)
                | Size(_)
                | Centre(_)
                | Height
                | Length
                | Width
                | Depth
                | CentreOfMass(_)
        )
    }

    pub fn is_mass(self) -> bool {
        matches!(self, Self::Weight(_) | Self::Tare | Self::MaxLoad)
    }

    /// Whether it helps to tell a header from a title above it.
    pub fn is_basic(self) -> bool {
        self.is_length() && !matches!(self, Self::CentreOfMass(_))
            || matches!(self, Self::Weight(_) | Self::Name(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Title {
    pub meaning: Option<Meaning>,
    pub unit: Option<Measure>,
    /// Whether it gives a place without saying of what.
    pub is_vague: bool,
    /// For a centre of mass, whether it counts from its box's low corner, if it says so.
    pub from_corner: Option<bool>,
}

/// What a cell says, if that is yes or no.
pub fn answer(text: &str) -> Option<bool> {
    let is = |words| is_one_of(&text.to_lowercase(), words);
    (is("yes|y|true|1|x|ja|oui") || is("no|n|false|0|nein|non"))
        .then(|| is("yes|y|true|1|x|ja|oui"))
}

pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split('|').any(|own| own == word)
}

/// A title in lower case, without its punctuation and its unit.
struct Words<'a> {
    each: Vec<&'a str>,
    name: String,
}

impl Words<'_> {
    fn has(&self, [words, parts]: [&str; 2]) -> bool {
        self.each.iter().chain([&self.name.as_str()]).any(|word| is_one_of(word, words))
            || self.holds(parts)
    }

    fn holds(&self, parts: &str) -> bool {
        parts.split('|').any(|part| self.name.contains(part))
    }

    /// The axis whose letter stands before or after one of these.
    fn axis(&self, list: &str) -> Option<usize> {
        AXES.iter().position(|axis| {
            let rests = [self.name.strip_prefix(axis), self.name.strip_suffix(axis)];
            rests.iter().flatten().any(|rest| is_one_of(rest, list))
        })
    }

    fn of_geometry(&self, up: Up) -> Option<Meaning> {
        let along = |list, meaning: fn(usize) -> Meaning| Some(meaning(up.axis(self.axis(list)?)));
        match self.name.as_str() {
            "l" | "len" | "length" => Some(Meaning::Length),
            "w" | "width" | "b" | "breadth" => Some(Meaning::Width),
            "d" | "depth" => Some(Meaning::Depth),
            "h" | "height" => Some(Meaning::Height),
            _ => (along(VAGUE, Meaning::Low).or(along(LOW, Meaning::Low)))
                .or(along(HIGH, Meaning::High))
                .or(along(SIZE, Meaning::Size))
                .or(along(CENTRE, Meaning::Centre)),
        }
    }

    /// The axis of a centre of mass, and whatever else the name says.
    fn of_centre_of_mass(&self) -> Option<(usize, String)> {
        let word = CENTRE_OF_MASS.split('|').find(|word| self.name.contains(word))?;
        let rest = self.name.replacen(word, "", 1);
        let axis = |letter: &&str| rest.starts_with(letter) || rest.ends_with(letter);
        let axis = AXES.iter().position(axis)?;
        let rest = rest.trim_matches(['x', 'y', 'z']).to_owned();
        // A short name may be part of any word.
        (word.len() > 3 || rest.len() < 2 || self.each.contains(&word)).then_some((axis, rest))
    }

    fn of_weight(&self) -> Meaning {
        let is_plain = is_one_of(&self.name, WEIGHT[0]) || is_one_of(&self.name, WEIGHT[1]);
        Meaning::Weight(match () {
            () if self.has(["dim|vol", "volum|dimension|charg|billable"]) => {
                return Meaning::Harmless;
            }
            () if self.has(["gw|gr", "gross|brut"]) => Weight::Gross,
            () if self.has(["nw", "net"]) => Weight::Net,
            () if self.has(["each|per", "unit|piece"]) => Weight::Each,
            () if self.holds("total") => Weight::Total,
            () if is_plain || is_one_of(&self.name, "m|masse|weightkg|masskg") => Weight::Plain,
            () => Weight::Other,
        })
    }

    fn meaning(&self, up: Up, has_mass_unit: bool) -> Option<Meaning> {
        let name = self.name.as_str();
        let (is_weight, is_limit) = (self.has(WEIGHT) || name.ends_with("wt"), self.has(LIMITING));
        let numbered = NAME_WORDS.iter().position(|word| *word == name).map(Meaning::Name);
        if let Some(meaning) = self.of_geometry(up).or(numbered) {
            return Some(meaning);
        } else if let Some((axis, rest)) = self.of_centre_of_mass() {
            let is_clear =
                is_one_of(&rest, "|pos|position|abs|absolute|world|global|corner|fromcorner");
            return Some(if is_clear {
                Meaning::CentreOfMass(up.axis(axis))
            } else {
                Meaning::Unclear
            });
        }
        let bears = is_weight || has_mass_unit || self.holds("load|force");
        Some(match name {
            _ if self.holds("nostack|notstack|nonstack|unstack|toponly") => {
                Meaning::Stackable(false)
            }
            _ if self.holds("stackable|canstack|stapelbar") => Meaning::Stackable(true),
            // The most that it may weigh, or bear?
            "maxweight" | "maximumweight" | "weightlimit" | "maxmass" | "maxgrossweight" => {
                Meaning::Unclear
            }
            _ if self.has(PRESSURE) || self.holds("ofmass") => Meaning::Unclear,
            _ if self.has(LABELS) && !has_mass_unit && !self.holds("max|limit|type") => {
                Meaning::Harmless
            }
            _ if self.has(STRENGTH) || is_limit && bears => Meaning::MaxLoad,
            _ if self.has(["tare|tara", "tareweight"]) => Meaning::Tare,
            "gross" | "net" | "brutto" | "netto" => self.of_weight(),
            _ if is_weight => self.of_weight(),
            _ if self.has(ROTATION) => Meaning::Rotation,
            "seq" | "sequence" | "step" | "loadorder" | "loadingorder" | "loadsequence"
            | "loadingsequence" => Meaning::Sequence,
            _ if self.has(["qty|count|pcs|pieces|units|items", "quantity"]) => Meaning::Quantity,
            _ if self.holds("density") => Meaning::Density,
            _ if has_mass_unit => Meaning::Weight(Weight::Other),
            _ if self.has(UNCLEAR) && (is_limit || !self.has(HARMLESS)) => Meaning::Unclear,
            _ if self.has(HARMLESS) || self.has(LABELS) || name.is_empty() => Meaning::Harmless,
            _ => return None,
        })
    }
}

/// In lower case, with a space before each new word of `maxLoad`, but not in `kN`.
fn spaced(title: &str) -> String {
    let (letters, mut text) = (Vec::from_iter(title.chars()), String::new());
    for (i, letter) in letters.iter().enumerate() {
        let is_lower = |at: Option<usize>| {
            at.and_then(|at| letters.get(at)).is_some_and(|own| own.is_lowercase())
        };
        if letter.is_uppercase()
            && is_lower(i.checked_sub(1))
            && is_lower(Some(i + 1))
            && is_lower(i.checked_sub(2))
        {
            text.push(' ');
        }
        text.extend(letter.to_lowercase());
    }
    text.replace("y/n", "").replace('#', " no").replace('%', " percent").replace('"', " in")
}

impl Title {
    pub fn of(title: &str, up: Up) -> Self {
        let title = spaced(title);
        let mut each: Vec<&str> =
            title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let length = each.get(1..).and_then(|rest| Measure::of(rest.last()?)?.length());
        let mass_of = |word: &str| Measure::of(word).filter(|unit| unit.grams().is_some());
        // One letter is a unit only at the end, as in `weight_g` but not `C of G x`.
        let is_unit = |&at: &usize| {
            (each[at].len() > 1 || at > 0 && at + 1 == each.len() && each[at - 1] != "of")
                && mass_of(each[at]).is_some()
        };
        let weighed = (0..each.len()).find(is_unit);
        let mass = weighed.and_then(|at| mass_of(each[at]));
        if length.is_some() || weighed.is_some_and(|at| at > 0 && at + 1 == each.len()) {
            each.pop();
            each.pop_if(|word| *word == "in");
        }
        if let ["box" | "item" | "carton", _, ..] = each[..] {
            each.remove(0);
        }
        let words = Words { name: each.concat(), each };
        let from_corner = words.holds("corner|abs|world|global").then(|| words.holds("corner"));
        let (meaning, is_vague) = (words.meaning(up, mass.is_some()), words.axis(VAGUE).is_some());
        let unit = if meaning.is_some_and(Meaning::is_length) {
            length.map(Measure::Length)
        } else {
            mass
        };
        Self { meaning, unit, is_vague, from_corner }
    }
}
