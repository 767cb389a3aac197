//! The curves along which a container holds a given number of bodies of a varying size.

/// Curves for higher counts lie too close together to be told apart.
const MOST_BODIES: usize = 20;
const STEPS_BETWEEN_SIZES: usize = 12;

/// Each count with its curve of `[size, density]`, from runs given as `(size, count, density)`.
///
/// There are none unless one body fills a share of the container that depends on the size alone.
/// Between the sizes that share follows a power law, which is exact for similar shapes.
pub fn curves(runs: impl Iterator<Item = (f64, usize, f64)>) -> Vec<(usize, Vec<[f64; 2]>)> {
    let runs: Vec<_> = runs.filter(|&(_, count, _)| count > 0).collect();
    let mut shares: Vec<[f64; 2]> =
        runs.iter().map(|&(size, count, density)| [size, density / count as f64]).collect();
    shares.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let agree = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-6;
    shares.dedup_by(|a, b| a[0] == b[0] && agree(a[1], b[1]));
    let is_step = |&[a, b]: &[[f64; 2]; 2]| a[0] > 0.0 && a[0] < b[0] && !agree(a[1], b[1]);
    if shares.len() < 2 || !shares.array_windows().all(is_step) {
        return Vec::new();
    }
    let between = |&[a, b]: &[[f64; 2]; 2]| {
        let at = move |t: f64| [0, 1].map(|i| a[i] * libm::pow(b[i] / a[i], t));
        (1..=STEPS_BETWEEN_SIZES).map(move |step| at(step as f64 / STEPS_BETWEEN_SIZES as f64))
    };
    let one_body: Vec<[f64; 2]> =
        [shares[0]].into_iter().chain(shares.array_windows().flat_map(between)).collect();
    let counts = || runs.iter().map(|run| run.1);
    let (least, most) = (counts().min().unwrap_or(1), counts().max().unwrap_or(0));
    let curve = |count: usize| one_body.iter().map(move |&[x, share]| [x, share * count as f64]);
    (least..=most.min(MOST_BODIES)).map(|count| (count, curve(count).collect())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn squares(edge: f64, count: usize) -> (f64, usize, f64) {
        (edge, count, count as f64 * edge * edge / 1600.0)
    }

    #[test]
    fn the_curves_of_squares_are_parabolas() {
        let curves = curves([squares(20.0, 2), squares(15.0, 4), squares(15.0, 3)].into_iter());
        assert_eq!(curves.iter().map(|curve| curve.0).collect::<Vec<_>>(), [2, 3, 4]);
        for (count, curve) in curves {
            assert!(curve.len() > 2);
            assert!(curve.iter().all(|&[x, y]| (y - squares(x, count).2).abs() < 1e-12));
        }
    }

    #[test]
    fn there_are_none_unless_the_size_alone_sets_the_share() {
        let two_containers = [squares(15.0, 3), (15.0, 3, 0.1), squares(20.0, 2)];
        assert!(curves(two_containers.into_iter()).is_empty());
        let two_frictions = [(0.2, 4, 0.4), (0.6, 3, 0.3)];
        assert!(curves(two_frictions.into_iter()).is_empty());
    }
}
