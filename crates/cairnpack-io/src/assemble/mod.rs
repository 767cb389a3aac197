//! From the loose curves of a drawing to parts.

mod chain;
mod enclose;
mod figure;
mod graph;
mod group;
mod index;
mod notes;
mod region;
mod untangle;
mod walks;

use cairnpack_core::drawing::{Curve, Stroke};
use cairnpack_core::{Error, Result, Unit};

use crate::PartsFile;

/// The most curves that a drawing may hold, a spline counting once for each control point.
pub const MOST_CURVES: usize = 2_000_000;

/// A layer with one of these words in its name marks the material, and doesn't cut it.
const ENGRAVING_WORDS: [&str; 19] = [
    "engrave",
    "engraved",
    "engraving",
    "engravings",
    "etch",
    "etched",
    "etching",
    "score",
    "scoring",
    "mark",
    "marks",
    "marking",
    "bend",
    "bends",
    "fold",
    "folds",
    "raster",
    "gravur",
    "gravure",
];

/// What a reader found in a drawing.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// A stroke per entity or subpath, in any order and direction, with y up. A stroke is closed if
    /// it ends where it starts, so a reader adds the line that closes a polygon.
    pub strokes: Vec<Stroke>,
    /// The unit of the coordinates, if the file names it.
    pub unit: Option<Unit>,
    /// What the reader left out or assumed.
    pub notes: Vec<String>,
}

/// On which side of the true curves a polygon lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It covers all the material, as a part's must.
    Around,
    /// It covers nothing but material, as the stock's must. Such a shape has no drawing.
    Within,
}

/// Chains strokes into outlines, holes and engravings, and makes a part of each outline. Parts are
/// called `name`, with a number if there are several, and keep the sketch's coordinates.
///
/// # Errors
/// If a curve is malformed, an outline has a large gap, or there is no outline.
pub fn assemble(sketch: Sketch, name: &str, fit: Fit) -> Result<PartsFile> {
    let Sketch { mut strokes, unit, mut notes } = sketch;
    strokes.retain(|stroke| !stroke.curves.is_empty());
    require_few_curves(strokes.iter().map(|stroke| weight(&stroke.curves)).sum())?;
    strokes.iter().flat_map(|stroke| &stroke.curves).try_for_each(Curve::validate)?;
    let (mut marks, mut cuts): (Vec<_>, Vec<_>) =
        strokes.into_iter().enumerate().partition(|(_, stroke)| engraves(&stroke.pen.layer));
    if cuts.is_empty() {
        cuts = std::mem::take(&mut marks);
    }
    let mut found = notes::Findings::default();
    let cuts = chain::figures(cuts, unit, &mut found);
    let marks = marks.into_iter().map(|(order, stroke)| chain::alone(stroke, order));
    let groups = group::groups(cuts, marks.flatten().collect(), unit, &mut found)?;
    if groups.is_empty() {
        notes.extend(found.notes(unit));
        let hints =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
        return Err(Error::new(
            format!("it holds no closed outline{hints}"),
            "draw each part as a closed line on a visible layer, and turn text into outlines",
        ));
    }
    let (several, mut parts) = (groups.len() > 1, Vec::new());
    for (number, group) in (1..).zip(groups) {
        let name = if several { format!("{name}-{number}") } else { name.into() };
        parts.push(enclose::shape(group, name, fit, &mut found)?.into());
    }
    notes.extend(found.notes(unit));
    Ok(PartsFile { parts, unit, strip: None, spacing: None, notes })
}

/// How much curves count towards [`MOST_CURVES`].
pub fn weight(curves: &[Curve]) -> usize {
    let weight =
        |curve: &Curve| if let Curve::Spline(spline) = curve { spline.points.len() } else { 1 };
    curves.iter().map(weight).sum()
}

pub fn require_few_curves(count: usize) -> Result<()> {
    if count <= MOST_CURVES {
        return Ok(());
    }
    Err(Error::new(
        format!("with every copy written out, it holds more than {MOST_CURVES} curves"),
        "draw each part once and give its quantity, as in part.dxf:100",
    ))
}

/// Whether one of the words of a layer's name is in the list, in any case.
fn names_any(layer: &str, words: &[&str]) -> bool {
    let listed = |word: &str| words.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    layer.split(|c: char| !c.is_alphabetic()).any(listed)
}

/// Dimensions that are drawn as plain lines are known only by their layer.
pub fn holds_dimensions(layer: &str) -> bool {
    names_any(layer, &["dim", "dims", "dimension", "dimensions", "defpoints"])
}

fn engraves(layer: &str) -> bool {
    names_any(layer, &ENGRAVING_WORDS) && !names_any(layer, &["cut"])
}
