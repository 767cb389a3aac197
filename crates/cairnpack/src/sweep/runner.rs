//! Finding or computing every run, side by side.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use cairnpack_core::threads::pool;
use cairnpack_pour::Job;
use rayon::prelude::*;

use super::combination::{Combination, guarded, read};
use super::dispatch::{Dispatch, Received, SweepExecutor};
use super::folder::Folder;
use super::records::Records;
use crate::{Error, Monitor, PourInputs, PourReport, Result, Run};

/// The steps in which a run's progress is counted.
const RUN_STEPS: u64 = 1_000_000;

/// What became of one combination.
pub struct Outcome<'a> {
    pub combination: &'a Combination,
    /// Of the finished runs; `None` if there is none.
    pub report: Option<PourReport>,
    pub reused: usize,
    /// Each with the run's seed, or with `None` if the whole combination failed.
    pub failures: Vec<(Option<u64>, Error)>,
    pub notes: Vec<String>,
    /// Whether a given count was poured, and not a fill.
    pub is_counted: bool,
    pub layouts: Option<String>,
    pub mass_units: Option<&'static str>,
}

impl Outcome<'_> {
    pub fn runs(&self) -> &[Run] {
        self.report.as_ref().map_or(&[], |report| &report.runs)
    }

    /// How many runs a failure with this seed stands for.
    pub fn runs_lost(&self, seed: Option<u64>) -> usize {
        seed.map_or(self.combination.runs, |_| 1)
    }
}

pub struct Runner<'a> {
    combinations: &'a [Combination],
    pool: rayon::ThreadPool,
    monitor: &'a dyn Monitor,
    total_steps: u64,
    steps: AtomicU64,
    stopped: AtomicBool,
    /// Why a run couldn't be saved, or the executor gave up. It stops the sweep, since later runs
    /// would be lost too.
    fault: OnceLock<Error>,
    /// Once an executor has had its turn, the runs that it made. No others are made then.
    received: Option<Received>,
}

impl<'a> Runner<'a> {
    pub fn new(combinations: &'a [Combination], monitor: &'a dyn Monitor) -> Result<Self> {
        // The threads can't be varied.
        let threads = combinations.first().and_then(|one| one.request.options.threads);
        Ok(Self {
            combinations,
            pool: pool(threads)?,
            monitor,
            total_steps: combinations.iter().map(|one| one.runs as u64 * RUN_STEPS).sum(),
            steps: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
            fault: OnceLock::new(),
            received: None,
        })
    }

    /// Reads every file now, so that the sweep is of them as they were at its start.
    pub fn read_files(&self) {
        let with_files = self.combinations.iter().filter(|one| !one.request.files().is_empty());
        for one in with_files.take_while(|_| self.advance(0).is_continue()) {
            // A failure is kept too, and is reported with its combination.
            let _ = self.pool.install(|| guarded(|| read(one)));
        }
    }

    /// Fails, with the first one's reason, if no combination can be poured.
    pub fn require_one_sound(&self) -> Result<()> {
        let mut first_error = None;
        for combination in self.combinations {
            let prepare = || Job::new(&read(combination)?.0.options).map(drop);
            match self.pool.install(|| guarded(prepare)) {
                Err(error) if self.advance(0).is_continue() => first_error.get_or_insert(error),
                _ => return Ok(()),
            };
        }
        first_error.map_or(Ok(()), Err)
    }

    /// Has the missing runs made elsewhere, which leaves only the summing up to [`Self::run`].
    pub fn delegate(&mut self, executor: &mut dyn SweepExecutor, folder: &Folder) {
        let advance = |runs: usize| self.advance(runs as u64 * RUN_STEPS);
        let mut dispatch = Dispatch::new(executor, &advance);
        if let Err(error) = dispatch.run(self.combinations, folder) {
            self.give_up(error);
        }
        self.received = Some(dispatch.received);
    }

    fn give_up(&self, error: Error) {
        self.fault.get_or_init(|| error);
        self.stopped.store(true, Relaxed);
    }

    /// The outcome of each combination, in their order, and whether every run was saved.
    pub fn run(self, folder: &Folder) -> (Vec<Outcome<'a>>, Result<()>) {
        // Each thread prepares one combination at a time, which bounds the memory; those that
        // find none left take over runs of the others.
        let next = AtomicUsize::new(0);
        let by_thread = self.pool.broadcast(|_| {
            let taken = std::iter::from_fn(|| self.combinations.get(next.fetch_add(1, Relaxed)));
            taken.map(|one| self.outcome(one, folder)).collect::<Vec<_>>()
        });
        let mut outcomes: Vec<Outcome> = by_thread.into_iter().flatten().collect();
        outcomes.sort_by_key(|outcome| &outcome.combination.choices);
        (outcomes, self.fault.into_inner().map_or(Ok(()), Err))
    }

    fn outcome(&self, one: &'a Combination, folder: &Folder) -> Outcome<'a> {
        let mut outcome = Outcome {
            combination: one,
            report: None,
            reused: 0,
            failures: Vec::new(),
            notes: Vec::new(),
            is_counted: false,
            layouts: None,
            mass_units: None,
        };
        if let Err(error) = guarded(|| self.fill(&mut outcome, folder)) {
            (outcome.reused, outcome.failures) = (0, vec![(None, error)]);
            let _ = self.pass(one.runs);
        }
        outcome
    }

    fn fill(&self, outcome: &mut Outcome, folder: &Folder) -> Result<()> {
        let (PourInputs { options, notes, .. }, seeds) = read(outcome.combination)?;
        let records = Records::new(folder, &options, &outcome.combination.labels);
        let own = (outcome.combination.choices.clone(), records.key.clone());
        let received = self.received.as_ref().and_then(|all| all.get(&own));
        let answer = |seed: u64| received.and_then(|received| received.get(&seed));
        let reused = |&seed: &u64| answer(seed).map_or_else(|| records.load(seed), |_| None);
        let saved: Vec<Option<Run>> = seeds.iter().map(reused).collect();
        outcome.mass_units = options.mass_units.map(crate::MassUnit::symbol);
        outcome.reused = saved.iter().flatten().count();
        (outcome.notes, outcome.is_counted) = (notes, options.count.is_some());
        // A stopped sweep still gathers what is saved, so that its tables lose no row.
        if self.pass(outcome.reused).is_break() && outcome.reused == 0 && received.is_none() {
            return Ok(());
        }

        let job = Job::new(&options)?;
        let results = saved.into_par_iter().zip(&seeds).with_max_len(1).map(|(saved, &seed)| {
            saved.map(Ok).or_else(|| match self.received {
                Some(_) => answer(seed).cloned(),
                None => guarded(|| self.compute(&job, seed, &records)).transpose(),
            })
        });
        let mut runs = Vec::new();
        for (result, &seed) in results.collect::<Vec<_>>().into_iter().zip(&seeds) {
            match result {
                Some(Ok(run)) => runs.push(run),
                Some(Err(error)) => outcome.failures.push((Some(seed), error)),
                None => {}
            }
        }
        if !runs.is_empty() {
            (outcome.report, outcome.layouts) = (Some(job.report(runs)), records.layouts_name);
        }
        Ok(())
    }

    /// Makes one run and saves it; `None` if the sweep is stopped first.
    fn compute(&self, job: &Job, seed: u64, records: &Records) -> Result<Option<Run>> {
        let counted = AtomicU64::new(0);
        let progress = |fraction: f64| {
            let steps = (fraction.min(1.0) * RUN_STEPS as f64) as u64;
            self.advance(steps.saturating_sub(counted.fetch_max(steps, Relaxed)))
        };
        if progress(0.0).is_break() {
            return Ok(None);
        }
        let finished = job.run(seed, &progress);
        if let Ok(Some((run, layout))) = &finished
            && let Err(error) = records.save(run, Some(layout))
        {
            self.give_up(error);
        }
        let _ = progress(1.0);
        Ok(finished?.map(|(run, _)| run))
    }

    /// Counts runs that take no work, unless the executor's turn has counted them.
    fn pass(&self, runs: usize) -> ControlFlow<()> {
        self.advance(if self.received.is_some() { 0 } else { runs as u64 * RUN_STEPS })
    }

    fn advance(&self, more: u64) -> ControlFlow<()> {
        let steps = self.steps.fetch_add(more, Relaxed) + more;
        if self.monitor.report((steps as f64 / self.total_steps as f64).min(1.0)).is_break() {
            self.stopped.store(true, Relaxed);
        }
        if self.stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
