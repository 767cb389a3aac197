//! The types that options can have.

use std::path::PathBuf;

use super::Value;
use crate::reading::{Bodies, ContainerIs};
use crate::words::split_quantity;
use crate::{Error, Result, Unit};

/// What kind of value an option takes, for the help, Python's types and the schema.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// True or false.
    Switch,
    /// A whole number from 0 up.
    Whole,
    /// Any number.
    Number,
    /// A number, or text with a unit.
    Quantity,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// Text that is read by rules of its own.
    Text,
    /// Such text, or the numbers in it.
    Numbers,
    /// The name of a file or a folder.
    Path,
    /// A word, a file, or a shape in memory.
    Shape,
    /// A file, or a layout in memory.
    Layout,
    /// A TOML file, or its keys.
    Document,
    /// Several of one form.
    List(&'static Form),
}

/// A type that an option can have.
pub trait FromValue: Sized {
    /// What it is made from.
    const FORM: Form;
    /// What parts the items of a list of these, in one text.
    const SEPARATORS: &'static [char] = &[];

    /// Reads it.
    fn from_value(value: &Value) -> Result<Self>;

    /// Reads it as an item of a list.
    fn from_item(value: &Value) -> Result<Self> {
        Self::from_value(value)
    }

    /// A number or a choice as a value again, for its range and the help.
    fn shown(&self) -> Option<Value> {
        None
    }
}

impl<T: FromValue> FromValue for Option<T> {
    const FORM: Form = T::FORM;

    fn from_value(value: &Value) -> Result<Self> {
        T::from_value(value).map(Some)
    }

    fn shown(&self) -> Option<Value> {
        self.as_ref()?.shown()
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    const FORM: Form = Form::List(&T::FORM);

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::List(items) => items.iter().map(T::from_item).collect(),
            Value::Text(text) => text
                .split(T::SEPARATORS)
                .map(|own| T::from_item(&Value::Text(own.into())))
                .collect(),
            one => Ok(vec![T::from_item(one)?]),
        }
    }
}

impl FromValue for bool {
    const FORM: Form = Form::Switch;

    fn from_value(value: &Value) -> Result<Self> {
        let refusal = |_| Error::new(format!("`{value}` is no answer"), "write true or false");
        value.to_string().trim().parse().map_err(refusal)
    }
}

impl FromValue for f64 {
    const FORM: Form = Form::Number;
    const SEPARATORS: &'static [char] = &[',', ':'];

    fn from_value(value: &Value) -> Result<Self> {
        let read = |text: &str| match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().map(|own: f64| own / 100.0).ok(),
            None => text.trim().parse().ok(),
        };
        value.number().or_else(|| read(&value.to_string())).ok_or_else(|| {
            Error::new(format!("`{value}` is not a number"), "write numbers like 12, 0.5 or 1e-3")
        })
    }

    /// Shares are of their sum, so a percent sign on some of them changes nothing.
    fn from_item(value: &Value) -> Result<Self> {
        let Value::Text(text) = value else { return Self::from_value(value) };
        Self::from_value(&Value::Text(text.trim().trim_end_matches('%').into()))
    }

    fn shown(&self) -> Option<Value> {
        Some(Value::Number(*self))
    }
}

macro_rules! whole {
    ($($type:ty),+) => {$(
        impl FromValue for $type {
            const FORM: Form = Form::Whole;

            fn from_value(value: &Value) -> Result<Self> {
                let cause = format!("`{value}` is not a whole number from 0 up, or is too large");
                value.to_string().trim().parse().map_err(|_| Error::new(cause, "write it in digits, like 30"))
            }

            fn shown(&self) -> Option<Value> {
                Some(Value::Whole(*self as i128))
            }
        }
    )+};
}

whole!(u64, usize);

impl FromValue for String {
    const FORM: Form = Form::Text;

    fn from_value(value: &Value) -> Result<Self> {
        Some(value.to_string())
            .filter(|own| !own.is_empty())
            .ok_or_else(|| Error::new("it is empty", "give a value"))
    }
}

impl FromValue for PathBuf {
    const FORM: Form = Form::Path;

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Path(path) => Ok(path.clone()),
            Value::Text(text) if !text.is_empty() => Ok(text.into()),
            _ => Err(Error::new(format!("`{value}` is no path"), "name a file")),
        }
    }
}

/// Makes a type an option's by its `FromStr`.
#[macro_export]
macro_rules! from_text {
    ($type:ty, $form:expr) => {
        impl $crate::request::FromValue for $type {
            const FORM: $crate::request::Form = $form;

            fn from_value(value: &$crate::request::Value) -> $crate::Result<Self> {
                value.to_string().trim().parse()
            }
        }
    };
}

from_text!(Unit, Form::Choice(&["um", "mm", "cm", "m", "in", "ft"]));

/// Gives an enum its words, for `FromStr` and as an option. A second spelling may follow a `|`.
#[macro_export]
macro_rules! choices {
    ($type:ident, $what:literal, $($word:literal $(| $other:literal)? => $variant:ident),+) => {
        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::request::choice(text, $what, &[$(($word, Self::$variant) $(, ($other, Self::$variant))?),+])
            }
        }

        impl $crate::request::FromValue for $type {
            const FORM: $crate::request::Form = $crate::request::Form::Choice(&[$($word),+]);

            fn from_value(value: &$crate::request::Value) -> $crate::Result<Self> {
                value.to_string().parse()
            }

            fn shown(&self) -> Option<$crate::request::Value> {
                Some($crate::request::Value::Text(match self { $(Self::$variant => $word),+ }.into()))
            }
        }
    };
}

choices!(ContainerIs, "kind of container", "cavity" => Cavity, "shell" => Shell);
choices!(Bodies, "way to pour bodies", "mixture" => Mixture, "one" => One);

/// What a word stands for, in any letter case.
#[doc(hidden)]
pub fn choice<T: Copy>(text: &str, what: &str, words: &[(&str, T)]) -> Result<T> {
    let found = words.iter().find(|own| own.0.eq_ignore_ascii_case(text.trim()));
    found.map(|own| own.1).ok_or_else(|| {
        let words: Vec<&str> = words.iter().map(|own| own.0).collect();
        Error::new(format!("there is no {what} `{text}`"), format!("use {}", words.join(" or ")))
    })
}

/// A number that may have a unit of length, such as `2` or `2mm`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length(pub f64, pub Option<Unit>);

impl Length {
    /// As a number of `unit`; `None` if it has a unit of its own, and there is none to bring it to.
    pub fn in_unit(self, unit: Option<Unit>) -> Option<f64> {
        self.1.map_or(Some(self.0), |own| Some(self.0 * own.in_units_of(unit?)))
    }
}

impl FromValue for Length {
    const FORM: Form = Form::Quantity;

    fn from_value(value: &Value) -> Result<Self> {
        let text = value.to_string();
        let (number, unit) = split_quantity(text.trim())?;
        Ok(Self(number, (!unit.is_empty()).then(|| unit.parse()).transpose()?))
    }
}
