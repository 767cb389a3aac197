//! The search for any parts on any stock.
//!
//! A layout is built part by part, or from a pattern if most of the job is one part. Lanes then
//! shorten it or add to it, let parts overlap, and separate them again. They compare notes after each
//! round, so the number of threads changes nothing but the pace.

mod board;
mod build;
mod demand;
mod index;
mod lane;
mod patterns;
mod plan;
mod press;
mod seek;
mod separate;
mod shelves;
mod slide;
mod stance;
mod workshop;

use cairnpack_core::random::{Random, run_seed};
use glam::DVec2;
use rayon::prelude::*;

use crate::budget::Budget;
use crate::stock::Sheets;
use build::build;
use demand::Demand;
use lane::Lane;
use patterns::Patterns;
pub use plan::Plan;
use shelves::shelve;
pub use workshop::Workshop;

/// An iteration is so many costs of a pose, which take about as long as a trial with copies.
const WORK_PER_ITERATION: u64 = 1000;
/// The iterations of a lane in one round.
const ROUND: u64 = 50;
/// A job is mostly one part if that has this share of the area, and at least so many copies.
const MOSTLY: f64 = 0.7;
const MANY: usize = 8;
/// The shares of the effort that is left: for a pattern, if it is all that is wanted and otherwise;
const PATTERN_SHARES: [f64; 2] = [0.7, 0.3];
/// for building a layout, at most;
const BUILD_SHARE: f64 = 0.6;
/// for each of two starts to show what it is worth;
const AUDITION_SHARE: f64 = 0.15;
/// and for the search, which leaves the rest for pressing the last sheet.
const SEARCH_SHARE: f64 = 0.985;
/// Parts that have this share of the free area are likely to fit.
const FIRST_FILL: f64 = 0.6;
/// More parts than this are only built, since a single goal would take too long.
const MAX_SEARCHED: usize = 100_000;

pub struct Job<'a> {
    pub shop: &'a Workshop<'a>,
    /// Whether as many are wanted as fit.
    pub fill: bool,
    pub seed: u64,
    /// Hears of the length of each better plan.
    pub tell: &'a (dyn Fn(f64) + Sync),
}

impl Job<'_> {
    pub fn run(&self, budget: Budget) -> Plan {
        let (shop, items) = (self.shop, &self.shop.problem.items);
        let demand =
            Demand { copies: items.iter().map(|item| item.copies).collect(), fills: self.fill };
        let wanted = demand.missing(shop, &Plan::default());
        let area = |item: usize| wanted[item] as f64 * items[item].area;
        let total: f64 = (0..items.len()).map(area).sum();
        let main = (0..items.len()).find(|&item| area(item) > MOSTLY * total);
        let is_alone = main.is_some_and(|item| area(item) == total);
        let is_many = |&item: &usize| is_alone || (wanted[item] >= MANY && !self.fill);
        let patterns = main.filter(is_many).map(|item| Patterns { shop, item, seed: self.seed });
        if total == 0.0 {
            return Plan::default();
        }
        if let Some(patterns) = patterns.as_ref().filter(|_| is_alone && shop.sheets.is_strip) {
            return patterns.strip(wanted[patterns.item], budget, self.tell).unwrap_or_default();
        }

        let shelved = shelve(shop, Plan::default(), &wanted);
        (self.tell)(shelved.length);
        if demand.is_met_by(shop, &shelved) {
            return shelved;
        }
        let patterned = patterns.map(|patterns| {
            let plan = self.patterned(
                &patterns,
                &demand,
                budget.first(PATTERN_SHARES[usize::from(!is_alone)]),
            );
            self.completed(plan, &demand, budget.first(BUILD_SHARE / 2.0))
        });
        let share = BUILD_SHARE / if patterned.is_some() { 2.0 } else { 1.0 };
        let built =
            || shelved.or_better(self.completed(Plan::default(), &demand, budget.first(share)));
        let audition = |plan| self.improved(plan, &demand, budget.first(AUDITION_SHARE), false);
        let start = match patterned {
            Some(plan) if demand.is_met_by(shop, &plan) => return plan,
            Some(plan) => audition(built()).or_better(audition(plan)),
            None => built(),
        };
        let best = self.improved(start, &demand, budget.first(SEARCH_SHARE), true);
        self.pressed(best, budget)
    }

    /// Full sheets of one item, all alike, and then a part of one.
    fn patterned(&self, patterns: &Patterns, demand: &Demand, budget: Budget) -> Plan {
        let (shop, sheets) = (self.shop, &self.shop.sheets);
        let copies = if self.fill { usize::MAX } else { demand.copies[patterns.item] };
        let area = copies as f64 * shop.problem.items[patterns.item].area;
        if sheets.gaps.is_empty() && area < FIRST_FILL * sheets.area {
            let strip = patterns.strip(
                copies,
                budget.first(if sheets.is_strip { 1.0 } else { 0.8 }),
                &|_| {},
            );
            if let Some(strip) = strip.filter(|strip| strip.length <= sheets.size.x) {
                return strip;
            }
        }
        let mut sheet = Plan::new(
            shop,
            patterns.sheet(copies, budget.first(if sheets.most > 1 { 0.6 } else { 1.0 })),
        );
        if sheets.most > 1 && sheet.spots.len() < copies {
            // What one more on the first sheet gains, every sheet gains.
            let single = Workshop::new(shop.problem, Sheets { most: 1, ..sheets.clone() });
            let mut own = Demand { copies: vec![0; demand.copies.len()], fills: self.fill };
            own.copies[patterns.item] = demand.copies[patterns.item];
            let job = Job { shop: &single, tell: &|_| {}, ..*self };
            sheet = job.completed(sheet, &own, budget.first(0.2));
            sheet = job.improved(sheet, &own, budget.first(1.0), false);
            sheet.spots.sort_by(|a, b| a.right().total_cmp(&b.right()));
        }
        let repeated =
            (0..if sheet.spots.is_empty() { 0 } else { sheets.most }).flat_map(|number| {
                sheet.spots.iter().map(move |spot| spot.shifted(DVec2::X * sheets.start(number)))
            });
        Plan::new(shop, repeated.take(copies).collect())
    }

    /// A plan with the missing parts added where they fit without moving any other.
    fn completed(&self, mut plan: Plan, demand: &Demand, budget: Budget) -> Plan {
        let (shop, mut random) = (self.shop, Random::new(self.seed));
        if !demand.fills {
            let missing = demand.missing(shop, &plan);
            return build(shop, plan, &missing, budget, &mut random);
        }
        // Whole sets go in together, so that the large parts come first; fewer when that fails.
        let set = demand.missing(shop, &Plan::default());
        let area: f64 =
            set.iter().zip(&shop.problem.items).map(|(&n, item)| n as f64 * item.area).sum();
        let room = shop.sheets.area * shop.sheets.most as f64;
        let mut sets = ((FIRST_FILL * (room - plan.area) / area) as usize).max(1);
        loop {
            let next = demand.missing(shop, &plan).into_iter().zip(&set);
            let more: Vec<usize> = next.map(|(next, each)| next + (sets - 1) * each).collect();
            let count = plan.spots.len() + more.iter().sum::<usize>();
            let new = build(shop, plan.clone(), &more, budget.first(0.5), &mut random);
            if new.spots.len() == count {
                plan = new;
                sets = sets.min((FIRST_FILL * (room - plan.area) / area) as usize).max(1);
            } else if sets == 1 {
                return new;
            } else {
                sets = (2 * sets / 3).max(1);
            }
            if budget.spent(0) >= 1.0 && sets == 1 {
                return plan;
            }
        }
    }

    /// The best that the lanes make of a plan. Only the `last` search ends by squeezing it.
    fn improved(&self, start: Plan, demand: &Demand, budget: Budget, last: bool) -> Plan {
        if start.spots.len() > MAX_SEARCHED {
            return start;
        }
        let lane = |i| Lane::new(self.shop, demand, start.clone(), run_seed(self.seed, i));
        let mut lanes: Vec<Lane> = (0..budget.lanes()).map(lane).collect();
        let (mut best, mut iterations) = (start, 0);
        loop {
            let done = budget.spent(iterations);
            if last {
                (self.tell)(best.length);
            }
            if done >= 1.0 || demand.is_met_by(self.shop, &best) {
                budget.bank(iterations);
                return best;
            }
            let until = iterations / lanes.len() as u64 + ROUND;
            lanes.par_iter_mut().with_max_len(1).for_each(|lane| {
                lane.offer(&best);
                while lane.board.work.get() < until * WORK_PER_ITERATION && !budget.is_over() {
                    lane.advance(if last { done } else { 0.0 }, &|| budget.is_over());
                }
            });
            iterations = until * lanes.len() as u64;
            for lane in &lanes {
                if lane.best().beats(&best) {
                    best = lane.best().clone();
                }
            }
        }
    }

    /// A plan with its last sheet pressed together.
    fn pressed(&self, plan: Plan, budget: Budget) -> Plan {
        let last = (self.shop.sheets.at(plan.length), plan.length);
        match press::pressed(self.shop, &plan.spots, last, true, &|| budget.is_over()) {
            Some(spots) => plan.or_better(Plan::new(self.shop, spots)),
            None => plan,
        }
    }
}
