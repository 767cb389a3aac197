//! The edge correction: how many pairs a window would hold if its centres were independent.

use crate::window::Window;
use crate::work::Work;

/// The steps between the distances at which the correction is computed.
pub const STEPS: usize = 24;
/// Choosing the range takes this many times fewer test points.
const ROUGH_THINNING: usize = 8;

/// The pairs of all windows per volume of offsets, at even steps from 0 to `reach`, given the
/// share of them that each window keeps at those distances.
fn pooled(
    windows: &[&Window],
    reach: f64,
    work: Work,
    kept: impl Fn(&Window, &[f64], Work) -> Vec<f64>,
) -> Vec<f64> {
    let distances: Vec<f64> = (0..=STEPS).map(|i| reach * i as f64 / STEPS as f64).collect();
    let mut sums = vec![0.0; distances.len()];
    for (work, window) in work.shared(windows) {
        let count = window.members.len() as f64;
        let pairs = count * (count - 1.0) / 2.0 / window.volume;
        sums.iter_mut().zip(kept(window, &distances, work)).for_each(|(sum, p)| *sum += p * pairs);
    }
    sums
}

/// The expected pairs per volume of offsets, at even steps from 0 to `reach`.
///
/// Centres that happen to lie more in the middle than at the edge make too many pairs at every
/// distance, which the entropy would take for order. Steps from them then stay inside more often
/// than steps from anywhere, and that ratio, once for each end of a pair, cancels the excess.
pub fn expected_pairs(windows: &[&Window], reach: f64, work: Work) -> Vec<f64> {
    pooled(windows, reach, work, |window, distances, work| {
        let anywhere = window.staying_chances(distances, 1, work.part(0.0, 0.5));
        let centres = window.staying_chances_of_centres(distances, work.part(0.5, 1.0));
        let both = anywhere.into_iter().zip(centres);
        both.map(|(p, q)| if p > 0.0 { q * q / p } else { 0.0 }).collect()
    })
}

/// The greatest range, up to `wanted`, that the windows are large enough for.
pub fn supported_range(windows: &[&Window], wanted: f64, least_staying: f64, work: Work) -> f64 {
    let sides = windows.iter().filter_map(|w| Some(w.sample.period?.to_array()));
    let half_period = sides.flatten().filter(|&side| side > 0.0).fold(f64::MAX, f64::min) / 2.0;
    let diameter = windows.iter().map(|w| w.bounds.size().length()).fold(0.0, f64::max);
    let reach = wanted.min(half_period).min(diameter);
    let found = pooled(windows, reach, work, |window, distances, work| {
        window.staying_chances(distances, ROUGH_THINNING, work)
    });
    let least = least_staying * found[0];
    found.iter().position(|&value| value < least).map_or(reach, |i| {
        let share = (found[i - 1] - least) / (found[i - 1] - found[i]);
        reach * ((i - 1) as f64 + share) / STEPS as f64
    })
}
