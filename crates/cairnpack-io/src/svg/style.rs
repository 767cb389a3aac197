//! How an element is painted, with what it inherits.

use svgtypes::{Color, Length, Paint};

use super::cascade::Declared;

pub const WHITE: [u8; 3] = [255; 3];

#[derive(Clone, Copy, PartialEq)]
enum Ink {
    None,
    Current,
    Rgb([u8; 3]),
}

#[derive(Clone, Copy)]
pub struct Style {
    pub visible: bool,
    current: [u8; 3],
    fill: Ink,
    stroke: Ink,
    clear_fill: bool,
    clear_stroke: bool,
    no_width: bool,
    pub even_odd: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            visible: true,
            current: [0; 3],
            fill: Ink::Rgb([0; 3]),
            stroke: Ink::None,
            clear_fill: false,
            clear_stroke: false,
            no_width: false,
            even_odd: false,
        }
    }
}

fn is_zero(text: &str) -> bool {
    text.parse().is_ok_and(|length: Length| length.number <= 0.0)
}

fn rgb(colour: Color) -> [u8; 3] {
    [colour.red, colour.green, colour.blue]
}

fn ink(text: &str) -> Option<Ink> {
    // A colour may be followed by its value in a colour profile.
    Some(match Paint::from_str(text.split(" icc-color").next()?).ok()? {
        Paint::None | Paint::Color(Color { alpha: 0, .. }) => Ink::None,
        Paint::Color(colour) => Ink::Rgb(rgb(colour)),
        Paint::Inherit => return None,
        // A gradient or a pattern has no one colour.
        _ => Ink::Current,
    })
}

/// Whether an element is hidden with all that it holds.
pub fn is_hidden(declared: &Declared) -> bool {
    declared.get("display").is_some_and(|display| display.eq_ignore_ascii_case("none"))
        || declared.get("opacity").is_some_and(is_zero)
}

impl Style {
    /// The style of a child that declares this.
    pub fn with(self, declared: &Declared) -> Self {
        let zero = |property, inherited| declared.get(property).map_or(inherited, is_zero);
        let is = |property, value: &str, inherited| {
            declared.get(property).map_or(inherited, |own| own.eq_ignore_ascii_case(value))
        };
        let current = declared.get("color").and_then(|text| text.parse().ok());
        Self {
            visible: is("visibility", "visible", self.visible),
            current: current.map_or(self.current, rgb),
            fill: declared.get("fill").and_then(ink).unwrap_or(self.fill),
            stroke: declared.get("stroke").and_then(ink).unwrap_or(self.stroke),
            clear_fill: zero("fill-opacity", self.clear_fill),
            clear_stroke: zero("stroke-opacity", self.clear_stroke),
            no_width: zero("stroke-width", self.no_width),
            even_odd: is("fill-rule", "evenodd", self.even_odd),
        }
    }

    fn colour_of(&self, ink: Ink, clear: bool) -> Option<[u8; 3]> {
        match ink {
            _ if clear || !self.visible => None,
            Ink::None => None,
            Ink::Current => Some(self.current),
            Ink::Rgb(colour) => Some(colour),
        }
    }

    pub fn fill(&self) -> Option<[u8; 3]> {
        self.colour_of(self.fill, self.clear_fill)
    }

    /// A stroke of no width is taken for a hairline, unless there is a fill to show the shape.
    pub fn stroke(&self) -> Option<[u8; 3]> {
        self.colour_of(self.stroke, self.clear_stroke || (self.no_width && self.fill().is_some()))
    }
}
