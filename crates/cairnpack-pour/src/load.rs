//! What a container holds, and whether the job's count and mass limit allow one more.

use crate::setup::Setup;
use crate::supply::Item;

/// Lets three parts of 0.1 make 0.3, however often bodies were added and taken out.
const MASS_SLACK: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    pub count: usize,
    pub mass: f64,
}

impl Load {
    pub fn add(&mut self, setup: &Setup, item: Item) {
        self.count += 1;
        self.mass += setup.mass(item).unwrap_or(0.0);
    }

    pub fn take(&mut self, setup: &Setup, item: Item) {
        self.count -= 1;
        self.mass -= setup.mass(item).unwrap_or(0.0);
    }

    pub fn is_too_heavy(&self, setup: &Setup) -> bool {
        setup.options.max_mass.is_some_and(|most| self.mass > most * MASS_SLACK)
    }

    pub fn is_too_much(&self, setup: &Setup) -> bool {
        setup.options.count.is_some_and(|count| self.count > count) || self.is_too_heavy(setup)
    }

    /// Whether the heaviest kind of body would no longer be allowed.
    pub fn is_at_mass_limit(mut self, setup: &Setup) -> bool {
        let largest = |part: usize| setup.mass(Item { part, scale: setup.recipe.scales[1] });
        self.mass += (0..setup.parts.len()).filter_map(largest).fold(0.0, f64::max);
        self.is_too_heavy(setup)
    }

    pub fn admits(mut self, setup: &Setup, item: Item) -> bool {
        self.add(setup, item);
        !self.is_too_much(setup)
    }
}
