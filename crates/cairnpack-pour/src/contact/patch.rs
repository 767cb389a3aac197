//! The few points at which two convex pieces bear on each other.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::convex::{Convex, Corners, Feature, Placed};
use super::distance::Separation;

/// A face tilted further than this cosine from the normal bears nothing.
const LEAST_ALIGNMENT: f64 = 0.1;
/// Gaps that differ by less than this are equally deep.
const EQUALLY_DEEP: f64 = 2e-5;

/// A point on the first piece, and the gap from there to the second along the normal.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub point: DVec3,
    pub gap: f64,
}

/// Contact points that share a normal; Rapier takes four at most.
#[derive(Clone, Debug)]
pub struct Patch {
    pub normal: DVec3,
    pub touches: ArrayVec<Touch, 4>,
}

type Candidates = ArrayVec<Touch, { 2 * super::polytope::MAX_FACE_CORNERS + 5 }>;

impl Patch {
    /// The points of two pieces that are nearer than `prediction`, given how their cores lie.
    pub fn between(a: &Placed, b: &Placed, found: Separation, prediction: f64) -> Self {
        let Separation { normal, gap, witness } = found;
        let padding = a.padding() + b.padding();
        let limit = prediction + padding;
        let is_ball = |piece: &Placed| matches!(piece.convex, Convex::Ball { .. });
        let mut touches = Candidates::new();
        if gap <= limit && !is_ball(a) && !is_ball(b) {
            let (first, second) = (a.feature(normal), b.feature(-normal));
            let alignment = |feature: &Feature| feature.normal.map_or(0.0, |n| n.dot(normal).abs());
            if alignment(&first).max(alignment(&second)) > LEAST_ALIGNMENT {
                // The bias keeps two faces that lie flat from taking turns.
                if alignment(&first) + 1e-3 > alignment(&second) && first.normal.is_some() {
                    let points = over_face(&first, second.corners, normal);
                    touches.extend(points.map(|(p, gap)| Touch { point: p - normal * gap, gap }));
                } else {
                    let points = over_face(&second, first.corners, -normal);
                    touches.extend(points.map(|(point, gap)| Touch { point, gap }));
                }
            } else if let (&[p, q], &[r, s]) = (&first.corners[..], &second.corners[..]) {
                touches.extend(side_by_side(
                    [p, q],
                    [r, s],
                    normal,
                    a.side_radius() + b.side_radius(),
                ));
            }
            // No point can be deeper than the deepest; a tilted face may claim so.
            touches.iter_mut().for_each(|touch| touch.gap = touch.gap.max(gap));
        }
        Self::of(normal, touches, Touch { point: witness, gap }, limit).padded(a.padding(), padding)
    }

    /// Keeps the deepest point and three that spread widest, of those nearer than `limit`.
    pub fn of(
        normal: DVec3,
        all: impl IntoIterator<Item = Touch>,
        deepest: Touch,
        limit: f64,
    ) -> Self {
        let mut near: Candidates = all.into_iter().filter(|touch| touch.gap <= limit).collect();
        if deepest.gap <= limit && near.iter().all(|touch| touch.gap > deepest.gap + EQUALLY_DEEP) {
            near.push(deepest);
        }
        let touches = if near.len() <= 4 {
            near.into_iter().collect()
        } else {
            widest(&near, normal).into_iter().map(|i| near[i]).collect()
        };
        Self { normal, touches }
    }

    /// Moves the points from the cores to the surfaces.
    pub fn padded(mut self, first: f64, both: f64) -> Self {
        for touch in &mut self.touches {
            *touch = Touch { point: touch.point + self.normal * first, gap: touch.gap - both };
        }
        self
    }
}

/// The indices of the deepest point, the one farthest from it, and the farthest to either side.
pub fn widest(touches: &[Touch], normal: DVec3) -> ArrayVec<usize, 4> {
    let least = touches.iter().map(|touch| touch.gap).fold(f64::MAX, f64::min);
    let Some(deepest) = touches.iter().position(|touch| touch.gap <= least + EQUALLY_DEEP) else {
        return ArrayVec::new();
    };
    let origin = touches[deepest].point;
    let most = |measure: &dyn Fn(DVec3) -> f64| {
        let scores = touches.iter().map(|touch| measure(touch.point - origin)).enumerate();
        scores.fold((deepest, 0.0), |best, next| if next.1 > best.1 { next } else { best }).0
    };
    let far = most(&DVec3::length_squared);
    let across = (touches[far].point - origin).cross(normal);
    let mut chosen = ArrayVec::new();
    for index in [deepest, far, most(&|p| p.dot(across)), most(&|p| -p.dot(across))] {
        if !chosen.contains(&index) {
            chosen.push(index);
        }
    }
    chosen
}

/// The part of `corners` that lies over a face as seen along `up`, with each point's height.
fn over_face(
    face: &Feature,
    mut corners: Corners,
    up: DVec3,
) -> impl Iterator<Item = (DVec3, f64)> {
    let mut spare = Corners::new();
    let (mut from, mut into) = (&mut corners, &mut spare);
    let mut start = face.corners.last().copied().unwrap_or_default();
    for &end in &face.corners {
        let inwards = up.cross(end - start);
        clip(from, into, |point| (point - start).dot(inwards));
        std::mem::swap(&mut from, &mut into);
        start = end;
    }
    let normal = face.normal.unwrap_or(up);
    let slope = normal / normal.dot(up);
    from.take().into_iter().map(move |point| (point, (point - start).dot(slope)))
}

/// Keeps the part of a line or a convex ring where `height` isn't negative, without allocating.
fn clip(corners: &Corners, kept: &mut Corners, height: impl Fn(DVec3) -> f64) {
    kept.clear();
    let Some(&last) = corners.last() else { return };
    let (mut previous, mut before) = (last, height(last));
    for (i, &corner) in corners.iter().enumerate() {
        let here = height(corner);
        // A line has no edge back from its end to its start. Only rounding could fill the buffer.
        if before * here < 0.0 && (i > 0 || corners.len() > 2) {
            let _ = kept.try_push(previous.lerp(corner, before / (before - here)));
        }
        if here >= 0.0 {
            let _ = kept.try_push(corner);
        }
        (previous, before) = (corner, here);
    }
}

/// The ends of the stretch along which two round sides lie about parallel.
fn side_by_side(
    [p, q]: [DVec3; 2],
    [r, s]: [DVec3; 2],
    normal: DVec3,
    radii: f64,
) -> impl Iterator<Item = Touch> {
    let (axis, length) = (q - p).normalize_and_length();
    let (from, to) = ((r - p).dot(axis), (s - p).dot(axis));
    let (low, high) = (from.min(to).max(0.0), from.max(to).min(length));
    [low, high].into_iter().filter(move |_| high - low > 1e-6).filter_map(move |along| {
        let point = p + axis * along;
        let offset = r.lerp(s, (along - from) / (to - from)) - point;
        let aside = offset.length_squared() - offset.dot(normal) * offset.dot(normal);
        // Off the line of centres, two round sides curve away from each other.
        let gap = offset.dot(normal) + aside / (2.0 * radii);
        (aside < 0.01 * radii * radii).then_some(Touch { point, gap })
    })
}
