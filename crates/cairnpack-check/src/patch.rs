//! The depth of the patches that two bodies of any form share.
//!
//! The shortest move that parts two whole bodies is no measure for hooked ones: wedged with a
//! hair's overlap, they may need a long one. So each connected patch is measured by itself. The
//! least width of its convex hull is exact for a convex patch. For a bent film it is far too much,
//! so the length of a move that clears the patch is taken if that is less; and for a film that
//! wraps round a body, which no move clears, twice its greatest thickness.

use cairnpack_geom::{Bounds, polygon};
use glam::DVec3;

use crate::convex;

/// A shift of one body, in lengths, that keeps faces from coinciding exactly. Its direction is
/// parallel to nothing that people draw.
pub const NUDGE: DVec3 = DVec3::new(0.731e-12, 0.417e-12, 0.539e-12);

/// A patch thinner than this, in lengths, is only the nudge between faces that coincide.
const HAIR: f64 = 1e-10;
const MAX_PROBES: usize = 64;
const MAX_CLEARING_STEPS: usize = 80;
const MAX_MARKS: usize = 4096;

/// A connected region that lies in both bodies.
#[derive(Clone, Default)]
pub struct Patch {
    /// Its corners; in 2D, at z = 0.
    pub points: Vec<DVec3>,
    /// The middles of its edges.
    pub middles: Vec<DVec3>,
    /// Unit normals of faces that bound it.
    pub normals: Vec<DVec3>,
    /// The way to move the second body that shrinks the patch fastest.
    pub push: DVec3,
    /// Points where the two boundaries cross, each with the sum of their inward unit normals.
    pub ways_in: Vec<(DVec3, DVec3)>,
    /// A depth that it is known to reach.
    pub at_least: f64,
}

/// The depth of the deepest of `patches`. `shifted` gives the patches with the second body moved,
/// and `insets` how far a point is inside each body.
pub fn deepest(
    patches: &[Patch],
    above: f64,
    shifted: impl Fn(DVec3) -> Vec<Patch>,
    insets: impl Fn(DVec3) -> [f64; 2],
) -> f64 {
    patches.iter().fold(0.0, |worst: f64, patch| {
        let enough = above.max(worst).max(patch.at_least);
        let mut depth = patch.least_width(enough);
        if depth > enough {
            let film = patch.film_thickness(depth, &insets);
            depth = patch.clearing(depth, &shifted).unwrap_or(depth).min(2.0 * film);
        }
        worst.max(depth).max(patch.at_least)
    })
}

/// At most `most` items, evenly spread.
pub fn some_of<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}

impl Patch {
    /// Whether there is more to it than a hair's breadth. A peg that fits its hole exactly shares
    /// a film with it that no move can clear.
    pub fn has_substance(&self, length: f64, in_both: impl Fn(DVec3) -> bool) -> bool {
        let probes = some_of(&self.ways_in, MAX_PROBES);
        let aside = NUDGE.normalize() * HAIR * length / 3.0;
        self.ways_in.is_empty()
            || probes.filter(|(_, way)| way.length() > HAIR).any(|&(point, way)| {
                // A hair behind both boundaries, and with room around it, not just along a film.
                let probe = point + way * (2.0 * HAIR * length / way.length_squared());
                in_both(probe + aside) && in_both(probe - aside)
            })
    }

    fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    fn width_along(&self, normal: DVec3) -> f64 {
        let heights = self.points.iter().map(|p| (*p - self.points[0]).dot(normal));
        let (low, high) = heights.fold((0.0, 0.0), |(low, high), h| (h.min(low), h.max(high)));
        high - low
    }

    fn least_width(&self, enough: f64) -> f64 {
        let bounds = self.bounds();
        let size = bounds.size().length();
        let least = |normals: &mut dyn Iterator<Item = DVec3>| {
            normals.map(|normal| self.width_along(normal)).fold(size, f64::min)
        };
        if self.points.iter().all(|p| p.z == 0.0) && self.normals.is_empty() {
            let hull = polygon::convex_hull(self.points.iter().map(|p| p.truncate()));
            let normals = polygon::edges(&hull).filter_map(|(a, b)| (b - a).perp().try_normalize());
            return least(&mut normals.map(|normal| normal.extend(0.0)));
        }
        let normals = some_of(&self.normals, MAX_PROBES).copied();
        let width = least(&mut normals.chain(self.push.try_normalize()));
        if width <= enough {
            return width;
        }
        // The least width of a set is the depth at which it overlaps itself.
        let support = |n: DVec3| {
            let farthest = self.points.iter().max_by(|a, b| a.dot(n).total_cmp(&b.dot(n)));
            farthest.map_or(DVec3::ZERO, |&p| (p - bounds.centre()) / size)
        };
        convex::bracket(support, support).map_or(width, |found| width.min(found.certain * size))
    }

    /// The greatest thickness found, if the patch leaves most of its hull empty; else infinity.
    fn film_thickness(&self, width: f64, insets: impl Fn(DVec3) -> [f64; 2]) -> f64 {
        let thickness_at = |point: DVec3| {
            let [a, b] = insets(point);
            (a.min(b) > -1e-9 * width).then_some(a + b)
        };
        let centre = self.points.iter().sum::<DVec3>() / self.points.len() as f64;
        let halfway = some_of(&self.points, MAX_PROBES).map(|point| point.midpoint(centre));
        let filled: Vec<bool> = halfway.map(|point| thickness_at(point).is_some()).collect();
        if 2 * filled.iter().filter(|&&inside| inside).count() >= filled.len() {
            return f64::INFINITY;
        }
        // Where two bodies coincide, corners and edges are on both surfaces, so look inwards too.
        let inwards = some_of(&self.ways_in, MAX_PROBES).flat_map(|&(point, way)| {
            let steps = (0..28).map(move |k| {
                point + way.normalize_or_zero() * width * libm::exp2(f64::from(k) / 2.0 - 14.0)
            });
            steps.map_while(&thickness_at)
        });
        let marks = some_of(&self.points, MAX_MARKS).chain(some_of(&self.middles, MAX_MARKS));
        marks.filter_map(|&point| thickness_at(point)).chain(inwards).fold(0.0, f64::max)
    }

    /// The length of a move shorter than `limit` after which nothing overlaps where this patch
    /// was, found by following the patch's push in growing steps.
    fn clearing(&self, limit: f64, shifted: impl Fn(DVec3) -> Vec<Patch>) -> Option<f64> {
        let bounds = self.bounds();
        let remaining_push = |shift: DVec3| {
            let near = bounds.padded(2.0 * shift.length());
            let left = shifted(shift).into_iter().filter(|patch| patch.bounds().meets(near));
            left.map(|patch| patch.push).reduce(|a, b| a + b)
        };
        let (mut shift, mut push) = (DVec3::ZERO, self.push);
        let mut step = limit * 1e-6;
        for _ in 0..MAX_CLEARING_STEPS {
            shift += push.try_normalize()? * step;
            if shift.length() >= limit {
                return None;
            }
            let Some(next) = remaining_push(shift) else {
                let (mut stuck, mut clear) = (0.0, 1.0);
                for _ in 0..8 {
                    let middle = (stuck + clear) / 2.0;
                    match remaining_push(shift * middle) {
                        Some(_) => stuck = middle,
                        None => clear = middle,
                    }
                }
                return Some(shift.length() * clear);
            };
            step = shift.length() * if next.dot(push) > 0.0 { 0.4 } else { 0.15 };
            push = next;
        }
        None
    }
}

/// How much of an answer the caller needs. The rest isn't computed.
#[derive(Clone, Copy)]
pub struct Interest {
    /// A depth below this may be overstated, up to this.
    pub above: f64,
    /// A gap wider than this may be understated, down to this.
    pub reach: f64,
}
