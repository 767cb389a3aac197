//! The counterpart of cos mθ in space.
//!
//! With D the representation of degree l and P its mean over the shape's group, the invariant of a
//! relative turn R is tr(P D(R)) / tr P. For an axis that is Legendre's polynomial.

use glam::{DQuat, DVec2};

use super::Symmetry;
use crate::work::Work;

/// The highest degree of an invariant in space.
pub const MAX_DEGREE: usize = 12;

const MAX_SIZE: usize = 2 * MAX_DEGREE + 1;

/// A polynomial's value, from its coefficients with the highest first.
pub fn evaluate(polynomial: &[f64], x: f64) -> f64 {
    polynomial.iter().fold(0.0, |value, coefficient| value * x + coefficient)
}

fn binomial(n: usize, k: usize) -> f64 {
    (0..k).fold(1.0, |product, i| product * (n - i) as f64 / (i + 1) as f64)
}

fn alternating(k: usize) -> f64 {
    if k.is_multiple_of(2) { 1.0 } else { -1.0 }
}

pub fn legendre(degree: usize) -> Vec<f64> {
    let term = |k: usize| {
        let size = binomial(degree, k) * binomial(2 * (degree - k), degree);
        alternating(k) * size / f64::from(1 << degree)
    };
    (0..=degree).map(|i| if i.is_multiple_of(2) { term(i / 2) } else { 0.0 }).collect()
}

/// The trace of D, in the squared cosine of half the turn: Chebyshev's U of twice the degree.
pub fn character(degree: usize) -> Vec<f64> {
    let power_of_four = |k: usize| f64::from(1 << (2 * (degree - k)));
    (0..=degree).map(|k| alternating(k) * binomial(2 * degree - k, k) * power_of_four(k)).collect()
}

/// How many independent functions of a degree the symmetry leaves unchanged: the trace of P.
pub fn count(symmetry: &Symmetry, degree: usize) -> usize {
    match symmetry {
        Symmetry::Planar { .. } => 0,
        Symmetry::Axial { is_polar } => usize::from(*is_polar || degree.is_multiple_of(2)),
        Symmetry::Finite { turns, .. } => {
            let character = character(degree);
            let sum: f64 = turns.iter().map(|turn| evaluate(&character, turn.w * turn.w)).sum();
            (sum / turns.len() as f64).round() as usize
        }
    }
}

/// The sum of Wigner's matrices of some turns, row by row, as complex numbers.
///
/// A quaternion acts on two complex variables, and so on their polynomials of twice the degree.
fn wigner_sum(turns: &[DQuat], degree: usize) -> Vec<DVec2> {
    let (n, size) = (2 * degree, 2 * degree + 1);
    let mut sum = vec![DVec2::ZERO; size * size];
    let mut powers = [[[DVec2::ZERO; MAX_SIZE]; MAX_SIZE]; 2];
    for q in turns {
        let images = [[q.w, -q.z, q.y, -q.x], [-q.y, -q.x, q.w, q.z]];
        for (powers, [a, b, c, d]) in powers.iter_mut().zip(images) {
            powers[0][0] = DVec2::X;
            for (power, k) in (1..size).flat_map(|power| (0..=power).map(move |k| (power, k))) {
                let shifted = if k > 0 { powers[power - 1][k - 1] } else { DVec2::ZERO };
                powers[power][k] = powers[power - 1][k].rotate(DVec2::new(a, b))
                    + shifted.rotate(DVec2::new(c, d));
            }
        }
        for column in 0..size {
            for (i, first) in powers[0][n - column][..=n - column].iter().enumerate() {
                for (j, second) in powers[1][column][..=column].iter().enumerate() {
                    sum[(i + j) * size + column] += first.rotate(*second);
                }
            }
        }
    }
    let norms: Vec<f64> = (0..size).map(|k| binomial(n, k).sqrt()).collect();
    sum.iter().enumerate().map(|(i, value)| value * norms[i % size] / norms[i / size]).collect()
}

/// The sum of the invariant over all ordered pairs is |Σ D P|² / tr P, which takes linear time.
pub fn sum_over_pairs(symmetry: &Symmetry, degree: usize, turns: &[DQuat], work: Work) -> f64 {
    let size = 2 * degree + 1;
    let mut sum = vec![DVec2::ZERO; size * size];
    for part in work.map(turns.len(), |chunk| wigner_sum(&turns[chunk], degree)) {
        sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
    }
    let Symmetry::Finite { turns: group, .. } = symmetry else {
        return sum.chunks(size).map(|row| row[degree].length_squared()).sum();
    };
    let projector = wigner_sum(group, degree);
    let entry = |row: &[DVec2], column: usize| {
        let terms = row.iter().enumerate().map(|(k, own)| own.rotate(projector[k * size + column]));
        (terms.sum::<DVec2>() / group.len() as f64).length_squared()
    };
    let entries = sum.chunks(size).flat_map(|row| (0..size).map(move |column| entry(row, column)));
    entries.sum::<f64>() / count(symmetry, degree) as f64
}
