//! The progress bar, and Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Monitor;
use crate::cli::command::Outcome;
use crate::cli::figures::{duration, rounded};

const STEPS: u64 = 10_000;
/// The share of the work that must be done before its pace says anything.
const LEAST_FOR_ESTIMATE: f64 = 0.01;

static STOP: AtomicBool = AtomicBool::new(false);

/// Shows progress on a terminal until it is dropped.
pub struct Watch(ProgressBar);

impl Watch {
    /// From now on, Ctrl-C asks the work to stop, and a second one ends the program at once.
    pub fn start(quiet: bool) -> Self {
        // Without a handler Ctrl-C still ends the program, so a failure is no reason to stop.
        let _ = ctrlc::set_handler(|| {
            if STOP.swap(true, Relaxed) {
                std::process::exit(Outcome::Interrupted as i32);
            }
        });
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(STEPS) };
        let style = ProgressStyle::with_template("[{bar:32}] {percent:>3}%  {left}  {msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        // From the pace of the whole job: that of the last seconds swings with each run's phases.
        let left = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
            let done = f64::from(state.fraction());
            if done >= LEAST_FOR_ESTIMATE {
                let _ = write!(
                    out,
                    "about {} left",
                    duration(state.elapsed().as_secs_f64() * (1.0 - done) / done)
                );
            }
        };
        Self(bar.with_style(style.with_key("left", left)).with_finish(ProgressFinish::AndClear))
    }
}

impl Monitor for Watch {
    fn improved(&self, best: f64) {
        self.0.set_message(format!("best {}", rounded(best, 6)));
    }

    fn report(&self, fraction: f64) -> ControlFlow<()> {
        self.0.set_position((fraction * STEPS as f64) as u64);
        if STOP.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
