//! Looks for the cheapest place for a part: many poses are sampled, and the best of them slide.

use std::sync::Arc;

use arrayvec::ArrayVec;
use cairnpack_core::random::Random;
use glam::DVec2;

use super::board::Board;
use super::orientation::{Orientation, Rect};
use super::plan::Spot;
use super::slide::slide;

/// Poses are sampled in batches of one orientation: so many near where the part is, and so many anywhere.
const NEAR_BATCHES: usize = 3;
const FAR_BATCHES: usize = 6;
const BATCH: usize = 8;
/// So many of the best slide.
const KEPT: usize = 4;
/// On long stock, half of the far poses are within about this area around the part.
const REGION: f64 = 60.0;
/// A freely turning part tries so many turns, of angles between these, in radians.
const TURNS: usize = 3;
const TURN_ANGLES: [f64; 2] = [0.003, 0.25];

pub struct Found {
    pub cost: f64,
    pub spot: Spot,
}

/// The cheapest samples, the best first, no two of them alike.
pub struct Shortlist {
    found: ArrayVec<Found, KEPT>,
    length: usize,
}

impl Shortlist {
    pub fn new(length: usize) -> Self {
        Self { found: ArrayVec::new(), length }
    }

    /// Tries some random points of a box.
    pub fn sample(
        &mut self,
        board: &Board,
        orientation: &Arc<Orientation>,
        within: &Rect,
        count: usize,
        random: &mut Random,
    ) {
        let alike = 0.1 * orientation.bounds.size().min_element();
        for _ in 0..count {
            let at = within.low + within.size() * DVec2::new(random.unit(), random.unit());
            let limit = self.found.get(self.length - 1).map_or(f64::MAX, |worst| worst.cost);
            let cost = board.cost(orientation, at, limit, &mut ());
            if cost >= limit {
                continue;
            }
            let twin = self.found.iter().position(|Found { spot, .. }| {
                Arc::ptr_eq(&spot.orientation, orientation)
                    && (spot.at - at).abs().max_element() < alike
            });
            match twin {
                Some(twin) if self.found[twin].cost <= cost => continue,
                Some(twin) => drop(self.found.remove(twin)),
                None => self.found.truncate(self.length - 1),
            }
            let place = self.found.partition_point(|found| found.cost <= cost);
            self.found
                .insert(place, Found { cost, spot: Spot { orientation: orientation.clone(), at } });
        }
    }

    /// The cheapest of them after sliding, or `best` if that is cheaper.
    pub fn settle(self, board: &Board, mut best: Option<Found>) -> Option<Found> {
        for Found { spot, .. } in self.found {
            let bound = best.as_ref().map_or(f64::MAX, |best| best.cost);
            if bound > 0.0 {
                best = slid(board, spot, bound).filter(|found| found.cost < bound).or(best);
            }
        }
        best
    }
}

/// A spot after it is brought onto its sheet and has slid; `None` if the sheet is too small.
pub fn slid(board: &Board, spot: Spot, bound: f64) -> Option<Found> {
    let room = board.room(&spot.orientation, spot.at)?;
    let (cost, at) = slide(board, &spot.orientation, room.clamp(spot.at), &room, bound);
    Some(Found { cost, spot: Spot { at, ..spot } })
}

/// The part of a room that is within `reach` of a point, or nearest to that.
pub fn around(room: &Rect, point: DVec2, reach: DVec2) -> Rect {
    Rect { low: room.clamp(point - reach), high: room.clamp(point + reach) }
}

/// Turns a part a little, for as long as that helps.
fn turned(board: &Board, mut best: Found, random: &mut Random) -> Found {
    let [least, most] = TURN_ANGLES;
    let mut tries = TURNS;
    while tries > 0 && best.cost > 0.0 {
        let mut step =
            least * libm::pow(most / least, random.unit()) * [-1.0, 1.0][random.index(2)];
        tries -= 1;
        loop {
            let Orientation { kind, angle, .. } = *best.spot.orientation;
            let spot =
                Spot { orientation: board.shop.turned(kind, angle + step), at: best.spot.at };
            match slid(board, spot, best.cost).filter(|found| found.cost < 0.99 * best.cost) {
                Some(found) => (best, step) = (found, 1.5 * step),
                None => break,
            }
        }
    }
    best
}

/// The cheapest place that is found for an item, which may have one `now`. `None` if it fits nowhere.
pub fn seek(board: &Board, item: usize, now: Option<&Spot>, random: &mut Random) -> Option<Found> {
    let shop = board.shop;
    let stay = now.and_then(|now| slid(board, now.clone(), f64::MAX));
    if stay.as_ref().is_some_and(|stay| stay.cost == 0.0) {
        return stay;
    }
    let mut list = Shortlist::new(KEPT);
    if let Some(now) = now {
        for round in 0..NEAR_BATCHES {
            let orientation =
                if round == 0 { now.orientation.clone() } else { shop.any_stance(item, random) };
            if let Some(room) = board.room(&orientation, now.at) {
                let within = around(&room, now.at, 0.5 * now.orientation.bounds.size());
                list.sample(board, &orientation, &within, BATCH, random);
            }
        }
    }
    let region = REGION.sqrt().max(REGION / shop.sheets.size.y) / 2.0 + shop.problem.radius;
    for round in 0..FAR_BATCHES * if now.is_some() { 1 } else { 4 } {
        let orientation = shop.any_stance(item, random);
        let regional = now.filter(|_| round % 2 == 0 && board.length > 4.0 * region);
        let near = regional.map_or(DVec2::X * board.length * random.unit(), |now| now.at);
        if let Some(room) = board.room(&orientation, near) {
            let within =
                if regional.is_some() { around(&room, near, DVec2::splat(region)) } else { room };
            list.sample(board, &orientation, &within, BATCH, random);
        }
    }
    let best = list.settle(board, stay)?;
    Some(if shop.problem.turns_freely(best.spot.orientation.kind) {
        turned(board, best, random)
    } else {
        best
    })
}
