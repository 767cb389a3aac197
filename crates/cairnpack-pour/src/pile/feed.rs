//! The rain of bodies: each enters at a random place, turned at random, and falls on the pile.

use std::ops::ControlFlow;

use cairnpack_core::random::Random;

use super::columns::Columns;
use super::{Pile, Progress};
use crate::engine::{TICK, Tuning};
use crate::setup::Setup;

/// A body that would land wholly above the rim, by this many lengths, runs off the heap.
const HEAP: f64 = 0.5;
/// The heap is complete when no more than this share of the recent bodies landed below its limit.
const STRAGGLERS: f64 = 0.05;
/// Places tried for one that is not over a falling body.
const PLACES_TRIED: usize = 8;
const LEAST_RECENT: f64 = 30.0;
/// The share of a run that is over when the feed ends.
const FEED_SHARE: f64 = 0.85;

pub struct Feed {
    random: Random,
    /// Parts that are owed to the pile; a new round holds each part once.
    owed: Vec<usize>,
}

impl Feed {
    pub fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), owed: Vec::new() }
    }

    fn next_part(&mut self, setup: &Setup) -> usize {
        if self.owed.is_empty() {
            self.owed.extend(0..setup.parts.len());
        }
        self.owed.swap_remove(self.random.index(self.owed.len()))
    }

    /// Pours `count` bodies.
    pub fn pour(
        &mut self,
        pile: &mut Pile,
        count: usize,
        progress: &mut Progress,
    ) -> ControlFlow<()> {
        let mut poured = 0;
        self.rain(pile, f64::MAX, progress, |feed, pile, columns| {
            let part = feed.next_part(pile.setup);
            feed.throw(pile, columns, part, f64::MAX);
            poured += 1;
            (poured < count).then_some((1.0, poured as f64 / count as f64))
        })
    }

    /// Pours bodies of the given parts again.
    pub fn pour_again(
        &mut self,
        pile: &mut Pile,
        parts: Vec<usize>,
        progress: &mut Progress,
    ) -> ControlFlow<()> {
        let count = parts.len();
        self.owed = parts;
        self.pour(pile, count, progress)
    }

    /// Pours until the pile stands above the rim everywhere.
    pub fn heap(&mut self, pile: &mut Pile, progress: &mut Progress) -> ControlFlow<()> {
        let rim = pile.setup.vessel.height;
        let window = (2.0 * pile.setup.bodies_per_layer()).max(LEAST_RECENT) as usize;
        let (mut tried, mut landed) = (0, std::collections::VecDeque::new());
        self.rain(pile, rim, progress, |feed, pile, columns| {
            let part = feed.next_part(pile.setup);
            let height = feed.throw(pile, columns, part, rim + HEAP);
            tried += 1;
            landed.extend(height.map(|_| tried));
            if landed.front().is_some_and(|&first| first + window <= tried) {
                landed.pop_front();
            }
            let complete = tried >= window && landed.len() as f64 <= STRAGGLERS * window as f64;
            // A body that runs off the heap takes little time, or the last gaps would take for ever.
            let time = if height.is_some() { 1.0 } else { 0.25 };
            (!complete).then_some((time, 0.0))
        })
    }

    /// Calls `throw` at the pouring rate until it returns `None`. Otherwise it returns the turns
    /// that it used and the share of the pour that is done, if it knows.
    fn rain(
        &mut self,
        pile: &mut Pile,
        rim: f64,
        progress: &mut Progress,
        mut throw: impl FnMut(&mut Self, &mut Pile, &mut Columns) -> Option<(f64, f64)>,
    ) -> ControlFlow<()> {
        let tuning = Tuning::new(pile.setup, pile.boost);
        let per_tick = pile.setup.protocol.rate * TICK * pile.setup.bodies_per_layer().max(1.0);
        let (mut turns, mut done) = (1.0, 0.0);
        loop {
            let mut columns = Columns::new(pile);
            while turns >= 1.0 {
                let Some((used, share)) = throw(self, pile, &mut columns) else {
                    return ControlFlow::Continue(());
                };
                (turns, done) = (turns - used, share);
            }
            turns += per_tick;
            pile.tick(&tuning);
            let surface = pile.surface();
            pile.freeze_below(surface.min(rim));
            // The top of a pile costs more than its bottom, while the live layer is still growing.
            let filled = (surface / (rim + 0.5)).min(1.0);
            progress(FEED_SHARE * done.max(filled))?;
        }
    }

    /// Throws one body, unless it would land with its lowest point above `limit`.
    fn throw(
        &mut self,
        pile: &mut Pile,
        columns: &mut Columns,
        index: usize,
        limit: f64,
    ) -> Option<f64> {
        let setup = pile.setup;

        let part = &setup.parts[index];
        let mut fit = setup.vessel.entry(part, setup.fits[index], &mut self.random);
        let bottom = part.bounds(fit.rotation).low.z;
        // The fall through empty air is only played out for reference.
        let (lift, speed) = if setup.options.reference {
            (setup.protocol.drop, 0.0)
        } else {
            (0.0, setup.protocol.impact_speed())
        };
        let mut tries = 1;
        let (landing, height) = loop {
            let landing =
                columns.landing(pile, index, fit, 0.01 * part.gauge - bottom, |body| !body.falling);
            if landing + bottom > limit {
                return None;
            }
            // Starting above bodies that are still on their way would build towers in the air.
            let height = columns.landing(pile, index, fit, landing + lift, |body| body.falling);
            if height == landing + lift || tries == PLACES_TRIED {
                break (landing, height);
            }
            fit = setup.vessel.place(part, fit.rotation, &mut self.random).unwrap_or(fit);
            tries += 1;
        };
        let id = pile.add(index, fit.spot.extend(height), fit.rotation, speed);
        columns.add(id, &pile.bodies[id]);
        Some(landing)
    }
}
