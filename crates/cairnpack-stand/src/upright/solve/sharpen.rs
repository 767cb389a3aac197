//! From an interior point on the boundary between standing and falling to an exact answer.
//!
//! By then it is plain which corners bear a load. Forces on those are made to balance exactly, or the
//! motion is made to hinge on them exactly.

use dashu_ratio::RBig;
use glam::DVec3;

use super::Proof;
use super::core::Core;
use super::elimination::{Equation, solve_near};
use super::interior::Interior;
use crate::structure::{Stop, WORLD};
use crate::upright::check::{falls_exactly, holds};
use crate::upright::exact::{Fractions, Triple, float};
use crate::upright::stack::Rise;

/// A corner bears a load if it has over this share of its usual force. Each is tried in turn.
const BEARING: [f64; 3] = [1e-5, 1e-3, 1e-7];

/// The three equations of each node, its force first, in the unknown forces.
pub fn balance(core: &Core) -> Vec<Equation> {
    let (stack, fractions) = (core.shrunk.stack, Fractions::new(core.shrunk));
    let mut loads: Vec<Triple> =
        (0..stack.weights.len()).map(|block| fractions.weight(block)).collect();
    for &(block, support) in &core.peeled {
        let load = loads[block].clone();
        loads
            .get_mut(stack.supports[support].lower)
            .into_iter()
            .flatten()
            .zip(load)
            .for_each(|(sum, own)| *sum += own);
    }
    let sums = core.nodes.iter().flat_map(|node| loads[node.block].clone().into_iter().rev());
    let mut equations: Vec<Equation> =
        sums.map(|sum| Equation { terms: Vec::new(), sum }).collect();
    for joint in &core.joints {
        for i in joint.unknowns.clone() {
            let arms = fractions.point(core.corners[i]).into_iter().rev().enumerate();
            for (row, arm) in arms.filter(|arm| !arm.1.is_zero()) {
                if joint.nodes[1] != WORLD {
                    equations[3 * joint.nodes[1] + row].terms.push((i, -arm.clone()));
                }
                equations[3 * joint.nodes[0] + row].terms.push((i, arm));
            }
        }
    }
    equations
}

/// The proof that exact forces give, if they hold.
pub fn standing(core: &Core, unknowns: Vec<RBig>) -> Option<Proof> {
    let rounded: Vec<f64> = unknowns.iter().map(float).collect();
    let mut forces = core.forces(&rounded);
    forces.fractions = core.corners.iter().copied().zip(unknowns).collect();
    holds(core.shrunk, &forces).map(Proof::Stands)
}

/// The same for the nodes' rises, given in the order of their equations.
pub fn falling(core: &Core, rises: &[RBig]) -> Option<Proof> {
    let of_nodes = rises.as_chunks().0.iter().map(|[z, y, x]| [x.clone(), y.clone(), z.clone()]);
    let rises = core.spread(of_nodes, Triple::default());
    let rounded = |rise: &Triple| DVec3::from(rise.each_ref().map(float));
    falls_exactly(core.shrunk, &rises).then(|| Proof::Falls(rises.iter().map(rounded).collect()))
}

pub fn sharpen(core: &Core, interior: &Interior, stop: Stop) -> Option<Proof> {
    let equations = balance(core);
    BEARING.into_iter().find_map(|least| {
        let bears = |i: usize| interior.forces[i] > least * interior.usual[i];
        let guess: Vec<f64> = (0..core.corners.len())
            .map(|i| if bears(i) { interior.forces[i] } else { 0.0 })
            .collect();
        let forces = solve_near(&equations, &guess, &interior.forces, stop);
        forces.and_then(|forces| standing(core, forces)).or_else(|| {
            let mut hinges = Vec::from_iter(
                guess.iter().map(|_| Equation { terms: Vec::new(), sum: RBig::ZERO }),
            );
            for (row, equation) in equations.iter().enumerate() {
                let bearing = equation.terms.iter().filter(|term| bears(term.0));
                bearing.for_each(|(i, arm)| hinges[*i].terms.push((row, arm.clone())));
            }
            let rises: Vec<Rise> = core.rises(&interior.sinking, 0.0);
            let guess: Vec<f64> = core
                .nodes
                .iter()
                .flat_map(|node| rises[node.block].to_array().into_iter().rev())
                .collect();
            let reach = core.shrunk.stack.reach;
            let leeway: Vec<f64> = core.nodes.iter().flat_map(|_| [reach, 1.0, 1.0]).collect();
            falling(core, &solve_near(&hinges, &guess, &leeway, stop)?)
        })
    })
}
