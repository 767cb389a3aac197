//! The values of the properties that decide what is cut, and how.

use cairnpack_core::drawing::Rgb;
use svgtypes::{Length, LengthListParser, LengthUnit};

use crate::colours;

/// The usual size of a font, in pixels.
pub const FONT_SIZE: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    None,
    Current,
    Rgb(Rgb),
}

/// What lengths are measured by, in user units.
#[derive(Clone, Copy)]
pub struct Rulers {
    pub inch: f64,
    pub em: f64,
    /// The `em` of the outermost element.
    pub rem: f64,
}

impl Rulers {
    pub const USUAL: Self = Self { inch: 96.0, em: FONT_SIZE, rem: FONT_SIZE };

    /// `whole` is what a percentage is of; `None` if that is needed, and unknown.
    pub fn measure(self, length: Length, whole: Option<f64>) -> Option<f64> {
        let unit = match length.unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::In => self.inch,
            LengthUnit::Cm => 10.0 / (25.4 / self.inch),
            LengthUnit::Mm => 1.0 / (25.4 / self.inch),
            LengthUnit::Pt => self.inch / 72.0,
            LengthUnit::Pc => self.inch / 6.0,
            LengthUnit::Em => self.em,
            LengthUnit::Ex => self.em / 2.0,
            LengthUnit::Percent => whole? / 100.0,
        };
        Some(length.number * unit)
    }

    pub fn parse(self, text: &str) -> Result<Length, svgtypes::Error> {
        let text = text.trim().to_lowercase();
        match text.strip_suffix("rem") {
            Some(number) => {
                number.parse().map(|own: Length| Length::new_number(own.number * self.rem))
            }
            None => text.parse(),
        }
    }

    /// The size of a child's font.
    pub fn font_size(self, text: &str) -> Option<f64> {
        let named = ["xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large"];
        match &*text.to_lowercase() {
            "smaller" => Some(self.em / 1.2),
            "larger" => Some(self.em * 1.2),
            text => match named.iter().position(|&name| name == text) {
                Some(rank) => Some([9.0, 10.0, 13.0, 16.0, 18.0, 24.0, 32.0][rank]),
                None => {
                    self.measure(self.parse(text).ok()?, Some(self.em)).filter(|&own| own >= 0.0)
                }
            },
        }
    }

    /// A dash, a space and so on; empty for a continuous line.
    pub fn dashes(self, text: &str) -> Option<Vec<f64>> {
        if text.eq_ignore_ascii_case("none") {
            return Some(Vec::new());
        }
        let length = |own: Result<Length, _>| {
            self.measure(own.ok()?, Some(0.0)).filter(|own| (0.0..1e12).contains(own))
        };
        let dashes: Vec<f64> =
            LengthListParser::from(text).take(32).map(length).collect::<Option<_>>()?;
        let dashes = dashes.repeat(1 + dashes.len() % 2);
        let has_spaces = dashes.iter().skip(1).step_by(2).any(|&space| space > 0.0);
        Some(if has_spaces { dashes } else { Vec::new() })
    }
}

pub fn ink(text: &str) -> Option<Ink> {
    // A colour may be followed by its value in a colour profile.
    let lower = text.split(" icc-color").next()?.split(" device-cmyk").next()?.to_lowercase();
    Some(match &*lower {
        "none" => Ink::None,
        // A gradient or a pattern has no one colour.
        own if own == "currentcolor" || own.starts_with("url(") || own.starts_with("context-") => {
            Ink::Current
        }
        own => match colours::parse(own)? {
            (_, true) => Ink::None,
            (colour, false) => Ink::Rgb(colour),
        },
    })
}

pub fn is_zero(text: &str) -> bool {
    Rulers::USUAL.parse(text).is_ok_and(|length| length.number <= 0.0)
}

/// Whether a property matters here and can have a value. One that can't gives way to the
/// declaration before it.
pub fn is_valid(property: &str, value: &str) -> bool {
    let is_one_of = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(value));
    let fits = match property {
        "display" => {
            let kinds =
                ["inline", "block", "table", "flex", "grid", "flow", "list-item", "contents"];
            is_one_of("none") || kinds.iter().any(|kind| value.to_lowercase().starts_with(kind))
        }
        "visibility" => is_one_of("visible hidden collapse"),
        "overflow" => is_one_of("visible hidden clip scroll auto"),
        "fill-rule" => is_one_of("nonzero evenodd"),
        "text-anchor" => is_one_of("start middle end"),
        "fill" | "stroke" | "color" => ink(value).is_some(),
        "opacity" | "fill-opacity" | "stroke-opacity" | "stroke-width" | "x" | "y" | "width"
        | "height" | "cx" | "cy" | "r" | "rx" | "ry" => Rulers::USUAL.parse(value).is_ok(),
        "stroke-dasharray" => Rulers::USUAL.dashes(value).is_some(),
        "font-size" => Rulers::USUAL.font_size(value).is_some(),
        "font" | "font-family" | "font-weight" | "font-style" | "dominant-baseline"
        | "clip-path" | "mask" | "mask-type" | "marker" | "marker-start" | "marker-end"
        | "transform" | "transform-origin" | "transform-box" => true,
        _ => return property.starts_with("--"),
    };
    fits || is_one_of("inherit initial unset") || value.contains("var(")
}

/// The value of an inherited property at the top.
pub fn initial(property: &str) -> Option<&'static str> {
    Some(match property {
        "fill" | "color" => "black",
        "stroke" | "stroke-dasharray" => "none",
        "visibility" => "visible",
        "fill-opacity" | "stroke-opacity" | "stroke-width" => "1",
        "fill-rule" => "nonzero",
        "font-size" => "medium",
        _ => return None,
    })
}
