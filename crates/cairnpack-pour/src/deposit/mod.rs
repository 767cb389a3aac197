//! Exact deposition: one body at a time falls, pivots and rolls to its first stable place.

use std::ops::ControlFlow;

use crate::experiment::Progress;
use crate::setup::{Pose, Setup};

/// Whether this job's shapes and container have an exact method. Other jobs go through the engine.
pub fn is_exact(_: &Setup) -> bool {
    false
}

/// The bodies of one run, in the order in which they came to rest.
pub fn run(_: &Setup, _: u64, _: &mut Progress) -> ControlFlow<(), Vec<Pose>> {
    ControlFlow::Continue(Vec::new())
}
