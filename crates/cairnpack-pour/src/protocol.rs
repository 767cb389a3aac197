//! How bodies are poured, in lengths of the longest body and in seconds.
//!
//! A harder or slower pour gives a denser pile, so this is part of the experiment, not of the
//! solver. Each dimension follows the experiments that it is validated against: solids are poured
//! gently from just above the pile, and outlines are dropped one by one from well above it.

use crate::part::Part;

/// In lengths per second². A pile of rigid bodies doesn't depend on it; it only defines the second.
pub const GRAVITY: f64 = 9.81;
/// The depth below the surface to which new bodies still rearrange a pile with ample friction.
pub const DISTURBED_DEPTH: f64 = 2.0;
/// Below this friction the deep pile keeps moving, to a depth that grows as friction falls.
pub const FIRM_FRICTION: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct Protocol {
    /// How far a body falls before it first touches the pile.
    pub drop: f64,
    /// How many times per second the shadows of the new bodies would cover the floor.
    pub rate: f64,
}

impl Protocol {
    pub fn of(dimension: usize, reference: bool, parts: &[Part]) -> Self {
        match dimension {
            2 if reference || parts.iter().all(Part::is_disc) => Self { drop: 3.0, rate: 0.3 },
            // Under such hard impacts, our engine's short cuts pack other outlines 0.01 to 0.02 too
            // densely. Pouring three times as fast packs as much looser.
            2 => Self { drop: 3.0, rate: 0.9 },
            _ => Self { drop: 0.5, rate: 0.8 },
        }
    }

    /// The speed of a body when it lands.
    pub fn impact_speed(&self) -> f64 {
        (2.0 * GRAVITY * self.drop).sqrt()
    }
}
