//! The rain of bodies: each enters at a random place, turned at random, and falls on the pile.

use std::ops::ControlFlow;

use cairnpack_core::random::Random;

use super::Pile;
use super::columns::{Columns, LANDING_GAP};
use crate::engine::TICK;
use crate::experiment::Progress;
use crate::filling::Filling;
use crate::setup::{Pose, Setup};
use crate::supply::{Item, Supply};
use crate::vessel::Entry;

/// A body that would land wholly above the rim, by this many lengths, runs off the heap.
const HEAP: f64 = 0.5;
/// Places tried for one that is not over a falling body.
const PLACES_TRIED: usize = 24;
/// The share of a run that is over when the feed ends.
const FEED_SHARE: f64 = 0.85;

#[derive(Clone, Copy, PartialEq)]
pub enum Throw {
    /// With its number.
    Landed(usize),
    /// It would have landed too high, or the pile is up to the ceiling there.
    NoRoom,
}

/// How a body arrives.
#[derive(Clone, Copy)]
pub struct Fall {
    /// How far above its first touch it starts, and at what speed.
    pub lift: f64,
    pub speed: f64,
    /// The heights at which a place for it is looked for.
    pub band: [f64; 2],
    /// Its lowest point must land below this.
    pub limit: f64,
}

pub struct Feed<'a> {
    random: Random,
    pub supply: Supply<'a>,
}

impl<'a> Feed<'a> {
    pub fn new(setup: &'a Setup, seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            supply: Supply::new(&setup.recipe, setup.options.count, seed),
        }
    }

    /// Pours `count` bodies, or as many as a closed container takes.
    pub fn pour(
        &mut self,
        pile: &mut Pile,
        count: usize,
        progress: &mut Progress,
    ) -> ControlFlow<()> {
        self.rain(pile, Some(count), progress)
    }

    /// Pours the given bodies again.
    pub fn pour_again(
        &mut self,
        pile: &mut Pile,
        items: Vec<Item>,
        progress: &mut Progress,
    ) -> ControlFlow<()> {
        items.iter().for_each(|&item| self.supply.put_back(item));
        self.pour(pile, items.len(), progress)
    }

    /// Pours until the pile stands above the rim, or up to the ceiling, everywhere.
    pub fn heap(&mut self, pile: &mut Pile, progress: &mut Progress) -> ControlFlow<()> {
        self.rain(pile, None, progress)
    }

    /// Throws bodies at the pouring rate.
    fn rain(
        &mut self,
        pile: &mut Pile,
        count: Option<usize>,
        progress: &mut Progress,
    ) -> ControlFlow<()> {
        let setup = pile.setup;
        let rim = if count.is_some() { f64::MAX } else { setup.vessel.height };
        // The fall through empty air is only played out for reference.
        let (lift, speed) = match setup.options.reference {
            true => (setup.protocol.drop, 0.0),
            false => (0.0, setup.protocol.impact_speed()),
        };
        let (mut filling, mut surface) = (Filling::new(setup), pile.surface());
        let (mut turns, mut poured) = (1.0, 0);
        loop {
            let mut columns = Columns::new(pile);
            while turns >= 1.0 {
                let item = self.supply.next();
                let fall = Fall { lift, speed, band: filling.band(surface), limit: rim + HEAP };
                let throw = self.throw(pile, &mut columns, item, fall);
                let landed = matches!(throw, Some(Throw::Landed(_)));
                if throw.is_none() {
                    self.supply.put_back(item);
                }
                // A body that finds no room takes little time, or the last gaps would take for ever.
                turns -= if throw == Some(Throw::NoRoom) { 0.25 } else { 1.0 };
                poured += usize::from(landed);
                if Some(poured) == count
                    || (throw.is_some()
                        && filling.is_full_after(item, landed, surface, &mut self.supply))
                {
                    return ControlFlow::Continue(());
                }
            }
            turns += setup.protocol.rate * TICK * setup.bodies_per_layer(surface).max(1.0);
            pile.tick(&pile.tuning());
            surface = pile.surface();
            pile.calm_if_churning(surface);
            pile.freeze_below(surface.min(rim));
            let done = count.map_or(surface / (rim + HEAP), |count| poured as f64 / count as f64);
            progress(FEED_SHARE * done.min(1.0))?;
        }
    }

    /// Throws one body. `None` if falling bodies are in the way everywhere: starting above those
    /// would build towers in the air, from which bodies fall much harder than they should.
    pub(super) fn throw(
        &mut self,
        pile: &mut Pile,
        columns: &mut Columns,
        item: Item,
        fall: Fall,
    ) -> Option<Throw> {
        let (setup, random) = (pile.setup, &mut self.random);
        let part = setup.scaled(item);
        let mut entry = setup.vessel.entry(part, setup.fits[item.part], fall.band, random);
        let rotation = entry.fit.rotation;
        let bottom = part.bounds(rotation).low.z;
        for _ in 0..PLACES_TRIED {
            // A gap that goes down to the buried bodies ends there, until they are dug up.
            let floor =
                (entry.floor + LANDING_GAP * part.gauge()).min(entry.floor.midpoint(entry.ceiling));
            let floor = floor.max(pile.buried_below + pile.shell_depth());
            let landing =
                columns.landing(pile, item, Entry { floor, ..entry }, |body| !body.falling);
            if landing + bottom > fall.limit || landing >= entry.ceiling {
                return Some(Throw::NoRoom);
            }
            let start = (landing + fall.lift).min(landing.midpoint(entry.ceiling));
            if columns.landing(pile, item, Entry { floor: start, ..entry }, |body| body.falling)
                == start
            {
                let id = pile.add(
                    Pose { item, position: entry.fit.spot.extend(start), rotation },
                    fall.speed,
                );
                columns.add(pile, id);
                return Some(Throw::Landed(id));
            }
            entry = setup.vessel.place(part, rotation, fall.band, random).unwrap_or(entry);
        }
        None
    }
}
