//! The surfaces of solids, as triangles.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, I64Vec3};

use crate::mesh::Mesh;
use crate::polygon;

/// Sweeps an anticlockwise ring of (radius, z) points around the z axis.
pub fn revolve(profile: &[DVec2], segments: usize) -> Mesh {
    let around = polygon::circle(1.0, segments);
    let at = |p: DVec2, direction: DVec2| (direction * p.x).extend(p.y);
    let quads = polygon::edges(profile).flat_map(|(p, q)| {
        polygon::edges(&around).map(move |(u, v)| [at(p, u), at(p, v), at(q, v), at(q, u)])
    });
    from_convex_faces(quads)
}

/// The outer faces of a set of unit cubes.
pub fn polycube(cells: &[[i32; 3]]) -> Mesh {
    let filled: BTreeSet<[i64; 3]> = cells.iter().map(|cell| cell.map(i64::from)).collect();
    let mut quads = Vec::new();
    for cell in filled.iter().map(|&cell| I64Vec3::from(cell)) {
        for axis in 0..3 {
            let [w, u, v] = [0, 1, 2].map(|i| I64Vec3::AXES[(axis + i) % 3]);
            for (neighbour, corner, u, v) in [(cell + w, cell + w, u, v), (cell - w, cell, v, u)] {
                if !filled.contains(&neighbour.to_array()) {
                    let quad = [corner, corner + u, corner + u + v, corner + v];
                    quads.push(quad.map(|p| p.as_dvec3()));
                }
            }
        }
    }
    from_convex_faces(quads)
}

/// The mesh of convex faces, each anticlockwise as seen from outside.
pub fn from_convex_faces(faces: impl IntoIterator<Item = impl AsRef<[DVec3]>>) -> Mesh {
    let mut mesh = Mesh::default();
    for face in faces {
        let first = mesh.vertices.len() as u32;
        mesh.vertices.extend(face.as_ref());
        let end = mesh.vertices.len() as u32;
        mesh.triangles.extend((first + 2..end).map(|i| [first, i - 1, i]));
    }
    mesh.welded()
}

/// The Platonic solids other than the cube.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Platonic {
    Tetrahedron,
    Octahedron,
    Dodecahedron,
    Icosahedron,
}

impl Platonic {
    /// The solid with the given edge, centred on the origin.
    pub fn mesh(self, edge: f64) -> Mesh {
        let phi = (1.0 + 5f64.sqrt()) / 2.0;
        let cube = signed_cycles(DVec3::ONE);
        let tetrahedron = |sign: f64| -> Vec<DVec3> {
            cube.iter().copied().filter(|p| p.element_product() == sign).collect()
        };
        let icosahedron = signed_cycles(DVec3::new(0.0, 1.0, phi));
        let dodecahedron = [cube.clone(), signed_cycles(DVec3::new(0.0, phi, 1.0 / phi))].concat();
        // The faces of each solid point at the corners of its dual.
        let (corners, normals, own_edge) = match self {
            Self::Tetrahedron => (tetrahedron(1.0), tetrahedron(-1.0), 8f64.sqrt()),
            Self::Octahedron => (signed_cycles(DVec3::X), cube, 2f64.sqrt()),
            Self::Dodecahedron => (dodecahedron, icosahedron, 2.0 / phi),
            Self::Icosahedron => (icosahedron, dodecahedron, 2.0),
        };
        from_convex_faces(normals.iter().map(|normal| {
            let top = corners.iter().map(|p| p.dot(*normal)).fold(0.0, f64::max);
            let mut face: Vec<DVec3> =
                corners.iter().copied().filter(|p| p.dot(*normal) > top - 1e-9).collect();
            let (u, v) = normal.normalize().any_orthonormal_pair();
            let angle = |p: &DVec3| libm::atan2(p.dot(v), p.dot(u));
            face.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            face.into_iter().map(|p| p * (edge / own_edge)).collect::<Vec<_>>()
        }))
    }
}

/// The distinct points made by cycling a point's coordinates and changing their signs.
fn signed_cycles(point: DVec3) -> Vec<DVec3> {
    let mut points = Vec::new();
    for signs in crate::Bounds::around(DVec3::ZERO, DVec3::ONE).corners() {
        let DVec3 { x, y, z } = point * signs + 0.0;
        for cycled in [DVec3::new(x, y, z), DVec3::new(y, z, x), DVec3::new(z, x, y)] {
            if !points.contains(&cycled) {
                points.push(cycled);
            }
        }
    }
    points
}
