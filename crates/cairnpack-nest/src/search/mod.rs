//! The search for copies of one part: small blocks, then cells that repeat, then whole strips.
//!
//! Trials are made in rounds. Each has its own seed and sees only the rounds before, so the number
//! of threads changes nothing but the pace.

mod lattice;
mod moves;
mod plain;
mod pool;
mod trials;
mod unroll;

use cairnpack_core::random::{Random, run_seed};
use rayon::prelude::*;

use crate::arrangement::Arrangement;
use crate::engine::{Context, finish, polish};
use cairnpack_core::budget::Budget;
use pool::{Child, Pool};
use trials::Seeds;
pub use unroll::Row;

/// Trials in a round, for each lane.
const ROUND: usize = 16;
/// When only cells are searched, the last of the effort is for finishing them.
const CELL_FINISH_SHARE: f64 = 0.15;
/// On a strip this many part diameters long, cells get half of the effort.
const BALANCED_LENGTH: f64 = 9.0;
/// More parts than this find no good order by themselves, however short the strip, so they need cells.
const FEW: usize = 24;
/// How many cells are kept, at first and at last; and how many strips at last.
const CELL_POOL: [f64; 2] = [60.0, 16.0];
const LAST_STRIPS: f64 = 3.0;
/// A strip of more parts than this is too slow to relax as a whole.
const MAX_RELAXED: usize = 2000;
/// Blocks of up to this many parts are searched for this share of the effort, all together.
const MAX_BLOCK: usize = 4;
const BLOCK_SHARE: f64 = 0.01;
/// The last of the effort is for taking the clearance out of the best strip.
const POLISH_SHARE: f64 = 0.015;
/// A better cell is only unrolled at once if it gains this share.
const NOTABLE_GAIN: f64 = 0.003;
/// A shorter strip is only finished if it gains this much, in part sizes.
const WORTH_FINISHING: f64 = 1e-4;

pub struct Search<'a> {
    pub context: Context<'a>,
    pub seed: u64,
    pub budget: Budget<'a>,
    /// A strip this short ends the search.
    pub goal: f64,
    /// Hears of the best length, often.
    pub tell: &'a (dyn Fn(f64) + Sync),
}

/// The best valid strip so far, and what it took.
struct Progress {
    best: Arrangement,
    trials: u64,
}

impl Progress {
    fn offer(&mut self, valid: Option<Arrangement>) {
        if let Some(valid) = valid.filter(|valid| valid.score < self.best.score) {
            self.best = valid;
        }
    }
}

/// A number that falls evenly, by factors, from the first of two to the second.
fn shrinking([first, last]: [f64; 2], done: f64) -> usize {
    (first * libm::pow(last / first, done)) as usize
}

impl Search<'_> {
    /// The shortest strip of all copies. `None` only if the part doesn't fit.
    pub fn run(&self) -> Option<Arrangement> {
        let problem = self.context.problem;
        let mut progress = Progress { best: plain::grid(problem, problem.copies)?, trials: 0 };
        let sizes = MAX_BLOCK.min(problem.copies / 2);
        let mut blocks = Vec::new();
        for count in 1..=sizes {
            let until = BLOCK_SHARE * count as f64 / sizes as f64;
            let grid = plain::grid(problem, count)?;
            blocks.push(
                self.strips(&mut progress, count, &[], until)
                    .filter(|b| b.score < grid.score)
                    .unwrap_or(grid),
            );
        }
        progress.offer(plain::end_to_end(problem, &blocks, problem.copies));

        // The longer the strip, the less its ends matter.
        let diameters = problem.length_for(problem.copies) / problem.diameter();
        let least = if problem.copies > FEW { 0.5 } else { 0.0 };
        let share = (diameters / (diameters + BALANCED_LENGTH)).clamp(least, 0.9);
        let rows = if problem.copies > 2 { self.cells(&mut progress, share) } else { Vec::new() };
        self.strips(&mut progress, problem.copies, &rows, 1.0 - POLISH_SHARE);
        if progress.trials > 0
            && progress.best.poses.len() <= MAX_RELAXED
            && problem.is_workable(progress.best.poses.len(), false)
        {
            progress.offer(Some(polish(self.context, progress.best.clone())));
        }
        self.budget.bank(progress.trials);
        Some(progress.best)
    }

    /// The rows of the densest cells that the whole budget finds.
    pub fn rows(&self) -> Vec<Row> {
        let problem = self.context.problem;
        let Some(best) = plain::grid(problem, problem.copies) else { return Vec::new() };
        let mut progress = Progress { best, trials: 0 };
        let rows = self.cells(&mut progress, 1.0 - CELL_FINISH_SHARE);
        self.budget.bank(progress.trials);
        rows
    }

    /// The shortest strip of all copies that is found from those rows.
    pub fn unrolled(&self, rows: &[Row]) -> Option<Arrangement> {
        let problem = self.context.problem;
        let mut progress = Progress { best: plain::grid(problem, problem.copies)?, trials: 0 };
        rows.iter().for_each(|row| progress.offer(row.shortest(problem, problem.copies)));
        self.strips(&mut progress, problem.copies, rows, 1.0);
        self.budget.bank(progress.trials);
        Some(progress.best)
    }

    /// The share of the effort that is spent; all of it once the goal is reached.
    fn spent(&self, progress: &Progress) -> f64 {
        (self.tell)(progress.best.score);
        let spent = self.budget.spent(progress.trials);
        if progress.best.score <= self.goal { 1.0 } else { spent }
    }

    /// Fills a pool by rounds of trials until a share of the effort is spent. A trial, and `take`
    /// after each round, get the share of this stage that is over.
    fn stage(
        &self,
        progress: &mut Progress,
        until: f64,
        trial: impl Fn(&Pool, &Progress, f64, &mut Random) -> Option<Child> + Sync,
        mut take: impl FnMut(&mut Pool, &mut Progress, Vec<Child>, f64),
    ) -> Pool {
        let mut pool = Pool::default();
        let (from, round) = (self.spent(progress), ROUND * self.budget.lanes());
        loop {
            let spent = self.spent(progress);
            if spent >= until {
                return pool;
            }
            let (done, first) = ((spent - from) / (until - from), progress.trials as usize);
            let indices = (first..first + round).into_par_iter().with_max_len(1);
            let children = indices.filter(|_| self.spent(progress) < until).filter_map(|index| {
                trial(&pool, progress, done, &mut Random::new(run_seed(self.seed, index)))
            });
            let children = children.collect();
            progress.trials += round as u64;
            take(&mut pool, progress, children, done);
        }
    }

    /// The rows of the best cells, the most promising first.
    fn cells(&self, progress: &mut Progress, until: f64) -> Vec<Row> {
        let problem = self.context.problem;
        let mut unrolled = f64::MAX;
        let trial = |pool: &Pool, _: &Progress, done, random: &mut Random| {
            trials::cell(self.context, pool, done, random)
        };
        let mut pool = self.stage(progress, until, trial, |pool, progress, children, done| {
            pool.take(children, shrinking(CELL_POOL, done));
            if let Some(best) =
                pool.members.first().filter(|best| best.score < unrolled * (1.0 - NOTABLE_GAIN))
            {
                let Some(cell) = finish(self.context, best) else {
                    return drop(pool.members.remove(0));
                };
                unrolled = best.score;
                progress.offer(Row::new(&cell).shortest(problem, problem.copies));
            }
        });

        // What the best ends can gain over the worst, which a worse cell must not lose in between.
        let least = pool.members.first().map_or(0.0, |best| best.score);
        pool.members.retain(|cell| (cell.score - least) * problem.copies as f64 <= problem.radius);
        let rows = pool.members.par_iter().filter_map(|cell| {
            let mut valid = finish(self.context, cell)?;
            if cell.score < least * (1.0 + NOTABLE_GAIN) {
                valid = polish(self.context, valid);
            }
            let row = Row::new(&valid);
            Some((row.shortest(problem, problem.copies)?, row))
        });
        let mut rows: Vec<(Arrangement, Row)> = rows.collect();
        rows.sort_by(|a, b| a.0.score.total_cmp(&b.0.score));
        progress.offer(rows.first().map(|first| first.0.clone()));
        rows.into_iter().map(|entry| entry.1).collect()
    }

    /// The best valid strip of `count` parts that is found.
    fn strips(
        &self,
        progress: &mut Progress,
        count: usize,
        rows: &[Row],
        until: f64,
    ) -> Option<Arrangement> {
        let problem = self.context.problem;
        let (mut finished, mut best) = (f64::MAX, None::<Arrangement>);
        let is_whole = count == problem.copies;
        let trial = |pool: &Pool, progress: &Progress, done, random: &mut Random| {
            let known =
                Some(&progress.best).filter(|best| is_whole && best.poses.len() <= MAX_RELAXED);
            trials::strip(self.context, pool, &Seeds { count, rows, known }, done, random)
        };
        let before = progress.trials;
        self.stage(progress, until, trial, |pool, progress, children, done| {
            // The more trials there will be, the more strips can be given their share of them.
            let expected = (progress.trials - before) as f64 / done.max(0.02);
            pool.take(
                children,
                shrinking([(expected.sqrt() / 2.0).clamp(8.0, 200.0), LAST_STRIPS], done),
            );
            let Some(first) =
                pool.members.first_mut().filter(|first| first.score < finished - WORTH_FINISHING)
            else {
                return;
            };
            let Some(valid) = finish(self.context, first) else {
                return drop(pool.members.remove(0));
            };
            // A strip that was wedged across its height is longer than it seemed.
            first.score = first.score.max(valid.score - 2e-3 * valid.length().max(2.0));
            finished = finished.min(first.score);
            progress.offer(Some(valid.clone()).filter(|_| is_whole));
            best = best.take().filter(|best| best.score < valid.score).or(Some(valid));
        });

        best
    }
}
