//! A DXF file as records: a kind, and the values with group codes that follow it.

use std::fmt;

use cairnpack_core::{Error, Result};
use glam::{DVec2, DVec3};

use crate::text::cut_off;

const BINARY_MARK: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";
const COMMENT: u16 = 999;
pub const EXPORT_AGAIN: &str = "export the drawing again as DXF";

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Text(&'a [u8]),
    Number(f64),
}

impl<'a> Value<'a> {
    pub fn text(self) -> &'a [u8] {
        if let Self::Text(text) = self { text } else { b"" }
    }

    pub fn number(self) -> Result<f64> {
        let number = match self {
            Self::Number(number) => Some(number),
            // Some programs write the decimal comma of their user's language.
            Self::Text(text) => str::from_utf8(text)
                .ok()
                .and_then(|text| text.parse().or_else(|_| text.replace(',', ".").parse()).ok()),
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| {
            let shown = match self {
                Self::Number(number) => number.to_string(),
                Self::Text(text) => text.escape_ascii().to_string(),
            };
            Error::new(format!("`{shown:.40}` is not a finite number"), EXPORT_AGAIN)
        })
    }
}

/// Where in the file something is.
#[derive(Clone, Copy)]
pub enum Place {
    Line(usize),
    Byte(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(byte) => write!(f, "byte {byte}"),
        }
    }
}

pub struct Record<'a> {
    /// In capitals.
    pub kind: String,
    pub place: Place,
    pub tags: Vec<(u16, Value<'a>)>,
}

impl<'a> Record<'a> {
    pub fn all(&self, code: u16) -> impl Iterator<Item = Value<'a>> {
        self.tags.iter().filter(move |tag| tag.0 == code).map(|tag| tag.1)
    }

    pub fn text(&self, code: u16) -> &'a [u8] {
        self.all(code).next().map_or(b"", Value::text)
    }

    pub fn number(&self, code: u16, default: f64) -> Result<f64> {
        self.all(code).next().map_or(Ok(default), Value::number)
    }

    pub fn integer(&self, code: u16, default: i64) -> Result<i64> {
        Ok(self.number(code, default as f64)? as i64)
    }

    pub fn numbers(&self, code: u16) -> Result<Vec<f64>> {
        self.all(code).map(Value::number).collect()
    }

    /// The point whose x has this code.
    pub fn point(&self, code: u16) -> Result<DVec2> {
        Ok(DVec2::new(self.number(code, 0.0)?, self.number(code + 10, 0.0)?))
    }

    pub fn spatial(&self, code: u16) -> Result<DVec3> {
        Ok(self.point(code)?.extend(self.number(code + 20, 0.0)?))
    }

    /// With their heights, if each has one.
    pub fn spatials(&self, code: u16) -> Result<Vec<DVec3>> {
        let (points, mut heights) = (self.points(code)?, self.numbers(code + 20)?);
        if heights.len() != points.len() {
            heights = vec![0.0; points.len()];
        }
        Ok(points.into_iter().zip(heights).map(|(point, z)| point.extend(z)).collect())
    }

    /// The first text that an application has attached to it.
    pub fn attached(&self, application: &str) -> Option<&'a str> {
        let is_own = |pair: &&[(u16, Value)]| {
            pair[0].0 == 1001 && pair[0].1.text() == application.as_bytes()
        };
        str::from_utf8(self.tags.windows(2).find(is_own)?[1].1.text()).ok()
    }

    pub fn points(&self, code: u16) -> Result<Vec<DVec2>> {
        let (xs, ys) = (self.numbers(code)?, self.numbers(code + 10)?);
        if xs.len() != ys.len() {
            return Err(Error::new("a point lacks a coordinate", EXPORT_AGAIN));
        }
        Ok(xs.into_iter().zip(ys).map(DVec2::from).collect())
    }

    /// The normal of the plane that it is drawn in.
    pub fn extrusion(&self) -> Result<DVec3> {
        Ok(self.point(210)?.extend(self.number(230, 1.0)?).normalize_or(DVec3::Z))
    }

    pub fn locate(&self, error: Error) -> Error {
        error.at(format!("{}, {:.40}", self.place, self.kind))
    }
}

pub struct Records<'a> {
    bytes: &'a [u8],
    at: usize,
    line: usize,
    /// In a binary file, the bytes of a group code.
    code_width: Option<usize>,
    /// The kind that ended the last record.
    pending: Option<(Place, &'a [u8])>,
}

impl<'a> Records<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(b"AC10") {
            return Err(Error::new("this is a DWG file, and no DXF", EXPORT_AGAIN));
        }
        let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
        let code_width = bytes.strip_prefix(BINARY_MARK).map(|rest| match rest {
            [0, 0, ..] | [0xE7, 3, ..] => 2,
            _ => 1,
        });
        let at = if code_width.is_some() { BINARY_MARK.len() } else { 0 };
        Ok(Self { bytes, at, line: 0, code_width, pending: None })
    }

    pub fn place(&self) -> Place {
        if self.code_width.is_some() { Place::Byte(self.at) } else { Place::Line(self.line) }
    }

    pub fn next(&mut self) -> Result<Option<Record<'a>>> {
        let (mut start, mut tags) = (self.pending.take(), Vec::new());
        // Whatever follows the end mark is not ours to read.
        while start.is_none_or(|(_, kind)| kind != b"EOF") {
            let tag = if self.code_width.is_some() { self.binary_tag() } else { self.text_tag() };
            match tag.map_err(|error| error.at(self.place()))? {
                None => break,
                Some((0, kind)) if start.is_none() => start = Some((self.place(), kind.text())),
                Some((0, kind)) => {
                    self.pending = Some((self.place(), kind.text()));
                    break;
                }
                Some(tag @ (1000 | 1001, _)) => tags.push(tag),
                // Comments, and the numbers that other programs attach.
                Some((COMMENT.., _)) => {}
                Some(tag) => tags.push(tag),
            }
        }
        let printable = |kind: &[u8]| kind.to_ascii_uppercase().escape_ascii().to_string();
        Ok(start.map(|(place, kind)| Record { kind: printable(kind), place, tags }))
    }

    fn text_line(&mut self) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.at..).filter(|rest| !rest.is_empty())?;
        let end = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
        self.at += end
            + match rest[end..] {
                [b'\r', b'\r', b'\n', ..] => 3,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
        self.line += 1;
        Some(&rest[..end])
    }

    fn text_tag(&mut self) -> Result<Option<(u16, Value<'a>)>> {
        let mut lines = std::iter::from_fn(|| self.text_line()).map(<[u8]>::trim_ascii);
        let Some(line) = lines.find(|line| !line.is_empty()) else {
            return Ok(None);
        };
        let Some(code) = str::from_utf8(line).ok().and_then(|code| code.parse().ok()) else {
            let line = line[..line.len().min(40)].escape_ascii();
            return Err(Error::new(format!("`{line}` is not a group code of DXF"), EXPORT_AGAIN));
        };
        let value = self.text_line().ok_or_else(cut_off)?;
        // Spaces count in the content of a text.
        Ok(Some((
            code,
            Value::Text(if matches!(code, 1 | 3) { value } else { value.trim_ascii() }),
        )))
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let taken = self.bytes.get(self.at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_off)?;
        self.at += N;
        Ok(*taken)
    }

    fn binary_tag(&mut self) -> Result<Option<(u16, Value<'a>)>> {
        if self.at >= self.bytes.len() {
            return Ok(None);
        }
        let short = if self.code_width == Some(1) { self.take::<1>()?[0] } else { u8::MAX };
        let code = if short == u8::MAX { u16::from_le_bytes(self.take()?) } else { short.into() };
        let number = match code {
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => {
                f64::from_le_bytes(self.take()?)
            }
            60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => {
                i16::from_le_bytes(self.take()?).into()
            }
            90..=99 | 420..=429 | 440..=459 | 1071 => i32::from_le_bytes(self.take()?).into(),
            160..=169 => i64::from_le_bytes(self.take()?) as f64,
            290..=299 => self.take::<1>()?[0].into(),
            310..=319 | 1004 => {
                let [length] = self.take()?;
                self.at += usize::from(length);
                0.0
            }
            _ => {
                let rest = &self.bytes[self.at..];
                let end = rest.iter().position(|&byte| byte == 0).ok_or_else(cut_off)?;
                self.at += end + 1;
                return Ok(Some((code, Value::Text(&rest[..end]))));
            }
        };
        Ok(Some((code, Value::Number(number))))
    }
}
