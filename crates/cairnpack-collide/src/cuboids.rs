//! Two boxes, by their fifteen separating axes, which is quicker than the general search.

use glam::{DMat3, DVec3};

use crate::distance::Separation;
use crate::frame::Frame;

/// An axis across two edges must part the boxes by this much more than any face to be chosen.
const FACE_BIAS: f64 = 1e-5;

/// How a box at the origin, along the axes, lies to one in `frame`; both are given by half their
/// sides. A gap between corners is understated, and one above `limit` only proven.
pub fn separation(first: DVec3, second: DVec3, frame: &Frame, limit: f64) -> Separation {
    let (rotation, centre) = (frame.rotation, frame.position);
    let reach = DMat3::abs(&rotation);
    let own = centre.abs() - first - reach * second;
    let theirs = frame.local_direction(centre).abs() - second - reach.transpose() * first;
    let (mut normal, mut gap) = match own.max_element() + FACE_BIAS >= theirs.max_element() {
        true => (DVec3::AXES[own.max_position()], own.max_element()),
        false => (rotation.col(theirs.max_position()), theirs.max_element()),
    };
    if gap <= limit {
        for (own_edge, their_edge) in (0..9).map(|i| (i / 3, i % 3)) {
            let across = DVec3::AXES[own_edge].cross(rotation.col(their_edge));
            let spans = across.abs().dot(first) + frame.local_direction(across).abs().dot(second);
            let (apart, length) = (across.dot(centre).abs() - spans, across.length());
            if length > 1e-6 && apart > (gap + FACE_BIAS) * length {
                (normal, gap) = (across / length, apart / length);
            }
        }
    }
    Separation { normal: normal * normal.dot(centre).signum(), gap, witness: None }
}
