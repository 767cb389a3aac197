//! One run, by whichever method, and the figures of its pile.

use std::ops::ControlFlow;

use cairnpack_core::queries::{CheckOptions, Problem, check, densities};
use cairnpack_core::{Layout, Result};

use crate::setup::{Pose, Setup};
use crate::{Method, Recording, Run, deposit, dynamics, pile};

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
    let ((bodies, settled), exact) = match setup.options.method {
        Method::Dynamics => return dynamics::run(setup, seed, record, progress),
        Method::Deposit if deposit::is_exact(setup) => {
            ((deposit::run(setup, seed, progress)?, true), true)
        }
        Method::Deposit => (pile::one_by_one(setup, seed, progress)?, false),
    };
    let recording = record.then(|| Recording::of_deposit(setup, &bodies));
    let outcome = Outcome::of(setup, seed, &bodies, settled, exact);
    ControlFlow::Continue(outcome.map(|outcome| Outcome { recording, ..outcome }))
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
    pub fn of(
        setup: &Setup,
        seed: u64,
        bodies: &[Pose],
        settled: bool,
        exact: bool,
    ) -> Result<Self> {
        let top = |body: &Pose| {
            setup.top_of(body) + setup.parts[body.item.part].shortfall * body.item.scale
        };
        let overflow =
            bodies.iter().filter(|body| sticks_out(setup, body, exact)).map(top).reduce(f64::max);
        let layout = setup.layout(bodies, overflow.unwrap_or(0.0), seed);
        let mut tolerance = CheckOptions::default();
        tolerance.tolerance = setup.options.overlap;
        let report = check(&layout, &tolerance).map_err(|error| error.at("the poured pile"))?;

        let (mut counts, mut sizes) = (vec![0; setup.parts.len()], vec![0.0; setup.parts.len()]);
        for placement in &layout.placements {
            counts[placement.shape] += 1;
            sizes[placement.shape] +=
                (0..setup.dimension).map(|_| placement.scale).product::<f64>();
        }
        let found = densities(&layout);
        let run = Run {
            seed,
            count: report.count,
            counts,
            volumes: sizes
                .iter()
                .zip(&setup.parts)
                .map(|(sum, part)| sum * part.report.volume)
                .collect(),
            density: found.overall.unwrap_or(0.0),
            bed_density: found.bed,
            bulk_density: found.bulk,
            height: found.height.unwrap_or(0.0),
            fits: overflow.is_none()
                && setup.options.count.is_none_or(|count| count == bodies.len()),
            overlap: report.overlap.max(report.protrusion),
            settled,
        };
        Ok(Self { run, layout, problems: report.problems, recording: None })
    }
}
