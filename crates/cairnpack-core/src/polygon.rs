//! Regions of the plane, as rings of corners.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::box_tree::BoxTree;
use crate::metrics::Bounds;
use crate::shape::require_size;
use crate::{Error, Geometry, Result};

const MAX_CORNERS: usize = 10_000_000;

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

/// The boundary of a 2D geometry with the solid on its left: the outline, then the holes.
/// A disc gets `segments` sides. A 3D geometry has no rings.
pub fn rings(geometry: &Geometry, segments: usize) -> Vec<Ring> {
    match geometry {
        Geometry::Box { size } => {
            let half = DVec2::new(size[0], size[1]) / 2.0;
            let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            vec![signs.iter().map(|&sign| DVec2::from(sign) * half).collect()]
        }
        Geometry::Ball { radius } => vec![circle(*radius, segments)],
        Geometry::Polygon { outline, holes } => wound_rings(outline, holes),
        _ => Vec::new(),
    }
}

fn wound_rings(outline: &[[f64; 2]], holes: &[Vec<[f64; 2]>]) -> Vec<Ring> {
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
pub(crate) fn passes_right_of((a, b): Edge, point: DVec2) -> bool {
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

fn bounds_of((a, b): Edge) -> Bounds {
    Bounds { low: a.min(b).extend(0.0), high: a.max(b).extend(0.0) }
}

/// Checks that the rings are simple and apart, with every hole inside the outline alone.
pub(crate) fn validate(outline: &[[f64; 2]], holes: &[Vec<[f64; 2]>]) -> Result<()> {
    let name = |ring: usize| match ring {
        0 => "the outline".to_owned(),
        _ => format!("hole {}", ring - 1),
    };
    if !outline.iter().chain(holes.iter().flatten()).flatten().all(|x| x.abs() <= 1e30) {
        return Err(Error::new("a corner is not a finite number", "correct the coordinates"));
    }
    if outline.len() + holes.iter().map(Vec::len).sum::<usize>() > MAX_CORNERS {
        let cause = format!("it has more than the limit of {MAX_CORNERS} corners");
        return Err(Error::new(cause, "simplify it"));
    }
    let rings = wound_rings(outline, holes);
    if let Some(ring) = rings.iter().position(|ring| convex_hull(ring.iter().copied()).len() < 3) {
        let remedy = "give at least three corners that are not in line";
        return Err(Error::new(format!("{} has no area", name(ring)), remedy));
    }
    require_size("extent", Bounds::of(rings[0].iter().map(|p| p.extend(0.0))).size().length())?;

    let all: Vec<Edge> = rings.iter().flat_map(|ring| edges(ring)).collect();
    let owners: Vec<(usize, usize)> = rings
        .iter()
        .enumerate()
        .flat_map(|(r, ring)| (0..ring.len()).map(move |i| (r, i)))
        .collect();
    let mut fault = None;
    near_pairs(&all, 0.0, |i, j| {
        let ((ring, first), (other, second)) = (owners[i], owners[j]);
        let adjacent = ring == other && [1, rings[ring].len() - 1].contains(&(second - first));
        let ((a, b), (c, d)) = (all[i], all[j]);
        let meet = if adjacent {
            turn(a, b, c) == 0.0 && turn(a, b, d) == 0.0 && (b - a).dot(d - c) < 0.0
        } else {
            turn(a, b, c) * turn(a, b, d) <= 0.0 && turn(c, d, a) * turn(c, d, b) <= 0.0
        };
        if meet {
            let along = (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c);
            fault.get_or_insert((
                ring,
                other,
                if along.is_finite() { a.lerp(b, along) } else { c },
            ));
        }
    });
    if let Some((ring, other, at)) = fault {
        let other = if ring == other { "itself".to_owned() } else { name(other) };
        let cause = format!("{} crosses or touches {other} at ({}, {})", name(ring), at.x, at.y);
        return Err(Error::new(cause, "redraw it so that its edges meet only at their ends"));
    }
    let outline = &all[..rings[0].len()];
    let sides = BoxTree::new(outline.iter().map(|&edge| bounds_of(edge)));
    let frames =
        BoxTree::new(rings.iter().map(|ring| Bounds::of(ring.iter().map(|p| p.extend(0.0)))));
    for hole in 1..rings.len() {
        let (point, mut is_inside, mut is_nested) = (rings[hole][0], false, false);
        sides.visit(bounds_of((point, point.with_x(f64::MAX))), &mut |i| {
            is_inside ^= passes_right_of(outline[i], point);
        });
        frames.visit(bounds_of((point, point)), &mut |other| {
            is_nested |= other != 0 && other != hole && contains(&rings[other..=other], point);
        });
        if !is_inside || is_nested {
            let cause = format!("{} lies outside the outline or inside another hole", name(hole));
            return Err(Error::new(cause, "move it into the solid, or remove it"));
        }
    }
    Ok(())
}
