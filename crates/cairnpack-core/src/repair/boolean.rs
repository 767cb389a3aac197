//! The union and the difference of solids, in exact arithmetic.

use cairnpack_geom::mesh::{Mesh, area_vector};
use glam::DVec3;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{self, MeshGL64, WindingRule};

use super::seams;
use super::shells::{Shell, Shells};
use crate::{Error, Result};

/// A film is thinner than a crack, and has less than this share of the largest shell's volume.
const FILM: f64 = 1e-3;

/// What lies within more outward shells than inward ones.
pub fn union(shells: &Shells) -> Result<Mesh> {
    boundary(&seams::closed(shells))
}

/// What is left of a solid without another.
pub fn difference(solid: &Mesh, cutter: &Mesh) -> Result<Mesh> {
    // Seen from outside the solid, a skin over the cutter is a gap.
    let mut outside = inverted(solid.clone());
    outside.append(cutter.vertices.iter().copied(), cutter.triangles.iter().copied());
    boundary(&inverted(seams::closed(&Shells::of(&outside))))
}

fn inverted(mut mesh: Mesh) -> Mesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    mesh
}

/// The surface of the space whose winding number is positive.
fn boundary(mesh: &Mesh) -> Result<Mesh> {
    let given = MeshGL64 {
        num_prop: 3,
        vert_properties: mesh.vertices.iter().flat_map(DVec3::to_array).collect(),
        tri_verts: mesh.triangles.iter().flatten().map(|&i| i.into()).collect(),
        ..MeshGL64::default()
    };
    let solid = Manifold::from_mesh_gl64_robust(&given).rebuild_solid(WindingRule::Positive);
    if solid.status() != types::Error::NoError {
        return Err(Error::new(
            format!("its shells can't be combined into one solid ({:?})", solid.status()),
            "combine its bodies in a CAD program, and export the result",
        ));
    }
    let found = solid.get_mesh_gl64(-1);
    let triangles = (0..found.num_tri()).map(|i| found.get_tri_verts(i).map(|own| own as u32));
    let vertices = (0..found.num_vert()).map(|i| found.get_vert_pos(i).into());
    Ok(without_films(&Mesh { vertices: vertices.collect(), triangles: triangles.collect() }))
}

/// Drops the voids and flakes that are left between surfaces which nearly coincide.
fn without_films(mesh: &Mesh) -> Mesh {
    let shells = Shells::of(mesh);
    let is_film = |shell: &Shell| {
        let areas = shell.triangles.iter().map(|&i| area_vector(mesh.face(i)).length() / 2.0);
        let most = (FILM * shells.all[0].volume).min(shells.reach * areas.sum::<f64>() / 2.0);
        shell.volume.abs() < most
    };
    let kept = shells.all.iter().filter(|shell| !is_film(shell));
    shells.part(kept.flat_map(|shell| shell.triangles.iter().copied()))
}
