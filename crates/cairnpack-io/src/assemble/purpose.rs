//! What a line is for, as far as its layer's name, its line type and the user tell.

use cairnpack_core::drawing::{LineType, Pen};

use super::reading::{Reading, Treatment};

const CUT: &str = "cut cuts cutting cutout cutouts cutline cutlines through thru hole holes inner \
    inside interior internal schnitt schneiden innen innenkontur decoupe découpe corte taglio";
/// Beside a word for a cut, these say that it doesn't go through.
const SHALLOW: &str = "no not non dont kiss half partial deep depth perf perforation";
const BEND: &str = "bend bends bending fold folds crease biegelinie biegelinien";
const MARK: &str = "engrave engraved engraving engravings etch etched etching score scoring \
    scribe mark marks marking raster gravur gravure";
const POCKET: &str = "pocket pockets recess groove grooves dado rebate rabbet blind counterbore \
    countersink cbore csk tasche senkung";
const DIMENSION: &str = "dim dims dimension dimensions bemassung bemaßung";
const AXIS: &str = "center centers centre centres centerline centerlines centreline centrelines \
    centermark axis axes pitch pcd construction mittellinie mittellinien achse achsen";
/// A layer of drill holes or of a middle plate may have a word for an axis in its name.
const NO_AXIS: &str = "drill bore plate panel part piece outline profile contour";
const BORDER: &str = "border borders title titleblock format paper page artboard stock \
    zeichnungsrahmen schriftfeld cartouche";
/// Words for a border that as often name a part.
const FRAME: &str = "frame sheet rahmen cadre";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Its place in the drawing decides.
    #[default]
    Untold,
    /// Its layer's name says that it is cut through.
    NamedCut,
    /// The user says so.
    Cut,
    /// It marks the material, or goes only part of the way through.
    Engraving,
    /// Its layer is named for dimensions or for construction lines.
    Annotation,
    /// Its layer's name or its dashes are those of a centre or pitch line.
    Axis,
    /// The user wants it left out.
    Ignored,
}

pub fn of(pen: &Pen, reading: &Reading) -> Purpose {
    let words = Words::of(&pen.layer);
    let (cuts, shallow) = (words.any(CUT), words.any(SHALLOW));
    let is_axis = words.any(AXIS) && !cuts && !words.any(NO_AXIS)
        || pen.line_type.as_deref().is_some_and(is_chain_line);
    match reading.treatment(pen) {
        Some(Treatment::Cut) => Purpose::Cut,
        Some(Treatment::Engrave) => Purpose::Engraving,
        Some(Treatment::Ignore) => Purpose::Ignored,
        None if words.any(DIMENSION) => Purpose::Annotation,
        None if words.any(POCKET) => Purpose::Engraving,
        None if words.any(BEND) || words.any(MARK) && !words.any(AXIS) => {
            if words.any("cut") {
                Purpose::Untold
            } else {
                Purpose::Engraving
            }
        }
        None if is_axis && words.any("construction") => Purpose::Annotation,
        None if is_axis => Purpose::Axis,
        None if cuts && !shallow && pen.line_type.is_none() => Purpose::NamedCut,
        None => Purpose::Untold,
    }
}

/// Dimensions that are drawn as plain lines are often known by their layer or block.
pub fn holds_dimensions(name: &str) -> bool {
    Words::of(name).any(DIMENSION)
}

pub fn holds_axes(name: &str) -> bool {
    Words::of(name).any(AXIS)
}

/// Whether a layer or a block is named for a drawing's border or title block.
pub fn holds_border(name: &str) -> bool {
    Words::of(name).any(BORDER)
}

pub fn may_hold_border(name: &str) -> bool {
    Words::of(name).any(FRAME)
}

/// Long dashes with short ones between, which ISO 128 keeps for axes and imagined outlines.
fn is_chain_line(line_type: &LineType) -> bool {
    let dashes = || line_type.dashes.iter().step_by(2).copied();
    let (shortest, longest) = (dashes().fold(f64::MAX, f64::min), dashes().fold(0.0, f64::max));
    longest > 2.5 * shortest
        || Words::of(&line_type.name).any("center centerx centre dashdot dashdotx phantom phantomx")
}

/// The words of a name, in lower case. `TitleBlock_2` has two.
struct Words(Vec<String>);

impl Words {
    fn of(name: &str) -> Self {
        let mut spaced = String::new();
        for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
            spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
            spaced.extend(letter.to_lowercase());
        }
        Self(spaced.split(|c: char| !c.is_alphabetic()).map(String::from).collect())
    }

    fn any(&self, list: &str) -> bool {
        list.split_whitespace().any(|listed| self.0.iter().any(|word| word == listed))
    }
}
