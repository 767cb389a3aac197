//! One run: pour, settle, close the lid, and hold the pile to the promised overlap.

use std::ops::ControlFlow;

use cairnpack_core::queries::{CheckOptions, Problem, check, densities};
use cairnpack_core::{Layout, Result};
use glam::DVec3;

use crate::Run;
use crate::pile::{Body, Feed, Pile, Progress};
use crate::setup::Setup;

/// A body that is above the rim by less than this share of the promised overlap is inside, so
/// that an exact fit isn't lost to rounding.
const LID_SLACK: f64 = 0.02;
/// How often a pile that overlaps too much is stiffened and settled again.
const MAX_REPAIRS: usize = 7;
/// Bodies that overlap by more gauges than this, half a sheet's thickness, may have crossed.
const TANGLED: f64 = 0.05;

/// Makes the experiment once, unless `progress` stops it.
pub fn run(
    setup: &Setup,
    seed: u64,
    progress: &mut Progress,
) -> ControlFlow<(), Result<(Run, Layout)>> {
    let options = setup.options;
    let (mut pile, mut feed) = (Pile::new(setup), Feed::new(seed));
    match options.count {
        Some(count) => feed.pour(&mut pile, count, progress)?,
        None => {
            // A heap sinks as it settles, so it is topped up once.
            for _ in 0..2 {
                feed.heap(&mut pile, progress)?;
                pile.settle(true, progress)?;
            }
            skim(&mut pile, setup);
        }
    }
    let mut tolerance = CheckOptions::default();
    tolerance.tolerance = options.overlap;
    let mut repairs = 0;
    loop {
        let mut settled = pile.settle(false, progress)?;
        while options.count.is_none() && skim(&mut pile, setup) {
            settled = pile.settle(false, progress)?;
        }
        let fits = above_rim(&pile, setup).is_empty();
        let top = |body: &Body| pile.top_of(body) + setup.parts[body.part].shortfall;
        let raised =
            if fits { 0.0 } else { pile.bodies().map(|(_, body)| top(body)).fold(0.0, f64::max) };
        let layout = setup.layout(pile.bodies().map(|(_, body)| body), raised, seed);
        let report = match check(&layout, &tolerance) {
            Ok(report) => report,
            Err(error) => return ControlFlow::Continue(Err(error.at("the poured pile"))),
        };
        if report.valid || repairs == MAX_REPAIRS {
            let found = densities(&layout);
            let run = Run {
                seed,
                count: report.count,
                counts: (0..setup.parts.len())
                    .map(|shape| layout.placements.iter().filter(|p| p.shape == shape).count())
                    .collect(),
                density: found.overall.unwrap_or(0.0),
                bed_density: found.bed,
                bulk_density: found.bulk,
                height: found.height.unwrap_or(0.0),
                fits,
                overlap: report.overlap.max(report.protrusion),
                settled,
            };
            return ControlFlow::Continue(Ok((run, layout)));
        }
        repair(&mut pile, &mut feed, &report.problems, repairs, progress)?;
        repairs += 1;
    }
}

fn above_rim(pile: &Pile, setup: &Setup) -> Vec<usize> {
    let sticks_out = |body: &Body| {
        let part = &setup.parts[body.part];
        let rim = setup.vessel.height + LID_SLACK * setup.options.overlap.min(0.005) * part.gauge;
        body.position.z + part.solid.reach > rim && pile.top_of(body) > rim
    };
    pile.bodies().filter(|(_, body)| sticks_out(body)).map(|(id, _)| id).collect()
}

/// The lid rule: removes whatever isn't wholly inside, and says whether there was anything.
fn skim(pile: &mut Pile, setup: &Setup) -> bool {
    let out = above_rim(pile, setup);
    pile.remove(&out);
    !out.is_empty()
}

/// Stiffens the contacts and frees the bodies around each problem, more of them each `round`.
/// Of two that have crossed, which no stiffness can part, the later is poured again.
fn repair(
    pile: &mut Pile,
    feed: &mut Feed,
    problems: &[Problem],
    round: usize,
    progress: &mut Progress,
) -> ControlFlow<()> {
    let bodies: Vec<(usize, &Body)> = pile.bodies().collect();
    let spots: Vec<DVec3> = problems.iter().map(|p| bodies[p.bodies[0]].1.position).collect();
    let tangled = problems.iter().filter(|problem| problem.depth > TANGLED && round > 0);
    let mut later: Vec<usize> =
        tangled.filter_map(|problem| problem.bodies.iter().max().copied()).collect();
    later.sort_unstable();
    later.dedup();
    let (ids, parts): (Vec<usize>, Vec<usize>) =
        later.iter().map(|&i| (bodies[i].0, bodies[i].1.part)).unzip();

    let reach = 2.0 * f64::from(1 << round);
    pile.thaw(|body| spots.iter().any(|spot| spot.distance(body.position) < reach));
    pile.stiffen();
    if !ids.is_empty() {
        pile.remove(&ids);
        feed.pour_again(pile, parts, progress)?;
    }
    ControlFlow::Continue(())
}
