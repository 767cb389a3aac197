//! An exact solution of sparse linear equations that is near to a guess.
//!
//! Elimination in floats picks the unknowns that are to be solved for. The others keep their guesses,
//! so the dear elimination in fractions has only a square system to deal with.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use crate::structure::Stop;
use crate::upright::exact::{binary, float};

/// A difference under this share of its terms is taken for zero.
const CANCELLED: f64 = 1e-9;
/// Of the unknowns with this share of the best leverage, the last is chosen, which keeps rows short.
const GOOD_ENOUGH: f64 = 0.02;
/// The most products, in floats and in fractions, before it gives up.
const MAX_WORK: [usize; 2] = [300_000_000, 5_000_000];

pub struct Equation {
    pub terms: Vec<(usize, RBig)>,
    pub sum: RBig,
}

/// Each independent equation with the unknown that it is solved for.
fn pivots(equations: &[Equation], leeway: &[f64], stop: Stop) -> Option<Vec<(usize, usize)>> {
    let (mut rank, mut work) = (vec![usize::MAX; leeway.len()], 0);
    let (mut chosen, mut rows) = (Vec::<(usize, usize)>::new(), Vec::<Vec<(usize, f64)>>::new());
    let (mut values, mut listed) = (vec![0.0; leeway.len()], vec![usize::MAX; leeway.len()]);
    for (number, equation) in equations.iter().enumerate() {
        let (mut touched, mut pending) = (Vec::new(), std::collections::BTreeSet::new());
        let first: Vec<(usize, f64)> =
            equation.terms.iter().map(|(i, factor)| (*i, float(factor))).collect();
        let mut next = Some((&first, 1.0));
        while let Some((row, times)) = next {
            work += row.len();
            for &(i, factor) in row {
                let sum = values[i] + times * factor;
                values[i] = if sum.abs() > CANCELLED * (times * factor).abs() { sum } else { 0.0 };
                if std::mem::replace(&mut listed[i], number) != number {
                    if rank[i] == usize::MAX {
                        touched.push(i);
                    } else {
                        pending.insert(rank[i]);
                    }
                }
            }
            let due = std::iter::from_fn(|| pending.pop_first());
            next = due
                .map(|place| (&rows[place], -std::mem::take(&mut values[chosen[place].1])))
                .find(|due| due.1 != 0.0);
        }
        let row = touched.into_iter().map(|i| (i, std::mem::take(&mut values[i])));
        let mut row: Vec<(usize, f64)> = row.filter(|term| term.1 != 0.0).collect();
        let leverage = |&(i, factor): &(usize, f64)| factor.abs() * leeway[i];
        let best = row.iter().map(leverage).fold(0.0, f64::max);
        let good = (0..row.len()).filter(|&place| leverage(&row[place]) >= GOOD_ENOUGH * best);
        if let Some(place) = good.max_by_key(|&place| row[place].0) {
            let (unknown, factor) = row.swap_remove(place);
            row.iter_mut().for_each(|term| term.1 /= factor);
            rank[unknown] = chosen.len();
            chosen.push((number, unknown));
            rows.push(row);
        }
        if work > MAX_WORK[0] || (number % 64 == 63 && stop()) {
            return None;
        }
    }
    Some(chosen)
}

/// Changes the unknowns that have the most `leeway`. Equations that floats take for dependent are not
/// looked at, so the result needs a check.
pub fn solve_near(
    equations: &[Equation],
    guess: &[f64],
    leeway: &[f64],
    stop: Stop,
) -> Option<Vec<RBig>> {
    let chosen = pivots(equations, leeway, stop)?;
    let mut values: Vec<RBig> = guess.iter().map(|&value| binary(value)).collect();
    let mut rank = vec![None; guess.len()];
    chosen.iter().enumerate().for_each(|(place, &(_, unknown))| rank[unknown] = Some(place));
    let (mut rows, mut work) = (Vec::<(BTreeMap<usize, RBig>, RBig)>::new(), 0);
    for (place, &(number, _)) in chosen.iter().enumerate() {
        let (mut row, mut sum) = (BTreeMap::new(), equations[number].sum.clone());
        for (i, factor) in &equations[number].terms {
            match rank[*i] {
                Some(place) => drop(row.insert(place, factor.clone())),
                None if guess[*i] != 0.0 => sum -= factor * &values[*i],
                None => {}
            }
        }
        let (first, pivot) = loop {
            let (first, factor) = row.pop_first()?;
            let Some((earlier, earlier_sum)) = rows.get(first) else { break (first, factor) };
            if !factor.is_zero() {
                work += earlier.len();
                earlier
                    .iter()
                    .for_each(|(later, own)| *row.entry(*later).or_default() -= own * &factor);
                sum -= earlier_sum * factor;
            }
        };
        if first != place || pivot.is_zero() || work > MAX_WORK[1] || (place % 64 == 63 && stop()) {
            return None;
        }
        row.retain(|_, factor| !factor.is_zero());
        row.values_mut().for_each(|factor| *factor /= &pivot);
        rows.push((row, sum / pivot));
    }
    for (&(_, unknown), (row, sum)) in chosen.iter().zip(rows).rev() {
        values[unknown] =
            row.iter().fold(sum, |rest, (&later, factor)| rest - factor * &values[chosen[later].1]);
    }
    Some(values)
}
