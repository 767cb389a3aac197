//! Seeds and random numbers that are the same on every CPU.

use std::f64::consts::TAU;

use glam::DQuat;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The seed of run `index` in a job seeded with `seed`.
///
/// The first run has the job's own seed, so any run can be repeated alone. The others are drawn
/// from a separate stream, so neighbouring seeds share no runs, and are below 2^53, so that every
/// JSON reader keeps them whole.
pub fn run_seed(seed: u64, index: usize) -> u64 {
    if index == 0 {
        return seed;
    }
    let mut stream = ChaCha8Rng::seed_from_u64(seed);
    stream.set_stream(index as u64);
    stream.next_u64() >> 11
}

/// A seeded stream of random numbers.
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// The stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Uniform from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform between two bounds.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform over `0..count`.
    pub fn index(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// Uniform over all rotations in space, by Shoemake's method.
    pub fn rotation(&mut self) -> DQuat {
        let share = self.unit();
        let (a, b) = ((1.0 - share).sqrt(), share.sqrt());
        let (x, y) = libm::sincos(TAU * self.unit());
        let (z, w) = libm::sincos(TAU * self.unit());
        DQuat::from_xyzw(a * x, a * y, b * z, b * w)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec3;

    #[test]
    fn rotations_spread_an_axis_evenly_over_the_sphere() {
        // Archimedes: on a sphere, each coordinate of a uniform point is uniform.
        let mut random = Random::new(1);
        let mut bins = [[0; 10]; 3];
        for _ in 0..20_000 {
            let point = random.rotation() * DVec3::new(0.6, 0.0, 0.8);
            for axis in 0..3 {
                bins[axis][((point[axis] + 1.0) * 5.0) as usize] += 1;
            }
        }
        assert!(bins.as_flattened().iter().all(|n| (1830..2170).contains(n)), "{bins:?}");
    }

    #[test]
    fn neighbouring_seeds_share_no_runs() {
        let seeds: std::collections::BTreeSet<u64> =
            (0..20).flat_map(|seed| (0..50).map(move |run| run_seed(seed, run))).collect();
        assert_eq!(seeds.len(), 1000);
        assert!(seeds.iter().all(|&seed| seed < 1 << 53));
    }
}
