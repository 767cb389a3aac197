//! The correlations and entropies that follow from a histogram of pairs.

use crate::histogram::{Histogram, SHELLS_PER_STEP};
use crate::symmetry::Kind;
use crate::{Correlation, entropy};

impl Histogram {
    pub fn correlation(&self, kinds: &[Kind]) -> Correlation {
        let g = self.smoothed_g();
        let steps = || (SHELLS_PER_STEP..=self.shells).step_by(SHELLS_PER_STEP);
        let at_steps = |values: Vec<f64>| steps().map(|shell| values[shell]).collect();
        Correlation {
            r: steps().map(|shell| self.radius(shell)).collect(),
            g: steps().map(|shell| g[shell].0).collect(),
            g_m: steps().map(|shell| self.g_m(shell)).collect(),
            translational_entropy: at_steps(entropy::translational(self, &g)),
            orientational_entropy: at_steps(entropy::orientational(self, kinds)),
            kernel_width: Some(self.kernel_width),
        }
    }
}
