//! What a job found.

use cairnpack_core::Layout;
use serde::{Deserialize, Serialize};

use crate::Recording;
use crate::setup::Setup;
use crate::statistics::{self, Summary};

/// The result of [`pour`](crate::pour). It serialises to what `cairnpack pour --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PourReport {
    /// The count that 95% of fills reach, or that the mass limit allows if that is less. `None`
    /// for a single run, and when a `count` was given.
    pub safe_count: Option<usize>,
    /// How many the best plain grid holds; `None` for a mixture, and in any container but a box or
    /// a cylinder.
    pub grid_count: Option<usize>,
    /// The number of bodies under the lid, whatever they weigh.
    pub count: Option<Summary>,
    /// The volume of the bodies over that of the container.
    pub density: Option<Summary>,
    /// The solid fraction from two lengths above the floor to two below the pile's top, over the
    /// runs that have one.
    pub bed_density: Option<Summary>,
    /// The same, also two lengths clear of the walls.
    pub bulk_density: Option<Summary>,
    /// The mass of `safe_count` bodies, or of the `count` given. Needs a `part_mass`.
    pub mass: Option<f64>,
    /// Whether mass or space gives out first; `None` if a given `count` meets both. Needs a
    /// `part_mass`.
    pub limited_by: Option<Limit>,
    /// With a `count`: how likely it is that the pile stays below the rim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fits: Option<Fits>,
    /// With a `count`: the height of the pile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<Summary>,
    /// Whether every run kept the promised overlap.
    pub overlap_met: bool,
    /// Whether the bodies were deposited exactly, and not moved by the engine.
    pub exact: bool,
    /// Whether the job was stopped; everything here is then about the runs that had finished.
    pub interrupted: bool,
    /// Each shape, as it was read and as the solver saw it.
    pub parts: Vec<PartReport>,
    /// Each finished run.
    pub runs: Vec<Run>,
    /// The pile of the first of `runs`.
    #[serde(skip)]
    pub layout: Option<Layout>,
    /// How that pile came about, if `record` was set and the job's first run was finished.
    #[serde(skip)]
    pub recording: Option<Recording>,
}

/// One experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The seed that repeats it as a job's first run.
    pub seed: u64,
    /// The number of bodies.
    pub count: usize,
    /// The number of each shape.
    pub counts: Vec<usize>,
    /// The volume of all bodies of each shape; in 2D, their area.
    pub volumes: Vec<f64>,
    /// The volume of the bodies over that of the container, raised if the pile overflows.
    pub density: f64,
    /// `None` where less than one length of bed is left.
    pub bed_density: Option<f64>,
    /// `None` where less than one length of bulk is left.
    pub bulk_density: Option<f64>,
    /// The height of the pile's highest point.
    pub height: f64,
    /// Whether the whole pile is below the rim, and a given count all went in.
    pub fits: bool,
    /// The worst overlap or protrusion of the true shapes, as a fraction of the smaller gauge.
    pub overlap: f64,
    /// Whether the pile came to rest.
    pub settled: bool,
}

/// How likely it is that a given number fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fits {
    /// The share of runs that fit.
    pub probability: f64,
    /// Wilson's 95% interval.
    pub ci95: [f64; 2],
}

/// What limits the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The container is full first.
    Space,
    /// The mass limit is reached first.
    Mass,
}

/// A shape's sizes, and how closely the solver's convex pieces follow it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartReport {
    /// The shape's name.
    pub name: String,
    /// How many of this shape a run holds.
    pub count: Option<Summary>,
    /// The sides of its bounding box.
    pub size: Vec<f64>,
    /// Its true volume; in 2D, its area.
    pub volume: f64,
    /// What overlaps are fractions of: its length, or ten times its thickness if that is less.
    pub gauge: f64,
    /// The number of convex pieces.
    pub pieces: usize,
    /// The greatest distance found from the pieces' surface to the true shape, as a length.
    pub error: f64,
    /// What the pieces add to the volume, as a fraction of it.
    pub added_volume: f64,
}

impl PourReport {
    pub(crate) fn new(setup: &Setup, runs: Vec<Run>, layout: Option<Layout>) -> Self {
        let options = setup.options;
        let column =
            |value: fn(&Run) -> Option<f64>| runs.iter().filter_map(value).collect::<Vec<_>>();
        let (counts, heights) =
            (column(|run| Some(run.count as f64)), column(|run| Some(run.height)));
        let count = statistics::summary(&counts);
        let safe_count = statistics::safe_count(&counts).filter(|_| options.count.is_none());
        let quoted = safe_count.or(count.map(|count| count.min as usize));
        let load = quoted.and_then(|quoted| Load::of(setup, &runs, quoted));
        let asked = options.count.is_some() && !runs.is_empty();
        let fitting = runs.iter().filter(|run| run.fits).count();
        let p95 = statistics::upper_prediction(&heights);
        Self {
            safe_count: safe_count.map(|safe| load.map_or(safe, |load| load.count)),
            grid_count: crate::grid::count(setup),
            count,
            density: statistics::summary(&column(|run| Some(run.density))),
            bed_density: statistics::summary(&column(|run| run.bed_density)),
            bulk_density: statistics::summary(&column(|run| run.bulk_density)),
            mass: load.map(|load| load.mass),
            limited_by: load.and_then(|load| load.limit),
            fits: asked.then(|| Fits {
                probability: fitting as f64 / runs.len() as f64,
                ci95: statistics::wilson(fitting, runs.len()),
            }),
            height: statistics::summary(&heights).filter(|_| asked).map(|h| Summary { p95, ..h }),
            overlap_met: runs.iter().all(|run| run.overlap <= options.overlap),
            exact: options.method == crate::Method::Deposit && crate::deposit::is_exact(setup),
            interrupted: runs.len() < options.runs,
            parts: (setup.parts.iter().enumerate())
                .map(|(shape, part)| {
                    let counts: Vec<f64> = runs
                        .iter()
                        .filter_map(|run| Some(*run.counts.get(shape)? as f64))
                        .collect();
                    PartReport { count: statistics::summary(&counts), ..part.report.clone() }
                })
                .collect(),
            runs,
            layout,
            recording: None,
        }
    }
}

/// The contents once the mass limit is heeded.
#[derive(Clone, Copy)]
struct Load {
    count: usize,
    mass: f64,
    limit: Option<Limit>,
}

impl Load {
    fn of(setup: &Setup, runs: &[Run], by_space: usize) -> Option<Self> {
        let (options, parts) = (setup.options, &setup.parts);
        // The lid takes more of the large bodies, so the mean is that of the bodies that stayed.
        let bodies = runs.iter().map(|run| run.count).sum::<usize>() as f64;
        let share = |shape: usize| {
            let volume: f64 = runs.iter().filter_map(|run| run.volumes.get(shape)).sum();
            Some(volume / parts[shape].report.volume / bodies * setup.mass_of(shape)?)
        };
        let each = if bodies > 0.0 { (0..parts.len()).map(share).sum() } else { setup.mass_of(0) }?;
        // The slack lets three parts of 0.1 make 0.3.
        let by_mass =
            options.max_mass.map_or(usize::MAX, |most| (most / each * (1.0 + 1e-12)) as usize);
        let count = options.count.unwrap_or(by_space.min(by_mass));
        let full = options.count.is_none() || runs.iter().any(|run| !run.fits);
        let limit =
            if by_mass < by_space { Some(Limit::Mass) } else { full.then_some(Limit::Space) };
        Some(Self { count, mass: each * count as f64, limit })
    }
}
