//! Named shapes, as the layout file holds them.

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

use crate::drawing::Drawing;
use crate::metrics::Metrics;
use crate::{Geometry, Result};

/// A named geometry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// What the user calls it; may be empty.
    #[serde(default)]
    pub name: String,
    /// Its true form.
    #[serde(flatten)]
    pub geometry: Geometry,
    /// The original curves of a polygon that came from a drawing, which `geometry` encloses.
    /// Whoever changes `geometry` must drop it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Drawing>,
}

impl Shape {
    /// A shape with a name.
    pub fn new(name: impl Into<String>, geometry: Geometry) -> Self {
        Self { name: name.into(), geometry, drawing: None }
    }

    /// The same shape, and its drawing, with every length multiplied by `factor`.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        let map = DAffine2::from_scale(DVec2::splat(factor));
        let drawing = self.drawing.as_ref().map(|drawing| drawing.mapped(&map));
        Self { name: self.name.clone(), geometry: self.geometry.scaled(factor), drawing }
    }

    /// Whether it is an interlayer or a divider, which counts as no part and needs no spacing.
    pub fn is_packaging(&self) -> bool {
        ["interlayer", "divider"].contains(&self.name.as_str())
    }

    /// The area of a valid 2D shape, less its holes: that of its true curves, if it has a drawing.
    pub fn area(&self) -> f64 {
        self.drawing.as_ref().map_or_else(|| Metrics::of(&self.geometry, 2).volume, |d| d.area)
    }

    /// Checks the geometry, and the drawing if there is one.
    pub fn validate(&self, dimension: usize) -> Result<()> {
        self.geometry.validate(dimension)?;
        let Some(drawing) = &self.drawing else { return Ok(()) };
        drawing.validate(&self.geometry).map_err(|error| error.at("drawing"))
    }
}
