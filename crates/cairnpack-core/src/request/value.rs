//! A value as an interface hands it over.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use cairnpack_geom::mesh::Mesh;

use crate::{Layout, Unit};

/// What was typed, read from a study, or passed by a program, before it has its option's type.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Any option takes the text that would follow its flag.
    Text(String),
    /// A file's name, which need not be text.
    Path(PathBuf),
    /// A number with a fraction.
    Number(f64),
    /// A whole number.
    Whole(i128),
    /// True or false.
    Switch(bool),
    /// Several values.
    List(Vec<Value>),
    /// Values by their keys, in order.
    Table(Vec<(String, Value)>),
    /// A shape in memory.
    Shape(Arc<HeldShape>),
    /// A layout in memory, with the path that it stands in for.
    Layout(PathBuf, Arc<Layout>),
}

/// A shape that a program holds. It is mended as a file would be.
#[derive(Clone, Debug, PartialEq)]
pub enum HeldShape {
    /// With its name, and its unit if it has one.
    Mesh(String, Option<Unit>, Mesh),
    /// Its name, and what a JSON file of it would hold.
    Json(String, String),
}

impl Value {
    /// If it is a number, and not text.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Whole(whole) => Some(whole as f64),
            _ => None,
        }
    }

    /// Its items as text, with a mark between them.
    pub fn joined(&self, mark: &str) -> String {
        let Self::List(items) = self else { return self.to_string() };
        items.iter().map(|item| item.joined(mark)).collect::<Vec<_>>().join(mark)
    }
}

/// As it would follow a flag.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.pad(text),
            Self::Path(path) | Self::Layout(path, _) => path.display().fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Whole(whole) => whole.fmt(f),
            Self::Switch(answer) => answer.fmt(f),
            Self::List(_) => f.pad(&self.joined(",")),
            Self::Table(_) => f.pad("a table"),
            Self::Shape(shape) => shape.fmt(f),
        }
    }
}

/// What messages call it, in place of a file's name.
impl fmt::Display for HeldShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Mesh(name, ..) | Self::Json(name, _)) = self;
        write!(f, "<{name}>")
    }
}
