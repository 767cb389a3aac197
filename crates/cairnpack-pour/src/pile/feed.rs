//! The rain of bodies: each enters at a random place, turned at random, and falls on the pile.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use cairnpack_core::random::Random;

use super::columns::{Columns, LANDING_GAP};
use super::{Pile, Progress};
use crate::engine::TICK;
use crate::setup::Setup;

/// A body that would land wholly above the rim, by this many lengths, runs off the heap.
const HEAP: f64 = 0.5;
/// The heap is complete when no more than this share of the recent bodies landed below its limit.
const STRAGGLERS: f64 = 0.05;
/// Places tried for one that is not over a falling body.
const PLACES_TRIED: usize = 24;
const LEAST_RECENT: f64 = 30.0;
/// The share of a run that is over when the feed ends.
const FEED_SHARE: f64 = 0.85;

#[derive(Clone, Copy, PartialEq)]
enum Throw {
    Landed,
    RanOff,
}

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
        self.rain(pile, None, progress, |_| {
            poured += 1;
            (poured < count).then_some(poured as f64 / count as f64)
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
        let window = (2.0 * pile.setup.bodies_per_layer()).max(LEAST_RECENT) as usize;
        let (mut tried, mut landed) = (0, VecDeque::new());
        self.rain(pile, Some(pile.setup.vessel.height), progress, |throw| {
            tried += 1;
            landed.extend((throw == Throw::Landed).then_some(tried));
            if landed.front().is_some_and(|&first| first + window <= tried) {
                landed.pop_front();
            }
            let complete = tried >= window && landed.len() as f64 <= STRAGGLERS * window as f64;
            (!complete).then_some(0.0)
        })
    }

    /// Throws bodies at the pouring rate and tells `after` of each. That returns `None` to stop, or
    /// else the share of the pour that it knows to be done.
    fn rain(
        &mut self,
        pile: &mut Pile,
        rim: Option<f64>,
        progress: &mut Progress,
        mut after: impl FnMut(Throw) -> Option<f64>,
    ) -> ControlFlow<()> {
        let rim = rim.unwrap_or(f64::MAX);

        let per_tick = pile.setup.protocol.rate * TICK * pile.setup.bodies_per_layer().max(1.0);
        let (mut turns, mut done) = (1.0, 0.0);
        loop {
            let mut columns = Columns::new(pile);
            while turns >= 1.0 {
                let part = self.next_part(pile.setup);
                let Some(throw) = self.throw(pile, &mut columns, part, rim + HEAP) else {
                    self.owed.push(part);
                    turns -= 1.0;
                    continue;
                };
                // A body that runs off takes little time, or the last gaps would take for ever.
                turns -= if throw == Throw::Landed { 1.0 } else { 0.25 };
                let Some(share) = after(throw) else { return ControlFlow::Continue(()) };
                done = share;
            }
            turns += per_tick;
            pile.tick(&pile.tuning());
            let surface = pile.surface();
            pile.calm_if_churning(surface);
            pile.freeze_below(surface.min(rim));
            progress(FEED_SHARE * done.max(surface / (rim + HEAP)).min(1.0))?;
        }
    }

    /// Throws one body, which runs off if it would land with its lowest point above `limit`.
    /// `None` if falling bodies are in the way everywhere: starting above those would build towers
    /// in the air, from which bodies fall much harder than they should.
    fn throw(
        &mut self,
        pile: &mut Pile,
        columns: &mut Columns,
        index: usize,
        limit: f64,
    ) -> Option<Throw> {
        let setup = pile.setup;
        let part = &setup.parts[index];
        let mut fit = setup.vessel.entry(part, setup.fits[index], &mut self.random);
        let bottom = part.bounds(fit.rotation).low.z;
        // The fall through empty air is only played out for reference.
        let (lift, speed) = match setup.options.reference {
            true => (setup.protocol.drop, 0.0),
            false => (0.0, setup.protocol.impact_speed()),
        };
        for _ in 0..PLACES_TRIED {
            let floor = LANDING_GAP * part.gauge - bottom;
            let landing = columns.landing(pile, index, fit, floor, |body| !body.falling);
            if landing + bottom > limit {
                return Some(Throw::RanOff);
            }
            let start = landing + lift;
            if columns.landing(pile, index, fit, start, |body| body.falling) == start {
                let id = pile.add(index, fit.spot.extend(start), fit.rotation, speed);
                columns.add(id, &pile.bodies[id]);
                return Some(Throw::Landed);
            }
            fit = setup.vessel.place(part, fit.rotation, &mut self.random).unwrap_or(fit);
        }
        None
    }
}
