//! What a job found.

use cairnpack_core::{Geometry, Layout, Unit};
use serde::{Deserialize, Serialize};

use crate::setup::Setup;
use crate::statistics::{self, Summary};
use crate::vessel::Access;
use crate::{Lid, Method, Recording, effort, experiment};

/// The result of [`pour`](crate::pour). It serialises to what `cairnpack pour --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PourReport {
    /// The count that 95% of fills reach. `None` for a single run, and when a `count` was given.
    pub safe_count: Option<usize>,
    /// Whether the figures come from `samples`, and not from real pours of the container.
    pub estimated: bool,
    /// How near the mean count, or with a `count` the mean height, is to the truth at 95%, as a
    /// share of it. `None` for a single run.
    pub precision: Option<f64>,
    /// How many the best plain grid holds; `None` for a mixture, and in any container but a box or
    /// a cylinder.
    pub grid_count: Option<usize>,
    /// The number of bodies under the lid.
    pub count: Option<Summary>,
    /// The volume of the bodies over that of the container.
    pub density: Option<Summary>,
    /// The solid fraction from two lengths above the floor to two below the pile's top, over the
    /// runs that have one.
    pub bed_density: Option<Summary>,
    /// The same, also two lengths clear of the walls.
    pub bulk_density: Option<Summary>,
    /// In a tube: the share of the bed that is empty; of the whole pile, if it is too low for a bed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voidage: Option<f64>,
    /// In a tube, if the unit of length is known: the bodies in a cubic metre of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces_per_m3: Option<f64>,
    /// The same for their surface, in square metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface_per_m3: Option<f64>,
    /// The mass of `safe_count` bodies, or of the `count` given. Needs a `part_mass`.
    pub mass: Option<f64>,
    /// Whether mass or space gives out first; `None` if a given `count` meets both. Needs a
    /// `part_mass`.
    pub limited_by: Option<Limit>,
    /// With a `count`: how likely it is that the lid closes on them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fits: Option<Fits>,
    /// The height of the pile's highest tip; `None` for an estimated fill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<Summary>,
    /// The height that the pile would have if it were levelled; `None` for an estimated fill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<Summary>,
    /// The rule that was kept; `None` for a deposition, and in a container without a mouth.
    pub lid: Option<Lid>,
    /// The coefficient of friction between the bodies; `None` for an exact deposition.
    pub friction: Option<f64>,
    /// Whether every run kept the promised overlap.
    pub overlap_met: bool,
    /// Whether the bodies were deposited exactly, and not moved by the engine.
    pub exact: bool,
    /// Whether the job was stopped; everything here is then about the runs that had finished.
    pub interrupted: bool,
    /// Each shape, as it was read and as the solver saw it.
    pub parts: Vec<PartReport>,
    /// Each finished real pour. An estimate has only the one that made its layout, if any.
    pub runs: Vec<Run>,
    /// The pours that an estimate is made from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samples: Vec<Sample>,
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
    /// The height of a level, even pile with the same centre of mass.
    pub level: f64,
    /// Whether the whole pile is below the rim, and a given count all went in.
    pub fits: bool,
    /// What ended the pour; `None` if a given count fits.
    pub limited_by: Option<Limit>,
    /// The worst overlap or protrusion of the true shapes, as a fraction of the smaller gauge.
    pub overlap: f64,
    /// Whether the pile came to rest.
    pub settled: bool,
}

/// A pour in a smaller copy of the container.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The sides of the copy's bounding box.
    pub size: Vec<f64>,
    /// The number of bodies that it held.
    pub count: usize,
}

/// How likely it is that a given number fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fits {
    /// The share of runs that fit.
    pub probability: f64,
    /// Its 95% interval: Wilson's, or for an estimate what the ends of the count's interval give.
    pub ci95: [f64; 2],
}

/// What limits the count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Whether a neck keeps it out of a part of the container.
    pub shut_out: bool,
    /// The number of convex pieces.
    pub pieces: usize,
    /// The greatest distance found from the pieces' surface to the true shape, as a length.
    pub error: f64,
    /// What the pieces add to the volume, as a fraction of it.
    pub added_volume: f64,
}

impl PourReport {
    /// Sums up real pours.
    pub(crate) fn new(setup: &Setup, runs: Vec<Run>) -> Self {
        let options = setup.options;
        let column =
            |value: fn(&Run) -> Option<f64>| runs.iter().filter_map(value).collect::<Vec<_>>();
        let fraction = |value| statistics::summary(&column(value)).map(Summary::as_fraction);
        let height = |value| {
            let heights = column(value);
            let p95 = statistics::upper_prediction(&heights).filter(|_| options.count.is_some());
            // A rule that takes off what sticks out cuts the heights off at the rim.
            let is_cut = options.method == Method::Dynamics
                && options.lid != Lid::Untouched
                && runs.iter().all(|run| run.fits);
            let p95 =
                p95.map(|p95| if is_cut { p95.min(setup.vessel.height * setup.unit) } else { p95 });
            statistics::summary(&heights).map(|own| Summary { p95, ..own })
        };
        let counts = column(|run| Some(run.count as f64));
        let count = statistics::summary(&counts);
        let ended_by = |limit| runs.iter().filter(|run| run.limited_by == Some(limit)).count();
        let (by_mass, by_space) = (ended_by(Limit::Mass), ended_by(Limit::Space));
        let least = count.map(|count| count.min as usize);
        let safe_count = match statistics::safe_count(&counts, by_space == 0) {
            _ if options.count.is_some() => None,
            // A mass limit hides the upper part of the spread, so the lower looks too narrow.
            safe if by_mass > 0 && by_space > 0 => safe.min(least),
            safe => safe,
        };
        let quoted = options.count.or(safe_count).or(least);
        let mass = mean_mass(setup, &runs).zip(quoted).map(|(each, quoted)| each * quoted as f64);
        let limit = match options.count {
            Some(_) if by_mass > 0 => Some(Limit::Mass),
            _ => (by_space > 0).then_some(Limit::Space).or((by_mass > 0).then_some(Limit::Mass)),
        };
        let fitting = runs.iter().filter(|run| run.fits).count();
        let exact = experiment::is_exact(setup);
        let below_level = |run: &Run| {
            let room =
                setup.vessel.volume_below(run.level / setup.unit) * libm::pow(setup.unit, 3.0);
            (run.count > 0).then(|| run.volumes.iter().sum::<f64>() / room)
        };
        let of_piles =
            statistics::summary(&runs.iter().filter_map(below_level).collect::<Vec<_>>());
        let mut report = Self {
            safe_count,
            estimated: false,
            precision: effort::precision_of(setup, &runs),
            grid_count: crate::grid::count(setup),
            count,
            density: fraction(|run| Some(run.density)),
            bed_density: fraction(|run| run.bed_density),
            bulk_density: fraction(|run| run.bulk_density),
            voidage: None,
            pieces_per_m3: None,
            surface_per_m3: None,
            mass,
            limited_by: mass.and(limit),
            fits: (options.count.is_some() && !runs.is_empty()).then(|| Fits {
                probability: fitting as f64 / runs.len() as f64,
                ci95: statistics::wilson(fitting, runs.len()),
            }),
            height: height(|run| Some(run.height)),
            level: height(|run| Some(run.level)),
            lid: (options.method == Method::Dynamics && setup.vessel.has_mouth())
                .then_some(options.lid),
            friction: (!exact).then_some(options.friction),
            overlap_met: runs.iter().all(|run| run.overlap <= options.overlap),
            exact,
            interrupted: false,
            parts: (setup.parts.iter().enumerate())
                .map(|(shape, part)| {
                    let counts: Vec<f64> = runs
                        .iter()
                        .filter_map(|run| Some(*run.counts.get(shape)? as f64))
                        .collect();
                    let shut_out = !matches!(setup.access[shape], Access::Everywhere);
                    PartReport {
                        count: statistics::summary(&counts),
                        shut_out,
                        ..part.report.clone()
                    }
                })
                .collect(),
            runs,
            samples: Vec::new(),
            layout: None,
            recording: None,
        };
        if let Some(density) = report.bed_density.or(of_piles) {
            report.describe_bed(setup, density.mean);
        }
        report
    }

    /// Gives a tube the figures by which packed beds are compared.
    pub(crate) fn describe_bed(&mut self, setup: &Setup, density: f64) {
        if !matches!(setup.options.container, Geometry::Cylinder { .. }) {
            return;
        }
        self.voidage = Some((1.0 - density).max(0.0));
        let Some(units) = setup.options.units else { return };
        let metres = setup.unit * units.in_units_of(Unit::Metre);
        let pieces = density / (setup.mean(|part| part.volume, 3) * metres * metres * metres);
        let surface = setup.mean(|part| 2.0 * part.volume / part.thickness, 2) * metres * metres;
        (self.pieces_per_m3, self.surface_per_m3) = (Some(pieces), Some(pieces * surface));
    }
}

/// The mean mass of the bodies that stayed, of which fewer are large than in the mix.
fn mean_mass(setup: &Setup, runs: &[Run]) -> Option<f64> {
    let bodies = runs.iter().map(|run| run.count).sum::<usize>() as f64;
    let share = |shape: usize| {
        let volume: f64 = runs.iter().filter_map(|run| run.volumes.get(shape)).sum();
        Some(volume / setup.parts[shape].report.volume / bodies * setup.mass_of(shape)?)
    };
    let each =
        if bodies > 0.0 { (0..setup.parts.len()).map(share).sum() } else { setup.mean_mass() };
    each.filter(|_| !runs.is_empty())
}
