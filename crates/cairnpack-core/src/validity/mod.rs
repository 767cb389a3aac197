//! Whether a geometry is a proper solid or region.

pub mod mesh;
mod polygon;

use crate::limits::{require_few, require_size};
use crate::{Error, Geometry, Result};

impl Geometry {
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
                require_few(cells.len(), "cells")?;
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
