//! How high one solid lands when it is lowered onto another, exactly.
//!
//! Two triangles first meet at a corner and a face, or at two edges. If they are kept a radius apart,
//! a corner may also meet an edge or a corner. The highest of all such meetings is the answer.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Relief;
use super::relief::Node;

/// Rounded surfaces that meet with a flatter normal than this only graze, and pass each other.
const GRAZING: f64 = 5e-4;
const ON_EDGE: f64 = 1e-9;

/// Where a lowered solid bears.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// From the lowered one's origin.
    pub at: DVec3,
    /// The way that it is pushed.
    pub normal: DVec3,
}

/// A bottom that is lowered onto a top.
#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub top: &'a Relief,
    pub bottom: &'a Relief,
    /// From the top's origin to the bottom's.
    pub offset: DVec2,
    /// The distance that is kept between them.
    pub clearance: f64,
    /// Walls that overlap by no more than this pass each other.
    pub slack: f64,
}

impl Lowering<'_> {
    /// The height of the bottom's origin over the top's when they meet, if that is above `least`.
    pub fn rise(&self, least: f64) -> Option<(f64, Contact)> {
        let mut best = None;
        self.search(least, &mut |height, contact| {
            best = Some((height, contact));
            // Faces that lie flat on each other tie but for rounding.
            height + self.slack / 16.0
        });
        best
    }

    /// Where they are within `gap` of each other at this height.
    pub fn contacts(&self, height: f64, gap: f64) -> Vec<Contact> {
        let mut all = Vec::new();
        self.search(height - gap, &mut |_, contact| {
            all.push(contact);
            height - gap
        });
        all
    }

    fn radius(&self) -> f64 {
        self.top.radius + self.bottom.radius + (self.clearance - self.slack).max(0.0)
    }

    /// Tells of every meeting above `least`, which each answer then replaces.
    fn search(&self, mut least: f64, found: &mut impl FnMut(f64, Contact) -> f64) {
        let (tops, bottoms, radius) = (&self.top.nodes, &self.bottom.nodes, self.radius());
        if tops.is_empty() || bottoms.is_empty() {
            return;
        }
        let reach = if radius > 0.0 { radius } else { -self.slack };
        let bound = |a: &Node, b: &Node| {
            let apart = (b.low + self.offset - a.high).max(a.low - b.high - self.offset);
            match apart.max_element() < reach {
                true => {
                    a.reach
                        + b.reach
                        + (radius * radius - apart.max(DVec2::ZERO).length_squared())
                            .max(0.0)
                            .sqrt()
                }
                false => f64::NEG_INFINITY,
            }
        };
        let mut pending = Vec::with_capacity(64);
        pending.push((bound(&tops[0], &bottoms[0]), 0, 0));
        while let Some((most, i, j)) = pending.pop() {
            if most <= least {
                continue;
            }
            let (a, b) = (&tops[i], &bottoms[j]);
            if a.second == 0 && b.second == 0 {
                for upper in &self.bottom.faces[b.faces[0] as usize..b.faces[1] as usize] {
                    let upper = upper.map(|corner| corner + self.offset.extend(0.0));
                    for lower in &self.top.faces[a.faces[0] as usize..a.faces[1] as usize] {
                        self.pair(lower, &upper, &mut least, found);
                    }
                }
                continue;
            }
            let size = |own: &Node| (own.high - own.low).element_sum();
            let children = match b.second == 0 || a.second != 0 && size(a) >= size(b) {
                true => [(i + 1, j), (a.second as usize, j)],
                false => [(i, j + 1), (i, b.second as usize)],
            };
            let [one, other] = children.map(|(i, j)| (bound(&tops[i], &bottoms[j]), i, j));
            let order = if one.0 > other.0 { [other, one] } else { [one, other] };
            pending.extend(order.into_iter().filter(|own| own.0 > least));
        }
    }

    fn pair(
        &self,
        lower: &[DVec3; 3],
        upper: &[DVec3; 3],
        least: &mut f64,
        found: &mut impl FnMut(f64, Contact) -> f64,
    ) {
        let radius = self.radius();
        let highest =
            lower[0].z.max(lower[1].z).max(lower[2].z) - upper[0].z.min(upper[1].z).min(upper[2].z);
        let reach = if radius > 0.0 { radius } else { -self.slack };
        if highest + radius <= *least
            || is_beside(lower, upper, reach)
            || is_beside(upper, lower, reach)
        {
            return;
        }
        let mut tell = |height: f64, on_upper: DVec3, normal: DVec3| {
            if height > *least {
                let at = on_upper - self.offset.extend(0.0) - normal * self.bottom.radius;
                *least = found(height, Contact { at, normal });
            }
        };
        let sides = |face: &[DVec3; 3]| [face[1] - face[0], face[2] - face[1], face[0] - face[2]];
        let (below, above) = (sides(lower), sides(upper));
        // Each patch holds differences of a lower point and an upper one, which meet straight over the origin.
        if let Some(patch) = Patch::new(below[0], -below[2], radius) {
            for &corner in upper {
                if let Some((height, _)) = patch.meeting(lower[0] - corner, true) {
                    tell(height, corner, patch.normal());
                }
            }
        }
        if let Some(patch) = Patch::new(-above[0], above[2], radius) {
            for &corner in lower {
                if let Some((height, along)) = patch.meeting(corner - upper[0], true) {
                    tell(
                        height,
                        upper[0] + above[0] * along.x - above[2] * along.y,
                        patch.normal(),
                    );
                }
            }
        }
        for (i, j) in (0..9).map(|k| (k / 3, k % 3)) {
            let from = lower[i] - upper[j];
            if let Some(patch) = Patch::new(below[i], -above[j], radius)
                && let Some((height, along)) = patch.meeting(from, false)
            {
                tell(height, upper[j] + above[j] * along.y, patch.normal());
            }
            if radius > 0.0 {
                for (span, on_upper) in
                    [(below[i], DVec3::ZERO), (-above[j], above[j]), (DVec3::ZERO, DVec3::ZERO)]
                {
                    if let Some((height, along, normal)) = on_rod(from, span, radius) {
                        tell(height, upper[j] + on_upper * along, normal);
                    }
                }
            }
        }
    }
}

/// Whether, from above, a side of one triangle has all of the other at least `reach` outside it.
fn is_beside(one: &[DVec3; 3], other: &[DVec3; 3], reach: f64) -> bool {
    (0..3).any(|k| {
        let (from, side) = (one[k].xy(), one[(k + 1) % 3].xy() - one[k].xy());
        let inmost =
            other.iter().map(|corner| side.perp_dot(corner.xy() - from)).fold(f64::MIN, f64::max);
        let (square, limit) = (inmost * inmost, reach * reach * side.length_squared());
        limit > 0.0
            && if reach < 0.0 {
                inmost <= 0.0 || square <= limit
            } else {
                inmost < 0.0 && square >= limit
            }
    })
}

/// A flat triangle or parallelogram, spanned by two vectors, and lifted along its normal.
struct Patch {
    spans: [DVec3; 2],
    inverse: f64,
    lift: DVec3,
}

impl Patch {
    #[inline]
    fn new(u: DVec3, v: DVec3, radius: f64) -> Option<Self> {
        let area = u.xy().perp_dot(v.xy());
        if area * area <= 1e-22 * u.length_squared() * v.length_squared() {
            return None;
        }
        let mut patch = Self { spans: [u, v], inverse: 1.0 / area, lift: DVec3::ZERO };
        if radius > 0.0 {
            patch.lift = patch.normal() * radius;
        }
        Some(patch)
    }

    fn normal(&self) -> DVec3 {
        (self.spans[0].cross(self.spans[1]) * self.inverse).normalize()
    }

    /// Its height over the origin if it starts at `from`, and the shares of its spans there.
    #[inline]
    fn meeting(&self, from: DVec3, is_triangle: bool) -> Option<(f64, DVec2)> {
        let ([u, v], from) = (self.spans, from + self.lift);
        let along =
            DVec2::new(v.xy().perp_dot(from.xy()), from.xy().perp_dot(u.xy())) * self.inverse;
        let far = if is_triangle { along.element_sum() } else { along.max_element() };
        (along.min_element() >= -ON_EDGE && far <= 1.0 + ON_EDGE)
            .then_some((from.z + u.z * along.x + v.z * along.y, along))
    }
}

/// The height over the origin of the points within a radius of a segment, or of a point if `span` is
/// zero; with the share of the span there, and the normal.
fn on_rod(from: DVec3, span: DVec3, radius: f64) -> Option<(f64, f64, DVec3)> {
    let level = span.xy().length_squared();
    let (height, along) = if span == DVec3::ZERO {
        (from.z + (radius * radius - from.xy().length_squared()).sqrt(), 0.0)
    } else {
        let nearest = -from.xy().dot(span.xy()) / level;
        let across = (radius * radius - (from + span * nearest).xy().length_squared()).sqrt();
        let height = from.z + span.z * nearest + across * (span.length_squared() / level).sqrt();
        (height, (DVec3::Z * height - from).dot(span) / span.length_squared())
    };
    // A miss has given a NaN, which fails both tests.
    let normal = (DVec3::Z * height - from - span * along) / radius;
    ((0.0..=1.0).contains(&along) && normal.z > GRAZING).then_some((height, along, normal))
}

#[cfg(test)]
mod tests {
    use cairnpack_check::{CheckOptions, check};
    use cairnpack_core::random::Random;
    use cairnpack_core::{Geometry, Layout, Placement, Rotation, Shape};

    use super::*;
    use crate::shape::{Side, Solid};

    #[test]
    fn a_lowered_solid_just_touches_by_the_checker() {
        let geometries = [
            Geometry::Polycube {
                cells: vec![[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0], [0, 1, 1]],
            },
            Geometry::Box { size: vec![2.0, 1.0, 0.5] },
            Geometry::Ball { radius: 0.8 },
            Geometry::Capsule { radius: 0.5, length: 1.5 },
        ];
        let (solids, mut random) = (geometries.each_ref().map(Solid::new), Random::new(1));
        let mut layout = Layout::new(3, None, geometries.map(|own| Shape::new("", own)).into());
        let mut met = 0;
        for round in 0..300 {
            let [lower, upper] = [0; 2].map(|_| (random.index(3 + round % 2), random.rotation()));
            let relief = |(part, turn): (usize, glam::DQuat), side| {
                let solid: &Solid = &solids[part];
                Relief::new(
                    solid.mesh.faces().map(|face| face.map(|own| turn * own)),
                    side,
                    solid.radius,
                )
            };
            let (top, bottom) = (relief(lower, Side::Top), relief(upper, Side::Bottom));
            let offset = DVec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
            let clearance = if round % 3 == 0 { 0.3 } else { 0.0 };
            let lowering = Lowering { top: &top, bottom: &bottom, offset, clearance, slack: 1e-9 };
            let Some((height, _)) = lowering.rise(f64::MIN) else { continue };
            met += 1;
            layout.spacing = Some(clearance);
            // The checker knows a capsule by facets that lie up to 0.06% within it.
            let (tolerance, push) = if round % 2 == 1 { (2e-5, 2e-2) } else { (1e-7, 1e-3) };
            for (sunk, is_valid) in [(0.0, true), (push, false)] {
                let place = |(part, turn): (usize, glam::DQuat), at: DVec3| {
                    let position = at - turn * solids[part].centre;
                    Placement::new(
                        part,
                        position.to_array(),
                        Some(Rotation::Quaternion(turn.to_array())),
                    )
                };
                layout.placements =
                    vec![place(lower, DVec3::ZERO), place(upper, offset.extend(height - sunk))];
                let mut options = CheckOptions::default();
                options.tolerance = tolerance;
                assert_eq!(check(&layout, &options).unwrap().valid, is_valid, "round {round}");
            }
        }
        assert!(met > 200, "{met}");
    }
}
