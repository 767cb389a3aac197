//! The last resort, for small stacks: the simplex method in fractions, which always gives an answer.

use dashu_ratio::RBig;

use super::Proof;
use super::core::Core;
use super::sharpen::{balance, falling, standing};
use crate::structure::Stop;
use crate::upright::stack::Shrunk;

const MAX_BLOCKS: usize = 150;
/// The most products before it gives up.
const MAX_WORK: usize = 30_000_000;

/// Each equation starts with a slack of its own, and their sum is brought down by Bland's rule. If
/// some remains, the prices of the equations are a way to fall.
pub fn solve(shrunk: Shrunk, stop: Stop) -> Option<Proof> {
    let core = (shrunk.stack.weights.len() <= MAX_BLOCKS).then(|| Core::whole(shrunk))?;
    let (equations, forces) = (balance(&core), core.corners.len());
    let last = forces + equations.len();
    let signs: Vec<RBig> = equations
        .iter()
        .map(|own| if own.sum < RBig::ZERO { RBig::NEG_ONE } else { RBig::ONE })
        .collect();
    let mut rows = vec![vec![RBig::ZERO; last + 1]; equations.len()];
    // How much the sum of the slacks falls for a unit of each unknown.
    let mut gains = vec![RBig::ZERO; last + 1];
    for (number, (equation, row)) in equations.iter().zip(&mut rows).enumerate() {
        equation.terms.iter().for_each(|(i, factor)| row[*i] = factor * &signs[number]);
        row[last] = &equation.sum * &signs[number];
        gains.iter_mut().zip(&*row).for_each(|(gain, own)| *gain += own);
        row[forces + number] = RBig::ONE;
    }
    let (mut basis, mut work): (Vec<usize>, usize) = ((forces..last).collect(), 0);
    while let Some(entering) =
        (0..forces).find(|&i| gains[i] > RBig::ZERO && !gains[last].is_zero())
    {
        let limiting = (0..rows.len()).filter(|&row| rows[row][entering] > RBig::ZERO);
        let leaving =
            limiting.min_by_key(|&row| (&rows[row][last] / &rows[row][entering], basis[row]))?;
        let mut pivot = std::mem::take(&mut rows[leaving]);
        let (divisor, used) =
            (pivot[entering].clone(), Vec::from_iter((0..=last).filter(|&i| !pivot[i].is_zero())));
        used.iter().for_each(|&i| pivot[i] /= &divisor);
        for row in rows.iter_mut().chain([&mut gains]) {
            if let Some(times) = row.get(entering).filter(|times| !times.is_zero()).cloned() {
                used.iter().for_each(|&i| row[i] -= &pivot[i] * &times);
                work += used.len();
            }
        }
        (rows[leaving], basis[leaving]) = (pivot, entering);
        if work > MAX_WORK || stop() {
            return None;
        }
    }
    if !gains[last].is_zero() {
        let prices =
            gains[forces..last].iter().zip(&signs).map(|(gain, sign)| -(gain + RBig::ONE) * sign);
        return falling(&core, &Vec::from_iter(prices));
    }
    let mut unknowns = vec![RBig::ZERO; last];
    basis.iter().zip(&rows).for_each(|(&i, row)| unknowns[i] = row[last].clone());
    unknowns.truncate(forces);
    standing(&core, unknowns)
}
