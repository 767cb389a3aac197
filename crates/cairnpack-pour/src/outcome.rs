//! The figures of a pile at rest, and its check.

use cairnpack_check::{CheckOptions, Problem, check, densities};
use cairnpack_core::{Layout, Result};

use crate::load::Load;
use crate::rim::sticks_out;
use crate::setup::{Pose, Setup};
use crate::{Limit, Recording, Run, deposit};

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
pub fn describe(setup: &Setup, seed: u64, bodies: &[Pose], settled: bool) -> (Run, Layout) {
    let top =
        |body: &Pose| setup.top_of(body) + setup.parts[body.item.part].shortfall * body.item.scale;
    let exact = deposit::is_exact(setup);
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
        level: (setup.container.level_of(foot, centre) * setup.unit).min(height),
        fits: overflow.is_none() && (is_complete || setup.options.count.is_none()),
        limited_by: limit,
        overlap: 0.0,
        settled,
    };
    (run, layout)
}
