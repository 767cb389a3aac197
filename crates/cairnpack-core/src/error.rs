//! The one error type: what was wrong with the input, where, and the way out.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of anything that can be given bad input.
pub type Result<T> = std::result::Result<T, Error>;

/// What sort of thing went wrong, for a program to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option is unknown, missing, malformed or out of its range.
    Option,
    /// A file can't be read or written.
    File,
    /// What a file holds makes no sense.
    Malformed,
    /// A file is of a newer version than this program reads.
    Version,
    /// A part doesn't fit its container or its stock.
    DoesNotFit,
    /// The input is larger than a stated limit.
    Limit,
    /// The program has failed, through no fault of the input.
    Bug,
    /// Any other input that can't be worked on.
    Invalid,
}

/// Bad input. It displays as `file: place: cause; remedy`, leaving out what doesn't apply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    place: Option<String>,
    cause: String,
    remedy: String,
}

impl Error {
    /// An error with its cause and what the user can do about it.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Invalid,
            file: None,
            place: None,
            cause: cause.into(),
            remedy: remedy.into(),
        }
    }

    /// The same for input that exceeds a limit.
    pub fn beyond_limit(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(cause, remedy).of_kind(ErrorKind::Limit)
    }

    /// A failure of the program's own.
    pub fn bug(cause: impl Into<String>) -> Self {
        Self::new(cause, "report this as a bug").of_kind(ErrorKind::Bug)
    }

    /// Gives it a kind, unless it has one other than [`ErrorKind::Invalid`].
    #[must_use]
    pub fn of_kind(self, kind: ErrorKind) -> Self {
        if self.kind == ErrorKind::Invalid { Self { kind, ..self } } else { self }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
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
