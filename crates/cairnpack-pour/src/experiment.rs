//! One run, by whichever method, and the figures of its pile.

use std::ops::ControlFlow;

use cairnpack_core::queries::{CheckOptions, Problem, check, densities};
use cairnpack_core::{Layout, Result};

use crate::load::Load;
use crate::setup::{Pose, Setup};
use crate::{Limit, Method, Recording, Run, deposit, dynamics, pile};

/// Reports the fraction of a run that is done, and says whether to go on.
pub type Progress<'a> = dyn FnMut(f64) -> ControlFlow<()> + 'a;

/// In the engine, a body that is above the rim by less than this share of the promised overlap is
/// inside, so that an exact fit isn't lost to rounding.
const LID_SLACK: f64 = 0.02;
/// The same for exact deposition, in gauges.
pub const EXACT_LID_SLACK: f64 = 1e-8;

/// Makes the experiment once, unless `progress` stops it.
pub fn run(
    setup: &Setup,
    seed: u64,
    record: bool,
    progress: &mut Progress,
) -> ControlFlow<(), Result<Outcome>> {
    if setup.options.method == Method::Dynamics {
        return dynamics::run(setup, seed, record, progress);
    }
    let (bodies, settled) = deposited(setup, seed, progress)?;
    let recording = record.then(|| Recording::of_deposit(setup, &bodies));
    let outcome = Outcome::of(setup, seed, &bodies, settled);
    ControlFlow::Continue(outcome.map(|outcome| Outcome { recording, ..outcome }))
}

/// Fills the container once for its figures alone, without the last of the settling or the check.
pub fn sample(
    setup: &Setup,
    seed: u64,
    progress: &mut Progress,
) -> ControlFlow<(), (Run, Vec<Pose>)> {
    let (bodies, settled) = match setup.options.method {
        Method::Dynamics => dynamics::sample(setup, seed, progress)?,
        Method::Deposit => deposited(setup, seed, progress)?,
    };
    ControlFlow::Continue((describe(setup, seed, &bodies, settled).0, bodies))
}

fn deposited(
    setup: &Setup,
    seed: u64,
    progress: &mut Progress,
) -> ControlFlow<(), (Vec<Pose>, bool)> {
    match is_exact(setup) {
        true => ControlFlow::Continue((deposit::run(setup, seed, progress)?, true)),
        false => pile::one_by_one(setup, seed, progress),
    }
}

/// Whether the bodies are deposited exactly, and not moved by the engine.
pub fn is_exact(setup: &Setup) -> bool {
    setup.options.method == Method::Deposit && deposit::is_exact(setup)
}

/// Whether a body reaches above the rim, by more than the rounding of an `exact` method or of the
/// engine.
pub fn sticks_out(setup: &Setup, body: &Pose, exact: bool) -> bool {
    let slack = if exact { EXACT_LID_SLACK } else { LID_SLACK * setup.options.overlap.min(0.005) };
    let part = setup.scaled(body.item);
    let rim = setup.vessel.height + slack * part.gauge();
    body.position.z + part.reach() > rim && setup.top_of(body) > rim
}

/// A pile at rest, checked on its true shapes.
pub struct Outcome {
    pub run: Run,
    pub layout: Layout,
    pub problems: Vec<Problem>,
    pub recording: Option<Recording>,
}

impl Outcome {
    pub fn of(setup: &Setup, seed: u64, bodies: &[Pose], settled: bool) -> Result<Self> {
        let (run, layout) = describe(setup, seed, bodies, settled);
        let mut tolerance = CheckOptions::default();
        tolerance.tolerance = setup.options.overlap;
        let report = check(&layout, &tolerance).map_err(|error| error.at("the poured pile"))?;
        let run = Run { overlap: report.overlap.max(report.protrusion), ..run };
        Ok(Self { run, layout, problems: report.problems, recording: None })
    }
}

/// A pile's figures, but for its overlap, and its layout.
fn describe(setup: &Setup, seed: u64, bodies: &[Pose], settled: bool) -> (Run, Layout) {
    let top =
        |body: &Pose| setup.top_of(body) + setup.parts[body.item.part].shortfall * body.item.scale;
    let exact = is_exact(setup);
    let overflow =
        bodies.iter().filter(|body| sticks_out(setup, body, exact)).map(top).reduce(f64::max);
    let layout = setup.layout(bodies, overflow.unwrap_or(0.0), seed);

    let (mut counts, mut volumes) = (vec![0; setup.parts.len()], vec![0.0; setup.parts.len()]);
    let (mut load, mut moment) = (Load::default(), 0.0);
    for (body, placement) in bodies.iter().zip(&layout.placements) {
        let size: f64 = (0..setup.dimension).map(|_| placement.scale).product();
        let volume = size * setup.parts[placement.shape].report.volume;
        counts[placement.shape] += 1;
        volumes[placement.shape] += volume;
        moment += volume * body.position.z;
        load.add(setup, body.item);
    }
    let found = densities(&layout);
    let height = found.height.unwrap_or(0.0);
    let centre = moment / volumes.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let lowest = bodies.iter().min_by(|a, b| a.position.z.total_cmp(&b.position.z));
    let bottom =
        |body: &Pose| body.position.z + setup.scaled(body.item).bounds(body.rotation).low.z;
    let foot = lowest.map_or(0.0, bottom).max(0.0);
    let is_complete = setup.options.count == Some(bodies.len());
    let limit = match load.is_at_mass_limit(setup) && !is_complete {
        true => Some(Limit::Mass),
        false => (!is_complete || overflow.is_some()).then_some(Limit::Space),
    };
    let run = Run {
        seed,
        count: bodies.len(),
        counts,
        volumes,
        density: found.overall.unwrap_or(0.0),
        bed_density: found.bed,
        bulk_density: found.bulk,
        height,
        level: (setup.vessel.level_of(foot, centre) * setup.unit).min(height),
        fits: overflow.is_none() && (is_complete || setup.options.count.is_none()),
        limited_by: limit,
        overlap: 0.0,
        settled,
    };
    (run, layout)
}
