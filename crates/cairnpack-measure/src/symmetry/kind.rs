//! Comparing two orientations modulo a symmetry.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::OnceLock;

use cairnpack_core::{Error, Result};
use cairnpack_geom::halton;
use glam::{DQuat, DVec2, DVec3, DVec4};

use super::invariant::{self, MAX_DEGREE};
use super::{Symmetry, is_same_turn};
use crate::direction::direction;
use crate::work::Work;

/// The bins of every distribution of angles.
pub const ANGLE_BINS: usize = 18;
/// Directions over which the chances of random angles are integrated.
const DIRECTIONS: usize = 1 << 14;

/// Shapes whose orientations can be compared with each other.
pub struct Kind {
    pub symmetry: Symmetry,
    pub shapes: Vec<String>,
    /// The m of cos mθ, or the degree of the invariant in space.
    pub degree: usize,
    /// The invariant's coefficients, the highest first: in the cosine between two axes, or for a
    /// finite group, in the square of each turn's half-angle cosine.
    polynomial: Vec<f64>,
    /// Only a kind with pairs needs these, and they take a while.
    bins: OnceLock<Bins>,
    pub(super) widest_tilt: OnceLock<f64>,
}

/// Equal bins of the least angle that turns one orientation into another.
struct Bins {
    /// The cosines that part them, falling: of m times the angle in the plane, of the angle between
    /// two axes, or of half the angle of a turn.
    cosines: [f64; ANGLE_BINS - 1],
    /// The chance of each for random orientations.
    chances: [f64; ANGLE_BINS],
}

impl Bins {
    /// `below` is the chance of an angle under a given one.
    fn new(widest: f64, below: impl Fn(f64) -> f64) -> Self {
        let edge = |bin: usize| widest * bin as f64 / ANGLE_BINS as f64;
        let below: [f64; ANGLE_BINS + 1] = std::array::from_fn(|bin| below(edge(bin)));
        Self {
            cosines: std::array::from_fn(|bin| libm::cos(edge(bin + 1))),
            chances: std::array::from_fn(|bin| (below[bin + 1] - below[bin]) / below[ANGLE_BINS]),
        }
    }

    /// About any axis, a turn is the least of its equals up to a half-angle found from the group,
    /// and the density of half-angles is sin².
    fn of_group(turns: &[DQuat]) -> Self {
        let others = turns.iter().filter(|&&turn| !is_same_turn(turn, DQuat::IDENTITY));
        let limit = |axis: DVec3| {
            let tangents = others.clone().map(|q| (1.0 - q.w.abs()) / q.xyz().dot(axis).abs());
            libm::atan(tangents.fold(f64::INFINITY, f64::min))
        };
        let limits: Vec<f64> = even_directions().map(limit).collect();
        let weight = |half: f64| 2.0 * half - libm::sin(2.0 * half);
        let weights: Vec<f64> = limits.iter().map(|&limit| weight(limit)).collect();
        Self::new(limits.iter().copied().fold(0.0, f64::max), |half| {
            let uncut = weight(half);
            weights.iter().map(|own| own.min(uncut)).sum()
        })
    }
}

pub fn even_directions() -> impl Iterator<Item = DVec3> + Clone {
    (0..DIRECTIONS).map(|i| direction(halton::point(i).truncate().into(), 3))
}

impl Kind {
    pub fn new(symmetry: Symmetry, imposed: Option<usize>) -> Result<Self> {
        let invariants = |degree: usize| invariant::count(&symmetry, degree);
        let possible: Vec<usize> = (1..=MAX_DEGREE).filter(|&own| invariants(own) > 0).collect();
        let degree = match (&symmetry, imposed) {
            (Symmetry::Planar { fold }, _) => *fold,
            (_, Some(degree)) if !possible.contains(&degree) => {
                let name = symmetry.name();
                return Err(Error::new(
                    format!("its symmetry, {name}, has no invariant of degree {degree} to measure"),
                    format!("leave out the symmetry, or give one of {possible:?}"),
                ));
            }
            _ => imposed.or(possible.first().copied()).unwrap_or(MAX_DEGREE),
        };
        let polynomial = match &symmetry {
            Symmetry::Planar { .. } => Vec::new(),
            Symmetry::Axial { .. } => invariant::legendre(degree),
            Symmetry::Finite { turns, .. } => {
                let norm = (turns.len() * invariants(degree)) as f64;
                invariant::character(degree).into_iter().map(|own| own / norm).collect()
            }
        };
        let (bins, widest_tilt) = Default::default();
        Ok(Self { symmetry, shapes: Vec::new(), degree, polynomial, bins, widest_tilt })
    }

    fn bins(&self) -> &Bins {
        self.bins.get_or_init(|| match &self.symmetry {
            Symmetry::Planar { .. } => Bins::new(PI, |angle| angle),
            Symmetry::Axial { is_polar } => {
                Bins::new(if *is_polar { PI } else { FRAC_PI_2 }, |angle| 1.0 - libm::cos(angle))
            }
            Symmetry::Finite { turns, .. } => Bins::of_group(turns),
        })
    }

    /// The chance of each bin of [`Self::compare`] for random orientations.
    pub fn random_angles(&self) -> [f64; ANGLE_BINS] {
        self.bins().chances
    }

    /// An orientation in the form that is quickest to compare.
    pub fn mark(&self, turn: DQuat) -> DVec4 {
        match self.symmetry {
            Symmetry::Planar { fold } => {
                let angle = 2.0 * libm::atan2(turn.z, turn.w);
                DVec2::from_angle(fold as f64 * angle).extend(0.0).extend(0.0)
            }
            Symmetry::Axial { .. } => (turn * DVec3::Z).extend(0.0),
            Symmetry::Finite { .. } => turn.into(),
        }
    }

    /// The invariant of two marks, which is 1 if they are aligned and 0 on average, and the bin of
    /// the angle between them.
    pub fn compare(&self, a: DVec4, b: DVec4) -> (f64, usize) {
        let (invariant, cosine) = match &self.symmetry {
            Symmetry::Planar { .. } => (a.dot(b), a.dot(b)),
            Symmetry::Axial { is_polar } => {
                let cosine = a.dot(b);
                let invariant = invariant::evaluate(&self.polynomial, cosine);
                (invariant, if *is_polar { cosine } else { cosine.abs() })
            }
            Symmetry::Finite { turns, .. } => {
                let relative = DQuat::from_vec4(a).conjugate() * DQuat::from_vec4(b);
                let (mut sum, mut greatest) = (0.0, 0.0);
                for turn in turns {
                    let squared = relative.dot(*turn) * relative.dot(*turn);
                    sum += invariant::evaluate(&self.polynomial, squared);
                    greatest = if squared > greatest { squared } else { greatest };
                }
                (sum, f64::sqrt(greatest))
            }
        };
        (invariant, self.bins().cosines.iter().filter(|&&edge| cosine < edge).count())
    }

    /// The sum of the invariant over all ordered pairs, each orientation with itself too.
    pub fn sum_over_pairs(&self, turns: &[DQuat], work: Work) -> f64 {
        match &self.symmetry {
            Symmetry::Planar { .. } => {
                turns.iter().map(|&turn| self.mark(turn)).sum::<DVec4>().length_squared()
            }
            symmetry => invariant::sum_over_pairs(symmetry, self.degree, turns, work),
        }
    }
}
