//! Text as people's programs save it.

use std::borrow::Cow;

use cairnpack_core::{Error, Result};
use glam::DVec3;

/// Decodes UTF-8, or UTF-16 with a byte-order mark. What is neither is taken to be Windows-1252.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes).into(),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes).into(),
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest),
        _ => str::from_utf8(bytes).map_or_else(
            |_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0,
            Cow::Borrowed,
        ),
    }
}

/// The lines, with their numbers from 1, whichever way they end.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

/// Reads a point from the next three words.
pub fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<DVec3> {
    let mut coordinate = || {
        let remedy = "give three finite numbers with decimal points, or export the part again";
        let word = words.next().ok_or_else(|| Error::new("a coordinate is missing", remedy))?;
        let number = word.parse().ok().filter(|x: &f64| x.is_finite());
        number.ok_or_else(|| Error::new(format!("`{word:.40}` is not a coordinate"), remedy))
    };
    Ok(DVec3::new(coordinate()?, coordinate()?, coordinate()?))
}

/// A JSON reader's complaint, with its place.
pub fn json_error(error: &serde_json::Error, remedy: &str) -> Error {
    let place = format!("line {} column {}", error.line(), error.column());
    let cause = error.to_string().replace(&format!(" at {place}"), "");
    match error.line() {
        _ if error.is_eof() => {
            Error::new("the file ends too soon", "save or copy it again").at(place)
        }
        0 => Error::new(cause, remedy),
        _ => Error::new(cause, remedy).at(place),
    }
}
