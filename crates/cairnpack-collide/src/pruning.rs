//! Thins out the patches between two bodies of many pieces, since the solver pays for each.

use crate::patch::{Candidates, Patch, Touch};

/// Patches whose normals agree to this cosine, 1.5°, become one.
const SAME_NORMAL: f64 = 0.999_66;
/// A point can shield another if their normals agree to this cosine.
const SIMILAR_NORMAL: f64 = 0.7;
/// More than two bodies turn against each other in one step, in radians.
const MAX_TURN: f64 = 0.25;

fn least_gap(patch: &Patch) -> f64 {
    patch.touches.iter().map(|touch| touch.gap).fold(f64::MAX, f64::min)
}

/// Joins the patches that share a normal, and drops points that can't touch before a nearer one.
pub fn prune(kept: &mut Vec<Patch>) {
    if kept.len() <= 1 {
        return;
    }
    let mut patches = kept.split_off(0);
    patches.sort_by(|a, b| least_gap(a).total_cmp(&least_gap(b)));
    for mut patch in patches {
        let normal = patch.normal;
        patch.touches.retain(|far| {
            let shields = |near: &Touch| {
                far.gap - near.gap.max(0.0) > MAX_TURN * far.point.distance(near.point)
            };
            let similar = kept.iter().filter(|other| other.normal.dot(normal) > SIMILAR_NORMAL);
            !similar.flat_map(|other| &other.touches).any(shields)
        });
        match kept.iter_mut().find(|other| other.normal.dot(normal) > SAME_NORMAL) {
            _ if patch.touches.is_empty() => {}
            Some(other) => {
                let mut both: Candidates =
                    other.touches.iter().chain(&patch.touches).copied().collect();
                *other = Patch::of(other.normal, &mut both, None);
            }
            None => kept.push(patch),
        }
    }
}
