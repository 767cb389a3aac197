//! Numbers in a table, where `1,200` and `1.200` each have two meanings.

use cairnpack_core::{Error, Result};

use super::measure::Measure;

const FRACTIONS: [(char, &str); 7] = [
    ('½', " 1/2"),
    ('¼', " 1/4"),
    ('¾', " 3/4"),
    ('⅛', " 1/8"),
    ('⅜', " 3/8"),
    ('⅝', " 5/8"),
    ('⅞', " 7/8"),
];
const MARKS: [(char, &str); 2] = [('.', "point"), (',', "comma")];

/// A cell that looks like a number, perhaps with a unit.
pub struct Quantity {
    /// Still with its points and commas, which only the whole table explains.
    pub digits: String,
    pub unit: Option<Measure>,
}

impl Quantity {
    pub fn of(text: &str) -> Option<Self> {
        let mut plain = String::new();
        for letter in text.chars() {
            match FRACTIONS.iter().find(|own| own.0 == letter) {
                Some((_, fraction)) => plain.push_str(fraction),
                None => plain.push(narrow(letter)),
            }
        }
        let end = plain.rfind(|c: char| c.is_ascii_digit())? + 1;
        let (digits, unit) = (plain[..end].trim(), plain[end..].trim_matches(['.', ' ']));
        let unit = if unit.is_empty() { None } else { Some(Measure::of(unit)?) };
        let is_number = digits.starts_with(|c: char| c.is_ascii_digit() || "+-.,".contains(c))
            && !digits.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
        is_number.then(|| Self { digits: unspaced(digits), unit })
    }

    /// Whether it lacks a unit, and needs one.
    pub fn is_bare(&self) -> bool {
        self.unit.is_none() && self.digits.contains(|c: char| ('1'..='9').contains(&c))
    }
}

/// East Asian keyboards type wide forms, which lie in the order of ASCII.
fn narrow(letter: char) -> char {
    match letter {
        '−' => '-',
        '！'..='～' => char::from(b'!' + (u32::from(letter) - u32::from('！')) as u8),
        _ => letter,
    }
}

/// Without the spaces or apostrophes that part thousands, as in `1 400,5`.
fn unspaced(digits: &str) -> String {
    let (whole, decimals) = digits.split_at(digits.find(['.', ',']).unwrap_or(digits.len()));
    let mut groups = whole.split(|c: char| c.is_whitespace() || "'’".contains(c));
    let first = groups.next().unwrap_or_default();
    let is_group = |own: &str| own.len() == 3 && own.bytes().all(|byte| byte.is_ascii_digit());
    match first.trim_start_matches(['-', '+']).len() <= 3 && groups.clone().all(is_group) {
        true => [first].into_iter().chain(groups).chain([decimals]).collect(),
        false => digits.into(),
    }
}

/// Such as `3/4`, `1 1/2` or `1-1/2`. In lowest terms, since `4/8` names a class of sizes.
fn fraction(text: &str) -> Option<f64> {
    let (rest, under) = text.split_once('/')?;
    let (whole, over) =
        rest.rsplit_once(|c: char| c.is_whitespace() || c == '-').unwrap_or(("0", rest));
    let [whole, over, under] = [whole, over, under].map(|own| own.trim().parse::<u32>().ok());
    let (whole, over, under) = (whole?, over?, under?);
    (over % 2 == 1 && over < under && under.is_power_of_two())
        .then(|| f64::from(whole) + f64::from(over) / f64::from(under))
}

/// What the numbers of a table show about each other.
pub struct Numerals {
    /// For each of the [`MARKS`], whether it is a decimal one even before three digits.
    is_decimal: [bool; 2],
}

fn may_be_thousands(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(whole, rest)| {
        let whole = whole.trim_start_matches(['-', '+']);
        let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
        whole != "0" && (1..=3).contains(&whole.len()) && is_group
    })
}

/// A number with both marks, such as `1.250,5`, shows what each means. This gives it without the first.
fn ungrouped(text: &str) -> Option<String> {
    let (whole, decimals) = text.split_at(text.rfind(['.', ','])?);
    let mut groups = whole.split(if decimals.starts_with('.') { ',' } else { '.' });
    let is_first = groups.next()?.trim_start_matches(['-', '+']).len() <= 3;
    let is_grouped = is_first && groups.clone().count() > 0 && groups.all(|own| own.len() == 3);
    is_grouped.then(|| whole.replace(['.', ','], "") + decimals)
}

impl Numerals {
    /// A workbook has no `delimiter`.
    pub fn of(cells: impl Iterator<Item: AsRef<str>>, delimiter: Option<u8>) -> Self {
        let (mut shown, mut doubtful) = ([false; 2], [false; 2]);
        for cell in cells {
            let cell = cell.as_ref();
            let plain = ungrouped(cell);
            let cell = plain.as_deref().unwrap_or(cell);
            for (i, (mark, _)) in MARKS.into_iter().enumerate() {
                doubtful[i] |= may_be_thousands(cell, mark);
                shown[i] |= cell.contains(mark) && !may_be_thousands(cell, mark);
            }
        }
        // Languages with decimal commas part cells by semicolons, and never by commas.
        let is_english = delimiter.is_none_or(|own| own == b',' && !shown[1] && !doubtful[1]);
        Self { is_decimal: [shown[0] || is_english, shown[1]] }
    }

    /// The number that some digits in this unit make, if they make one.
    pub fn read(&self, text: &str, unit: Option<Measure>) -> Result<Option<f64>> {
        if text.contains('/') {
            return Ok(fraction(text).filter(|_| unit.is_some_and(Measure::has_fractions)));
        } else if let Some(plain) = ungrouped(text) {
            return Ok(plain.replace(',', ".").parse().ok());
        }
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
    fn a_number_with_both_marks_needs_no_others() {
        for (text, value) in
            [("1.250,5", Some(1250.5)), ("-1,250.500", Some(-1250.5)), ("1.25,5", None)]
        {
            assert_eq!(
                Numerals::of([text].into_iter(), Some(b';')).read(text, None).unwrap(),
                value,
                "{text}"
            );
        }
    }

    #[test]
    fn a_doubtful_number_is_read_only_as_the_others_suggest() {
        for (cells, delimiter, is_read) in [
            ("1.200 800", b',', true),
            ("1,200 8", b',', false),
            ("1.200 800", b';', false),
            ("1,200 800", b';', false),
            ("1,200 800 0,5", b';', true),
            ("1.200 800 0.500", b'\t', true),
            ("1.200 8,5", b';', false),
            ("1,200 8.5", b'\t', false),
            ("1.200 3,400", b';', false),
            ("1,200 8", b';', false),
            ("1.200 8", b'\t', false),
            ("1.2000 800", b';', true),
        ] {
            let numerals = Numerals::of(cells.split(' '), Some(delimiter));
            let value = numerals.read(cells.split(' ').next().unwrap(), None).ok().flatten();
            assert_eq!(value, is_read.then_some(1.2), "{cells}");
        }
    }
}
