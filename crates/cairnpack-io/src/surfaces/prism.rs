//! A region of the plane as triangles, flat or extruded.

use std::collections::BTreeSet;

use cairnpack_geom::mesh::{Mesh, sides};
use cairnpack_geom::polygon::{self, Ring};
use glam::DVec2;

/// A corner this near to an edge, over the edge's length, lies on it.
const IN_LINE: f64 = 1e-12;

/// The region within the rings, at z = 0 or from there up to `thickness`.
pub fn of(rings: &[Ring], thickness: Option<f64>) -> Mesh {
    let (corners, mut rim) = (rings.concat(), Vec::new());
    for ring in rings {
        let (first, count) = (rim.len() as u32, ring.len() as u32);
        rim.extend((0..count).map(|i| (first + i, first + (i + 1) % count)));
    }
    let cap = stitched(polygon::triangles(rings), &corners, &rim);
    let level = |z: f64| corners.iter().map(move |corner| corner.extend(z));
    let Some(thickness) = thickness else {
        return Mesh { vertices: level(0.0).collect(), triangles: cap };
    };
    let up = corners.len() as u32;
    let caps = cap.iter().flat_map(|&[a, b, c]| [[a, c, b], [a + up, b + up, c + up]]);
    let walls = rim.iter().flat_map(|&(a, b)| [[a, b, b + up], [a, b + up, a + up]]);
    let vertices = level(0.0).chain(level(thickness)).collect();
    Mesh { vertices, triangles: caps.chain(walls).collect() }
}

/// Ear clipping passes over corners that are in line, which would leave cracks. This splits the
/// triangles there.
fn stitched(mut pending: Vec<[u32; 3]>, corners: &[DVec2], rim: &[(u32, u32)]) -> Vec<[u32; 3]> {
    let turned = pending.iter().flat_map(|&triangle| sides(triangle)).map(|(a, b)| (b, a));
    let matched: BTreeSet<(u32, u32)> = turned.chain(rim.iter().copied()).collect();
    let at = |corner: u32| corners[corner as usize];
    let lies_on = |corner: u32, a: u32, b: u32| {
        let (point, edge) = (at(corner), (at(a), at(b)));
        (point - edge.0).dot(point - edge.1) < 0.0
            && polygon::distance_to_edge(point, edge) <= IN_LINE * edge.0.distance(edge.1)
    };
    let mut done = Vec::new();
    while let Some(triangle @ [a, b, c]) = pending.pop() {
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let split = turns.filter(|&[a, b, _]| !matched.contains(&(a, b))).find_map(|[a, b, c]| {
            let is_sliver = lies_on(c, a, b) || lies_on(a, b, c) || lies_on(b, c, a);
            let on = (0..corners.len() as u32).find(|&on| !is_sliver && lies_on(on, a, b))?;
            Some([[a, on, c], [on, b, c]])
        });
        match split {
            Some(halves) => pending.extend(halves),
            None => done.push(triangle),
        }
    }
    done
}
