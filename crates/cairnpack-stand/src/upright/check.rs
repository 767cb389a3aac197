//! Proves that forces hold a stack, or that a motion brings it down.
//!
//! Sums are made in floats with a bound on their rounding, and again in fractions where the bound
//! leaves a doubt. Nothing here trusts a solver.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use glam::DVec2;

use super::exact::{Fractions, Triple, binary, dot};
use super::stack::{Push, Rise, Shrunk, Support, push};
use crate::structure::WORLD;

/// A bound on the error of one weight or force times its arm, as a share of its size times the reach.
/// It covers how far a mass is from its fraction.
const TERM_ERROR: f64 = 100.0 * f64::EPSILON;
/// Blocks that interlock are lifted clear of each other for so many rounds.
const MAX_LIFTS: usize = 50;

/// Forces that are meant to hold a stack.
///
/// Each block has a support of its own, and those form a tree that is rooted in the ground. That
/// support carries whatever the block needs to balance, so every block balances exactly, and all that
/// is left to check is that each such force is a push on its patch.
pub struct Forces {
    /// At each corner. Those of the tree's supports aren't read.
    pub sizes: Vec<f64>,
    /// The true values of some corners, which `sizes` rounds.
    pub fractions: BTreeMap<usize, RBig>,
    /// Each block with its support, which leads to a later block or the ground.
    pub tree: Vec<(usize, usize)>,
}

/// What weighs on a block, less what holds it up.
#[derive(Clone, Copy)]
struct Sum {
    value: Push,
    /// Of the sizes of all terms.
    bulk: f64,
    /// A bound on the error of the force, and of a moment over the reach.
    error: f64,
}

impl Sum {
    fn add(&mut self, other: Self, sign: f64) {
        self.value += other.value * sign;
        self.bulk += other.bulk;
        self.error += other.error + f64::EPSILON * self.bulk;
    }

    fn of(value: Push, terms: usize) -> Self {
        Self { value, bulk: value.z, error: (TERM_ERROR + terms as f64 * f64::EPSILON) * value.z }
    }
}

/// The same sums in fractions, made only for the blocks that need them.
struct Ledger<'a> {
    shrunk: Shrunk<'a>,
    forces: &'a Forces,
    /// The tree's support of each block.
    own: &'a [usize],
    fractions: Fractions<'a>,
    sums: BTreeMap<usize, Triple>,
}

impl Ledger<'_> {
    fn sum(&mut self, block: usize) -> &Triple {
        let (Shrunk { stack, links, .. }, mut pending) = (self.shrunk, vec![block]);
        while let Some(&block) = pending.last() {
            let supports =
                links.below(block).chain(links.above(block)).filter(|&i| i != self.own[block]);
            let child = |i: usize| {
                Some(stack.supports[i].other_than(block)).filter(|&b| self.own.get(b) == Some(&i))
            };
            let waiting = pending.len();
            pending
                .extend(supports.clone().filter_map(child).filter(|b| !self.sums.contains_key(b)));
            if pending.len() > waiting {
                continue;
            }
            let mut sum = self.fractions.weight(block);
            for i in supports {
                if let Some(child) = child(i) {
                    sum.iter_mut().zip(&self.sums[&child]).for_each(|(sum, term)| *sum += term);
                    continue;
                }
                for corner in
                    stack.supports[i].corners.clone().filter(|&c| self.forces.sizes[c] > 0.0)
                {
                    let size = self.forces.fractions.get(&corner).cloned();
                    let size = size.unwrap_or_else(|| binary(self.forces.sizes[corner]));
                    let size = if stack.supports[i].upper == block { -size } else { size };
                    sum.iter_mut()
                        .zip(self.fractions.point(corner))
                        .for_each(|(sum, arm)| *sum += arm * &size);
                }
            }
            self.sums.insert(block, sum);
            pending.pop();
        }
        &self.sums[&block]
    }

    /// Whether what a block needs is a push, on the inner side of an edge if one is given.
    fn is_push(&mut self, block: usize, support: &Support, edge: Option<(usize, DVec2)>) -> bool {
        let inside = edge.map_or([RBig::ZERO, RBig::ZERO, RBig::ONE], |(corner, normal)| {
            let mut inside = [binary(normal.x), binary(normal.y), RBig::ZERO];
            inside[2] = -dot(&inside, &self.fractions.point(corner));
            inside
        });
        let value = dot(&inside, self.sum(block));
        if support.upper == block { value >= RBig::ZERO } else { value <= RBig::ZERO }
    }
}

/// What each support carries, if the forces hold the stack.
pub fn holds(shrunk: Shrunk, forces: &Forces) -> Option<Vec<Push>> {
    let stack = shrunk.stack;
    let mut own = vec![WORLD; stack.weights.len()];
    for &(block, support) in forces.tree.iter().rev() {
        let Support { upper, lower, .. } = stack.supports[support];
        let is_rooted = own.get(stack.supports[support].other_than(block)) != Some(&WORLD);
        if ![upper, lower].contains(&block) || !is_rooted || own[block] != WORLD {
            return None;
        }
        own[block] = support;
    }
    if forces.tree.len() != own.len() {
        return None;
    }
    let mut sums: Vec<Sum> = stack.weights.iter().map(|weight| Sum::of(weight.push(), 0)).collect();
    let mut carried = vec![Push::ZERO; stack.supports.len()];
    for (i, Support { upper, lower, corners, .. }) in stack.supports.iter().enumerate() {
        if own[*upper] == i || own.get(*lower) == Some(&i) {
            continue;
        } else if !forces.sizes[corners.clone()].iter().all(|size| (0.0..1e200).contains(size)) {
            return None;
        }
        carried[i] = corners.clone().map(|c| push(forces.sizes[c], shrunk.point(c))).sum();
        let term = Sum::of(carried[i], corners.len());
        sums[*upper].add(term, -1.0);
        if let Some(sum) = sums.get_mut(*lower) {
            sum.add(term, 1.0);
        }
    }
    let mut ledger = None;
    for &(block, i) in &forces.tree {
        let (support, sum) = (&stack.supports[i], sums[block]);
        carried[i] = if support.upper == block { sum.value } else { -sum.value };
        let mut is_push = |value: f64, doubt: f64, edge| {
            let new = || Ledger {
                shrunk,
                forces,
                own: &own,
                fractions: Fractions::new(shrunk),
                sums: BTreeMap::new(),
            };
            value > doubt
                || (value >= -doubt && ledger.get_or_insert_with(new).is_push(block, support, edge))
        };
        let is_on_patch = is_push(carried[i].z, sum.error, None)
            && support.edges(&stack.corners).all(|(corner, normal)| {
                let value = normal.dot(carried[i].truncate() - shrunk.point(corner) * carried[i].z);
                let doubt = 4.0 * sum.error * stack.reach * normal.abs().element_sum();
                is_push(value, doubt, Some((corner, normal)))
            });
        if !is_on_patch {
            return None;
        }
        if let Some(other) = sums.get_mut(support.other_than(block)) {
            other.add(sum, 1.0);
        }
    }
    Some(carried)
}

/// Whether the blocks, rising as given, lose height on the whole. A block that would sink into another
/// is lifted clear of it first.
pub fn falls(shrunk: Shrunk, rises: &[Rise]) -> bool {
    let (Shrunk { stack, links, .. }, mut lifts) = (shrunk, vec![0.0; rises.len()]);
    let error = |rise: Rise| TERM_ERROR * rise.abs().dot(DVec2::splat(stack.reach).extend(1.0));
    let is_clear = (0..MAX_LIFTS).any(|_| {
        let mut has_changed = false;
        for &block in links.downwards.iter().rev() {
            for support in links.below(block).map(|i| &stack.supports[i]) {
                let closing = rises.get(support.lower).copied().unwrap_or_default() - rises[block];
                let mut needed = lifts.get(support.lower).copied().unwrap_or(0.0);
                if closing != Rise::ZERO {
                    let speeds =
                        support.corners.clone().map(|c| closing.dot(shrunk.point(c).extend(1.0)));
                    needed = (needed + speeds.fold(f64::MIN, f64::max) + error(closing)).next_up();
                }
                has_changed |= needed > lifts[block];
                lifts[block] = needed.max(lifts[block]);
            }
        }
        !has_changed || !links.interlock()
    });
    let (mut gain, mut doubt) = (0.0, 0.0);
    for ((weight, &rise), lift) in stack.weights.iter().zip(rises).zip(lifts) {
        gain += rise.dot(weight.push()) + lift * weight.mass;
        doubt += (error(rise) + TERM_ERROR * lift) * weight.mass + f64::EPSILON * gain.abs();
    }
    is_clear && gain + doubt < 0.0
}

/// The same in fractions, with no lifting.
pub fn falls_exactly(shrunk: Shrunk, rises: &[Triple]) -> bool {
    let fractions = Fractions::new(shrunk);
    let is_clear = shrunk.stack.supports.iter().all(|support| {
        support.corners.clone().map(|corner| fractions.point(corner)).all(|point| {
            let below = rises.get(support.lower).map_or(RBig::ZERO, |rise| dot(rise, &point));
            dot(&rises[support.upper], &point) >= below
        })
    });
    let gains = rises.iter().enumerate().map(|(block, rise)| dot(rise, &fractions.weight(block)));
    is_clear && gains.fold(RBig::ZERO, |sum, gain| sum + gain) < RBig::ZERO
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::upright::Cells;
    use crate::upright::stack::Links;

    /// A bar of some length on a cube, flush with it on the left.
    fn with_bar<T>(length: i32, delta: f64, check: impl Fn(Shrunk) -> T) -> T {
        let mut cells = Cells::default();
        cells.push(&[[0, 0, 0]], 1.0).unwrap();
        cells.push(&Vec::from_iter((0..length).map(|x| [x, 0, 1])), 1.0).unwrap();
        check(Shrunk { stack: &cells.stack, links: &Links::new(&cells.stack), delta, steps: delta })
    }

    #[test]
    fn only_true_claims_pass() {
        let stands = |tree: &[(usize, usize)]| {
            let forces =
                Forces { sizes: vec![0.0; 8], fractions: BTreeMap::new(), tree: tree.into() };
            move |shrunk: Shrunk| holds(shrunk, &forces).is_some()
        };
        let tips =
            |shrunk: Shrunk| falls(shrunk, &[Rise::ZERO, Rise::new(-1.0, 0.0, 1.0 - shrunk.steps)]);
        let sinks = |shrunk: Shrunk| falls(shrunk, &[Rise::ZERO, Rise::NEG_Z]);
        for (length, delta, is_held) in
            [(1, 0.5, true), (2, 0.0, true), (2, 1e-9, false), (3, 0.0, false)]
        {
            assert_eq!(with_bar(length, delta, stands(&[(1, 1), (0, 0)])), is_held);
            assert_eq!(with_bar(length, delta, tips), !is_held);
            assert!(!with_bar(length, delta, sinks));
        }
        assert!(!with_bar(2, 1e-300, stands(&[(1, 1), (0, 0)])));
        for false_tree in [&[(0, 0)][..], &[(1, 1), (0, 1)], &[(1, 0), (0, 0)]] {
            assert!(!with_bar(1, 0.0, stands(false_tree)));
        }
    }
}
