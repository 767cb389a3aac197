//! Finding a shape's rotational symmetry from its geometry.

use std::f64::consts::{PI, TAU};

use cairnpack_core::Geometry;
use cairnpack_core::mass::Moments;
use cairnpack_core::metrics::Metrics;
use glam::{DMat3, DQuat, DVec3};

use super::outline::Outline;
use super::{Symmetry, highest_fold, is_same_turn};

/// How far a turn may move the boundary, as a share of the radius. The finer tolerances are for a
/// shape so near to a higher symmetry that the turns found make no group.
const TOLERANCES: [f64; 3] = [1e-3, 1e-5, 1e-8];
/// Facets this near to a round surface stand for it; a circle of 24 sides is within 0.9%.
const ROUNDNESS: f64 = 0.01;
const MAX_PLANAR_FOLD: usize = 72;
/// In space, an axis of a higher fold counts as round.
const MAX_SPATIAL_FOLD: usize = 12;
/// Bounds the search on a finely divided, almost round shape.
const MAX_CANDIDATES: usize = 1000;
const MIRROR: DMat3 = DMat3::from_diagonal(DVec3::new(-1.0, 1.0, 1.0));

/// A shape's symmetry, and the turn from the symmetry's reference frame to the shape, mirrored if
/// asked; `None` if every turn leaves it as it is.
pub fn symmetry(
    geometry: &Geometry,
    mirror: bool,
    dimension: usize,
    distance: &dyn Fn(DVec3) -> f64,
) -> Option<(Symmetry, DQuat)> {
    match *geometry {
        Geometry::Ball { .. } | Geometry::Capsule { length: 0.0, .. } => return None,
        Geometry::Cylinder { .. } | Geometry::Capsule { .. } => {
            return Some((Symmetry::Axial { is_polar: false }, DQuat::IDENTITY));
        }
        _ => {}
    }
    let moments = Moments::of(geometry, dimension);
    let outline = Outline::new(geometry, dimension, moments.centre, distance);
    if dimension == 2 {
        return planar(&outline, mirror);
    }
    // Turns by whole radians belong to no finite group.
    let is_round_about = |axis: DVec3| {
        let width = outline.best_corner(|p| p.cross(axis).length()).cross(axis).length();
        let turn = |radians: f64| DMat3::from_axis_angle(axis, radians);
        [1.0, 2.0].into_iter().all(|by| outline.is_kept_by(turn(by), ROUNDNESS * width))
    };
    if is_round_about(DVec3::X) && is_round_about(DVec3::Y) {
        return None;
    }
    let axial = |axis: DVec3, is_polar: bool| {
        // A polar shape's axis points to the end that lies farther from its centre.
        let tip = outline.best_corner(|p| p.dot(axis).abs()).dot(axis);
        let axis = if mirror { MIRROR * axis } else { axis } * tip.signum();
        Some((Symmetry::Axial { is_polar }, DQuat::from_rotation_arc(DVec3::Z, axis)))
    };
    if let Some(axis) =
        odd_axis(moments.spread).into_iter().chain(DVec3::AXES).find(|&a| is_round_about(a))
    {
        let flip = DMat3::from_axis_angle(axis.any_orthonormal_vector(), PI);
        return axial(axis, !outline.is_kept_by(flip, ROUNDNESS * outline.radius));
    }

    let mut groups = TOLERANCES.into_iter().map(|own| (turns(&outline, DMat3::IDENTITY, own), own));
    let (group, tolerance) =
        groups.find(|own| is_group(&own.0)).unwrap_or((vec![DQuat::IDENTITY], 0.0));
    let fold = highest_fold(&group);
    if fold > MAX_SPATIAL_FOLD {
        let small = group.iter().find(|&&turn| highest_fold(&[turn]) == fold)?;
        return axial(small.xyz().normalize(), group.len() == fold);
    }
    let side = libm::cbrt(Metrics::of(geometry, dimension).volume);
    let (face, spread) = (outline.face, moments.spread / (side * side));
    let undone =
        if mirror { turns(&outline, MIRROR, tolerance).pop() } else { Some(DQuat::IDENTITY) };
    Some(match undone {
        Some(turn) => (Symmetry::Finite { turns: group, face, spread }, turn.inverse()),
        // The mirror image of a chiral shape is another shape.
        None => {
            let turns = group.iter().map(|q| DQuat::from_xyzw(q.x, -q.y, -q.z, q.w)).collect();
            let (face, spread) = (MIRROR * face, MIRROR * spread * MIRROR);
            (Symmetry::Finite { turns, face, spread }, DQuat::IDENTITY)
        }
    })
}

/// In the reference frame, the longest side faces down.
fn planar(outline: &Outline, mirror: bool) -> Option<(Symmetry, DQuat)> {
    let within = TOLERANCES[0] * outline.radius;
    let keeps = |angle: f64| outline.is_kept_by(DMat3::from_rotation_z(angle), within);
    if keeps(1.0) && keeps(2.0) {
        return None;
    }
    let fold = (2..=MAX_PLANAR_FOLD).rev().find(|&fold| keeps(TAU / fold as f64)).unwrap_or(1);
    let between = |from: DVec3, to: DVec3| libm::atan2(from.cross(to).z, from.dot(to));
    let mut angle = between(DVec3::NEG_Y, outline.face);
    if mirror {
        // A mirror image that is only the shape turned must count as that.
        let corner = outline.best_corner(DVec3::length);
        let images = outline.corners.iter().filter(|p| p.length() >= outline.radius - within);
        let undone = images
            .take(MAX_CANDIDATES)
            .map(|&image| between(MIRROR * corner, image))
            .find(|&turn| outline.is_kept_by(DMat3::from_rotation_z(turn) * MIRROR, within));
        angle = undone.map_or(-angle, |turn| angle - turn);
    }
    Some((Symmetry::Planar { fold }, DQuat::from_rotation_z(angle)))
}

/// The principal axis whose moment differs most from the mean: that of a shape round about one.
fn odd_axis(spread: DMat3) -> Option<DVec3> {
    let trace = |m: DMat3| m.x_axis.x + m.y_axis.y + m.z_axis.z;
    let mut power = spread / trace(spread) - DMat3::IDENTITY / 3.0;
    for _ in 0..8 {
        power *= power;
        power /= trace(power);
    }
    let columns = [power.x_axis, power.y_axis, power.z_axis].into_iter();
    columns.max_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()
}

/// The turns that, after `first`, bring the outline back to itself.
///
/// Each must take two extreme corners to corners that lie alike, which leaves few to try.
fn turns(outline: &Outline, first: DMat3, tolerance: f64) -> Vec<DQuat> {
    let within = tolerance * outline.radius;
    let a = outline.best_corner(DVec3::length);
    let b = outline.best_corner(|p| p.cross(a).length());
    let frame = |a: DVec3, b: DVec3| {
        let (x, z) = (a.normalize(), a.cross(b).normalize());
        DMat3::from_cols(x, z.cross(x), z)
    };
    let like = |own: DVec3| -> Vec<DVec3> {
        let same = outline.corners.iter().filter(|p| (p.length() - own.length()).abs() <= within);
        // The corner itself comes first, so that the identity is among the turns.
        std::iter::once(own).chain(same.copied()).take(MAX_CANDIDATES).collect()
    };
    let (from, bs) = (frame(first * a, first * b).transpose(), like(b));
    let mut found: Vec<DQuat> = Vec::new();
    for to_a in like(a) {
        for &to_b in bs.iter().filter(|p| (p.distance(to_a) - b.distance(a)).abs() <= within) {
            let map = frame(to_a, to_b) * from;
            let turn = DQuat::from_mat3(&map).normalize();
            let is_new = turn.is_finite() && !found.iter().any(|&own| is_same_turn(own, turn));
            if is_new && outline.is_kept_by(map * first, within) {
                found.push(turn);
            }
        }
    }
    found
}

fn is_group(turns: &[DQuat]) -> bool {
    let is_among = |product: DQuat| turns.iter().any(|&turn| is_same_turn(turn, product));
    is_among(DQuat::IDENTITY) && turns.iter().all(|&a| turns.iter().all(|&b| is_among(a * b)))
}
