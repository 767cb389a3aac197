//! Many runs, side by side.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use cairnpack_core::random::run_seed;
use cairnpack_core::{Error, Layout, Monitor, Result};
use glam::DVec3;

use crate::contact::Convex;
use crate::experiment::Outcome;
use crate::setup::Setup;
use crate::{PourOptions, PourReport, Recording, Run, experiment};

/// The steps in which a run's progress is counted.
const RUN_STEPS: f64 = 1e6;

/// Pours the shapes into the container `options.runs` times, and sums up.
///
/// If `monitor` stops the job, the report holds the runs that had finished.
///
/// # Errors
/// If a setting is out of range, a shape is malformed or can't fit, or a run would hold more than
/// 10 million bodies.
pub fn pour(options: &PourOptions, monitor: &dyn Monitor) -> Result<PourReport> {
    options.validate()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0)).build();
    let pool =
        pool.map_err(|e| Error::new(format!("threads won't start: {e}"), "ask for fewer"))?;
    let job = pool.install(|| Job::new(options))?;

    let (next, done, stopped) = (AtomicUsize::new(0), AtomicU64::new(0), AtomicBool::new(false));
    let finished = Mutex::new(Finished::default());
    // Runs are taken in order, so that a stopped job keeps its first ones.
    let outcomes = pool.broadcast(|_| -> Result<()> {
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= options.runs || stopped.load(Relaxed) {
                return Ok(());
            }
            let mut counted = 0;
            let mut progress = |fraction: f64| {
                let more = ((fraction.min(1.0) * RUN_STEPS) as u64).saturating_sub(counted);
                counted += more;
                let steps = done.fetch_add(more, Relaxed) + more;
                if monitor.report(steps as f64 / RUN_STEPS / options.runs as f64).is_break() {
                    stopped.store(true, Relaxed);
                }
                if stopped.load(Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let (seed, record) = (run_seed(options.seed, index), options.record && index == 0);
            if let ControlFlow::Continue(outcome) =
                experiment::run(&job.0, seed, record, &mut progress)
            {
                finished.lock().unwrap_or_else(|e| e.into_inner()).add(index, outcome?);
                let _ = progress(1.0);
            }
        }
    });
    outcomes.into_iter().collect::<Result<()>>()?;

    let Finished { mut runs, first, recording } =
        finished.into_inner().unwrap_or_else(|e| e.into_inner());
    runs.sort_by_key(|entry| entry.0);
    let runs = runs.into_iter().map(|entry| entry.1).collect();
    Ok(PourReport { recording, ..PourReport::new(&job.0, runs, first.map(|entry| entry.1)) })
}

/// Shapes and a container, prepared once for any number of runs.
pub struct Job<'a>(Setup<'a>);

impl<'a> Job<'a> {
    /// Checks the options and prepares the shapes, which can take seconds.
    pub fn new(options: &'a PourOptions) -> Result<Self> {
        Setup::new(options, options.validate()?).map(Self)
    }

    /// Makes the experiment once; `None` if `monitor` stopped it.
    pub fn run(&self, seed: u64, monitor: &dyn Monitor) -> Result<Option<(Run, Layout)>> {
        let mut most: f64 = 0.0;
        let mut progress = |fraction: f64| {
            most = most.max(fraction);
            monitor.report(most)
        };
        let outcome = experiment::run(&self.0, seed, false, &mut progress).continue_value();
        Ok(outcome.transpose()?.map(|outcome| (outcome.run, outcome.layout)))
    }

    /// Sums up runs of this job.
    pub fn report(&self, runs: Vec<Run>) -> PourReport {
        PourReport::new(&self.0, runs, None)
    }

    /// The corners of each convex piece of a shape, in the shape's own coordinates; `None` if
    /// there is no such shape, or it is a box or round.
    pub fn piece_corners(&self, shape: usize) -> Option<Vec<Vec<[f64; 3]>>> {
        let part = self.0.parts.get(shape)?;
        let unit = self.0.unit / self.0.recipe.typical[shape];
        let own = |&corner: &DVec3| (part.turn.inverse() * corner * unit + part.centre).to_array();
        let corners = |convex: &Convex| match convex {
            Convex::Polytope(hull) => Some(hull.corners.iter().map(own).collect()),
            _ => None,
        };
        part.solid.pieces.iter().map(|piece| corners(&piece.convex)).collect()
    }
}

/// Runs by their index, and the layout of the first alone, since layouts can be large.
#[derive(Default)]
struct Finished {
    runs: Vec<(usize, Run)>,
    first: Option<(usize, Layout)>,
    recording: Option<Recording>,
}

impl Finished {
    fn add(&mut self, index: usize, Outcome { run, layout, recording, .. }: Outcome) {
        self.runs.push((index, run));
        if self.first.as_ref().is_none_or(|first| index < first.0) {
            self.first = Some((index, layout));
            self.recording = recording;
        }
    }
}
