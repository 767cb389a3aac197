//! A nesting from its options to its layout.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Error, Geometry, Layout, Monitor, Provenance, Result};
use glam::DVec2;
use serde::Serialize;

use crate::problem::Problem;
use crate::search::{Context, Search};
use crate::{Effort, NestOptions};

/// Trials in a round, for each thread if the clock sets the end.
const ROUND: usize = 16;
/// The seconds that are kept for each copy, to place it and write it to a file.
const SECONDS_PER_COPY: f64 = 3e-6;

/// The result of a nesting. It serialises to what `cairnpack nest --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NestReport {
    /// The number of parts on the strip.
    pub placed: usize,
    /// The number that are not.
    pub unplaced: usize,
    /// Of the strip, with its margins.
    pub length: f64,
    /// No strip with less than this length has the parts' area within its margins.
    pub length_bound: f64,
    /// A strip counts as one sheet.
    pub sheets: usize,
    /// The area of the parts over that of the strip.
    pub density: f64,
    /// The area of all parts, less their holes.
    pub part_area: f64,
    /// Whether the search was stopped; the layout is then the best so far.
    pub interrupted: bool,
    /// The strip, as a box from the origin, with its parts from left to right.
    #[serde(skip)]
    pub layout: Layout,
}

/// Lays the copies on the shortest strip that the search finds. `clock` gives the seconds since
/// the job began.
pub fn nest(
    options: &NestOptions,
    monitor: &dyn Monitor,
    clock: &(dyn Fn() -> f64 + Sync),
) -> Result<NestReport> {
    options.validate()?;
    let problem = Problem::new(options)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0)).build();
    let pool =
        pool.map_err(|e| Error::new(format!("threads won't start: {e}"), "ask for fewer"))?;
    let in_user_units = |length: f64| length * problem.unit + 2.0 * options.margin;

    let (interrupted, told) = (AtomicBool::new(false), AtomicU64::new(0));
    let share = |trials: u64| match options.effort {
        Effort::Seconds(seconds) => {
            clock() / (seconds - SECONDS_PER_COPY * options.copies as f64).max(seconds / 2.0 + 1e-9)
        }
        Effort::Iterations(iterations) => (trials as f64 + 1e-9) / iterations as f64,
    };
    let by_clock = matches!(options.effort, Effort::Seconds(_));
    let stop = || interrupted.load(Relaxed) || (by_clock && share(0) >= 1.0);
    let spent = |trials: u64, length: f64| {
        if told.swap(length.to_bits(), Relaxed) != length.to_bits() {
            monitor.improved(in_user_units(length));
        }
        let spent = share(trials);
        if monitor.report(spent.min(1.0)).is_break() {
            interrupted.store(true, Relaxed);
        }
        let has_no_waste = length * problem.height <= options.copies as f64 * (1.0 + 1e-10);
        if has_no_waste || interrupted.load(Relaxed) { 1.0 } else { spent }
    };
    let round = ROUND * if by_clock { pool.current_num_threads() } else { 2 };
    let search = Search {
        context: Context { problem: &problem, stop: &stop },
        seed: options.seed,
        round,
        spent: &spent,
    };
    let found = pool
        .install(|| search.run())
        .ok_or_else(|| Error::new("the part does not fit the strip", "use a higher one"))?;

    let mut strip = found.best.filled_in(usize::MAX);
    strip.poses.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    let length = in_user_units(strip.length());
    let origin = DVec2::splat(options.margin) - DVec2::X * strip.ends[0] * problem.unit;
    let container = Geometry::Box { size: vec![length, options.strip] };
    let mut layout = Layout::new(2, Some(container), vec![options.shape.clone()]);
    layout.placements = strip.poses.iter().map(|pose| problem.placement(pose, origin)).collect();
    layout.units = options.units;
    [layout.spacing, layout.margin] =
        [options.spacing, options.margin].map(|gap| (gap > 0.0).then_some(gap));
    let recorded = serde_json::to_value(options).unwrap_or_default();
    layout.provenance = Some(Provenance::new("nest", options.seed, recorded));
    let part_area = Metrics::of(&options.shape.geometry, 2).volume * options.copies as f64;
    Ok(NestReport {
        placed: layout.placements.len(),
        unplaced: options.copies - layout.placements.len(),
        length,
        length_bound: part_area / (options.strip - 2.0 * options.margin) + 2.0 * options.margin,
        sheets: 1,
        density: part_area / (length * options.strip),
        part_area,
        interrupted: interrupted.into_inner(),
        layout,
    })
}
