//! What a few runs say about all the others.

use std::f64::consts::FRAC_PI_2;

use serde::Serialize;

/// The normal deviate that leaves 2.5% above it.
const Z_975: f64 = 1.959_963_984_540_054;
/// The share of fills that may fall short of the safe count.
const RISK: f64 = 0.05;

/// The mean and spread of one figure over the runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation; `None` for one run.
    pub sd: Option<f64>,
    /// The least.
    pub min: f64,
    /// The greatest.
    pub max: f64,
    /// Student's 95% interval of the mean; `None` for one run.
    pub ci95: Option<[f64; 2]>,
    /// For a height, what 95% of further pours stay below; `None` for other figures or one run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p95: Option<f64>,
}

pub fn summary(values: &[f64]) -> Option<Summary> {
    let (first, n) = (*values.first()?, values.len() as f64);
    // About the first value, so that equal values have exactly that mean and no spread.
    let mean = first + values.iter().map(|x| x - first).sum::<f64>() / n;
    let squares: f64 = values.iter().map(|x| (x - mean) * (x - mean)).sum();
    let sd = (values.len() > 1).then(|| (squares / (n - 1.0)).sqrt());
    let half = sd.map(|sd| student(0.975, values.len() - 1) * sd / n.sqrt());
    Some(Summary {
        mean,
        sd,
        min: values.iter().copied().fold(first, f64::min),
        max: values.iter().copied().fold(first, f64::max),
        ci95: half.map(|half| [mean - half, mean + half]),
        p95: None,
    })
}

/// What 95% of further values reach, given these; `None` for fewer than two.
///
/// From 19 values on, it is the order statistic that holds for any distribution. For fewer, it is
/// Student's prediction bound, with a spread of at least `least_sd`.
fn lower_prediction(values: &[f64], least_sd: f64) -> Option<f64> {
    let Summary { mean, sd, .. } = summary(values)?;
    let n = values.len();
    let spread = sd?.max(least_sd) * (1.0 + 1.0 / n as f64).sqrt();
    let normal = mean - student(1.0 - RISK, n - 1) * spread;
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = (RISK * (n + 1) as f64) as usize;
    Some(rank.checked_sub(1).map_or(normal, |index| sorted[index]))
}

/// The count that 95% of further fills reach.
pub fn safe_count(counts: &[f64]) -> Option<usize> {
    // A few whole numbers often agree by luck, which says little about their spread.
    let least_sd = if counts.len() < 5 { 0.5 } else { 0.0 };
    lower_prediction(counts, least_sd).map(|bound| bound.max(0.0) as usize)
}

/// What 95% of further values stay below.
pub fn upper_prediction(values: &[f64]) -> Option<f64> {
    lower_prediction(&values.iter().map(|x| -x).collect::<Vec<_>>(), 0.0).map(|bound| -bound)
}

/// Wilson's 95% interval of a probability.
pub fn wilson(successes: usize, trials: usize) -> [f64; 2] {
    let lower = |k: usize| {
        let (k, n, z) = (k as f64, trials as f64, Z_975);
        let half = z * (k * (n - k) / n + z * z / 4.0).sqrt();
        if k == 0.0 { 0.0 } else { (k + z * z / 2.0 - half) / (n + z * z) }
    };
    [lower(successes), 1.0 - lower(trials - successes)]
}

/// The quantile `p` (above one half) of Student's distribution.
///
/// For whole degrees of freedom the distribution is a finite series in the angle
/// atan(t / √freedom), which is solved here by bisection.
fn student(p: f64, freedom: usize) -> f64 {
    let within = |angle: f64| {
        let (sin, cos) = libm::sincos(angle);
        let odd = freedom % 2 == 1;
        let (mut term, mut sum) = (if odd { cos } else { 1.0 }, 0.0);
        for power in (freedom % 2..freedom - 1).step_by(2) {
            sum += term;
            term *= cos * cos * (power + 1) as f64 / (power + 2) as f64;
        }
        if odd { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
    };
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        if within(middle) < 2.0 * p - 1.0 { low = middle } else { high = middle }
    }
    (freedom as f64).sqrt() * libm::tan(low)
}

#[cfg(test)]
mod tests {
    use cairnpack_core::random::Random;

    use super::*;

    #[test]
    fn student_quantiles_equal_scipys() {
        let cases = [
            (0.975, 1, 12.706_204_736),
            (0.975, 2, 4.302_652_730),
            (0.975, 9, 2.262_157_163),
            (0.95, 9, 1.833_112_933),
            (0.95, 30, 1.697_260_887),
            (0.975, 1000, 1.962_339_081),
        ];
        for (p, freedom, expected) in cases {
            assert!((student(p, freedom) - expected).abs() < 1e-8, "{p} {freedom}");
        }
    }

    #[test]
    fn wilson_intervals_equal_scipys() {
        let cases = [
            (8, 10, [0.490_162, 0.943_318]),
            (0, 10, [0.0, 0.277_533]),
            (10, 10, [0.722_467, 1.0]),
        ];
        for (successes, trials, [low, high]) in cases {
            let found = wilson(successes, trials);
            assert!((found[0] - low).abs() < 1e-6 && (found[1] - high).abs() < 1e-6, "{found:?}");
        }
    }

    #[test]
    fn one_run_has_no_spread_and_no_safe_count() {
        let one = summary(&[7.0]).unwrap();
        assert_eq!((one.mean, one.sd, one.ci95), (7.0, None, None));
        assert_eq!(safe_count(&[7.0]), None);
        assert_eq!(safe_count(&[7.0; 10]), Some(7));
    }

    #[test]
    fn fresh_draws_reach_the_safe_count_95_times_in_100() {
        let mut random = Random::new(3);
        for (sd, runs) in [(0.4, 2), (0.4, 10), (1.0, 3), (3.0, 10), (30.0, 10), (30.0, 50)] {
            let mut draw = || {
                let normal = (0..12).map(|_| random.unit()).sum::<f64>() - 6.0;
                (500.3 + sd * normal).round()
            };
            let reached = (0..4000).filter(|_| {
                let counts: Vec<f64> = (0..runs).map(|_| draw()).collect();
                draw() >= safe_count(&counts).unwrap() as f64
            });
            let share = reached.count() as f64 / 4000.0;
            assert!(share > 0.94, "sd {sd}, {runs} runs: {share}");
            assert!(sd < 10.0 || share < 0.98, "needlessly low at sd {sd}, {runs} runs: {share}");
        }
    }
}
