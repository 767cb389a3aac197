//! Text that is written on a part.

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

use super::Pen;
use super::written::point;

/// Lettering that the program which opens the cut file draws in its own fonts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// The user's text, with a line feed between its lines.
    pub content: String,
    /// Its layer and colour.
    #[serde(flatten)]
    pub pen: Pen,
    /// The point that it is aligned to.
    #[serde(with = "point")]
    pub at: DVec2,
    /// Along its lines, as long as `up` if the letters are not stretched.
    #[serde(with = "point")]
    pub along: DVec2,
    /// From the foot of a capital letter to its head.
    #[serde(with = "point")]
    pub up: DVec2,
    /// Where `at` is along its lines.
    #[serde(default)]
    pub align: Align,
    /// Where `at` is across them.
    #[serde(default)]
    pub level: Level,
    /// Its width, in lengths of `along`.
    #[serde(default)]
    pub width: Width,
    /// The family or the file of its font; may be empty. It is the user's text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub font: String,
    /// Whether its font is bold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bold: bool,
    /// Whether its font is italic.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub italic: bool,
}

/// A place along a line of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Align {
    /// Where it starts.
    #[default]
    Left,
    /// Halfway.
    Centre,
    /// Where it ends.
    Right,
}

/// A place across lines of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// The feet of the first line.
    #[default]
    Baseline,
    /// Below the last line.
    Bottom,
    /// Halfway.
    Middle,
    /// The heads of the first line.
    Top,
}

/// How wide a text is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Width {
    /// As its font makes it.
    #[default]
    Natural,
    /// Stretched to this.
    Fitted(f64),
    /// Broken into lines of this at most; 0 sets no limit.
    Wrapped(f64),
}

impl Text {
    /// From one line to the next, in heights of a capital, as in CAD programs.
    pub const LEADING: f64 = 5.0 / 3.0;
    /// Few fonts have letters that are narrower on average, in heights of a capital.
    const NARROW: f64 = 0.6;
    /// And few have wider ones.
    const WIDE: f64 = 0.9;

    /// The same after an affine map.
    #[must_use]
    pub fn mapped(&self, map: &DAffine2) -> Self {
        let (along, up) = (map.matrix2 * self.along, map.matrix2 * self.up);
        Self { at: map.transform_point2(self.at), along, up, ..self.clone() }
    }

    /// Its lines, broken between words so that they keep their width in most fonts.
    pub fn lines(&self) -> Vec<String> {
        let most = match self.width {
            Width::Wrapped(most) if most > 0.0 => most / Self::WIDE,
            _ => f64::INFINITY,
        };
        let mut lines = Vec::new();
        for paragraph in self.content.lines() {
            let (mut line, mut length) = (String::new(), 0);
            for word in paragraph.split_inclusive(' ') {
                if length > 0 && (length + word.trim_end().chars().count()) as f64 > most {
                    lines.push(std::mem::take(&mut line).trim_end().into());
                    length = 0;
                }
                line += word;
                length += word.chars().count();
            }
            lines.push(line);
        }
        lines
    }

    /// How far above `at` the first of so many lines stands, in lengths of `up`.
    pub fn baseline(&self, lines: usize) -> f64 {
        let below = lines.saturating_sub(1) as f64 * Self::LEADING;
        match self.level {
            Level::Baseline => 0.0,
            Level::Bottom => below,
            Level::Middle => (below - 1.0) / 2.0,
            Level::Top => -1.0,
        }
    }

    /// The corners of what it covers at least. Only its font could tell more.
    pub fn corners(&self) -> [DVec2; 4] {
        let letters = self.content.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let natural = Self::NARROW * letters as f64;
        let width = match self.width {
            Width::Fitted(width) => width,
            Width::Wrapped(most) if most > 0.0 => natural.min(most),
            _ => natural,
        };
        let left = -width * f64::from(self.align as u8) / 2.0;
        let lines = self.content.lines().count();
        let first = self.baseline(lines);
        let (low, high) = (first - lines.saturating_sub(1) as f64 * Self::LEADING, first + 1.0);
        [[left, low], [left + width, low], [left + width, high], [left, high]]
            .map(|[x, y]| self.at + self.along * x + self.up * y)
    }

    /// Whether its numbers are in range, and its letters have a size.
    pub fn is_proper(&self) -> bool {
        self.corners().iter().all(|corner| corner.abs().cmple(DVec2::splat(1e30)).all())
            && self.along.perp_dot(self.up).is_normal()
    }
}
