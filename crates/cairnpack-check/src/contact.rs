//! Whether two bodies come within a gap of each other, which is far quicker to say than how near.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cairnpack_core::Geometry;
use cairnpack_geom::Bounds;
use glam::DVec3;

use crate::body::Body;
use crate::convex;
use crate::depth::depth;
use crate::patch::Interest;

/// A search that has split this many boxes has met faces that run side by side, just too far
/// apart, which triangles settle sooner.
const MAX_SPLITS: usize = 50_000;

/// No depth matters, and a gap only until it is known to be the wider.
pub fn interest(gap: f64) -> Interest {
    Interest { above: f64::MAX, reach: 1.01 * gap }
}

pub fn touch(a: &Body, b: &Body, gap: f64) -> bool {
    let by_depth = || depth(a, b, interest(gap)) >= -gap;
    if !a.bounds().padded(gap).meets(b.bounds()) {
        false
    } else if a.form.dimension == 2 || a.ball().or(b.ball()).is_some() {
        by_depth()
    } else if let Some(depth) = convex::depth(a, b, interest(gap).reach) {
        depth >= -gap
    } else {
        !convex::hulls_are_apart(a, b, gap) && search(a, b, gap).unwrap_or_else(by_depth)
    }
}

/// Looks for a point within half the gap of both bodies, splitting the likeliest box first. It
/// suits rings, whose distances have a closed form and whose facets are many.
fn search(a: &Body, b: &Body, gap: f64) -> Option<bool> {
    let is_faceted = |body: &Body| {
        matches!(body.form.geometry, Geometry::Mesh { .. } | Geometry::Polycube { .. })
    };
    if is_faceted(a) || is_faceted(b) {
        return None;
    }
    let frames = [a, b].map(|body| (body, body.to_world.matrix3.inverse()));
    let distances = |point: DVec3| {
        frames.map(|(body, to_own)| {
            body.form.signed_distance(to_own * (point - body.origin())).max(0.0) * body.scale
        })
    };
    let [first, second] = [a, b].map(|body| body.bounds().padded(gap));
    let shared = Bounds { low: first.low.max(second.low), high: first.high.min(second.high) };
    let mut cubes = vec![(shared.centre(), shared.size().max_element() / 2.0)];
    // The bits of a positive number sort as it does.
    let mut pending = BinaryHeap::from([Reverse((0, 0))]);
    for _ in 0..MAX_SPLITS {
        let Some(Reverse((_, index))) = pending.pop() else { return Some(false) };
        let (centre, half) = (cubes[index].0, cubes[index].1 / 2.0);
        for middle in Bounds::around(centre, DVec3::splat(half)).corners() {
            let [one, other] = distances(middle);
            if one + other <= gap {
                return Some(true);
            }
            if one.max(other) - half * 3f64.sqrt() <= gap / 2.0 {
                pending.push(Reverse(((one + other).to_bits(), cubes.len())));
                cubes.push((middle, half));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::Form;
    use cairnpack_core::random::Random;
    use cairnpack_core::{Placement, Rotation};

    #[test]
    fn the_search_agrees_with_the_triangles() {
        let ring = Geometry::Cylinder { radius: 0.5, height: 0.6, bore_radius: Some(0.4) };
        let bar = Geometry::Box { size: vec![0.2, 0.3, 1.0] };
        let forms = [Form::new(&ring, 3), Form::new(&bar, 3)];
        let (mut random, mut answers) = (Random::new(1), [0; 2]);
        for _ in 0..100 {
            let [a, b] = [0, 1].map(|shape| {
                let turn = Rotation::Quaternion(random.rotation().to_array());
                let position = [0; 3].map(|_| random.unit());
                Body::new(&forms, &Placement::new(shape, position, Some(turn)))
            });
            let wanted = depth(&a, &b, interest(0.05)) >= -0.05;
            assert_eq!(search(&a, &b, 0.05), Some(wanted));
            answers[usize::from(wanted)] += 1;
        }
        assert!(answers.iter().all(|&count| count > 20), "{answers:?}");
    }
}
