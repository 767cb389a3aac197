//! Closes the gaps that rounding leaves between faces which were drawn to touch. An exact union
//! would keep them as slits.

use cairnpack_geom::mesh::{Mesh, above, area_vector, clip_ring};
use glam::DVec3;

use super::shells::Shells;

/// Faces lie against each other if the cosine between their normals is below this.
const OPPOSED: f64 = -0.99;
/// How far a face is pushed into another, as a share of the widest gap that is closed.
const BITE: f64 = 1e-3;
/// Rounds that it takes for a vertex to obey all of its faces.
const ROUNDS: usize = 16;

/// The shells, each with vertices of its own, and pushed into each other where they leave a gap.
pub fn closed(shells: &Shells) -> Mesh {
    let mut apart = Mesh::default();
    let mut corners = vec![[0; 3]; shells.mesh.triangles.len()];
    for shell in &shells.all {
        let mut own = std::collections::BTreeMap::new();
        for &i in &shell.triangles {
            corners[i] = shells.mesh.triangles[i].map(|vertex| {
                *own.entry(vertex).or_insert_with(|| {
                    apart.vertices.push(shells.mesh.vertices[vertex as usize]);
                    apart.vertices.len() as u32 - 1
                })
            });
        }
    }
    apart.triangles = corners;

    // A triangle, a direction, and the least that its corners must move that way.
    let (mut demands, mut has_gap) = (Vec::new(), false);
    shells.visit_near(|i, j| {
        let area = |i: usize| area_vector(apart.face(i)).length_squared();
        // Moving the smaller face changes the solid least.
        let (small, large) = if area(i) <= area(j) { (i, j) } else { (j, i) };
        let (face, base) = (apart.face(small), apart.face(large));
        if let Some(gap) = gap(face, base, shells.reach) {
            let normal = area_vector(base).normalize();
            demands.extend([(small, -normal, gap + BITE * shells.reach), (large, normal, 0.0)]);
            has_gap |= face.iter().any(|&corner| above(base, corner) > 0.0);
        }
    });
    if has_gap {
        let mut shifts = vec![DVec3::ZERO; apart.vertices.len()];
        for &(triangle, direction, least) in (0..ROUNDS).flat_map(|_| &demands) {
            for vertex in apart.triangles[triangle] {
                let shift = &mut shifts[vertex as usize];
                *shift += direction * (least - shift.dot(direction)).max(0.0);
            }
        }
        apart.vertices.iter_mut().zip(shifts).for_each(|(vertex, shift)| *vertex += shift);
    }
    apart
}

/// The widest gap under the part of a face that lies against a base, if a part does.
fn gap(face: [DVec3; 3], base: [DVec3; 3], reach: f64) -> Option<f64> {
    let normal = area_vector(base).try_normalize()?;
    if area_vector(face).try_normalize()?.dot(normal) > OPPOSED {
        return None;
    }
    let over = (0..3).fold(face.to_vec(), |ring, k| {
        let inwards = normal.cross(base[(k + 1) % 3] - base[k]).normalize();
        // The margin leaves out faces that only lie edge to edge.
        clip_ring(&ring, |point| (point - base[k]).dot(inwards) - reach / 100.0)
    });
    let heights = over.iter().map(|&point| (point - base[0]).dot(normal));
    (!over.is_empty() && heights.clone().all(|height| height.abs() <= reach))
        .then(|| heights.fold(0.0, f64::max))
}
