//! The sixfold order of the directions from each body to its nearest neighbours.

use glam::{DVec2, DVec3};

use crate::BondOrder;
use crate::grid::Grid;
use crate::report::ratio;
use crate::window::Window;
use crate::work::Work;

/// Neighbours in the densest packing, in 2D and 3D.
const NEIGHBOURS: [usize; 2] = [6, 12];
/// The first search, in mean spacings, nearly always finds so many.
const FIRST_RADIUS: f64 = 1.7;
/// A neighbour no more than this share farther than the last counts too, so that a lattice's
/// order doesn't hang on rounding.
const TIE: f64 = 1e-6;

/// Complex numbers whose joint norm is 1 for any one direction.
type Harmonics = [DVec2; 7];

/// In 2D e^(6iθ). In 3D the spherical harmonics of degree 6, those of m > 0 standing for ±m.
fn harmonics(direction: DVec3, dimension: usize) -> Harmonics {
    let mut powers = [DVec2::X; 7];
    (1..7).for_each(|m| powers[m] = powers[m - 1].rotate(direction.truncate()));
    if dimension == 2 {
        return std::array::from_fn(|m| if m == 6 { powers[m] } else { DVec2::ZERO });
    }
    let (z, s) = (direction.z, direction.z * direction.z);
    let legendre = [
        (((231.0 * s - 315.0) * s + 105.0) * s - 5.0) / 16.0,
        21f64.sqrt() / 8.0 * z * ((33.0 * s - 30.0) * s + 5.0),
        210f64.sqrt() / 32.0 * ((33.0 * s - 18.0) * s + 1.0),
        210f64.sqrt() / 16.0 * z * (11.0 * s - 3.0),
        63f64.sqrt() / 16.0 * (11.0 * s - 1.0),
        1386f64.sqrt() / 16.0 * z,
        462f64.sqrt() / 32.0,
    ];
    std::array::from_fn(|m| powers[m] * legendre[m])
}

fn add(a: Harmonics, b: Harmonics) -> Harmonics {
    std::array::from_fn(|m| a[m] + b[m])
}

fn norm(harmonics: &Harmonics) -> f64 {
    harmonics.iter().map(|value| value.length_squared()).sum::<f64>().sqrt()
}

/// The sums over the window's bodies of their own order, and the norm of their harmonics' sum.
fn sums(window: &Window, work: Work) -> (f64, f64) {
    let sample = window.sample;
    let wanted = NEIGHBOURS[sample.dimension - 2];
    let first_radius = FIRST_RADIUS * window.spacing();
    let grid = Grid::new(sample, 0..sample.members.len(), window.spacing(), 2.0 * first_radius);
    let mut is_inside = vec![false; sample.members.len()];
    window.members.iter().for_each(|&member| is_inside[member] = true);
    let parts = work.map(grid.originals.len(), |chunk| {
        let (mut local, mut global, mut near) = (0.0, Harmonics::default(), Vec::new());
        for slot in grid.originals[chunk].iter().map(|&slot| slot as usize) {
            if !is_inside[grid.members[slot] as usize] {
                continue;
            }
            let mut radius = first_radius;
            loop {
                let mut seen = 0;
                near.clear();
                grid.near(grid.points[slot], radius, |_, offset| {
                    seen += 1;
                    near.extend((offset != DVec3::ZERO).then_some((offset.length(), offset)));
                });
                if near.len() >= wanted || seen == grid.points.len() {
                    break;
                }
                radius *= 1.5;
            }
            if let Some(last) = near.len().min(wanted).checked_sub(1) {
                let limit = near.select_nth_unstable_by(last, |a, b| a.0.total_cmp(&b.0)).1.0;
                near.retain(|bond| bond.0 <= limit * (1.0 + TIE));
                let each = near.iter().map(|bond| harmonics(bond.1 / bond.0, sample.dimension));
                let mean = each.fold(Harmonics::default(), add).map(|sum| sum / near.len() as f64);
                local += norm(&mean);
                global = add(global, mean);
            }
        }
        (local, global)
    });
    let global = parts.iter().map(|part| part.1).fold(Harmonics::default(), add);
    (parts.iter().map(|part| part.0).sum(), norm(&global))
}

/// Samples may be turned against each other, so each is averaged by itself.
pub fn measure(windows: &[Window], work: Work) -> BondOrder {
    let (mut local, mut global, mut bodies) = (0.0, 0.0, 0.0);
    for (work, window) in work.shared(windows) {
        let neighbours = NEIGHBOURS[window.sample.dimension - 2];
        if !window.members.is_empty() && window.sample.members.len() > neighbours {
            let own = sums(window, work);
            local += own.0;
            global += own.1;
            bodies += window.members.len() as f64;
        }
    }
    BondOrder { global: ratio(global, bodies), local: ratio(local, bodies) }
}
