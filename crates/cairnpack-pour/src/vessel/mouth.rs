//! A container's mouth: the flat faces at its very top.

use std::collections::{BTreeMap, BTreeSet};

use cairnpack_core::mesh::sides;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, polygon, solids};
use glam::{DVec2, DVec3};

/// A corner is at the top if it is within this share of the height, as 32-bit numbers may be.
const AT_THE_TOP: f64 = 1e-5;

/// The container with its mouth lifted, and upright walls up to there. One without a mouth stays
/// as it is.
pub fn raised(container: &Geometry, dimension: usize, by: f64) -> Geometry {
    let (bounds, up) = (Metrics::of(container, dimension).bounds, dimension - 1);
    let top = bounds.high[up] - AT_THE_TOP * bounds.size()[up];
    let mut raised = container.clone();
    match &mut raised {
        _ if by <= 0.0 => {}
        Geometry::Box { size } => size[up] += by,
        Geometry::Cylinder { height, .. } => *height += by,
        Geometry::Polygon { outline, .. } => {
            let ring = &polygon::rings(container, 0)[0];
            outline.clear();
            for (i, &corner) in ring.iter().enumerate() {
                let is_mouth = |step: usize| corner.y.min(ring[(i + step) % ring.len()].y) >= top;
                let lifted = |is_mouth: bool| corner + DVec2::Y * if is_mouth { by } else { 0.0 };
                outline.extend([ring.len() - 1, 1].map(|step| lifted(is_mouth(step)).to_array()));
            }
            outline.dedup();
        }
        Geometry::Mesh { .. } => {
            let mut mesh = solids::surface(container, 0);
            let is_mouth = |t: &[u32; 3]| t.iter().all(|&i| mesh.vertices[i as usize].z >= top);
            let (mouth, mut triangles): (Vec<_>, Vec<_>) =
                mesh.triangles.iter().copied().partition(is_mouth);
            let mut lifted = BTreeMap::new();
            for &vertex in mouth.as_flattened() {
                lifted.entry(vertex).or_insert_with(|| {
                    mesh.vertices.push(mesh.vertices[vertex as usize] + DVec3::Z * by);
                    mesh.vertices.len() as u32 - 1
                });
            }
            let edges: BTreeSet<(u32, u32)> = mouth.iter().flat_map(|&t| sides(t)).collect();
            for &(a, b) in edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))) {
                triangles.extend([[a, b, lifted[&b]], [a, lifted[&b], lifted[&a]]]);
            }
            triangles.extend(mouth.iter().map(|triangle| triangle.map(|vertex| lifted[&vertex])));
            mesh.triangles = triangles;
            return mesh.welded().into();
        }
        _ => {}
    }
    raised
}
