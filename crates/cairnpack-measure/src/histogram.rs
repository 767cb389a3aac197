//! g(r) and g_m(r): the pairs found against those that independent points would make.

use std::f64::consts::PI;

use cairnpack_core::{Error, Result};

use crate::pairs::{BINS_PER_SHELL, BINS_PER_WIDTH, INVARIANT_STEPS, Pairs};
use crate::report::ratio;
use crate::symmetry::Kind;
use crate::window::Window;
use crate::work::{Tally, Work};
use crate::{MeasureOptions, edges};

/// The defaults, in mean spacings.
const KERNEL_WIDTH: f64 = 0.05;
const RANGE: f64 = 5.0;
/// The kernel ends this many widths from its middle.
const KERNEL_REACH: usize = 4;
/// How many kernel widths the range may span.
const WIDTHS_IN_RANGE: std::ops::RangeInclusive<f64> = 4.0..=2000.0;
/// The range ends where fewer steps than this stay in the window: by default, and when it is given.
const LEAST_STAYING: [f64; 2] = [0.3, 0.05];
/// The shells in one step of the reported distances.
pub const SHELLS_PER_STEP: usize = 2;
pub const SHELLS_PER_WIDTH: usize = BINS_PER_WIDTH / BINS_PER_SHELL;

/// The volume of a ball, or the area of a disc.
pub fn ball(radius: f64, dimension: usize) -> f64 {
    PI * radius * radius * if dimension == 2 { 1.0 } else { 4.0 / 3.0 * radius }
}

/// The kernel's weight at an offset in widths, without its norm.
fn kernel(offset: f64) -> f64 {
    if offset.abs() <= KERNEL_REACH as f64 { libm::exp(-offset * offset / 2.0) } else { 0.0 }
}

/// The pairs of all windows, found and expected.
pub struct Histogram {
    pub pairs: Pairs,
    /// For each bin, how many pairs independent points would put in it.
    expected: Vec<f64>,
    pub kernel_width: f64,
    /// The number of shells within the range; more were counted, for the kernel's sake.
    pub shells: usize,
    pub dimension: usize,
    /// Centres per volume.
    pub intensity: f64,
}

impl Histogram {
    /// Counts the pairs of windows that hold some; `None` if there are no such windows.
    pub fn new(
        windows: &[Window],
        kinds: &[Kind],
        options: &MeasureOptions,
        notes: &mut Vec<String>,
        work: Work,
    ) -> Result<Option<Self>> {
        let bodies: usize = windows.iter().map(|window| window.members.len()).sum();
        let intensity = bodies as f64 / windows.iter().map(|window| window.volume).sum::<f64>();
        let windows: Vec<&Window> = windows.iter().filter(|own| own.members.len() > 1).collect();
        let Some(dimension) = windows.first().map(|window| window.sample.dimension) else {
            return Ok(None);
        };
        let spacing = libm::pow(intensity, -1.0 / dimension as f64);
        let wanted = options.range.unwrap_or(RANGE * spacing);
        let least_staying = LEAST_STAYING[usize::from(options.range.is_some())];
        let range = edges::supported_range(&windows, wanted, least_staying, work.part(0.0, 0.02));
        if range < wanted {
            notes.push(format!(
                "the window is small, so the range ends at {:.2} mean spacings, not {:.2}; \
                 compare entropies only at equal range",
                range / spacing,
                wanted / spacing,
            ));
        }
        let (fewest, most) = WIDTHS_IN_RANGE.into_inner();
        let kernel_width = match options.kernel_width {
            None => (KERNEL_WIDTH * spacing).clamp(range / most, range / fewest),
            Some(width) if (range / most..=range / fewest).contains(&width) => width,
            Some(width) => {
                return Err(Error::new(
                    format!("the kernel width {width} doesn't suit the range of {range:.3e}"),
                    format!("give a width from 1/{most} to 1/{fewest} of the range"),
                ));
            }
        };

        let bin = kernel_width / BINS_PER_WIDTH as f64;
        // The slack keeps a range of whole steps from losing its last to rounding.
        let steps = (range / (bin * (SHELLS_PER_STEP * BINS_PER_SHELL) as f64) + 1e-6) as usize;
        let shells = steps * SHELLS_PER_STEP;
        let counted = shells + KERNEL_REACH * SHELLS_PER_WIDTH;
        let bins = counted * BINS_PER_SHELL;
        let nodes = edges::expected_pairs(&windows, bin * bins as f64, work.part(0.02, 0.1));
        let expected = (0..bins).map(|i| {
            let at = (i as f64 + 0.5) / bins as f64 * edges::STEPS as f64;
            let (before, after) = (nodes[at as usize], nodes[at as usize + 1]);
            let volume = ball(bin * (i + 1) as f64, dimension) - ball(bin * i as f64, dimension);
            volume * (before + (after - before) * at.fract())
        });
        let mut pairs = Pairs::default();
        for (work, window) in work.part(0.1, 1.0).shared(windows) {
            pairs.merge(&Pairs::count(window, kinds, bin, counted, work));
        }
        Ok(Some(Self {
            pairs,
            expected: expected.collect(),
            kernel_width,
            shells,
            dimension,
            intensity,
        }))
    }

    /// For each bin, its own g and what one pair adds to that. The bins within one kernel width of
    /// zero count as one, since a single pair would make g enormous in one so small.
    fn raw_g(&self) -> Vec<(f64, f64)> {
        let found = |bins: std::ops::Range<usize>| {
            let pairs: u64 = self.pairs.counts[bins.clone()].iter().sum();
            let per_pair = ratio(1.0, self.expected[bins].iter().sum()).unwrap_or(0.0);
            (pairs as f64 * per_pair, per_pair)
        };
        let others = (BINS_PER_WIDTH..self.expected.len()).map(|bin| found(bin..bin + 1));
        std::iter::repeat_n(found(0..BINS_PER_WIDTH), BINS_PER_WIDTH).chain(others).collect()
    }

    /// g and its variance by counting, at the boundaries of the shells within the range.
    pub fn smoothed_g(&self) -> Vec<(f64, f64)> {
        let (raw, reach) = (self.raw_g(), KERNEL_REACH * BINS_PER_WIDTH);
        let offset = |i: usize| (i as f64 + 0.5 - reach as f64) / BINS_PER_WIDTH as f64;
        let weights: Vec<f64> = (0..2 * reach).map(|i| kernel(offset(i))).collect();
        let at = |middle: usize| {
            let (mut total, mut g, mut variance, mut innermost) = (0.0, 0.0, 0.0, 0.0);
            for bin in middle.saturating_sub(reach)..middle + reach {
                let (weight, (own, per_pair)) = (weights[bin + reach - middle], raw[bin]);
                total += weight;
                g += weight * own;
                if bin < BINS_PER_WIDTH {
                    innermost += weight;
                } else {
                    variance += weight * weight * own * per_pair;
                }
            }
            variance += innermost * innermost * raw[0].0 * raw[0].1;
            (g / total, variance / (total * total))
        };
        (0..=self.shells).map(|shell| at(shell * BINS_PER_SHELL)).collect()
    }

    /// The unsmoothed g of a shell.
    pub fn shell_g(&self, shell: usize) -> f64 {
        let bins = shell * BINS_PER_SHELL..(shell + 1) * BINS_PER_SHELL;
        let pairs: u64 = self.pairs.counts[bins.clone()].iter().sum();
        ratio(pairs as f64, self.expected[bins].iter().sum()).unwrap_or(0.0)
    }

    /// The radius at which a shell begins.
    pub fn radius(&self, shell: usize) -> f64 {
        self.kernel_width * shell as f64 / SHELLS_PER_WIDTH as f64
    }

    pub fn g_m(&self, middle: usize) -> Option<f64> {
        let reach = KERNEL_REACH * SHELLS_PER_WIDTH;
        let (mut sum, mut pairs) = (0.0, 0.0);
        for shell in middle.saturating_sub(reach)..middle + reach {
            let weight = kernel((shell as f64 + 0.5 - middle as f64) / SHELLS_PER_WIDTH as f64);
            sum += weight * (self.pairs.invariants[shell] as f64 / INVARIANT_STEPS);
            pairs += weight * self.pairs.alike(shell) as f64;
        }
        ratio(sum, pairs)
    }
}
