//! The lie of the land, as a scene describes it.

use std::sync::Arc;

use cairnpack_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::range::optional_range;

/// A grid of values from 0, black, to 1, white. It is cheap to clone.
#[derive(Clone, PartialEq)]
pub struct Raster {
    pub(crate) size: [usize; 2],
    pub(crate) samples: Arc<[u16]>,
}

impl std::fmt::Debug for Raster {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Raster({} x {})", self.size[0], self.size[1])
    }
}

impl Raster {
    /// From its rows as in an image, the one at the greatest y first. White is 65,535; multiply 8-bit
    /// values by 257.
    ///
    /// # Errors
    /// If there are no samples, or not `width` times `height` of them.
    pub fn new(width: usize, height: usize, samples: &[u16]) -> Result<Self> {
        if samples.is_empty() || width.checked_mul(height) != Some(samples.len()) {
            let cause = format!("a map of {width} x {height} has {} samples", samples.len());
            return Err(Error::new(cause, "give one for each pixel, and at least one"));
        }
        Ok(Self { size: [width, height], samples: samples.into() })
    }
}

/// What lies beyond a map's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Beyond {
    /// Its mirror images, so that any map joins up.
    #[default]
    Mirror,
    /// Copies of it. Its last row and column should equal its first.
    Repeat,
    /// The values at its edges.
    Clamp,
}

/// An image laid over the ground, with its corner pixels on the corners of a rectangle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Map {
    /// The name of the image. This crate reads no files.
    pub file: String,
    /// The low corner of the rectangle. By default, the origin.
    #[serde(default)]
    pub origin: [f64; 2],
    /// Its sides.
    #[serde(deserialize_with = "crate::range::range")]
    pub size: [f64; 2],
    /// What black and white stand for. By default 0 and 1.
    #[serde(default = "unit_range")]
    pub range: [f64; 2],
    /// What lies beyond it.
    #[serde(default)]
    pub beyond: Beyond,
    /// The image itself.
    #[serde(skip)]
    pub raster: Option<Raster>,
}

fn unit_range() -> [f64; 2] {
    [0.0, 1.0]
}

impl Map {
    /// A raster over a rectangle from the origin.
    pub fn new(raster: Raster, size: [f64; 2]) -> Self {
        let (file, origin, beyond) = Default::default();
        Self { file, origin, size, range: unit_range(), beyond, raster: Some(raster) }
    }
}

/// By default, the ground is flat and everything grows everywhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Terrain {
    /// The elevation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heightmap: Option<Map>,
    /// The chance that a cluster, or an object of none, is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub density: Option<Map>,
    /// The slopes on which anything grows, in degrees.
    #[serde(deserialize_with = "optional_range", skip_serializing_if = "Option::is_none")]
    pub slope: Option<[f64; 2]>,
    /// The elevations at which anything grows.
    #[serde(deserialize_with = "optional_range", skip_serializing_if = "Option::is_none")]
    pub altitude: Option<[f64; 2]>,
}

/// Ground that no object's personal space enters. It has either a `polygon` or a `path`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Clearing {
    /// The corners of an area.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub polygon: Vec<[f64; 2]>,
    /// The points of a line; a single one makes a disc.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<[f64; 2]>,
    /// Of the path, or of a path along the polygon's edge.
    pub width: f64,
}
