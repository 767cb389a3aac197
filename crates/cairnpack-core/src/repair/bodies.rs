//! The pieces that a solid would fall into.

use cairnpack_geom::mesh::Mesh;

use super::shells::Shells;

/// The bodies of a mended solid, each with its cavities and the largest first; `None` if it is all
/// of a piece.
pub fn bodies(solid: &Mesh) -> Option<Vec<Mesh>> {
    if solid.shells().len() < 2 {
        return None;
    }
    let shells = Shells::of(solid);
    let mut linked = shells.meeting();
    for k in (0..shells.all.len()).filter(|&k| shells.all[k].volume < 0.0) {
        linked.link(k, shells.around(k).pop().unwrap_or(0));
    }
    let groups = Some(linked.groups()).filter(|groups| groups.len() > 1)?;
    let body = |group: &Vec<usize>| {
        let body = shells.part(group.iter().flat_map(|&k| shells.all[k].triangles.iter().copied()));
        (body.volume(), body)
    };
    let mut bodies: Vec<_> = groups.iter().map(body).collect();
    bodies.sort_by(|a, b| b.0.total_cmp(&a.0));
    Some(bodies.into_iter().map(|body| body.1).collect())
}
