//! A layout or a TOML document as a user gives it: by its file, or from memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cairnpack_core::request::{Form, FromValue, Value};

use crate::{Layout, Result};

#[derive(Default)]
pub struct LayoutInput {
    /// For one in memory, a name in the folder that its scene's files are named from.
    pub path: PathBuf,
    pub held: Option<Arc<Layout>>,
}

impl FromValue for LayoutInput {
    const FORM: Form = Form::Layout;

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Layout(path, layout) => {
                Ok(Self { path: path.clone(), held: Some(layout.clone()) })
            }
            _ => Ok(Self { path: PathBuf::from_value(value)?, held: None }),
        }
    }
}

impl AsRef<Path> for LayoutInput {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

/// A study or a scene.
pub enum Document {
    File(PathBuf),
    Text(String),
    Keys(Vec<(String, Value)>),
}

impl FromValue for Document {
    const FORM: Form = Form::Document;

    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::Table(keys) => Ok(Self::Keys(keys.clone())),
            Value::Text(text) if text.contains('\n') => Ok(Self::Text(text.clone())),
            _ => PathBuf::from_value(value).map(Self::File),
        }
    }
}
