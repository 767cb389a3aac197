//! How an element is painted and lettered, with what it inherits.

use std::rc::Rc;

use cairnpack_core::drawing::{Align, Level, Rgb};
use svgtypes::FontFamily;

use super::cascade::Declared;
use super::values::{Ink, Rulers, ink, is_zero};

#[derive(Clone)]
pub struct Style {
    pub visible: bool,
    current: Rgb,
    fill: Ink,
    stroke: Ink,
    clear_fill: bool,
    clear_stroke: bool,
    no_width: bool,
    pub even_odd: bool,
    /// In user units.
    pub dashes: Rc<[f64]>,
    pub rulers: Rulers,
    pub font: Rc<str>,
    pub bold: bool,
    pub italic: bool,
    pub align: Align,
    pub level: Level,
}

/// Whether an element is hidden with all that it holds.
pub fn is_hidden(declared: &Declared) -> bool {
    declared.is("display", "none") == Some(true) || declared.get("opacity").is_some_and(is_zero)
}

impl Style {
    /// The style around the outermost element, with so many user units to the inch.
    pub fn new(inch: f64) -> Self {
        Self {
            visible: true,
            current: [0; 3],
            fill: Ink::Rgb([0; 3]),
            stroke: Ink::None,
            clear_fill: false,
            clear_stroke: false,
            no_width: false,
            even_odd: false,
            dashes: Rc::default(),
            rulers: Rulers { inch, ..Rulers::USUAL },
            font: Rc::default(),
            bold: false,
            italic: false,
            align: Align::Left,
            level: Level::Baseline,
        }
    }

    /// The style of a child that declares this.
    pub fn with(&self, declared: &Declared) -> Self {
        let zero = |property, inherited| declared.get(property).map_or(inherited, is_zero);
        let lower = |property| declared.get(property).map(str::to_lowercase);
        let em = declared.get("font-size").and_then(|size| self.rulers.font_size(size));
        let rulers = Rulers { em: em.unwrap_or(self.rulers.em), ..self.rulers };
        let dashes = declared.get("stroke-dasharray").and_then(|own| rulers.dashes(own));
        let is_bold =
            |own: String| own.starts_with("bold") || own.parse().is_ok_and(|n: u16| n >= 600);
        Self {
            visible: declared.is("visibility", "visible").unwrap_or(self.visible),
            current: match declared.get("color").and_then(ink) {
                Some(Ink::Rgb(colour)) => colour,
                _ => self.current,
            },
            fill: declared.get("fill").and_then(ink).unwrap_or(self.fill),
            stroke: declared.get("stroke").and_then(ink).unwrap_or(self.stroke),
            clear_fill: zero("fill-opacity", self.clear_fill),
            clear_stroke: zero("stroke-opacity", self.clear_stroke),
            no_width: zero("stroke-width", self.no_width),
            even_odd: declared.is("fill-rule", "evenodd").unwrap_or(self.even_odd),
            dashes: dashes.map_or_else(|| self.dashes.clone(), Rc::from),
            rulers,
            font: declared.get("font-family").and_then(family).unwrap_or_else(|| self.font.clone()),
            bold: lower("font-weight").map_or(self.bold, is_bold),
            italic: declared.is("font-style", "normal").map_or(self.italic, |normal| !normal),
            align: match lower("text-anchor").as_deref() {
                None => self.align,
                Some("middle") => Align::Centre,
                Some("end") => Align::Right,
                Some(_) => Align::Left,
            },
            level: match lower("dominant-baseline").as_deref() {
                None => self.level,
                Some("middle" | "central") => Level::Middle,
                Some("hanging" | "text-top" | "text-before-edge") => Level::Top,
                Some(_) => Level::Baseline,
            },
        }
    }

    fn colour_of(&self, ink: Ink, clear: bool) -> Option<Rgb> {
        match ink {
            _ if clear || !self.visible => None,
            Ink::None => None,
            Ink::Current => Some(self.current),
            Ink::Rgb(colour) => Some(colour),
        }
    }

    pub fn fill(&self) -> Option<Rgb> {
        self.colour_of(self.fill, self.clear_fill)
    }

    /// A stroke of no width is taken for a hairline, unless there is a fill to show the shape.
    pub fn stroke(&self) -> Option<Rgb> {
        self.colour_of(self.stroke, self.clear_stroke || (self.no_width && self.fill().is_some()))
    }
}

/// The first of a list of font families.
fn family(list: &str) -> Option<Rc<str>> {
    Some(match svgtypes::parse_font_families(list).ok()?.into_iter().next()? {
        FontFamily::Named(name) => name[..name.floor_char_boundary(255)].into(),
        generic => generic.to_string().into(),
    })
}
