//! At what heights bodies enter, and when the container counts as full.
//!
//! A container with upright walls is rained on from above. Any other is filled level by level from
//! within, so that bodies also reach the space under its shoulders.

use std::collections::VecDeque;

use crate::setup::Setup;
use crate::supply::{Item, Supply};

/// A level is complete when no more than this share of the recent bodies found a place.
const STRAGGLERS: f64 = 0.05;
const LEAST_RECENT: f64 = 30.0;
/// A large body is given up after so many tries, while there is room for ordinary ones.
const LARGE_TRIES: usize = 12;

pub struct Filling<'a> {
    setup: &'a Setup<'a>,
    /// The height up to which bodies are poured.
    top: f64,
    /// Everything below is known to be complete.
    level: f64,
    tried: usize,
    /// How often the present body has been thrown, if it is a large one.
    large_tries: usize,
    /// Which of the recent tries found a place.
    placed: VecDeque<usize>,
}

impl<'a> Filling<'a> {
    pub fn new(setup: &'a Setup, top: f64) -> Self {
        Self { setup, top, level: 0.0, tried: 0, large_tries: 0, placed: VecDeque::new() }
    }

    /// The heights at which a place for the next body is looked for, given the pile's [`surface`].
    pub fn band(&self, surface: f64) -> [f64; 2] {
        let middle = self.reached(surface).min(self.top);
        [middle - 1.0, middle + 1.0]
    }

    /// The height below which there is no more room.
    pub fn reached(&self, surface: f64) -> f64 {
        self.level.max(surface)
    }

    /// Notes whether a body found a place, and says whether the container is now full.
    ///
    /// A body that found none goes back to the supply, or small ones would go on filling gaps and
    /// the mix would be lost. Only a large one under a lid that is still far off is left out.
    pub fn is_full_after(
        &mut self,
        item: Item,
        placed: bool,
        surface: f64,
        supply: &mut Supply,
    ) -> bool {
        let (setup, level) = (self.setup, self.reached(surface));
        let ordinary = setup.mean(|part| part.solid.reach, 1);
        let is_large = setup.scaled(item).reach() > 1.001 * ordinary;
        if !placed && is_large && setup.options.count.is_none() && level < self.top - 3.0 * ordinary
        {
            self.large_tries = (self.large_tries + 1) % LARGE_TRIES;
            if self.large_tries > 0 {
                supply.put_back(item);
            }
            return false;
        }
        self.large_tries = 0;
        if !placed {
            supply.put_back(item);
        }
        let window = (2.0 * self.setup.bodies_per_layer(level)).max(LEAST_RECENT) as usize;
        self.tried += 1;
        self.placed.extend(placed.then_some(self.tried));
        while self.placed.front().is_some_and(|&first| first + window <= self.tried) {
            self.placed.pop_front();
        }
        if self.tried < window || self.placed.len() as f64 > STRAGGLERS * window as f64 {
            return false;
        }
        *self = Self { level: level + 0.5, ..Self::new(self.setup, self.top) };
        // A body that finds no way in just above the mouth finds none higher up.
        let last = self.top.min(surface.max(setup.container.height) + 2.0 * setup.reach);
        setup.container.section().is_some() || self.level >= last
    }
}

/// About the height at which a pile's surface closes: half a layer of the centres, whose `heights`
/// are given, is above it. The deep ones may be left out.
pub fn surface(setup: &Setup, mut heights: Vec<f64>) -> f64 {
    let above = |height: f64| (setup.bodies_per_layer(height) / 2.0).ceil() as usize;
    let falling = |a: &f64, b: &f64| b.total_cmp(a);
    if setup.container.section().is_some() {
        let enough = above(0.0) < heights.len();
        return if enough { *heights.select_nth_unstable_by(above(0.0), falling).1 } else { 0.0 };
    }
    heights.sort_unstable_by(falling);
    let closed = heights.into_iter().enumerate().find(|&(rank, height)| rank >= above(height));
    closed.map_or(0.0, |(_, height)| height)
}
