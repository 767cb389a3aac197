//! What a reader finds in a drawing, before it is sorted into parts.

use std::fmt;
use std::str::FromStr;

use cairnpack_core::Unit;
use cairnpack_core::drawing::{Curve, Role, Stroke, Text};
use cairnpack_core::{Error, Result};
use glam::DVec2;

/// The most curves that a drawing may hold, a spline counting once for each control point.
pub const MOST_CURVES: usize = 2_000_000;

/// The lines and texts of a drawing, with y up.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    /// A stroke per entity or subpath, in any order and direction. A stroke is closed if it ends
    /// where it starts, so a reader adds the line that closes a polygon.
    pub strokes: Vec<(Stroke, Source)>,
    pub texts: Vec<(Text, Source)>,
    /// The corners of areas that are shown but have no line to cut along, such as hatches.
    pub areas: Vec<Vec<DVec2>>,
    /// The kind of an entity that may be an outline, and that can't be read.
    pub unread: Option<String>,
    /// The size of the page, if there is one.
    pub page: Option<DVec2>,
    /// The unit of the coordinates, if the file names it.
    pub unit: Option<Unit>,
    /// What the reader left out or assumed.
    pub notes: Vec<String>,
}

/// What a file tells about a stroke or a text, beyond its pen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source {
    /// The same for all subpaths of one element.
    pub element: usize,
    pub within: Within,
    pub label: Option<Label>,
}

/// What the blocks or groups around something make of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Within {
    #[default]
    Drawing,
    Dimension,
    Border,
    /// It is a filled triangle that no machine would cut along.
    Arrowhead,
}

/// What our own cut files say of each line, so that they read back as the same parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// Its part's number on the sheet.
    pub part: usize,
    pub role: Role,
    /// The widest gap in its path, as a share of that path's size.
    pub gap: f64,
}

impl Label {
    /// That of a text or a filled patch.
    pub fn of_marking(part: usize) -> Self {
        Self { part, role: Role::Engraving, gap: 0.0 }
    }
}

const ROLES: [(Role, &str); 3] =
    [(Role::Outline, "outline"), (Role::Hole, "hole"), (Role::Engraving, "engraving")];

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.part, ROLES[self.role as usize].1)?;
        if self.gap > 0.0 { write!(f, " {:.6}", self.gap + 1e-6) } else { Ok(()) }
    }
}

impl FromStr for Label {
    type Err = ();

    fn from_str(text: &str) -> std::result::Result<Self, ()> {
        let mut words = text.split_whitespace();
        let part = words.next().and_then(|word| word.parse().ok()).ok_or(())?;
        let role = words.next().and_then(|word| ROLES.iter().find(|own| own.1 == word)).ok_or(())?;
        let gap = words.next().and_then(|word| word.parse().ok());
        Ok(Self {
            part,
            role: role.0,
            gap: gap.filter(|gap| (0.0..2.0).contains(gap)).unwrap_or(0.0),
        })
    }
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
