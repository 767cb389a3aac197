//! Two cylinders, by trying each way that they can meet, which is quicker than the general search.
//!
//! Any direction gives a gap that they have at least. It is their true gap if the two points that
//! lead along it lie over each other.

use glam::DVec3;

use crate::convex::{Convex, Placed};
use crate::distance::Separation;

const NEWTON_STEPS: usize = 6;
/// In radians.
const CONVERGED: f64 = 1e-4;
const MAX_TURN: f64 = 0.4;
/// A side is tried if the best direction so far is within this sine of being square to it.
const NEARLY_SQUARE: f64 = 0.25;
/// Below this sine, a direction is along an axis.
const ALONG: f64 = 1e-7;

struct Cylinder {
    centre: DVec3,
    axis: DVec3,
    radius: f64,
    half_height: f64,
}

/// The point of a cylinder that leads along a direction.
struct Lead {
    point: DVec3,
    /// Along the rim, and as long as the root of how far the point moves as the direction turns.
    slide: DVec3,
}

impl Cylinder {
    fn of(Placed { convex, frame }: &Placed) -> Option<Self> {
        let &&Convex::Cylinder { radius, half_height } = convex else { return None };
        let (radius, half_height) = (radius * frame.scale, half_height * frame.scale);
        Some(Self { centre: frame.position, axis: frame.rotation.z_axis, radius, half_height })
    }

    #[inline]
    fn lead(&self, direction: DVec3) -> Lead {
        let height = direction.dot(self.axis);
        let aside = direction - self.axis * height;
        let per_sine = 1.0 / aside.length().max(ALONG);
        let end = self.centre + self.axis * self.half_height.copysign(height);
        let slide = self.axis.cross(aside) * (per_sine * (self.radius * per_sine).sqrt());
        Lead { point: end + aside * (self.radius * per_sine), slide }
    }

    /// The other's deepest point against this one's cap, and whether it is over the cap.
    fn by_cap(&self, other: &Self) -> (Separation, bool) {
        let normal = self.axis * self.axis.dot(other.centre - self.centre).signum();
        let offset = other.lead(-normal).point - self.centre;
        let gap = offset.dot(normal) - self.half_height;
        let is_over = offset.cross(normal).length_squared() <= self.radius * self.radius;
        (Separation { normal, gap, witness: Some(self.centre + offset - normal * gap) }, is_over)
    }

    /// The two sides against each other, and whether they cross.
    fn by_sides(&self, other: &Self) -> Option<(Separation, bool)> {
        let (across, apart) = (self.axis.cross(other.axis), other.centre - self.centre);
        let square = Some(across.length_squared()).filter(|&square| square > ALONG)?;
        let normal = across * (across.dot(apart).signum() / square.sqrt());
        let [own, others] =
            [other.axis, self.axis].map(|axis| apart.cross(axis).dot(across) / square);
        let witness = Some(self.centre + self.axis * own + normal * self.radius);
        let gap = apart.dot(normal) - self.radius - other.radius;
        let cross = own.abs() <= self.half_height && others.abs() <= other.half_height;
        Some((Separation { normal, gap, witness }, cross))
    }

    /// The other's rim against this one's side, by Newton's method.
    fn by_side(&self, other: &Self, start: DVec3, limit: f64) -> Option<Separation> {
        let mut normal = start.reject_from_normalized(self.axis).try_normalize()?;
        for _ in 0..NEWTON_STEPS {
            let (Lead { point, slide }, tangent) = (other.lead(-normal), self.axis.cross(normal));
            let offset = point - self.centre;
            let (distance, sliding) = (offset.dot(normal), slide.dot(tangent));
            let (gap, turn) =
                (distance - self.radius, offset.dot(tangent) / (distance + sliding * sliding));
            if gap > limit || offset.dot(tangent).abs() < CONVERGED * self.radius {
                let holds = gap > limit || offset.dot(self.axis).abs() <= self.half_height;
                return holds.then_some(Separation {
                    normal,
                    gap,
                    witness: Some(point - normal * gap),
                });
            }
            normal = (normal + tangent * turn.clamp(-MAX_TURN, MAX_TURN)).try_normalize()?;
        }
        None
    }

    /// The two rims against each other, by Newton's method.
    fn by_rims(&self, other: &Self, mut normal: DVec3, limit: f64) -> Option<Separation> {
        for _ in 0..NEWTON_STEPS {
            let (own, others) = (self.lead(normal), other.lead(-normal));
            let apart = others.point - own.point;
            let gap = apart.dot(normal);
            let aside = apart - normal * gap;
            let accuracy = CONVERGED * self.radius.min(other.radius);
            if gap > limit || aside.length_squared() < accuracy * accuracy {
                return Some(Separation { normal, gap, witness: Some(own.point) });
            }
            // The curvature is that of the two rims, plus the gap all round. This is its inverse.
            let (floor, [p, q]) =
                (gap.max(accuracy), [own.slide, others.slide].map(|s| s.cross(normal)));
            let crossed = own.slide.dot(q);
            let determinant =
                floor * (floor + p.length_squared() + q.length_squared()) + crossed * crossed;
            let turn = (aside * floor + p * p.dot(aside) + q * q.dot(aside)) / determinant;
            normal = (normal + turn.clamp_length_max(MAX_TURN)).try_normalize()?;
        }
        None
    }
}

/// The same as seen from the other.
fn reversed(Separation { normal, gap, witness }: Separation) -> Separation {
    Separation { normal: -normal, gap, witness: witness.map(|point| point + normal * gap) }
}

/// As [`super::distance::separation`]; or else the best direction that was found, where two flat or
/// straight parts lie almost on each other.
pub fn separation(a: &Placed, b: &Placed, hint: DVec3, limit: f64) -> Result<Separation, DVec3> {
    let (a, b) = Cylinder::of(a).zip(Cylinder::of(b)).ok_or(hint)?;
    let gap = (b.lead(-hint).point - a.lead(hint).point).dot(hint);
    let mut best = Separation { normal: hint, gap, witness: None };
    if gap > limit {
        return Ok(best);
    }
    let (theirs, is_over) = b.by_cap(&a);
    let closed = [Some(a.by_cap(&b)), Some((reversed(theirs), is_over)), a.by_sides(&b)];
    let mut holds = false;
    for (found, is_true) in closed.into_iter().flatten() {
        if found.gap > best.gap - if is_true { 1e-9 } else { 0.0 } {
            (best, holds) = (found, is_true);
        }
    }
    if holds || best.gap > limit {
        return Ok(best);
    }
    let start = best.normal;
    let is_best = |found: &Separation| found.gap > best.gap - 1e-7;
    let by_side = |own: &Cylinder, other: &Cylinder, start: DVec3| {
        (own.axis.dot(start).abs() < NEARLY_SQUARE).then(|| own.by_side(other, start, limit))?
    };
    (by_side(&a, &b, start).filter(is_best))
        .or_else(|| by_side(&b, &a, -start).map(reversed).filter(is_best))
        .or_else(|| a.by_rims(&b, start, limit).filter(is_best))
        .ok_or(start)
}
