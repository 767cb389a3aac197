//! The solver's settings, derived from the shapes and the promise about overlap.

use crate::protocol::FIRM_FRICTION;
use crate::setup::Setup;

/// The seconds between two looks at the pile.
pub const TICK: f64 = 0.1;

/// Contacts of this frequency, in hertz, keep overlaps below this depth, in lengths.
const BASE_FREQUENCY: f64 = 95.0;
const BASE_DEPTH: f64 = 0.005;
/// Stiffer contacts than this many times the base are lost in 32-bit rounding.
const MAX_STIFFNESS: f64 = 16.0;
/// How far a step may carry a stout body that has just landed, in lengths.
const STRIDE: f64 = 0.1;
/// Solver passes per period of that frequency. With too few a pile trembles, and packs too densely.
/// Our own contacts have no spring to damp them, so they need more; but not for stout, rough
/// outlines, or in a smooth pile, whose steps are short anyway.
const PASSES: f64 = 2.6;
const RIGID_PASSES: f64 = 3.9;
/// A slender body is a lever, and rings longer. It gets up to this many times the passes.
const MAX_SLENDERNESS: f64 = 4.0;
/// Round rods creep on stale contacts. So round, convex solids more slender than this get the
/// reference's steps, and contacts this many times fresher. Other solids gain nothing by it.
const ROD_SLENDERNESS: f64 = 2.0;
const ROD_FRESHNESS: f64 = 25.0;
/// The share of the allowed overlap that our engine leaves alone. Parting two bodies ignores
/// friction, so doing it at every tremor would make a pile creep.
const SLOP: f64 = 0.3;
/// Below this friction, a deep pile trembles unless the steps are half as long.
const SMOOTH_FRICTION: f64 = 0.05;
const MAX_CALM_IF_SMOOTH: usize = 1000;
const MIN_SUBSTEPS: usize = 3;
const MAX_CALMING_STEPS: usize = 24;
/// For reference, steps are this many times shorter and overlaps this many times smaller.
const REFERENCE_CARE: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Searches for contacts per tick. Fewer let thin bodies pass into each other.
    pub steps: usize,
    /// Solver passes per step.
    pub substeps: usize,
    /// Of the reference's contact springs, in hertz. The overlap under a load falls with its square.
    pub frequency: f64,
    /// Contacts are made this many lengths ahead.
    pub prediction: f64,
    /// In our engine, a body's contacts are kept until it has moved this many lengths,
    pub recycle: f64,
    /// and overlaps up to this many lengths are left alone.
    pub slop: f64,
    smooth: bool,
}

impl Tuning {
    /// The settings for a job, with contacts `boost` times as quick as it is expected to need.
    pub fn new(setup: &Setup, boost: f64) -> Self {
        let options = setup.options;
        let gauge = setup.least(|part| part.gauge).min(1.0);
        let thickness = setup.least(|part| part.thickness).min(1.0);
        let depth = (options.overlap * gauge).min(BASE_DEPTH);
        let care = if options.reference { REFERENCE_CARE } else { 1.0 };
        let stiffness = ((BASE_DEPTH / depth * care).sqrt() * boost).min(MAX_STIFFNESS);
        let frequency = BASE_FREQUENCY * stiffness;

        let travel = setup.protocol.impact_speed() * TICK;
        let has_rods = setup.dimension == 3
            && setup.parts.iter().any(|part| part.rolls && part.slenderness > ROD_SLENDERNESS)
            && setup.parts.iter().all(|part| part.solid.only().is_some());
        let (shortening, freshness) =
            if has_rods { (REFERENCE_CARE, ROD_FRESHNESS) } else { (care, 1.0) };
        let steps = (travel * shortening / (STRIDE * libm::pow(gauge, 0.75))).round();
        let stride = travel / steps;
        let is_firm = gauge > 0.99 && options.friction >= FIRM_FRICTION;
        let smooth = options.friction < SMOOTH_FRICTION && !options.reference;
        let is_rigid = !options.reference && !smooth && (setup.dimension == 3 || !is_firm);
        let slenderness = setup.parts.iter().map(|part| part.slenderness).fold(1.0, f64::max);
        let leverage = if options.reference { 1.0 } else { slenderness.min(MAX_SLENDERNESS) };
        let passes = frequency.max(BASE_FREQUENCY * leverage)
            * TICK
            * if is_rigid { RIGID_PASSES } else { PASSES };
        Self {
            steps: steps as usize * if smooth { 2 } else { 1 },
            substeps: ((passes / steps).round() as usize).max(MIN_SUBSTEPS),
            frequency,
            slop: SLOP * depth / boost,
            smooth,
            // A body can sink a quarter of its thickness into another and still be pushed back.
            prediction: (1.25 * stride - thickness / 4.0).max(0.4 * stride),
            recycle: (5.0 * depth / freshness).min(stride / 2.0),
        }
    }

    /// The same with fresh, tight contacts, for the last of the settling of so many `bodies`. A large,
    /// smooth pile keeps its contacts, since every renewal would stir it up again.
    pub fn exact(self, bodies: usize) -> Self {
        let keeps = self.smooth && bodies > MAX_CALM_IF_SMOOTH;
        let recycle = self.recycle / if keeps { 1.0 } else { 10.0 };
        Self { recycle, slop: self.slop / 3.0, ..self }
    }

    /// The same with shorter steps, which calms a pile that trembles. More passes alone would not
    /// stop balls that whirl round a narrow tube, driven by the error of each step's contacts.
    pub fn calmer(self) -> Self {
        Self { steps: (2 * self.steps).min(MAX_CALMING_STEPS).max(self.steps), ..self }
    }
}
