//! Layouts of many copies of one item, from the search for cells that repeat.

use std::collections::BTreeMap;

use glam::DVec2;

use super::board::Board;
use super::plan::{Plan, Spot};
use super::workshop::Workshop;
use crate::arrangement::Arrangement;
use crate::engine::Context;
use crate::problem::Problem;
use crate::search::{Row, Search};
use cairnpack_core::budget::Budget;

/// The share of the effort for a full sheet that goes to cells; the rest goes to its ends.
const CELL_SHARE: f64 = 0.6;
/// So many of the best rows are laid over a sheet, each at so many offsets.
const ROWS_TRIED: usize = 8;
const OFFSETS: usize = 24;
/// Parts times offsets: fewer are tried where there are many parts.
const MAX_LAID: usize = 200_000;

pub struct Patterns<'a> {
    pub shop: &'a Workshop<'a>,
    pub item: usize,
    pub seed: u64,
}

impl Patterns<'_> {
    /// What a length of the shop is multiplied by in the problem of the item alone.
    fn factor(&self) -> f64 {
        1.0 / self.shop.problem.items[self.item].area.sqrt()
    }

    /// Runs a search of copies, in which a strip as short as `goal` is enough.
    fn search<T>(
        &self,
        problem: &Problem,
        budget: Budget,
        goal: f64,
        tell: &(dyn Fn(f64) + Sync),
        run: impl FnOnce(&Search) -> T,
    ) -> T {
        let context = Context { problem, stop: &|| budget.is_over() };
        let tell = |length: f64| tell(length / self.factor());
        run(&Search { context, seed: self.seed, budget, goal: goal * self.factor(), tell: &tell })
    }

    fn spots(&self, strip: &Arrangement) -> Vec<Spot> {
        let (strip, first) =
            (strip.filled_in(usize::MAX), self.shop.problem.items[self.item].kinds.start);
        let mut orientations = BTreeMap::new();
        let spots = strip.poses.iter().map(|pose| {
            let orientation = orientations.entry((pose.kind, pose.angle.to_bits()));
            let orientation =
                orientation.or_insert_with(|| self.shop.turned(first + pose.kind, pose.angle));
            Spot {
                orientation: orientation.clone(),
                at: (pose.at - DVec2::X * strip.ends[0]) / self.factor(),
            }
        });
        spots.collect()
    }

    /// The shortest strip of some copies, as high as a sheet.
    pub fn strip(
        &self,
        copies: usize,
        budget: Budget,
        tell: &(dyn Fn(f64) + Sync),
    ) -> Option<Plan> {
        let problem = self.shop.problem.only(self.item, copies);
        let goal = copies as f64 / problem.height * (1.0 + 1e-10) / self.factor();
        let strip = self.search(&problem, budget, goal, tell, |search| search.run())?;
        Some(Plan::new(self.shop, self.spots(&strip)))
    }

    /// The parts of a row that lie on a sheet, at the offset at which they are the most.
    fn laid_over(&self, problem: &Problem, row: &Row) -> Vec<Spot> {
        let (shop, mut board) = (self.shop, Board::new(self.shop));
        board.load(Vec::new(), shop.sheets.size.x, 0);
        let count = row.parts_in(shop.sheets.size.x * self.factor() + 3.0 * problem.diameter())
            + 2 * row.size();
        let long = self.spots(&row.strip(problem, 0, count));
        // On a sheet with straight edges, some part may as well touch the left one.
        let before = row.parts_in(problem.diameter());
        let tries = (MAX_LAID / ROWS_TRIED / count).clamp(1, OFFSETS);
        let lefts = long[before..before + row.size()]
            .iter()
            .map(|spot| spot.at.x + spot.orientation.bounds.low.x);
        let lefts: Vec<f64> = lefts.step_by(row.size().div_ceil(tries)).collect();
        let between = (1..tries)
            .filter(|_| !shop.gaps.is_empty())
            .map(|step| lefts[0] + row.period / self.factor() * step as f64 / tries as f64);
        let laid = lefts.iter().copied().chain(between).map(|left| {
            let lies_on_sheet = |Spot { orientation, at }: &Spot| {
                let room = shop.room(orientation, 0, f64::MAX);
                room.is_some_and(|room| (room.clamp(*at).x - at.x).abs() <= shop.problem.touching)
                    && board.cost(orientation, *at, 1e-100, &mut ()) == 0.0
            };
            Vec::from_iter(
                long.iter().map(|spot| spot.shifted(DVec2::NEG_X * left)).filter(lies_on_sheet),
            )
        });
        laid.max_by_key(Vec::len).unwrap_or_default()
    }

    /// As many as are found to fit on one sheet, up to `most`.
    pub fn sheet(&self, most: usize, budget: Budget) -> Vec<Spot> {
        let (shop, width) = (self.shop, self.shop.sheets.size.x);
        let bound =
            (shop.sheets.size.element_product() * self.factor().powi(2) * (1.0 + 1e-10)) as usize;
        let mut problem = shop.problem.only(self.item, bound.clamp(1, most));
        let cells = budget.first(if shop.gaps.is_empty() { CELL_SHARE } else { 1.0 });
        let rows = self.search(&problem, cells, 0.0, &|_| {}, |search| search.rows());
        let laid = rows.iter().take(ROWS_TRIED).map(|row| self.laid_over(&problem, row));
        let mut best = laid.max_by_key(Vec::len).unwrap_or_default();
        while shop.gaps.is_empty() && best.len() < bound.min(most) && budget.spent(0) < 1.0 {
            problem.copies = best.len() + 1;
            let goal = width + shop.problem.touching;
            match self
                .search(&problem, budget.first(1.0), goal, &|_| {}, |search| search.unrolled(&rows))
            {
                Some(strip) if strip.score <= goal * self.factor() => best = self.spots(&strip),
                _ => break,
            }
        }
        best.sort_by(|a, b| a.right().total_cmp(&b.right()));
        best.truncate(most);
        best
    }
}
