//! Lids for the openings of a surface.

use std::collections::{BTreeMap, BTreeSet};

use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use glam::DVec3;

/// The loops of vertices that lids must run along.
pub fn openings(mesh: &Mesh) -> Vec<Vec<u32>> {
    let edges: BTreeSet<(u32, u32)> = mesh.triangles.iter().flat_map(|&t| sides(t)).collect();
    let mut onwards: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for &(from, to) in edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from))) {
        onwards.entry(to).or_default().push(from);
    }
    let mut loops = Vec::new();
    for start in onwards.keys().copied().collect::<Vec<_>>() {
        let (mut ring, mut at) = (Vec::new(), start);
        while let Some(next) = onwards.get_mut(&at).and_then(Vec::pop) {
            ring.push(at);
            at = next;
            if at == start {
                loops.push(std::mem::take(&mut ring));
            }
        }
    }
    loops
}

/// The loop's normal, as long as twice the area that it spans.
pub fn span(mesh: &Mesh, ring: &[u32]) -> DVec3 {
    let at = |i: usize| mesh.vertices[ring[i] as usize];
    (2..ring.len()).map(|i| area_vector([at(0), at(i - 1), at(i)])).sum()
}

/// Closes every opening, and returns how many there were. A loop that runs the other way round
/// within a larger one, in its plane, is an island and makes a hole in that one's lid.
pub fn close(mesh: &mut Mesh) -> usize {
    let mut loops: Vec<(DVec3, Vec<u32>)> =
        openings(mesh).into_iter().map(|ring| (span(mesh, &ring), ring)).collect();
    loops.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    let mut count = 0;
    while let Some((area, mut corners)) = loops.pop() {
        let normal = area.normalize_or(DVec3::Z);
        let (u, v) = normal.any_orthonormal_pair();
        let origin = mesh.vertices[corners[0] as usize];
        let offset = |i: &u32| mesh.vertices[*i as usize] - origin;
        let flat = |i: &u32| glam::DVec2::new(offset(i).dot(u), offset(i).dot(v));
        let outline = [corners.iter().map(flat).collect()];
        let mut hole_starts = Vec::new();
        loops.retain(|(own, ring)| {
            let island = own.dot(normal) < 0.0
                && ring.iter().all(|i| offset(i).dot(normal).abs() < 1e-4 * area.length().sqrt())
                && cairnpack_geom::polygon::contains(&outline, flat(&ring[0]));
            if island {
                hole_starts.push(corners.len() as u32);
                corners.extend(ring);
            }
            !island
        });
        let mut indices = Vec::new();
        earcut::Earcut::new().earcut(
            corners.iter().map(|i| flat(i).to_array()),
            &hole_starts,
            &mut indices,
        );
        let mut lid: Vec<[u32; 3]> = indices
            .as_chunks()
            .0
            .iter()
            .map(|t: &[u32; 3]| t.map(|i| corners[i as usize]))
            .collect();
        if lid.iter().map(|triangle| span(mesh, triangle)).sum::<DVec3>().dot(normal) < 0.0 {
            lid.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        mesh.triangles.extend(lid);
        count += 1;
    }
    // Ear clipping skips corners that are in line, which leaves openings without area.
    for ring in openings(mesh) {
        mesh.triangles.extend((2..ring.len()).map(|i| [ring[0], ring[i - 1], ring[i]]));
    }
    count
}
