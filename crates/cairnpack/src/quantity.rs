//! A shape with how many of it are wanted: `lid.svg:12`.

use std::path::Path;

use cairnpack_core::words;

use crate::shape_input::ShapeInput;
use crate::{Error, Result};

/// Splits at the last `mark`, unless that is within the name of a file or a folder.
pub fn split(text: &str, mark: char) -> (&str, Option<&str>) {
    let is_path = |end: &str| {
        let extension = end.rsplit_once('.').map_or("", |parts| parts.1);
        end.contains(['/', '\\']) || extension.starts_with(char::is_alphabetic)
    };
    match text.rsplit_once(mark) {
        Some((start, end)) if !is_path(end) && !Path::new(text).is_file() => (start, Some(end)),
        _ => (text, None),
    }
}

pub fn quantity(count: &str) -> Result<usize> {
    count.trim().parse().ok().filter(|&quantity| quantity > 0).ok_or_else(|| {
        let remedy = "write a whole number from 1 up, as in lid.svg:12";
        Error::new(format!("`{count}` is not a quantity"), remedy)
    })
}

/// A word or a file, and the quantity after it, if there is one.
pub fn counted(text: &str) -> Result<(ShapeInput, Option<usize>)> {
    let (what, count) = match split(text, ':') {
        // The first colon of a word is the word's own.
        (name, _) if words::is_word(text) && !name.contains(':') => (text, None),
        parts => parts,
    };
    Ok((ShapeInput::of(what), count.map(quantity).transpose()?))
}
