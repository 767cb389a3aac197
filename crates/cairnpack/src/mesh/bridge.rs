//! Where two solids come nearest, and the bridge across that place, from their distances alone.

use std::f64::consts::PI;

use cairnpack_geom::polygon;
use cairnpack_io::surfaces::Bridge;
use glam::DVec3;

const MAX_STEPS: usize = 60;
/// Lengths below this share of a bridge's radius don't matter.
const FINE: f64 = 1e-3;
/// How far a bridge's ends are sunk, over its radius, so that a body's facets don't lay them bare.
const SUNK: f64 = 0.2;
/// The gap that a bridge fills is summed along rays: on so many rings, of so many each.
const RAYS: [usize; 2] = [8, 8];

/// A point midway between two solids.
pub struct Contact {
    pub point: DVec3,
    /// From the first solid to the second.
    pub normal: DVec3,
    /// Negative for an overlap.
    gap: f64,
    /// The direction along their surfaces in which the gap widens.
    slope: DVec3,
}

/// Two solids, and the bridge that is wanted between them.
pub struct Pair<'a> {
    /// How far a point lies outside each.
    pub distances: [&'a dyn Fn(DVec3) -> f64; 2],
    pub dimension: usize,
    pub radius: f64,
    /// The widest gap that is a contact.
    pub gap: f64,
}

impl Pair<'_> {
    /// Each solid's distance, and the direction away from it.
    fn sample(&self, point: DVec3) -> [(f64, DVec3); 2] {
        let step = FINE * FINE * self.radius;
        self.distances.map(|distance| {
            let (here, mut rise) = (distance(point), DVec3::ZERO);
            for axis in 0..self.dimension {
                rise[axis] = distance(point + DVec3::AXES[axis] * step) - here;
            }
            (here, rise.normalize_or_zero())
        })
    }

    /// Moves a point to where both solids are about equally far.
    fn midway(&self, point: DVec3) -> Contact {
        let [(first, away), (second, back)] = self.sample(point);
        let across = away - back;
        let point = point - across * ((first - second) / across.length_squared().max(1.0));
        let [(first, away), (second, back)] = self.sample(point);
        let normal = (away - back).normalize_or(DVec3::X);
        Contact { point, normal, gap: first + second, slope: away + back }
    }

    /// Slides between the solids to where the gap is least, if it is narrow enough there.
    pub fn contact_near(&self, start: DVec3) -> Option<Contact> {
        let (mut best, mut step) = (self.midway(start), self.radius);
        for _ in 0..MAX_STEPS {
            if step < FINE * self.radius || best.slope.length() < FINE * FINE {
                break;
            }
            let trial = self.midway(best.point - best.slope.normalize() * step);
            if trial.gap < best.gap {
                (best, step) = (trial, 1.5 * step);
            } else {
                step /= 2.0;
            }
        }
        let best = self.midway(best.point);
        (best.gap <= self.gap + FINE * self.radius).then_some(best)
    }

    /// How far a ray runs until it enters a solid; negative from within.
    fn entry(&self, solid: usize, from: DVec3, direction: DVec3) -> Option<f64> {
        let (reach, mut run) = (2.0 * self.radius + self.gap, 0.0_f64);
        for _ in 0..MAX_STEPS {
            let left = self.distances[solid](from + direction * run);
            run += left;
            if left.abs() < FINE * FINE * self.radius || run < -reach {
                return Some(run);
            } else if run > reach {
                break;
            }
        }
        None
    }

    /// Offsets from a contact, along the surfaces, at a share of the bridge's radius.
    fn ring(&self, normal: DVec3, share: f64) -> Vec<DVec3> {
        let radius = share * self.radius;
        if self.dimension == 2 {
            return [radius, -radius].map(|side| DVec3::Z.cross(normal) * side).into();
        }
        let (u, v) = normal.any_orthonormal_pair();
        polygon::circle(radius, RAYS[1]).into_iter().map(|p| u * p.x + v * p.y).collect()
    }

    /// The shortest bridge whose rims lie within the solids, as far as these are in its way.
    pub fn bridge(&self, contact: &Contact, body: usize) -> Bridge {
        let Contact { point, normal, gap, .. } = *contact;
        let (directions, rim) = ([-normal, normal], self.ring(normal, 1.0));
        let entry = |solid, offset: DVec3| self.entry(solid, point + offset, directions[solid]);
        let lengths = [0, 1].map(|solid| {
            let entries = rim.iter().filter_map(|&offset| entry(solid, offset));
            entries.fold(gap.max(0.0) / 2.0, f64::max) + SUNK * self.radius
        });
        // Each ray stands for an equal share of the cross-section.
        let shares = (0..RAYS[0]).map(|ring| (ring as f64 + 0.5) / RAYS[0] as f64);
        let (section, shares): (f64, Vec<f64>) = match self.dimension {
            2 => (2.0 * self.radius, shares.collect()),
            _ => (PI * self.radius * self.radius, shares.map(f64::sqrt).collect()),
        };
        let open = |offset: DVec3| {
            let run = |solid: usize| entry(solid, offset).unwrap_or(f64::MAX).min(lengths[solid]);
            (run(0) + run(1)).max(0.0)
        };
        let offsets = shares.iter().flat_map(|&share| self.ring(normal, share));
        let mean = offsets.map(open).sum::<f64>() / (RAYS[0] * rim.len()) as f64;
        let ends = [0, 1].map(|solid| point + directions[solid] * lengths[solid]);
        Bridge { body, ends, radius: self.radius, filled: section * mean }
    }
}
