//! What a user says about how drawings are read.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::str::FromStr;

use cairnpack_core::drawing::{Pen, Rgb};
use cairnpack_core::markup::hex;
use cairnpack_core::request::{Form, Length, choice};
use cairnpack_core::{Error, Result, Unit, from_text};

use super::notes::{listed, shown};
use crate::colours;

/// How the drawings of a job are read.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    layers: Vec<LayerRule>,
    pub(crate) drawn_in: Option<DrawnIn>,
    pub(crate) join: Option<Length>,
    /// The unit of files that name none.
    pub(crate) units: Option<Unit>,
    /// The layers and colours of the files so far.
    seen: RefCell<BTreeSet<(String, Option<Rgb>)>>,
}

impl Reading {
    /// `join` is the widest gap to bridge; without a unit, it is in each drawing's own. `units` is
    /// the unit of files that name none.
    pub fn new(
        layers: Vec<LayerRule>,
        drawn_in: Option<DrawnIn>,
        join: Option<Length>,
        units: Option<Unit>,
    ) -> Self {
        Self { layers, drawn_in, join, units, seen: RefCell::default() }
    }

    /// What the last rule that fits a pen says.
    pub(super) fn treatment(&self, pen: &Pen) -> Option<Treatment> {
        let colours = [pen.colour, pen.fill];
        self.seen.borrow_mut().extend(colours.map(|own| (pen.layer.clone(), own)));
        self.layers
            .iter()
            .rev()
            .find(|rule| colours.iter().any(|&own| rule.fits(&pen.layer, own)))
            .map(|rule| rule.treatment)
    }

    /// Refuses a rule that fitted nothing in the files that were read, since it is likely misspelt.
    pub fn require_rules_used(&self) -> Result<()> {
        let seen = self.seen.borrow();
        let is_idle = |rule: &&LayerRule| !seen.iter().any(|own| rule.fits(&own.0, own.1));
        let Some(idle) = self.layers.iter().find(is_idle) else { return Ok(()) };
        let layers = seen.iter().filter(|own| !own.0.is_empty()).map(|own| shown(&own.0));
        let names: BTreeSet<String> =
            layers.chain(seen.iter().filter_map(|own| own.1.map(hex))).collect();
        let cause = format!("no drawing shows a layer or a colour {}", shown(&idle.name));
        let remedy = match names.len() {
            0 => "leave it out".into(),
            _ => format!("use one of {}", listed(names.into_iter())),
        };
        Err(Error::new(cause, remedy).at("--layer"))
    }
}

/// What is done with the lines of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    Cut,
    Engrave,
    Ignore,
}

/// `NAME=cut`, `NAME=engrave` or `NAME=ignore`, for a layer or a colour.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerRule {
    name: String,
    treatment: Treatment,
}

impl LayerRule {
    fn fits(&self, layer: &str, colour: Option<Rgb>) -> bool {
        let name = self.name.to_lowercase();
        // In CAD programs, green is what CSS calls lime.
        let named = colours::parse(&name).into_iter().map(|own| own.0);
        let mut named = named.chain((name == "green").then_some([0, 255, 0]));
        layer.to_lowercase() == name
            || colour.is_some_and(|own| named.any(|named| colours::are_alike(own, named)))
    }
}

impl FromStr for LayerRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        use Treatment::{Cut, Engrave, Ignore};
        let Some((name, word)) = text.rsplit_once('=').filter(|own| !own.0.trim().is_empty())
        else {
            let remedy =
                "write a layer or a colour and what it is for, as in Holes=cut or blue=engrave";
            return Err(Error::new(format!("`{text}` is no rule"), remedy));
        };
        let words = [("cut", Cut), ("engrave", Engrave), ("ignore", Ignore)];
        Ok(Self { name: name.trim().into(), treatment: choice(word, "use of a layer", &words)? })
    }
}

from_text!(LayerRule, Form::Text);

/// What one unit of a drawing's coordinates is, whatever the file says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DrawnIn {
    /// A unit of length.
    Unit(Unit),
    /// A pixel, of which so many make an inch.
    Dpi(f64),
}

impl DrawnIn {
    /// A unit of ours, and how many of it that is.
    pub(crate) fn size(self) -> (Unit, f64) {
        match self {
            Self::Unit(unit) => (unit, 1.0),
            Self::Dpi(dots) => (Unit::Millimetre, 25.4 / dots),
        }
    }
}

impl FromStr for DrawnIn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let read = match lower.strip_suffix("dpi").or(lower.strip_suffix("ppi")) {
            Some(dots) => {
                dots.trim().parse().ok().filter(|n| (1e-3..=1e6).contains(n)).map(Self::Dpi)
            }
            None => text.parse().ok().map(Self::Unit),
        };
        let remedy = "write a unit such as mm or in, or a resolution such as 300dpi";
        read.ok_or_else(|| Error::new(format!("`{text}` is no unit of a drawing"), remedy))
    }
}

from_text!(DrawnIn, Form::Text);
