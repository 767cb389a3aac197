//! The one error type: what was wrong with the input, where, and the way out.

use std::fmt;

/// The result of anything that can be given bad input.
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input. It displays as `file: place: cause; remedy`, leaving out what doesn't apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<String>,
    place: Option<String>,
    cause: String,
    remedy: String,
}

impl Error {
    /// An error with its cause and what the user can do about it.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { file: None, place: None, cause: cause.into(), remedy: remedy.into() }
    }

    /// Names the place, such as a line or a flag. A place named before becomes a part of it.
    #[must_use]
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.place = Some(match self.place {
            Some(inner) => format!("{place}, {inner}"),
            None => place.to_string(),
        });
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// The file that is at fault, if one is.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, key or flag that is at fault, if one is.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What the user can do about it.
    pub fn remedy(&self) -> &str {
        &self.remedy
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for prefix in [&self.file, &self.place].into_iter().flatten() {
            write!(f, "{prefix}: ")?;
        }
        write!(f, "{}; {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}
