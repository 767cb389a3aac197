//! A solid's triangles, prepared for queries.

use cairnpack_geom::MeshTree;
use cairnpack_geom::mesh::{Mesh, area_vector};
use glam::DVec3;

/// Convex meshes with more vertices than this are quicker to query by their triangles.
const MAX_CONVEX_VERTICES: usize = 300;

pub struct ClosedMesh {
    pub tree: MeshTree,
    pub is_small_and_convex: bool,
    /// For each vertex, the other ends of its edges.
    pub neighbours: Vec<Vec<u32>>,
    /// One vertex of each connected part.
    pub shell_vertices: Vec<u32>,
}

impl ClosedMesh {
    pub fn new(mesh: Mesh) -> Self {
        let slack = 1e-12 * mesh.bounds().size().length();
        let bounds_all = |face: [DVec3; 3]| {
            let normal = area_vector(face).normalize_or_zero();
            mesh.vertices.iter().all(|&p| (p - face[0]).dot(normal) <= slack)
        };
        Self {
            is_small_and_convex: mesh.vertices.len() <= MAX_CONVEX_VERTICES
                && mesh.faces().all(bounds_all),
            shell_vertices: mesh.shells().iter().map(|shell| mesh.triangles[shell[0]][0]).collect(),
            neighbours: mesh.neighbours(),
            tree: MeshTree::new(mesh),
        }
    }
}
