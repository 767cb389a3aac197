//! Regions of the plane, as rings of corners.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::{Bounds, BoxTree};

/// A closed chain of corners; the last is joined to the first.
pub type Ring = Vec<DVec2>;

/// A straight edge, from its start to its end.
pub type Edge = (DVec2, DVec2);

/// The edges of a ring.
pub fn edges(ring: &[DVec2]) -> impl Iterator<Item = Edge> + Clone + '_ {
    (0..ring.len()).map(|i| (ring[i], ring[(i + 1) % ring.len()]))
}

/// How far a point is from the nearest point of an edge.
pub fn distance_to_edge(point: DVec2, (a, b): Edge) -> f64 {
    let along = (point - a).dot(b - a) / (b - a).length_squared();
    (point - a).distance((b - a) * if along > 0.0 { along.min(1.0) } else { 0.0 })
}

/// The area inside a ring, negative if it runs clockwise.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|(a, b)| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}

/// `count` points on a circle about the origin, anticlockwise from the x axis.
pub fn circle(radius: f64, count: usize) -> Ring {
    (0..count).map(|i| DVec2::from_angle(TAU * i as f64 / count as f64) * radius).collect()
}

/// An outline and its holes, each wound so that the solid is on its left.
pub fn wound_rings(outline: &[[f64; 2]], holes: &[Vec<[f64; 2]>]) -> Vec<Ring> {
    let wound = |corners: &[[f64; 2]], anticlockwise: bool| {
        let mut ring: Ring = corners.iter().map(|&p| p.into()).collect();
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        if (signed_area(&ring) > 0.0) != anticlockwise {
            ring.reverse();
        }
        ring
    };
    let holes = holes.iter().map(|hole| wound(hole, false));
    std::iter::once(wound(outline, true)).chain(holes).collect()
}

/// Twice the signed area of a triangle, with the exact sign: positive if `c` is left of `a → b`.
pub fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let [a, b, c] = [a, b, c].map(|p| robust::Coord { x: p.x, y: p.y });
    robust::orient2d(a, b, c)
}

/// Whether an edge crosses the ray that runs from a point along x.
pub fn passes_right_of((a, b): Edge, point: DVec2) -> bool {
    (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0.0) == (b.y > a.y)
}

/// Whether an odd number of the rings enclose the point.
pub fn contains(rings: &[Ring], point: DVec2) -> bool {
    let passes_right = |&edge: &Edge| passes_right_of(edge, point);
    rings.iter().flat_map(|ring| edges(ring)).filter(passes_right).count() % 2 == 1
}

/// Anticlockwise triangles that cover an outline less its holes, as indices of all rings' corners in a row.
pub fn triangles(rings: &[Ring]) -> Vec<[u32; 3]> {
    let corners = rings.concat();
    let ends =
        rings.iter().scan(0, |end, ring| Some(std::mem::replace(end, *end + ring.len() as u32)));
    let (hole_starts, mut indices) = (ends.skip(1).collect::<Vec<u32>>(), Vec::new());
    earcut::Earcut::new().earcut(corners.iter().map(DVec2::to_array), &hole_starts, &mut indices);
    let at = |i: u32| corners[i as usize];
    let anticlockwise =
        |&[a, b, c]: &[u32; 3]| if turn(at(a), at(b), at(c)) < 0.0 { [a, c, b] } else { [a, b, c] };
    indices.as_chunks().0.iter().map(anticlockwise).collect()
}

/// Whether no corner of an anticlockwise ring turns to the right.
pub fn is_convex(ring: &[DVec2]) -> bool {
    let n = ring.len();
    (0..n).all(|i| turn(ring[i], ring[(i + 1) % n], ring[(i + 2) % n]) >= 0.0)
}

/// The convex hull, anticlockwise, by Andrew's monotone chain.
pub fn convex_hull(points: impl IntoIterator<Item = DVec2>) -> Ring {
    let mut sorted: Ring = points.into_iter().collect();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |points: &mut dyn Iterator<Item = &DVec2>| {
        let mut chain = Ring::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if turn(a, b, point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut sorted.iter()), chain(&mut sorted.iter().rev())].concat()
}

/// Calls `visit` with each pair of edges whose bounding boxes lie within `reach` of each other,
/// the lower index first.
pub fn near_pairs(edges: &[Edge], reach: f64, mut visit: impl FnMut(usize, usize)) {
    let tree = BoxTree::new(edges.iter().map(|&edge| bounds_of(edge)));
    for (i, &edge) in edges.iter().enumerate() {
        tree.visit(bounds_of(edge).padded(reach), &mut |j| {
            if i < j {
                visit(i, j);
            }
        });
    }
}

/// The bounding box of an edge, at z = 0.
pub fn bounds_of((a, b): Edge) -> Bounds {
    Bounds { low: a.min(b).extend(0.0), high: a.max(b).extend(0.0) }
}
