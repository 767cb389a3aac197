//! A container's mouth: the flat faces at its very top.

use std::collections::{BTreeMap, BTreeSet};

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::mesh::{area_vector, sides};
use cairnpack_geom::polygon;
use glam::{DVec2, DVec3};

/// A corner is at the top if it is within this share of the height, as 32-bit numbers may be.
const AT_THE_TOP: f64 = 1e-5;

/// Faces that meet at less than this angle, about 25°, are facets of one curved surface.
const SMOOTH: f64 = 0.44;

/// Whether the flat top of a container is only a facet of a round one, such as a ball or a lying
/// drum, and so no opening that was meant. The surface must fall away from it gently, and go on
/// curving until it is upright.
pub fn is_facet(container: &Geometry, dimension: usize) -> bool {
    let (bounds, up) = (Metrics::of(container, dimension).bounds, dimension - 1);
    let top = bounds.high[up] - AT_THE_TOP * bounds.size()[up];
    // How far upwards each face looks, and the length over which it borders the top.
    let faces: Vec<(f64, f64)> = if dimension == 2 {
        let face = |(a, b): (DVec2, DVec2)| {
            ((a - b).normalize().x, f64::from((a.y >= top) != (b.y >= top)))
        };
        polygon::edges(&boundary::rings(container, 0)[0]).map(face).collect()
    } else {
        let face = |face: [DVec3; 3]| {
            let high: Vec<DVec3> = face.into_iter().filter(|corner| corner.z >= top).collect();
            let border = if let &[a, b] = &high[..] { a.distance(b) } else { 0.0 };
            (area_vector(face).normalize_or_zero().z, border)
        };
        boundary::surface(container, 0).faces().map(face).collect()
    };
    let slope = |up: f64| libm::acos(up.clamp(0.0, 1.0));
    let gentle =
        faces.iter().map(|&(up, border)| if slope(up) < SMOOTH { border } else { -border });
    let mut slopes: Vec<f64> = faces.iter().map(|&(up, _)| slope(up)).collect();
    slopes.sort_by(f64::total_cmp);
    gentle.sum::<f64>() > 0.0 && slopes.windows(2).all(|pair| pair[1] - pair[0] < SMOOTH)
}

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
            let ring = &boundary::rings(container, 0)[0];
            outline.clear();
            for (i, &corner) in ring.iter().enumerate() {
                let is_mouth = |step: usize| corner.y.min(ring[(i + step) % ring.len()].y) >= top;
                let lifted = |is_mouth: bool| corner + DVec2::Y * if is_mouth { by } else { 0.0 };
                outline.extend([ring.len() - 1, 1].map(|step| lifted(is_mouth(step)).to_array()));
            }
            outline.dedup();
        }
        Geometry::Mesh { .. } => {
            let mut mesh = boundary::surface(container, 0);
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
