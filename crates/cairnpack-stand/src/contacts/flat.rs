//! Where two surfaces of triangles touch.
//!
//! A point counts only if both bodies lead with it along its normal. That rules out the normals of
//! inner edges and of the faces next to a flush corner.

use cairnpack_geom::mesh::clip_ring;
use glam::DVec3;

use super::facets::{Face, Ridge, Skin, width};
use super::patches::Touch;
use super::segments::crossing;
use super::tolerance::Tolerance;

/// A point this near to an edge, over the edge's length, is on it.
const ON_EDGE: f64 = 1e-7;

pub fn touches(first: &Skin, second: &Skin, is_planar: bool, tolerance: Tolerance) -> Vec<Touch> {
    let mut found = Vec::new();
    first.near_faces(second, tolerance.reach(), |own, other| {
        if is_clear(own, other, tolerance.reach()) || is_clear(other, own, tolerance.reach()) {
            return;
        }
        found.extend(resting(first, own, other, tolerance));
        found.extend(resting(second, other, own, tolerance).into_iter().map(Touch::reversed));
        if !is_planar {
            for ridge in first.own_ridges(own) {
                found.extend(
                    second.own_ridges(other).filter_map(|r| crossed(&ridge, &r, tolerance)),
                );
            }
        }
    });
    found
}

/// Whether a face lies wholly to one side of another's plane, and out of its reach.
fn is_clear(face: &Face, other: &Face, reach: f64) -> bool {
    let heights = DVec3::from(face.corners.map(|corner| other.height(corner)));
    heights.min_element() > reach || heights.max_element() < -reach
}

/// The points at which a face of `skin`, or an edge or a corner of it, rests on `bed`.
fn resting(skin: &Skin, face: &Face, bed: &Face, tolerance: Tolerance) -> Vec<Touch> {
    if face.normal.dot(bed.normal) >= 0.0 {
        return Vec::new();
    }
    let over = (0..3).fold(face.corners.to_vec(), |ring, k| clip_ring(&ring, |p| bed.inset(k, p)));
    if width(&over, bed.normal) <= tolerance.flush_beside(face.width.min(bed.width)) {
        return Vec::new();
    }
    let down = -bed.normal;
    let is_flat = face.normal.distance(down) <= tolerance.slope(face.width);
    let leads = |point: DVec3| {
        (0..3).any(|k| {
            let (offset, side) =
                (point - face.corners[k], face.corners[(k + 1) % 3] - face.corners[k]);
            let hair = ON_EDGE * side.length();
            let by_edge = offset.reject_from(side).length() <= hair
                && tolerance.is_level(side, down)
                && skin.ridge(face, k).is_some_and(|ridge| ridge.leads(down, tolerance));
            by_edge
                || offset.length() <= hair
                    && skin.vertex_leads(skin.corner(face, k), down, tolerance)
        })
    };
    let touch = |point: DVec3| {
        let apart = bed.height(point);
        (apart.abs() <= tolerance.reach() && (is_flat || leads(point))).then_some(Touch {
            at: point + down * apart,
            normal: bed.normal,
            apart,
            breadth: bed.width,
        })
    };
    over.into_iter().filter_map(touch).collect()
}

fn crossed(first: &Ridge, second: &Ridge, tolerance: Tolerance) -> Option<Touch> {
    let points = crossing(first.ends, second.ends)?;
    let is_within = |ridge: &Ridge, point: DVec3| {
        let margin = tolerance.flush_beside(ridge.span().length());
        ridge.ends.iter().all(|end| end.distance(point) > margin)
    };
    let square = first.span().cross(second.span());
    let breadth = square.length() / first.span().length().max(second.span().length());
    let way = square.try_normalize()?;
    let pushes = |&n: &DVec3| second.leads(n, tolerance) && first.leads(-n, tolerance);
    let normal = [way, -way].into_iter().find(pushes)?;
    let apart = (points[0] - points[1]).dot(normal);
    // Edges that are parallel but for rounding have no normal of their own.
    let is_true = breadth
        > tolerance.flush_beside(first.span().length().min(second.span().length()))
        && is_within(first, points[0])
        && is_within(second, points[1]);
    (is_true && apart.abs() <= tolerance.reach()).then_some(Touch {
        at: points[1],
        normal,
        apart,
        breadth: breadth.min(tolerance.size) / 8.0,
    })
}
