//! One run, by whichever method, and the figures of its pile.

use std::ops::ControlFlow;

use cairnpack_core::Result;

use crate::outcome::{Outcome, describe};
use crate::progress::Progress;
use crate::setup::{Pose, Setup};
use crate::{Method, Recording, Run, deposit, dynamics, pile};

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
    match deposit::is_exact(setup) {
        true => ControlFlow::Continue((deposit::run(setup, seed, progress)?, true)),
        false => pile::one_by_one(setup, seed, progress),
    }
}
