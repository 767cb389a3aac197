//! The two-body excess entropy, less what counting noise would add to it.
//!
//! x ln x is convex, so noise alone makes any finite sample look ordered.

use crate::histogram::{Histogram, SHELLS_PER_WIDTH, ball};
use crate::symmetry::{ANGLE_BINS, Kind};

/// Orientations are pooled over the shells this far to either side of one: 3.25 kernel widths in
/// all, which is about as wide as the kernel.
const POOLED_SHELLS: usize = 3 * SHELLS_PER_WIDTH / 2;
/// Above this mean count in a bin, its noise follows the limit for large numbers.
const MANY: f64 = 200.0;

/// −ρ/2 times the integral over space, from 0 to the start of each shell, and to the last one's end.
fn running(histogram: &Histogram, in_shell: impl Fn(usize) -> f64) -> Vec<f64> {
    let within = |shell: usize| ball(histogram.radius(shell), histogram.dimension);
    let mut sums = vec![0.0];
    for shell in 0..histogram.shells {
        let bodies = histogram.intensity * (within(shell + 1) - within(shell));
        sums.push(sums[shell] - bodies / 2.0 * in_shell(shell));
    }
    sums
}

fn x_ln_x(x: f64) -> f64 {
    if x > 0.0 { x * libm::log(x) } else { 0.0 }
}

/// From g and its variance at the boundaries of the shells.
pub fn translational(histogram: &Histogram, smoothed: &[(f64, f64)]) -> Vec<f64> {
    let excess = |shell: usize| {
        let (g, variance) = smoothed[shell];
        x_ln_x(g) - g + 1.0 - if g > 0.0 { variance / (2.0 * g) } else { 0.0 }
    };
    running(histogram, |shell| (excess(shell) + excess(shell + 1)) / 2.0)
}

pub fn orientational(histogram: &Histogram, kinds: &[Kind]) -> Vec<f64> {
    let pairs = &histogram.pairs;
    let paired = kinds.iter().zip(&pairs.angles).filter(|(_, angles)| !angles.is_empty());
    let paired: Vec<_> = paired.map(|(kind, angles)| (kind.random_angles(), angles)).collect();
    let per_shell = pairs.counts.len() / pairs.invariants.len();
    running(histogram, |shell| {
        let all: u64 = pairs.counts[shell * per_shell..][..per_shell].iter().sum();
        let mut sum = 0.0;
        for (chances, angles) in &paired {
            let own: u64 = angles[shell * ANGLE_BINS..][..ANGLE_BINS].iter().sum();
            if own > 0 {
                let near = shell.saturating_sub(POOLED_SHELLS)..=shell + POOLED_SHELLS;
                let pooled = |bin: usize| near.clone().map(|s| angles[s * ANGLE_BINS + bin]).sum();
                sum += own as f64 / all as f64 * divergence(std::array::from_fn(pooled), chances);
            }
        }
        histogram.shell_g(shell) * sum
    })
}

/// The Kullback–Leibler divergence of counts from chances, less its mean for random counts.
fn divergence(counts: [u64; ANGLE_BINS], chances: &[f64; ANGLE_BINS]) -> f64 {
    let total: u64 = counts.iter().sum();
    let terms = counts.iter().zip(chances).filter(|(_, chance)| **chance > 0.0);
    let term = |(&count, &chance): (&u64, &f64)| {
        let mean = total as f64 * chance;
        mean * x_ln_x(count as f64 / mean) - noise(total, chance)
    };
    terms.map(term).sum::<f64>() / total as f64
}

/// The mean of n ln(n / mean) for a binomial count n.
fn noise(trials: u64, chance: f64) -> f64 {
    let mean = trials as f64 * chance;
    if mean > MANY {
        return (1.0 - chance) / 2.0;
    }
    let mut likelihood = libm::exp(trials as f64 * libm::log1p(-chance));
    let mut sum = 0.0;
    for count in 1..=trials.min((mean + 8.0 * mean.sqrt()) as u64 + 8) {
        likelihood *= (trials - count + 1) as f64 / count as f64 * chance / (1.0 - chance);
        sum += likelihood * mean * x_ln_x(count as f64 / mean);
    }
    sum
}
