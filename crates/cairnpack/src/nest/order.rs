//! A part with its quantity and rotations: `lid.svg:12@0,180`.

use cairnpack_core::request::{Form, FromValue, Value};

use crate::quantity::{counted, quantity, split};
use crate::shape_input::ShapeInput;
use crate::{Error, Result, Rotations};

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub what: ShapeInput,
    pub quantity: usize,
    pub rotations: Option<Rotations>,
}

impl FromValue for Order {
    const FORM: Form = Form::Shape;

    /// A program may give the three parts of the text as a list.
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::List(items) if items.len() > 1 => Ok(Self {
                what: ShapeInput::from_value(&items[0])?,
                quantity: quantity(&items[1].to_string())?,
                rotations: items.get(2).map(Rotations::from_value).transpose()?,
            }),
            _ => match ShapeInput::from_value(value)? {
                ShapeInput::Text(text) => Self::parse(&text),
                what => Ok(Self { what, quantity: 1, rotations: None }),
            },
        }
    }
}

impl Order {
    pub fn parse(text: &str) -> Result<Self> {
        let place = |error: Error| error.at(format!("`{text}`"));
        let (rest, angles) = split(text, '@');
        let (what, count) = counted(rest).map_err(place)?;
        let quantity = count.unwrap_or(1);
        Ok(Self { what, quantity, rotations: angles.map(str::parse).transpose().map_err(place)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_within_words_and_paths_are_left_alone() {
        for (text, what, quantity, angles) in [
            ("lid.svg:12@0,22.5", "lid.svg", 12, Some("0,22.5")),
            ("square:2", "square:2", 1, None),
            ("square:2.5mm:10", "square:2.5mm", 10, None),
            ("rect:2x1@any", "rect:2x1", 1, Some("any")),
            (r"C:\jobs\logo@2x.svg", r"C:\jobs\logo@2x.svg", 1, None),
            ("me@home/logo@2x.svg:3", "me@home/logo@2x.svg", 3, None),
        ] {
            let rotations = angles.map(|angles| angles.parse().unwrap());
            assert_eq!(
                Order::parse(text).unwrap(),
                Order { what: ShapeInput::of(what), quantity, rotations }
            );
        }
    }
}
