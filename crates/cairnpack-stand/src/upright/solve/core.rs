//! The blocks whose forces have to be solved for together.
//!
//! A block that rests on one patch, with only such blocks on it, leaves no choice. It is peeled off,
//! and its load is added to the block below.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use glam::{DVec2, DVec3};

use crate::structure::WORLD;
use crate::upright::check::Forces;
use crate::upright::stack::{Push, Rise, Shrunk};

pub struct Node {
    pub block: usize,
    /// With all that was peeled off it.
    pub load: Push,
    /// The point about which its moments are taken, and the length by which they are divided.
    pub centre: DVec2,
    pub size: f64,
}

impl Node {
    pub fn local(&self, push: Push) -> DVec3 {
        ((push.truncate() - self.centre * push.z) / self.size).extend(push.z)
    }
}

/// A support between nodes.
pub struct Joint {
    pub support: usize,
    /// The upper, and the lower or [`WORLD`].
    pub nodes: [usize; 2],
    /// Its corners' places among the unknown forces.
    pub unknowns: Range<usize>,
}

pub struct Core<'a> {
    pub shrunk: Shrunk<'a>,
    /// From the top down.
    pub nodes: Vec<Node>,
    /// In the order of their upper nodes.
    pub joints: Vec<Joint>,
    /// The corner of each unknown force.
    pub corners: Vec<usize>,
    /// Each peeled block with its support, from the top down.
    pub peeled: Vec<(usize, usize)>,
}

impl<'a> Core<'a> {
    pub fn peeled(shrunk: Shrunk<'a>) -> Self {
        Self::new(shrunk, true)
    }

    pub fn whole(shrunk: Shrunk<'a>) -> Self {
        Self::new(shrunk, false)
    }

    fn new(shrunk: Shrunk<'a>, peels: bool) -> Self {
        let Shrunk { stack, links, .. } = shrunk;
        let mut loads: Vec<Push> = stack.weights.iter().map(|weight| weight.push()).collect();
        let (mut nodes, mut peeled, mut numbers) =
            (Vec::new(), Vec::new(), vec![WORLD; loads.len()]);
        for (rank, &block) in links.downwards.iter().enumerate() {
            let (mut below, load) = (links.below(block), loads[block]);
            let is_bare = || links.above(block).all(|i| numbers[stack.supports[i].upper] == WORLD);
            match (below.next(), below.next()) {
                (Some(only), None) if peels && rank < links.ordered && is_bare() => {
                    if let Some(lower) = loads.get_mut(stack.supports[only].lower) {
                        *lower += load;
                    }
                    peeled.push((block, only));
                }
                _ => {
                    numbers[block] = nodes.len();
                    nodes.push(Node {
                        block,
                        load,
                        centre: load.truncate() / load.z,
                        size: stack.weights[block].size,
                    });
                }
            }
        }
        let (mut joints, mut corners) = (Vec::new(), Vec::new());
        for (upper, node) in nodes.iter().enumerate() {
            for support in links.below(node.block) {
                let (start, lower) = (corners.len(), numbers.get(stack.supports[support].lower));
                corners.extend(stack.supports[support].corners.clone());
                joints.push(Joint {
                    support,
                    nodes: [upper, lower.copied().unwrap_or(WORLD)],
                    unknowns: start..corners.len(),
                });
            }
        }
        Self { shrunk, nodes, joints, corners, peeled }
    }

    /// The unknowns as forces on the whole stack. The tree follows the strongest.
    pub fn forces(&self, unknowns: &[f64]) -> Forces {
        let Shrunk { stack, links, steps, .. } = self.shrunk;
        let (mut sizes, mut tree) = (vec![0.0; stack.corners.len()], self.peeled.clone());
        self.corners.iter().zip(unknowns).for_each(|(&corner, &size)| sizes[corner] = size);
        // The weakest corner tells how much a patch can take up without its force leaving it.
        let strength = |support: usize| {
            let corners = stack.supports[support].corners.clone();
            let is_wide = stack.corners[corners.start].inwards.abs().min_element() > steps;
            let least = sizes[corners].iter().fold(f64::MAX, |least, &size| least.min(size));
            // The bits of a positive number sort as it does.
            (is_wide, least.to_bits(), support)
        };
        if links.interlock() {
            let mut is_reached = vec![true; stack.weights.len()];
            self.nodes.iter().for_each(|node| is_reached[node.block] = false);
            let grounded = self.joints.iter().filter(|joint| joint.nodes[1] == WORLD);
            let mut pending: BinaryHeap<_> = grounded
                .map(|joint| (strength(joint.support), self.nodes[joint.nodes[0]].block))
                .collect();
            while let Some(((_, _, support), block)) = pending.pop() {
                if !std::mem::replace(&mut is_reached[block], true) {
                    tree.push((block, support));
                    let around = links.below(block).chain(links.above(block));
                    let ends = around.map(|i| (strength(i), stack.supports[i].other_than(block)));
                    pending.extend(ends.filter(|end| end.1 != WORLD));
                }
            }
            tree[self.peeled.len()..].reverse();
        } else {
            let strongest =
                |node: &Node| Some((node.block, links.below(node.block).map(strength).max()?.2));
            tree.extend(self.nodes.iter().filter_map(strongest));
        }
        Forces { sizes, fractions: BTreeMap::new(), tree }
    }

    /// For every block, from what its node has.
    pub fn spread<T: Clone>(&self, of_nodes: impl Iterator<Item = T>, still: T) -> Vec<T> {
        let stack = self.shrunk.stack;
        let mut all = vec![still; stack.weights.len()];
        self.nodes.iter().zip(of_nodes).for_each(|(node, own)| all[node.block] = own);
        for &(block, support) in self.peeled.iter().rev() {
            if let Some(lower) = all.get(stack.supports[support].lower) {
                all[block] = lower.clone();
            }
        }
        all
    }

    /// The rises of all blocks, from how the nodes sink. Any under a share of the fastest stays.
    pub fn rises(&self, sinking: &[DVec3], still: f64) -> Vec<Rise> {
        let least = still * sinking.iter().map(|own| own.abs().max_element()).fold(0.0, f64::max);
        let rise = |(node, own): (&Node, &DVec3)| {
            let slope = -own.truncate() / node.size;
            if own.abs().max_element() > least {
                slope.extend(-own.z - slope.dot(node.centre))
            } else {
                Rise::ZERO
            }
        };
        self.spread(self.nodes.iter().zip(sinking).map(rise), Rise::ZERO)
    }
}
