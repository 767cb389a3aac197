//! What was mended or left out, for the user.

use cairnpack_core::Unit;
use cairnpack_core::drawing::Pen;
use cairnpack_core::markup::{Digits, hex};
use glam::DVec2;

/// How often something occurred, and the place of the first or the largest case.
#[derive(Default)]
pub struct Tally {
    count: usize,
    at: DVec2,
    size: f64,
}

impl Tally {
    pub fn add(&mut self, at: DVec2) {
        self.add_sized(at, 0.0);
    }

    pub fn add_sized(&mut self, at: DVec2, size: f64) {
        if self.count == 0 || size > self.size {
            (self.at, self.size) = (at, size);
        }
        self.count += 1;
    }
}

#[derive(Default)]
pub struct Findings {
    pub doubled: Tally,
    pub bridged_gaps: Tally,
    pub open_holes: Tally,
    pub strays: Tally,
    pub stray_texts: Tally,
    pub annotations: Tally,
    pub dimensions: Tally,
    pub borders: Tally,
    pub blanks: Tally,
    pub crossings: Tally,
    pub overlaps: Tally,
    pub other_pens: Tally,
    pub islands: Tally,
    pub countersinks: Tally,
    pub kept_in_holes: Tally,
    pub widened: Tally,
}

pub fn place(point: DVec2) -> String {
    format!("({}, {})", Digits(4).of(point.x), Digits(4).of(point.y))
}

/// A user's name, fit for a terminal.
pub fn shown(name: &str) -> String {
    let plain: String = name.chars().filter(|letter| !letter.is_control()).take(60).collect();
    format!("`{plain}`")
}

/// What `--layer` knows a pen by, in a form that a shell takes as one word.
pub fn name_of(pen: &Pen) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
    match pen.colour.or(pen.fill) {
        Some(colour) if pen.layer.is_empty() => format!("'{}'", hex(colour)),
        _ if pen.layer.chars().all(is_plain) => pen.layer.clone(),
        _ if pen.layer.chars().all(|own| is_plain(own) || " ()".contains(own)) => {
            format!("'{}'", pen.layer)
        }
        _ => "NAME".into(),
    }
}

/// The first few items, and how many more there are.
pub fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 8;
    let more = (items.len() > MOST).then(|| format!("and {} more", items.len() - MOST));
    items.take(MOST).chain(more).collect::<Vec<_>>().join(", ")
}

/// With the digits that help to find it in a drawing.
pub fn length(value: f64, unit: Option<Unit>) -> String {
    let decimals = 2 - libm::log10(value.max(1e-30)).floor() as i32;
    let number = Digits(decimals.clamp(1, 30) as usize).of(value);
    unit.map_or_else(|| number.clone(), |unit| format!("{number} {unit}"))
}

impl Findings {
    pub fn notes(&self, unit: Option<Unit>) -> Vec<String> {
        let forms = [
            (&self.doubled, "dropped a doubled line at @", "dropped # doubled lines, one at @"),
            (
                &self.bridged_gaps,
                "bridged a gap of ~ at @ for nesting; the cut file keeps it",
                "bridged # gaps for nesting, the widest of ~ at @; the cut file keeps them",
            ),
            (
                &self.borders,
                "left out the border or title block at @",
                "left out # borders or title blocks, one at @",
            ),
            (
                &self.annotations,
                "left out a centre, pitch or dimension line at @",
                "left out # centre, pitch or dimension lines, one at @",
            ),
            (
                &self.blanks,
                "left out a white patch at @ that doesn't show",
                "left out # white patches that don't show, one at @",
            ),
            (&self.dimensions, "left out a dimension at @", "left out # dimensions, one at @"),
            (
                &self.stray_texts,
                "left out a text at @ that lies in no part",
                "left out # texts that lie in no part, one at @",
            ),
            (
                &self.countersinks,
                "the hole at @ is taken as countersunk, and stays with its part",
                "# holes are taken as countersunk and stay with their parts, one at @",
            ),
            (
                &self.kept_in_holes,
                "the closed line at @ lies in a hole and stays with the part around it; if it is a \
                 part of its own, give --layer NAME=cut",
                "# closed lines lie in holes and stay with the parts around them, one at @; if they \
                 are parts of their own, give --layer NAME=cut",
            ),
            (
                &self.open_holes,
                "a line inside a part has a gap of ~ at @, so it is an engraving and no hole",
                "# lines inside parts have gaps, such as ~ at @, so they are engravings and no holes",
            ),
            (
                &self.strays,
                "left out a line at @ that lies in no part",
                "left out # lines that lie in no part, the longest at @",
            ),
            (
                &self.crossings,
                "the closed line at @ touches or crosses an edge of its part, and stays with it",
                "# closed lines touch or cross an edge of their part and stay with it, one at @",
            ),
            (
                &self.overlaps,
                "the outline at @ overlaps another, and is a part of its own",
                "# outlines overlap others and are parts of their own, one at @",
            ),
            (
                &self.other_pens,
                "the closed line at @ differs from its outline in layer, colour or line type, so \
                 nothing is nested in it; if it is cut through, give --layer NAME=cut",
                "# closed lines differ from their outlines in layer, colour or line type, so nothing \
                 is nested in them, one at @; if they are cut through, give --layer NAME=cut",
            ),
            (
                &self.islands,
                "the outline at @ lies in a hole, and is a part of its own",
                "# outlines lie in holes and are parts of their own, one at @",
            ),
            (
                &self.widened,
                "lines of the part at @ cross or reach beyond its edges; room is kept for them",
                "lines of # parts cross or reach beyond their edges, as at @; room is kept for them",
            ),
        ];
        let worded = |(tally, one, many): (&Tally, &str, &str)| {
            (if tally.count == 1 { one } else { many })
                .replace('#', &tally.count.to_string())
                .replace('~', &length(tally.size, unit))
                .replace('@', &place(tally.at))
        };
        forms.into_iter().filter(|form| form.0.count > 0).map(worded).collect()
    }
}
