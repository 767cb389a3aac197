//! The order parameter, and the distribution of orientations against gravity.

use std::collections::BTreeMap;

use glam::DQuat;

use crate::Orientations;
use crate::report::ratio;
use crate::sample::Sample;
use crate::symmetry::{ANGLE_BINS, Kind};
use crate::work::Work;

#[derive(Clone, Default)]
struct Sums {
    /// Of the invariant, over the ordered pairs of different bodies that share a sample.
    invariant: f64,
    pairs: f64,
    bodies: [usize; ANGLE_BINS],
}

/// Leaving out each body's pairing with itself keeps a few bodies from looking aligned.
fn order(invariant: f64, pairs: f64) -> Option<f64> {
    ratio(invariant, pairs).map(|mean| mean.clamp(0.0, 1.0).sqrt())
}

/// The order of all oriented bodies, and the orientations of each kind.
pub fn measure(samples: &[Sample], kinds: &[Kind], work: Work) -> (Option<f64>, Vec<Orientations>) {
    let mut sums = vec![Sums::default(); kinds.len()];
    for (work, sample) in work.shared(samples) {
        let mut by_kind = BTreeMap::<usize, Vec<DQuat>>::new();
        for pose in sample.members.iter().filter_map(|member| member.pose) {
            by_kind.entry(pose.kind).or_default().push(pose.turn);
            sums[pose.kind].bodies[kinds[pose.kind].tilt_bin(pose.turn)] += 1;
        }
        for (work, (kind, turns)) in work.shared(by_kind).filter(|(_, own)| own.1.len() > 1) {
            let count = turns.len() as f64;
            sums[kind].invariant += kinds[kind].sum_over_pairs(&turns, work) - count;
            sums[kind].pairs += count * (count - 1.0);
        }
    }
    let describe = |(kind, sums): (&Kind, &Sums)| {
        let count: usize = sums.bodies.iter().sum();
        Orientations {
            shapes: kind.shapes.clone(),
            symmetry: kind.symmetry.name(),
            m: kind.degree,
            count,
            order: order(sums.invariant, sums.pairs),
            angle_of: kind.tilt_name().into(),
            angle: (0..ANGLE_BINS).map(|bin| kind.tilt_degrees(bin)).collect(),
            share: sums.bodies.iter().map(|&bodies| bodies as f64 / count as f64).collect(),
            random_share: kind.random_tilts().into(),
        }
    };
    let mut each: Vec<Orientations> = kinds.iter().zip(&sums).map(describe).collect();
    each.sort_by_key(|kind| std::cmp::Reverse(kind.count));
    let total = |part: fn(&Sums) -> f64| sums.iter().map(part).sum();
    (order(total(|sums| sums.invariant), total(|sums| sums.pairs)), each)
}
