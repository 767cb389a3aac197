//! Ctrl-C, SIGTERM and SIGHUP: work that can stop is stopped and saved, and no draft is left.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use cairnpack_io::discard_drafts;

use crate::cli::command::Outcome;

static IS_HEEDED: AtomicBool = AtomicBool::new(false);
static STOP: AtomicBool = AtomicBool::new(false);

/// From now on, a signal only asks the work to stop.
pub fn heed() {
    IS_HEEDED.store(true, Relaxed);
}

pub fn is_stopped() -> bool {
    STOP.load(Relaxed)
}

/// Only a second Ctrl-C cuts the saving short: a closing terminal and `timeout` send theirs twice.
fn must_end(is_ctrl_c: bool) -> bool {
    let is_repeated = STOP.swap(true, Relaxed);
    !IS_HEEDED.load(Relaxed) || is_repeated && is_ctrl_c
}

fn exit() {
    std::process::exit(Outcome::Interrupted as i32);
}

/// Without handlers a signal still ends the program, so a failure is no reason to stop.
#[cfg(unix)]
pub fn listen() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    let wanted =
        [SIGINT, SIGTERM, SIGXFSZ].into_iter().chain((!is_under_nohup()).then_some(SIGHUP));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        // A file that outgrows the user's limit then fails as on a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            if must_end(signal == SIGINT) {
                discard_drafts(|| {
                    // A shell breaks off its loop only if the signal itself ends the program.
                    if !IS_HEEDED.load(Relaxed) {
                        let _ = signal_hook::low_level::emulate_default_handler(signal);
                    }
                    exit();
                });
            }
        }
    });
}

#[cfg(not(unix))]
pub fn listen() {
    let _ = ctrlc::set_handler(|| {
        if must_end(true) {
            discard_drafts(exit);
        }
    });
}

/// Whether SIGHUP is to be ignored. Only Linux tells that to safe code; elsewhere it shows in that
/// `nohup` takes the output off the terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
    ignored.map_or_else(|| !std::io::stdout().is_terminal(), |mask| mask & 1 == 1)
}
