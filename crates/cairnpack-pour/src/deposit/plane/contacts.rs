//! Where the moving body touches what is fixed.

use glam::DVec2;

use super::outline::Corner;
use crate::deposit::turn::FLAT;

/// Within this many touching distances, two corners meet tip to tip.
pub const TIP: f64 = 2.0;
/// How far behind an edge rounding may leave a corner that touches it, in touching distances.
const MAX_SUNK: f64 = 100.0;
/// A corner whose own edges dip below a face by more than this is at that face's back.
const MAX_DIP: f64 = 0.01;

/// The sine of 1°.
const SHEER: f64 = 0.017_452_406;

/// One face along which the two may part. Where two corners meet there are several, and a motion
/// that respects any one of them is free.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// Towards the moving body.
    pub normal: DVec2,
    /// How far the body can slide along it, to the left of the normal and to the right.
    pub runs: [f64; 2],
    /// Whether it goes round with the body in a pivot, so that it may cease to bear.
    pub turns: bool,
}

#[derive(Clone, Debug)]
pub struct Touch {
    pub point: DVec2,
    pub faces: arrayvec::ArrayVec<Face, 4>,
    /// What the body turns about when it pivots here: the point, or the centre of a disc that an
    /// edge or another disc lies on.
    pub hinge: DVec2,
    /// Whether it is with the wall of a round container.
    pub on_bowl: bool,
}

impl Touch {
    fn new(point: DVec2, hinge: DVec2, face: Face) -> Self {
        Self { point, faces: [face].into_iter().collect(), hinge, on_bowl: false }
    }

    /// Whether it is in the way of a fall.
    pub fn bears(&self) -> bool {
        self.faces.iter().all(|face| face.normal.y > FLAT)
    }

    /// Whether it bears, but is all but upright.
    pub fn is_sheer(&self) -> bool {
        self.bears() && self.faces.iter().any(|face| face.normal.y < SHEER)
    }
}

/// Whether a corner touches an edge's line that it is `gap` in front of, at `inset` from the
/// edge's nearest jutting end. Near such an end, only a little way behind is still this edge's.
pub fn is_on_line(gap: f64, inset: f64, touching: f64) -> bool {
    gap <= touching && -gap <= (2.0 * TIP * touching + MAX_DIP * inset).min(MAX_SUNK * touching)
}

/// How far a point at `along` an edge is from its nearest jutting end.
pub fn inset(edge: &Corner, along: f64) -> f64 {
    let from =
        |end: usize, distance: f64| if edge.juts[end] { distance.max(0.0) } else { f64::MAX };
    from(0, along).min(from(1, edge.length - along))
}

/// Adds the touches between a corner of the body, with its edge, and a fixed one.
pub fn between(own: &Corner, fixed: &Corner, touching: f64, touches: &mut Vec<Touch>) {
    touches.extend(on_edge(own, fixed, 1.0, touching));
    touches.extend(on_edge(fixed, own, -1.0, touching));
    let (apart, radii) = (own.point - fixed.point, own.radius + fixed.radius);
    let reach = if radii > 0.0 { radii + touching } else { TIP * touching };
    if apart.length_squared() > reach * reach || !own.juts[0] || !fixed.juts[0] {
        return;
    }
    if radii == 0.0 {
        touches.push(tip_to_tip(own, fixed));
        return;
    }
    let normal = apart.normalize_or(DVec2::Y);
    let point = fixed.point + normal * fixed.radius;
    let hinge = if own.is_disc() { fixed.point } else { own.point };
    // A corner that slips on a disc leaves it at once, so any short way will do.
    let run = if own.is_disc() { 0.0 } else { fixed.radius / 4.0 };
    touches.push(Touch::new(point, hinge, Face { normal, runs: [run; 2], turns: own.is_disc() }));
}

/// The touch with the wall of a round container about the origin.
pub fn on_bowl(own: &Corner, radius: f64, touching: f64) -> Option<Touch> {
    (own.juts[0] && radius - own.radius - own.point.length() <= touching).then(|| {
        let normal = -own.point.normalize_or(-DVec2::Y);
        let point = own.point - normal * own.radius;
        Touch {
            on_bowl: true,
            ..Touch::new(point, point, Face { normal, runs: [0.0; 2], turns: false })
        }
    })
}

/// The move that takes a corner back to the front of an edge that it is at most `deepest` behind.
pub fn way_out(corner: &Corner, edge: &Corner, deepest: f64) -> Option<DVec2> {
    let (offset, normal) = (corner.point - edge.point, edge.normal());
    let depth = corner.radius - offset.dot(normal);
    let is_behind = !edge.is_disc()
        && (0.0..deepest).contains(&depth)
        && (0.0..=edge.length).contains(&offset.dot(edge.ahead))
        && corner.juts[0]
        && corner.rise_from(normal) >= -MAX_DIP;
    is_behind.then_some(normal * depth)
}

/// `side` is 1 if the corner is the moving body's, and −1 if the edge is.
fn on_edge(corner: &Corner, edge: &Corner, side: f64, touching: f64) -> Option<Touch> {
    let (offset, normal) = (corner.point - edge.point, edge.normal());
    let gap = offset.dot(normal) - corner.radius;
    if gap > touching || gap < -MAX_SUNK * touching || edge.is_disc() || !corner.juts[0] {
        return None;
    }
    let (along, tip) = (offset.dot(edge.ahead), TIP * touching);
    let ends = [edge.point, edge.point + edge.ahead * edge.length];
    let at_tip = |end: usize| edge.juts[end] && corner.point.distance(ends[end]) <= tip;
    let touches = (-tip..=edge.length + tip).contains(&along)
        && is_on_line(gap, inset(edge, along), touching)
        && corner.rise_from(normal) >= -MAX_DIP
        && !(at_tip(0) || at_tip(1));
    let point = corner.point - normal * corner.radius;
    let runs = [edge.length - along, along].map(|run| if run > tip { run } else { 0.0 });
    let face = Face { normal: normal * side, runs, turns: side < 0.0 };
    touches.then(|| Touch::new(point, corner.point, face))
}

/// The faces are those of the four edges that have the other corner wholly in front.
fn tip_to_tip(own: &Corner, fixed: &Corner) -> Touch {
    let faces = [(fixed, own, 1.0), (own, fixed, -1.0)].map(|(edge, tip, side)| {
        [(edge.normal(), [edge.length, 0.0]), (edge.behind.perp(), [0.0, edge.length_behind])].map(
            |(normal, runs)| {
                (tip.rise_from(normal), Face { normal: normal * side, runs, turns: side < 0.0 })
            },
        )
    });
    let faces = faces.as_flattened();
    let least = faces.iter().map(|face| face.0).fold(f64::MIN, f64::max).min(0.0) - FLAT;
    let faces = faces.iter().filter(|face| face.0 >= least).map(|face| face.1).collect();
    Touch { point: own.point, faces, hinge: own.point, on_bowl: false }
}
