//! The original curves of a part that came from a drawing.
//!
//! A [`Drawing`] has [`Path`]s, a path has [`Stroke`]s, and a stroke has [`Curve`]s and a [`Pen`].
//! Coordinates are the shape's own, with y up.

mod bezier;
mod curve;
mod pen;
mod spline;
mod text;
mod written;

use cairnpack_geom::Bounds;
pub use curve::{Arc, Curve};
use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

use crate::limits::require_size;
use crate::{Error, Geometry, Result};
pub use pen::{LineType, Pen, Rgb};
pub use spline::Spline;
pub use text::{Align, Level, Text, Width};

/// The lines, arcs and splines of a part as its file gave them, with their layers and colours.
/// Solvers ignore them, exporters prefer them, and the shape's polygon encloses them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Drawing {
    /// The area within the true outline, less the holes.
    #[doc(hidden)]
    pub area: f64,
    /// The outline, then the holes, then the engravings.
    #[doc(hidden)]
    pub paths: Vec<Path>,
    /// What is written on the part.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<Text>,
}

/// What a path is to its part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The outer edge.
    Outline,
    /// The edge of a hole.
    Hole,
    /// Any other line. It travels with the part and frees no material.
    Engraving,
}

/// Strokes that follow each other, end to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Path {
    /// What it is to its part.
    pub role: Role,
    /// Whether the last curve ends where the first starts. No closing line is implied.
    pub closed: bool,
    /// One, unless the pen changes along the way.
    pub strokes: Vec<Stroke>,
}

/// Curves that follow each other, end to start, in one pen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    /// Its layer and colour.
    #[serde(flatten)]
    pub pen: Pen,
    /// At least one.
    pub curves: Vec<Curve>,
}

/// Points whose convex hull holds the curves.
pub fn control_points<'a>(curves: impl IntoIterator<Item = &'a Curve>) -> Vec<DVec2> {
    let mut points = Vec::new();
    for curve in curves {
        curve.pieces(f64::INFINITY, &mut |piece| points.extend(piece));
    }
    points
}

impl Stroke {
    /// The same after an affine map.
    #[must_use]
    pub fn mapped(&self, map: &DAffine2) -> Self {
        Self {
            pen: self.pen.scaled(map.matrix2.determinant().abs().sqrt()),
            curves: self.curves.iter().map(|curve| curve.mapped(map)).collect(),
        }
    }
}

impl Path {
    /// Its strokes, without the gaps between them.
    pub fn drawn(&self) -> impl Iterator<Item = &Stroke> + Clone {
        self.strokes.iter().filter(|stroke| !stroke.pen.lifted)
    }

    /// Its curves, in order.
    pub fn curves(&self) -> impl Iterator<Item = &Curve> + Clone {
        self.strokes.iter().flat_map(|stroke| &stroke.curves)
    }

    /// Points on the path, from its start to its end, whose chords stay within `tolerance` of it.
    pub fn flattened(&self, tolerance: f64) -> Vec<DVec2> {
        let mut points: Vec<DVec2> = self.curves().take(1).map(Curve::start).collect();
        self.curves().for_each(|curve| curve.flatten(tolerance, &mut points));
        points
    }

    /// The same after an affine map.
    #[must_use]
    pub fn mapped(&self, map: &DAffine2) -> Self {
        Self { strokes: self.strokes.iter().map(|stroke| stroke.mapped(map)).collect(), ..*self }
    }
}

impl Drawing {
    /// Paths and texts, with the area that they leave to the part.
    #[doc(hidden)]
    pub fn new(area: f64, paths: Vec<Path>, texts: Vec<Text>) -> Self {
        Self { area, paths, texts }
    }

    /// The same after an affine map, which may mirror or stretch it.
    #[doc(hidden)]
    #[must_use]
    pub fn mapped(&self, map: &DAffine2) -> Self {
        let paths = self.paths.iter().map(|path| path.mapped(map)).collect();
        let texts = self.texts.iter().map(|text| text.mapped(map)).collect();
        Self { area: self.area * map.matrix2.determinant().abs(), paths, texts }
    }

    /// Checks that the curves are well formed, and belong to the valid `geometry`.
    pub(crate) fn validate(&self, geometry: &Geometry) -> Result<()> {
        let remedy = "remove the `drawing`, or read the part from its file again";
        let Geometry::Polygon { outline, .. } = geometry else {
            return Err(Error::new("only a polygon can have a drawing", remedy));
        };
        require_size("area", self.area)?;
        if !self.paths.iter().any(|path| path.role == Role::Outline && path.closed) {
            return Err(Error::new("it has no closed outline", remedy));
        }
        let bounds = Bounds::of(outline.iter().map(|&p| DVec2::from(p).extend(0.0)));
        let slack = 1e-3 * bounds.size().length();
        for (i, path) in self.paths.iter().enumerate() {
            let at = |error: Error| error.at(format!("paths[{i}]"));
            if path.strokes.is_empty() || path.strokes.iter().any(|s| s.curves.is_empty()) {
                return Err(at(Error::new("it has no curves", remedy)));
            }
            path.curves().try_for_each(Curve::validate).map_err(at)?;
            let patterns = path.strokes.iter().filter_map(|own| own.pen.line_type.as_ref());
            if patterns.flat_map(|own| &own.dashes).any(|dash| !(0.0..=1e30).contains(dash)) {
                return Err(at(Error::new("the length of a dash is out of range", remedy)));
            }
            let beyond = |p: &DVec2| !bounds.padded(slack).meets(Bounds::of([p.extend(0.0)]));
            if path.flattened(slack).iter().any(beyond) {
                return Err(at(Error::new("it reaches beyond the shape's `outline`", remedy)));
            }
        }
        match self.texts.iter().position(|text| !text.is_proper()) {
            Some(i) => {
                Err(Error::new("its size is out of range", remedy).at(format!("texts[{i}]")))
            }
            None => Ok(()),
        }
    }
}
