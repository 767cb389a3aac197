//! Pairs of meshes that lie to each other as an earlier pair did, which in a stowed load are nearly all.

use std::collections::BTreeMap;

use cairnpack_core::{Geometry, Layout, Placement};
use cairnpack_geom::bounds::point;
use glam::DVec3;

/// For each pair, an earlier one like it, or itself, and the shift from that one to it. Offsets that
/// differ by less than `fineness` are the same.
pub fn originals(layout: &Layout, pairs: &[[usize; 2]], fineness: f64) -> Vec<(usize, DVec3)> {
    let pose = |body: &Placement| {
        body.pose_key()
            .filter(|_| matches!(layout.shapes[body.shape].geometry, Geometry::Mesh { .. }))
    };
    let (mut known, place) = (BTreeMap::new(), |i: usize| point(&layout.placements[i].position));
    let original = |(own, &[i, j]): (usize, &[usize; 2])| {
        let Some(poses) = pose(&layout.placements[i]).zip(pose(&layout.placements[j])) else {
            return (own, DVec3::ZERO);
        };
        let offset = ((place(j) - place(i)) / fineness).round().as_i64vec3().to_array();
        let first = *known.entry((poses, offset)).or_insert(own);
        (first, place(i) - place(pairs[first][0]))
    };
    pairs.iter().enumerate().map(original).collect()
}
