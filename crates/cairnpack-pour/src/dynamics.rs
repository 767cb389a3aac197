//! A run with every body moving: pour, shake, close the lid, and hold the pile to the promised
//! overlap.

use std::ops::ControlFlow;

use cairnpack_core::Result;
use cairnpack_core::queries::Problem;
use cairnpack_core::random::Random;
use glam::DVec3;

use crate::experiment::{Outcome, Progress, sticks_out};
use crate::pile::{Body, Feed, Pile};
use crate::setup::{Pose, Setup};
use crate::supply::Item;

/// How often a pile that overlaps too much is stiffened and settled again.
const MAX_REPAIRS: usize = 7;
/// Bodies that overlap by more gauges than this, half a sheet's thickness, may have crossed.
const TANGLED: f64 = 0.05;
/// A few overlaps that outlast this many repairs are not for want of stiffness.
const STUBBORN_ROUND: usize = 3;
/// A pour takes about as long as this many taps.
const TAPS_PER_POUR: f64 = 2.0;

pub fn run(
    setup: &Setup,
    seed: u64,
    record: bool,
    progress: &mut Progress,
) -> ControlFlow<(), Result<Outcome>> {
    let options = setup.options;
    let (mut pile, mut feed) = (Pile::new(setup), Feed::new(setup, seed));
    if record {
        pile.record();
    }
    let work = TAPS_PER_POUR + options.shake as f64;
    let mut pouring = |done: f64| progress(done * TAPS_PER_POUR / work);
    match options.count {
        Some(count) => feed.pour(&mut pile, count, &mut pouring)?,
        // A heap sinks as it settles, so it is topped up once.
        None => (0..2).try_for_each(|_| top_up(&mut pile, &mut feed, &mut pouring))?,
    }
    let mut random = Random::new(seed.rotate_left(32) ^ 1);
    for tap in 0..options.shake {
        let mut shaking = |_| progress((TAPS_PER_POUR + tap as f64) / work);
        pile.tap(&mut random, &mut shaking)?;
        match options.count {
            Some(_) => {}
            // The next tap comes before the new bodies are at rest.
            None if tap + 1 < options.shake => feed.heap(&mut pile, &mut shaking)?,
            None => top_up(&mut pile, &mut feed, &mut shaking)?,
        }
    }
    if options.count.is_none() {
        skim(&mut pile, setup);
    }
    let mut repairs = 0;
    loop {
        let mut settled = pile.settle(false, progress)?;
        while options.count.is_none() && skim(&mut pile, setup) {
            settled = pile.settle(false, progress)?;
        }
        let bodies: Vec<Pose> = pile.bodies().map(|(_, body)| body.pose()).collect();
        match Outcome::of(setup, seed, &bodies, settled, false) {
            Ok(Outcome { problems, .. }) if !problems.is_empty() && repairs < MAX_REPAIRS => {
                repair(&mut pile, &mut feed, &problems, repairs, progress)?;
            }
            outcome => {
                let recording = pile.recording();
                return ControlFlow::Continue(outcome.map(|own| Outcome { recording, ..own }));
            }
        }
        repairs += 1;
    }
}

fn top_up(pile: &mut Pile, feed: &mut Feed, progress: &mut Progress) -> ControlFlow<()> {
    feed.heap(pile, progress)?;
    pile.settle(true, progress).map_continue(drop)
}

/// The lid rule: removes whatever isn't wholly inside, and says whether there was anything.
fn skim(pile: &mut Pile, setup: &Setup) -> bool {
    let out = pile.bodies().filter(|(_, body)| sticks_out(setup, &body.pose(), false));
    let out: Vec<usize> = out.map(|(id, _)| id).collect();
    pile.remove(&out);
    !out.is_empty()
}

/// Stiffens the contacts and frees the bodies around each problem, more of them each `round`.
/// Of two that no stiffness parts, as when they have crossed, the later is poured again.
fn repair(
    pile: &mut Pile,
    feed: &mut Feed,
    problems: &[Problem],
    round: usize,
    progress: &mut Progress,
) -> ControlFlow<()> {
    let bodies: Vec<(usize, &Body)> = pile.bodies().collect();
    let spots: Vec<DVec3> = problems.iter().map(|p| bodies[p.bodies[0]].1.position).collect();
    let stubborn = round >= STUBBORN_ROUND && problems.len() <= 2 + bodies.len() / 100;
    let tangled =
        problems.iter().filter(|problem| (problem.depth > TANGLED && round > 0) || stubborn);
    let mut later: Vec<usize> =
        tangled.filter_map(|problem| problem.bodies.iter().max().copied()).collect();
    later.sort_unstable();
    later.dedup();
    let (ids, items): (Vec<usize>, Vec<Item>) =
        later.iter().map(|&i| (bodies[i].0, bodies[i].1.pose().item)).unzip();

    let reach = 2.0 * f64::from(1 << round);
    pile.thaw(|body| spots.iter().any(|spot| spot.distance(body.position) < reach));
    pile.stiffen();
    if !ids.is_empty() {
        pile.remove(&ids);
        feed.pour_again(pile, items, progress)?;
    }
    ControlFlow::Continue(())
}
