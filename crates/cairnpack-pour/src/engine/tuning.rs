//! The solver's settings, derived from the promise about overlap. Lengths are in body lengths.

use crate::setup::Setup;

/// In lengths per second². A pile of rigid bodies doesn't depend on it; it only defines the second.
pub const GRAVITY: f64 = 9.81;
/// The seconds between two looks at the pile.
pub const TICK: f64 = 0.1;

pub fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

/// The depth that the base settings keep to.
const BASE_DEPTH: f64 = 0.005;
/// Stiffer contacts than this many times the base are lost in 32-bit rounding.
const MAX_STIFFNESS: f64 = 16.0;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Searches for contacts per tick. Fewer let thin bodies pass into each other.
    pub steps: usize,
    /// Solver passes per step. Fewer leave heavy piles soft.
    pub substeps: usize,
    /// Of the contact springs, in hertz. The overlap under a load falls with its square.
    pub frequency: f64,
    /// Contacts are made this far ahead; it should cover the travel of one step.
    pub prediction: f64,
    /// A pair's contacts are kept until it has moved this far.
    pub recycle: f64,
}

impl Tuning {
    /// The settings for a job, with contacts `boost` times as quick as it is expected to need.
    pub fn new(setup: &Setup, boost: f64) -> Self {
        let gauge = setup.parts.iter().map(|part| part.gauge).fold(1.0, f64::min);
        let depth = (setup.options.overlap * gauge).min(BASE_DEPTH);
        let care = if setup.options.reference { 2.0 } else { 1.0 };
        let stiffness = ((BASE_DEPTH / depth).sqrt() * boost * care).min(MAX_STIFFNESS);
        let steps = (knob("STEPS", 6.0) * care / gauge.powf(knob("GP", 0.4))).round();
        Self {
            steps: steps as usize,
            substeps: (knob("SUB", 24.0) * stiffness / steps).round().max(3.0) as usize,
            frequency: knob("FREQ", 90.0) * stiffness,
            prediction: knob("PRED", 0.3) / steps,
            recycle: if setup.options.reference {
                0.0
            } else {
                (knob("REC", 4.0) * depth).min(0.12 / steps)
            },
        }
    }

    /// The same with fresh contacts, for the last of the settling.
    pub fn exact(self) -> Self {
        Self { recycle: self.recycle / 10.0, ..self }
    }
}
