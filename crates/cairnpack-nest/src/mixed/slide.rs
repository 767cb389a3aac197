//! Slides a part to where it overlaps least, nearby.
//!
//! Each overlap that the part meets is remembered as the line that it would have to cross to be
//! out. The cost is concave between those lines, so its least is on one of them or where two cross.
//! The part goes there, meets new overlaps, and so on. A few steps end exactly in a corner or a slot.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::board::{Board, Hit, Listener};
use super::orientation::{Orientation, Rect};

const MAX_STEPS: usize = 6;
const MAX_LINES: usize = 24;
/// Only the line of the worst overlap with each part is followed, and no more than these.
const MAX_FOLLOWED: usize = 12;
const MAX_CANDIDATES: usize = 64;
/// The longest step, as a share of the part's width and height together.
const STRIDE: f64 = 0.4;
/// A slide is given up when it promises no less than this times the cost to beat.
const HOPE: f64 = 1.5;

/// The points whose distance along the normal is the offset.
#[derive(Clone, Copy)]
struct Line {
    normal: DVec2,
    offset: f64,
}

#[derive(Default)]
struct Lines {
    /// Where the part is, measured from where it began.
    at: DVec2,
    /// Those of one other part are together.
    known: ArrayVec<(Hit, f64), MAX_LINES>,
    followed: ArrayVec<Line, { MAX_FOLLOWED + 2 }>,
    worst: Option<(f64, Line)>,
}

impl Listener for Lines {
    const HITS: bool = true;

    #[inline(always)]
    fn hit(&mut self, hit: Hit) {
        let offset = hit.depth + hit.normal.dot(self.at);
        if self.worst.is_none_or(|worst| hit.depth * hit.breadth > worst.0) {
            self.worst = Some((hit.depth * hit.breadth, Line { normal: hit.normal, offset }));
        }
        let mut place = self.known.len();
        for (i, known) in self.known.iter_mut().enumerate() {
            if known.0.other == hit.other {
                if known.0.pieces == hit.pieces {
                    return *known = (hit, offset);
                }
                place = i;
            }
        }
        let _ = self.known.try_insert(place, (hit, offset));
    }

    #[inline(always)]
    fn collision(&mut self, _: usize, _: f64) {
        let Some((_, line)) = self.worst.take() else { return };
        let is_known =
            |known: &Line| known.normal == line.normal && (known.offset - line.offset).abs() < 1e-9;
        if self.followed.len() < MAX_FOLLOWED && !self.followed.iter().any(is_known) {
            self.followed.push(line);
        }
    }
}

impl Lines {
    /// The cheapest point within a stride of `from`, as far as the known overlaps tell.
    #[inline(always)]
    fn cheapest(&mut self, from: DVec2, stride: f64, room: &Rect, touching: f64) -> (f64, DVec2) {
        let followed = self.followed.len();
        for (axis, normal) in [DVec2::X, DVec2::Y].into_iter().enumerate() {
            let is_low = from[axis] - room.low[axis] < room.high[axis] - from[axis];
            let offset = if is_low { room.low[axis] } else { room.high[axis] };
            if (offset - from[axis]).abs() < stride {
                self.followed.push(Line { normal, offset });
            }
        }
        let (mut xs, mut ys, mut count) = ([0.0; MAX_CANDIDATES + 4], [0.0; MAX_CANDIDATES + 4], 0);
        let mut offer = |point: DVec2, is_near: bool| {
            (xs[count], ys[count]) = room.clamp(point).into();
            count += usize::from(is_near & (count < MAX_CANDIDATES));
        };
        // The newest first, in case there are too many.
        for (i, a) in self.followed[..followed].iter().enumerate().rev() {
            let depth = a.offset - a.normal.dot(from);
            offer(from + a.normal * depth, depth > touching);
            for b in self.followed[..i].iter().chain(&self.followed[followed..]) {
                let point = (b.normal * a.offset - a.normal * b.offset).perp()
                    / b.normal.perp_dot(a.normal);
                offer(point, point.distance_squared(from) < stride * stride);
            }
        }
        self.followed.truncate(followed);

        let mut best = (f64::MAX, from);
        let candidates = xs.as_chunks::<4>().0.iter().zip(ys.as_chunks::<4>().0);
        for (chunk, (x, y)) in candidates.take(count.div_ceil(4)).enumerate() {
            let mut costs = [0.0; 4];
            for group in self.known.chunk_by(|a, b| a.0.other == b.0.other) {
                let mut overlaps = [0.0; 4];
                for (hit, offset) in group {
                    for k in 0..4 {
                        let depth = offset - hit.normal.x * x[k] - hit.normal.y * y[k];
                        overlaps[k] += if depth > touching { depth * hit.breadth } else { 0.0 };
                    }
                }
                for k in 0..4 {
                    let cost = group[0].0.price.of(overlaps[k]);
                    costs[k] += if overlaps[k] > 0.0 { cost } else { 0.0 };
                }
            }
            for k in 0..(count - 4 * chunk).min(4) {
                // Of equal costs, the nearest.
                let point = DVec2::new(x[k], y[k]);
                let cost = costs[k] + 1e-12 * point.distance_squared(from);
                best = if cost < best.0 { (cost, point) } else { best };
            }
        }
        best
    }
}

/// The least cost that is found near a point of the `room`, and its place. It gives up early if that
/// is unlikely to be less than `bound`.
pub fn slide(
    board: &Board,
    orientation: &Orientation,
    start: DVec2,
    room: &Rect,
    bound: f64,
) -> (f64, DVec2) {
    let (mut lines, local) = (Lines::default(), room.moved(-start, 0.0));
    let mut best = (board.cost(orientation, start, f64::MAX, &mut lines), start);
    let (stride, touching) =
        (STRIDE * orientation.bounds.size().element_sum(), board.shop.problem.touching);
    for _ in 0..MAX_STEPS {
        if best.0 == 0.0 {
            break;
        }
        let (promised, to) = board.shop.vectorised(
            #[inline(always)]
            || lines.cheapest(best.1 - start, stride, &local, touching),
        );
        if promised > 0.999 * best.0 || promised > HOPE * bound || to == lines.at {
            break;
        }
        lines.at = to;
        let at = room.clamp(start + to);
        let cost = board.cost(orientation, at, best.0, &mut lines);
        best = if cost < best.0 { (cost, at) } else { best };
    }
    best
}
