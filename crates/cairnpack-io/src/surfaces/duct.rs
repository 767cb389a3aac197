//! A container as a duct: in at its floor, and out at its lid.

use std::collections::BTreeSet;

use cairnpack_core::{Error, Result};
use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use glam::DVec3;

use super::{MeshOptions, Patch};

/// Heights that differ by less than this share of the whole are one level.
pub const LEVEL: f64 = 1e-5;

/// The patches of a cavity's surface, which together are closed and face outwards.
pub fn patches(
    mut cavity: Mesh,
    dimension: usize,
    options: &MeshOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<(Patch, Mesh)>> {
    let (up, bounds) = (DVec3::AXES[dimension - 1], cavity.bounds());
    let tolerance = LEVEL * bounds.size().dot(up);
    let mut labels = vec![Patch::Wall; cavity.triangles.len()];
    for (patch, part, outwards, end, length) in [
        (Patch::Inlet, "floor", -up, bounds.low, options.inlet),
        (Patch::Outlet, "lid", up, bounds.high, options.outlet),
    ] {
        let is_at_end = |face: [DVec3; 3]| {
            face.iter().all(|&corner| (end - corner).dot(outwards) <= tolerance)
                && area_vector(face).normalize_or_zero().dot(outwards) > 0.99
        };
        let opening: Vec<usize> =
            (0..labels.len()).filter(|&i| is_at_end(cavity.face(i))).collect();
        if opening.is_empty() {
            let cause = format!("the container has no flat {part}, so no {}", patch.name());
            match length {
                Some(_) => return Err(Error::new(cause, "ask for the walls alone")),
                None => notes.push(cause),
            }
        }
        opening.iter().for_each(|&i| labels[i] = patch);
        if let Some(length) = length.filter(|&length| length > 0.0) {
            draw_out(&mut cavity, &opening, outwards * length);
            labels.resize(cavity.triangles.len(), Patch::Wall);
        }
    }
    for (label, face) in labels.iter_mut().zip(cavity.faces()) {
        if dimension == 2 && face.iter().all(|corner| corner.z == face[0].z) {
            *label = Patch::Sides;
        }
    }
    let mesh_of = |patch: Patch| {
        let own = cavity.triangles.iter().zip(&labels).filter(|(_, label)| **label == patch);
        let triangles = own.map(|(triangle, _)| *triangle).collect();
        (patch, Mesh { vertices: cavity.vertices.clone(), triangles }.welded())
    };
    let all = Patch::ALL.into_iter().map(mesh_of);
    Ok(all.filter(|(_, mesh)| !mesh.triangles.is_empty()).collect())
}

/// Moves some triangles, and joins their rim to where it was.
fn draw_out(mesh: &mut Mesh, opening: &[usize], shift: DVec3) {
    let edges: BTreeSet<_> = opening.iter().flat_map(|&i| sides(mesh.triangles[i])).collect();
    let moved = mesh.vertices.len() as u32;
    mesh.vertices.extend_from_within(..);
    mesh.vertices[moved as usize..].iter_mut().for_each(|corner| *corner += shift);
    for &i in opening {
        mesh.triangles[i] = mesh.triangles[i].map(|corner| corner + moved);
    }
    for &(a, b) in edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))) {
        mesh.triangles.extend([[a, b, b + moved], [a, b + moved, a + moved]]);
    }
}
