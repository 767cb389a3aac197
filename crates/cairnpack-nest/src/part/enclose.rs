//! Fewer corners for a finely drawn outline, by adding slivers and never by cutting any off.

use cairnpack_geom::polygon::{self, Ring, distance_to_edge, turn};
use glam::DVec2;

/// An outline with no more corners than this is kept as it is.
const FEW_CORNERS: usize = 48;
/// How far the result may stand off the outline, as a share of the root of its area. Only an
/// outline that still has many corners gets the later ones.
const TOLERANCES: [f64; 4] = [0.004, 0.01, 0.025, 0.06];
const MANY_CORNERS: usize = 160;
/// Slivers are added from the thinnest up, in this many steps to each tolerance.
const STEPS: i32 = 8;

/// A corner, and how far the edge that starts there may stand off the outline.
#[derive(Clone, Copy)]
struct Corner {
    at: DVec2,
    error: f64,
}

pub fn simplified(rings: &[Ring]) -> Vec<Ring> {
    let size = rings.iter().map(|ring| polygon::signed_area(ring)).sum::<f64>().sqrt();
    let bent = |ring: &Ring| {
        let n = ring.len();
        let kept =
            (0..n).filter(|&i| turn(ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n]) != 0.0);
        kept.map(|i| Corner { at: ring[i], error: 0.0 }).collect()
    };
    let mut rings: Vec<Vec<Corner>> = rings.iter().map(bent).collect();
    let count = |rings: &[Vec<Corner>]| rings.iter().map(Vec::len).sum::<usize>();
    for (stage, tolerance) in TOLERANCES.into_iter().enumerate() {
        for step in (0..STEPS).rev().chain([0; 3]) {
            if count(&rings) <= if stage == 0 { FEW_CORNERS } else { MANY_CORNERS } {
                break;
            }
            (0..rings.len()).for_each(|ring| {
                thin(&mut rings, ring, size * tolerance / f64::from(1 << (2 * step)))
            });
        }
    }
    rings.iter().map(|ring| ring.iter().map(|corner| corner.at).collect()).collect()
}

/// Goes once round a ring, bridging hollow corners and letting the neighbours of short edges meet.
fn thin(rings: &mut [Vec<Corner>], ring: usize, tolerance: f64) {
    let mut i = 0;
    while i < rings[ring].len() && rings[ring].len() > 4 {
        let n = rings[ring].len();
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| rings[ring][(i + step) % n]);
        let is_empty = |[p, q, r]: [DVec2; 3]| {
            let (low, high) = (p.min(q).min(r), p.max(q).max(r));
            let others = rings.iter().flatten().map(|corner| corner.at);
            let mut near = others
                .filter(|&v| v.cmpge(low).all() && v.cmple(high).all() && ![p, q, r].contains(&v));
            !near.any(|v| turn(p, q, v) >= 0.0 && turn(q, r, v) >= 0.0 && turn(r, p, v) >= 0.0)
        };
        if turn(a.at, b.at, c.at) <= 0.0 {
            let error = a.error.max(b.error) + distance_to_edge(b.at, (a.at, c.at));
            if error <= tolerance && is_empty([a.at, c.at, b.at]) {
                rings[ring][i].error = error;
                rings[ring].remove((i + 1) % n);
            }
        } else if turn(b.at, c.at, d.at) > 0.0 && (b.at - a.at).perp_dot(d.at - c.at) > 0.0 {
            let (along, onwards) = (b.at - a.at, d.at - c.at);
            let tip = b.at + along * (c.at - b.at).perp_dot(onwards) / along.perp_dot(onwards);
            let error = b.error + distance_to_edge(tip, (b.at, c.at));
            if error <= tolerance && is_empty([b.at, tip, c.at]) {
                rings[ring][i].error = a.error.max(error);
                rings[ring][(i + 2) % n] = Corner { at: tip, error: c.error.max(error) };
                rings[ring].remove((i + 1) % n);
            }
        }
        i += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fine_outline_is_enclosed_closely_by_few_corners() {
        let circle = polygon::circle(1.0, 3000).into_iter();
        let flower: Ring =
            circle.map(|p| p * (1.0 + 0.3 * libm::sin(5.0 * p.to_angle()))).collect();
        let simple = simplified(std::slice::from_ref(&flower));
        let added = polygon::signed_area(&simple[0]) / polygon::signed_area(&flower) - 1.0;
        assert!(simple[0].len() < 130 && added < 0.01, "{} corners add {added}", simple[0].len());
        assert!(flower.iter().all(|&p| polygon::contains(&simple, p * (1.0 - 1e-12))));
    }
}
