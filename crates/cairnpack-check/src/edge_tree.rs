//! Where a point lies against a boundary of thousands of edges, without a look at each.

use cairnpack_geom::polygon::{self, Edge, Ring, distance_to_edge, passes_right_of};
use glam::DVec2;

const EDGES_PER_LEAF: usize = 8;

/// Boxes round ever shorter runs of a boundary's edges, which lie together since they are joined.
pub struct EdgeTree {
    low: DVec2,
    high: DVec2,
    content: Content,
}

enum Content {
    Edges(Vec<Edge>),
    Halves(Box<[EdgeTree; 2]>),
}

impl EdgeTree {
    pub fn new(rings: &[Ring]) -> Self {
        Self::of(&rings.iter().flat_map(|ring| polygon::edges(ring)).collect::<Vec<_>>())
    }

    fn of(edges: &[Edge]) -> Self {
        let ends = || edges.iter().flat_map(|&(a, b)| [a, b]);
        let (first, second) = edges.split_at(edges.len() / 2);
        let content = match edges.len() {
            ..=EDGES_PER_LEAF => Content::Edges(edges.into()),
            _ => Content::Halves(Box::new([first, second].map(Self::of))),
        };
        let (low, high) =
            (ends().fold(DVec2::MAX, DVec2::min), ends().fold(DVec2::MIN, DVec2::max));
        Self { low, high, content }
    }

    /// Whether an odd number of the rings enclose the point.
    pub fn contains(&self, point: DVec2) -> bool {
        if point.y < self.low.y || point.y > self.high.y || point.x > self.high.x {
            return false;
        }
        match &self.content {
            Content::Edges(edges) => {
                edges.iter().filter(|&&edge| passes_right_of(edge, point)).count() % 2 == 1
            }
            Content::Halves(halves) => halves[0].contains(point) != halves[1].contains(point),
        }
    }

    /// How far a point lies outside the region; negative inside.
    pub fn signed_distance(&self, point: DVec2) -> f64 {
        self.nearest(point, f64::MAX) * if self.contains(point) { -1.0 } else { 1.0 }
    }

    /// The distance to the nearest edge, or `best` if that is less.
    fn nearest(&self, point: DVec2, best: f64) -> f64 {
        match &self.content {
            Content::Edges(edges) => {
                edges.iter().map(|&edge| distance_to_edge(point, edge)).fold(best, f64::min)
            }
            Content::Halves(halves) => {
                let mut halves = halves
                    .each_ref()
                    .map(|half| (point.distance(point.clamp(half.low, half.high)), half));
                if halves[1].0 < halves[0].0 {
                    halves.reverse();
                }
                let search = |best: f64, (gap, half): (f64, &Self)| {
                    if gap < best { half.nearest(point, best) } else { best }
                };
                halves.into_iter().fold(best, search)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::regions::inset;
    use cairnpack_core::random::Random;

    #[test]
    fn it_agrees_with_a_look_at_every_edge() {
        let mut random = Random::new(1);
        let mut jagged = |radius, count| -> Ring {
            polygon::circle(radius, count).iter().map(|p| p * random.between(0.7, 1.0)).collect()
        };
        let rings = [jagged(10.0, 500), jagged(4.0, 37)];
        let tree = EdgeTree::new(&rings);
        for corner in rings.iter().flatten() {
            for point in [corner * random.between(0.0, 1.5), corner.with_x(random.unit())] {
                assert!((tree.signed_distance(point) + inset(&rings, point)).abs() < 1e-12);
            }
        }
    }
}
