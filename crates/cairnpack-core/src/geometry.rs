//! The forms of bodies and containers.

use cairnpack_geom::bounds::point;
use cairnpack_geom::mesh::Mesh;
use glam::DVec3;
use serde::{Deserialize, Serialize};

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
            Self::Polycube { cells } => {
                Self::from(cairnpack_geom::solids::polycube(cells)).scaled(factor)
            }
        }
    }
}

impl From<Mesh> for Geometry {
    fn from(mesh: Mesh) -> Self {
        let vertices = mesh.vertices.iter().map(DVec3::to_array).collect();
        Self::Mesh { vertices, triangles: mesh.triangles }
    }
}

/// Where a geometry's own origin lies when it serves as a container.
pub fn container_origin(container: &Geometry) -> DVec3 {
    match container {
        Geometry::Box { size } => point(size) / 2.0,
        Geometry::Cylinder { height, .. } => DVec3::Z * height / 2.0,
        _ => DVec3::ZERO,
    }
}
