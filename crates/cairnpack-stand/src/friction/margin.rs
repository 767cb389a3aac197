//! The largest shrinking that a structure survives.

use glam::DVec3;

use super::{Equilibrium, Wanted};
use crate::structure::{Finding, Structure};

/// As a share of the largest margin there can be.
const PRECISION: f64 = 1e-5;

impl Equilibrium<'_> {
    /// For a structure that stands upright. Checked forces hold it at this shrinking, unless it is 0.
    pub fn margin(&self) -> f64 {
        let most = self.structure.most_margin;
        self.groups.iter().fold(most, |most, group| self.margin_up_to(&group.structure, most))
    }

    /// Beyond the margin a fall grows brisker about in proportion, so two falls point back at it.
    /// Halving takes over when they don't close in.
    fn margin_up_to(&self, group: &Structure, most: f64) -> f64 {
        let precision = PRECISION * self.structure.most_margin;
        let (mut low, mut high, mut delta) = (0.0, most, most);
        let mut falls: Vec<(f64, f64)> = Vec::new();
        let mut steps = [f64::INFINITY; 2];
        while high > 0.0 && !(self.should_stop)() {
            match self.settle(self.claim(group, delta, DVec3::NEG_Z), Wanted::AnyForces) {
                (Finding::Stands(_), _) => low = delta,
                (_, briskness) => {
                    high = delta;
                    falls.extend(briskness.map(|briskness| (delta, briskness)));
                }
            }
            if high - low <= precision {
                break;
            }
            let guess = match falls[..] {
                [.., (far, fast), (near, slow)] => near - slow * (far - near) / (fast - slow),
                _ => f64::NAN,
            };
            let is_usable =
                (low - precision..=high).contains(&guess) && high - guess < steps[0] / 2.0;
            // A fall just past the guess sharpens the next one, which a stand would not.
            delta = match is_usable {
                true if high - guess < 0.9 * precision => high - 0.95 * precision,
                true => guess.max(low) + 0.4 * precision,
                false => f64::midpoint(low, high),
            };
            steps = [steps[1], if is_usable { high - guess } else { high - low }];
            if is_usable && steps[0] < precision {
                steps = [0.0, 0.0];
            }
        }
        low
    }
}
