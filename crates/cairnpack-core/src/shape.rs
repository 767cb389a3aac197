//! Shapes and containers, as the layout file holds them.

use glam::{DAffine2, DVec2};
use serde::{Deserialize, Serialize};

use crate::drawing::Drawing;
use crate::metrics::Metrics;
use crate::{Error, Result, mesh, polygon};

/// Beyond these sizes, the powers that volume and inertia need would leave the range of `f64`.
const SIZE_RANGE: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// The form of a body or a container.
///
/// As a body, a box, ball, cylinder or capsule is centred on the origin. As a container, a box
/// spans from the origin to its size, and a cylinder stands on z = 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Geometry {
    /// A rectangle or a cuboid.
    Box {
        /// The side along each axis.
        size: Vec<f64>,
    },
    /// A disc in 2D, a sphere in 3D.
    Ball {
        /// Half the diameter.
        radius: f64,
    },
    /// A cylinder along z; with a bore, a ring.
    Cylinder {
        /// Half the outer diameter.
        radius: f64,
        /// The extent along z.
        height: f64,
        /// Half the diameter of the hole along the axis.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bore_radius: Option<f64>,
    },
    /// A cylinder along z with half a sphere on each end.
    Capsule {
        /// Half the diameter.
        radius: f64,
        /// The distance between the centres of the caps.
        length: f64,
    },
    /// A simple polygon, wound either way.
    Polygon {
        /// The corners of the outer edge.
        outline: Vec<[f64; 2]>,
        /// The corners of each hole.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        holes: Vec<Vec<[f64; 2]>>,
    },
    /// A closed surface of triangles.
    Mesh {
        /// The corners.
        vertices: Vec<[f64; 3]>,
        /// Indices of `vertices`, anticlockwise as seen from outside.
        triangles: Vec<[u32; 3]>,
    },
    /// Unit cubes; cell `[x, y, z]` spans to `[x + 1, y + 1, z + 1]`.
    Polycube {
        /// The low corner of each cube.
        cells: Vec<[i32; 3]>,
    },
}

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

impl Geometry {
    /// 2 or 3; `None` for a ball, which exists in both.
    pub fn dimension(&self) -> Option<usize> {
        match self {
            Self::Box { size } => Some(size.len()),
            Self::Ball { .. } => None,
            Self::Polygon { .. } => Some(2),
            _ => Some(3),
        }
    }

    /// The same form with every length multiplied by `factor`. A polycube becomes a mesh.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        let ring = |ring: &Vec<[f64; 2]>| ring.iter().map(|p| p.map(|x| x * factor)).collect();
        match self {
            _ if factor == 1.0 => self.clone(),
            Self::Box { size } => Self::Box { size: size.iter().map(|x| x * factor).collect() },
            Self::Ball { radius } => Self::Ball { radius: radius * factor },
            Self::Cylinder { radius, height, bore_radius } => Self::Cylinder {
                radius: radius * factor,
                height: height * factor,
                bore_radius: bore_radius.map(|bore| bore * factor),
            },
            Self::Capsule { radius, length } => {
                Self::Capsule { radius: radius * factor, length: length * factor }
            }
            Self::Polygon { outline, holes } => {
                Self::Polygon { outline: ring(outline), holes: holes.iter().map(ring).collect() }
            }
            Self::Mesh { vertices, triangles } => Self::Mesh {
                vertices: vertices.iter().map(|p| p.map(|x| x * factor)).collect(),
                triangles: triangles.clone(),
            },
            Self::Polycube { cells } => Self::from(crate::solids::polycube(cells)).scaled(factor),
        }
    }

    /// Checks that this is a proper solid, or in 2D a proper region, of the given dimension.
    pub fn validate(&self, dimension: usize) -> Result<()> {
        if let Some(own) = self.dimension().filter(|&own| own != dimension) {
            return Err(Error::new(
                format!("this is a {own}D shape, but the space is {dimension}D"),
                "use shapes and a container of the same dimension",
            ));
        }
        match self {
            Self::Box { size } => size.iter().try_for_each(|&side| require_size("side", side)),
            Self::Ball { radius } => require_size("radius", *radius),
            Self::Cylinder { radius, height, bore_radius } => {
                require_size("radius", *radius)?;
                require_size("height", *height)?;
                match bore_radius {
                    Some(bore) if !(0.0..*radius).contains(bore) => Err(Error::new(
                        "the bore is negative, or as wide as the cylinder or wider",
                        "give a bore between zero and the outer size",
                    )),
                    _ => Ok(()),
                }
            }
            Self::Capsule { radius, length } => {
                require_size("radius", *radius)?;
                if *length == 0.0 { Ok(()) } else { require_size("length", *length) }
            }
            Self::Polygon { outline, holes } => polygon::validate(outline, holes),
            Self::Mesh { vertices, triangles } => mesh::validate(vertices, triangles),
            Self::Polycube { cells } => {
                mesh::require_few(cells.len(), "cells")?;
                let distinct: std::collections::BTreeSet<_> = cells.iter().collect();
                if cells.is_empty() || distinct.len() < cells.len() {
                    let cause = "the polycube has no cells, or lists a cell twice";
                    return Err(Error::new(cause, "list each of its cells once"));
                }
                Ok(())
            }
        }
    }
}

/// Refuses a size that is zero, negative, not a number, or too extreme to compute with.
pub fn require_size(what: &str, value: f64) -> Result<()> {
    if SIZE_RANGE.contains(&value) {
        Ok(())
    } else if value > 0.0 && value.is_finite() {
        let remedy = "choose a unit in which it lies between 1e-30 and 1e30";
        Err(Error::new(format!("the {what} {value:e} is out of range"), remedy))
    } else {
        Err(Error::new(format!("the {what} is {value}"), "give a positive, finite number"))
    }
}
