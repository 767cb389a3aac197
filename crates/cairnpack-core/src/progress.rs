//! How long work reports its progress and learns that it should stop.

use std::ops::ControlFlow;

/// Watches long work. It is called often, from any thread, so it should be quick.
///
/// Any `Fn(f64) -> ControlFlow<()>` that can be shared between threads is a monitor.
pub trait Monitor: Sync {
    /// Takes the estimated fraction done, from 0 to 1. `Break` stops the work, which then returns
    /// what it has finished.
    fn report(&self, fraction: f64) -> ControlFlow<()>;

    /// Takes the best result of a search whenever that improves: for a nesting, the strip's length.
    fn improved(&self, _best: f64) {}
}

impl<F: Fn(f64) -> ControlFlow<()> + Sync> Monitor for F {
    fn report(&self, fraction: f64) -> ControlFlow<()> {
        self(fraction)
    }
}

/// The monitor that never stops anything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Monitor for Unwatched {
    fn report(&self, _: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
