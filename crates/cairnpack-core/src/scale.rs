//! How the sizes of bodies vary.

use std::f64::consts::TAU;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::random::Random;
use crate::{Error, Result};

/// A bell curve is cut off this many standard deviations from its middle.
const TAILS: f64 = 3.0;
/// A normal one is cut off sooner if it would come nearer to zero than this share of its mean.
const LEAST_SHARE: f64 = 0.1;
const MEAN_STEPS: usize = 2000;
const FORMS: &str = "write uniform:0.8..1.2, normal:1,0.1 (mean, sd) or lognormal:1,0.2 \
                     (median, sd of the logarithm), or name a .csv file with a sieve analysis";

/// A distribution of the factor on a body's every length. It parses from `uniform:A..B`,
/// `normal:MEAN,SD` and `lognormal:MEDIAN,SIGMA`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scale {
    /// Even between two factors, by number.
    Uniform {
        /// The least factor.
        low: f64,
        /// The greatest factor.
        high: f64,
    },
    /// Normal by number, cut off on both sides at 3 `sd`, or at 0.9 `mean` if that is nearer.
    Normal {
        /// The mean factor.
        mean: f64,
        /// Its standard deviation, before the cut.
        sd: f64,
    },
    /// Log-normal by number, cut off on both sides at 3 `sigma`.
    Lognormal {
        /// The factor that half of the bodies exceed.
        median: f64,
        /// The standard deviation of its natural logarithm, before the cut.
        sigma: f64,
    },
    /// A sieve analysis, by mass. Between two sieves, mass is even in the logarithm of size.
    Sieve {
        /// Rising apertures, as lengths, each with the share of the mass that passes it: 0 for the
        /// first and 1 for the last. A body's size is the second longest side of its bounding box.
        passing: Vec<[f64; 2]>,
    },
}

impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, numbers) = text.split_once(':').unwrap_or(("uniform", text));
        let numbers = numbers.replace("..", ",").replace("+-", ",");
        let numbers = numbers.split([',', 'x', '±']).map(|number| number.trim().parse().ok());
        let numbers: Vec<f64> = numbers.collect::<Option<_>>().unwrap_or_default();
        let scale = match (name.trim().to_lowercase().as_str(), &numbers[..]) {
            ("uniform", &[only]) => Self::Uniform { low: only, high: only },
            ("uniform", &[low, high]) => Self::Uniform { low, high },
            ("normal", &[sd]) => Self::Normal { mean: 1.0, sd },
            ("normal", &[mean, sd]) => Self::Normal { mean, sd },
            ("lognormal", &[sigma]) => Self::Lognormal { median: 1.0, sigma },
            ("lognormal", &[median, sigma]) => Self::Lognormal { median, sigma },
            _ => return Err(Error::new(format!("`{text}` is no distribution of sizes"), FORMS)),
        };
        scale.validate().map(|()| scale)
    }
}

impl Scale {
    /// Checks that every factor is positive and finite.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        if let Self::Sieve { passing } = self {
            let rising = passing.windows(2).all(|w| w[0][0] < w[1][0] && w[0][1] <= w[1][1]);
            if !(rising && matches!(passing[..], [[_, 0.0], .., [_, 1.0]])) {
                let remedy = "give rising sizes, with shares that rise from 0 to 1";
                return Err(Error::new("the sieve analysis is out of order", remedy));
            }
        }
        let [low, high] = self.range();
        let spread = match *self {
            Self::Normal { sd, .. } => sd,
            _ => high - low,
        };
        if low >= 1e-30 && high <= 1e30 && (0.0..=1e30).contains(&spread) {
            return Ok(());
        }
        Err(Error::new("the sizes must be positive and finite, the least first", FORMS))
    }

    /// The least and the greatest value that is drawn; of a sieve analysis, as lengths.
    #[doc(hidden)]
    pub fn range(&self) -> [f64; 2] {
        match *self {
            Self::Uniform { low, high } => [low, high],
            Self::Normal { mean, sd } => {
                let reach = (TAILS * sd).min((1.0 - LEAST_SHARE) * mean);
                [mean - reach, mean + reach]
            }
            Self::Lognormal { median, sigma } => {
                [-TAILS, TAILS].map(|tail| median * libm::exp(tail * sigma))
            }
            Self::Sieve { ref passing } => {
                let mut filled = passing.windows(2).filter(|pair| pair[1][1] > pair[0][1]);
                let first = filled.next();
                let ends = first.zip(filled.next_back().or(first));
                ends.map_or([0.0; 2], |(first, last)| [first[0][0], last[1][0]])
            }
        }
    }

    /// The mean of the values' `power`, over the bodies of a space of `dimension`.
    #[doc(hidden)]
    pub fn mean_power(&self, power: usize, dimension: usize) -> f64 {
        let [low, high] = self.range();
        // How many bodies there are per step in the logarithm of size, up to a factor.
        let bodies = |x: f64| match *self {
            _ if low == high => 1.0,
            Self::Uniform { .. } => x,
            Self::Normal { mean, sd } => x * libm::exp(-0.5 * libm::pow((x - mean) / sd, 2.0)),
            Self::Lognormal { median, sigma } => {
                libm::exp(-0.5 * libm::pow(libm::log(x / median) / sigma, 2.0))
            }
            Self::Sieve { ref passing } => {
                let class = passing.windows(2).find(|pair| x <= pair[1][0]);
                let mass =
                    class.map_or(0.0, |c| (c[1][1] - c[0][1]) / libm::log(c[1][0] / c[0][0]));
                mass / libm::pow(x / low, dimension as f64)
            }
        };
        let steps = (0..MEAN_STEPS).map(|i| (i as f64 + 0.5) / MEAN_STEPS as f64);
        let values = steps.map(|along| low * libm::pow(high / low, along));
        let (weight, sum) = values.fold((0.0, 0.0), |(weight, sum), x| {
            (weight + bodies(x), sum + bodies(x) * libm::pow(x, power as f64))
        });
        sum / weight
    }

    /// The value for the next body, in a space of `dimension`.
    #[doc(hidden)]
    pub fn draw(&self, dimension: usize, random: &mut Random) -> f64 {
        let [low, high] = self.range();
        match *self {
            Self::Uniform { .. } => random.between(low, high),
            Self::Normal { mean, sd } => mean + sd * bell((high - mean) / sd, random),
            Self::Lognormal { median, sigma } => median * libm::exp(sigma * bell(TAILS, random)),
            Self::Sieve { ref passing } => {
                // A class holds bodies in proportion to its mass times the mean of size^−dimension.
                let power = -(dimension as f64);
                let ends = |pair: &[[f64; 2]]| [0, 1].map(|i| libm::pow(pair[i][0] / low, power));
                let bodies = |pair: &[[f64; 2]]| {
                    let [fine, coarse] = ends(pair);
                    (pair[1][1] - pair[0][1]) * (fine - coarse) / libm::log(pair[1][0] / pair[0][0])
                };
                let mut left = random.unit() * passing.windows(2).map(bodies).sum::<f64>();
                let class = passing.windows(2).find(|pair| {
                    left -= bodies(pair);
                    left < 0.0
                });
                class.map(ends).map_or(high, |[fine, coarse]| {
                    low * libm::pow(random.between(fine, coarse), 1.0 / power)
                })
            }
        }
        .clamp(low, high)
    }
}

/// A standard normal number within ±`cut`.
fn bell(cut: f64, random: &mut Random) -> f64 {
    loop {
        let (u, v) = (random.unit(), random.unit());
        // Box and Muller's method would reject nearly everything for a narrow cut.
        let (z, kept) = match cut > 1.0 {
            true => ((-2.0 * libm::log(1.0 - u)).sqrt() * libm::cos(TAU * v), true),
            false => {
                let z = cut.max(0.0) * (2.0 * u - 1.0);
                (z, v <= libm::exp(-z * z / 2.0))
            }
        };
        if kept && z.abs() <= cut.max(0.0) {
            return z;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draws(scale: &Scale) -> Vec<f64> {
        let mut random = Random::new(1);
        (0..200_000).map(|_| scale.draw(3, &mut random)).collect()
    }

    #[test]
    fn draws_have_the_moments_of_their_distribution() {
        // Cutting a normal curve at three deviations leaves 0.9866 of its deviation.
        let same: fn(f64) -> f64 = |x| x;
        let cases = [
            ("uniform:0.5..1.5", same, 1.0, 1.0 / 12f64.sqrt()),
            ("normal:2,0.1", same, 2.0, 0.09866),
            ("normal:2,0", same, 2.0, 0.0),
            ("normal:1,1000", same, 1.0, 1.8 / 12f64.sqrt()),
            ("lognormal:2,0.3", libm::log, libm::log(2.0), 0.3 * 0.9866),
        ];
        for (text, map, mean, sd) in cases {
            let values: Vec<f64> = draws(&text.parse().unwrap()).into_iter().map(map).collect();
            let n = values.len() as f64;
            let found = values.iter().sum::<f64>() / n;
            let spread = (values.iter().map(|x| (x - found).powi(2)).sum::<f64>() / n).sqrt();
            assert!((found - mean).abs() < 0.004 && (spread - sd).abs() < 0.002, "{text}");
        }
    }

    #[test]
    fn sieving_the_draws_gives_the_analysis_back() {
        let passing = vec![[0.5, 0.0], [1.0, 0.0], [2.0, 0.3], [3.0, 0.3], [4.0, 1.0]];
        let scale = Scale::Sieve { passing };
        assert_eq!(scale.range(), [1.0, 4.0]);
        let sizes = draws(&scale);
        let mean = sizes.iter().sum::<f64>() / sizes.len() as f64;
        assert!((scale.mean_power(1, 3) - mean).abs() < 0.005, "{mean}");
        let below =
            |size: f64| sizes.iter().filter(|&&x| x <= size).map(|x| x.powi(3)).sum::<f64>();
        for (size, share) in [(2f64.sqrt(), 0.15), (2.0, 0.3), (3.0, 0.3), (12f64.sqrt(), 0.65)] {
            assert!((below(size) / below(4.0) - share).abs() < 0.01, "at {size}");
        }
    }

    #[test]
    fn senseless_distributions_are_refused() {
        let texts = ["uniform:2..1", "uniform:0..1", "normal:1,-1", "lognormal:0,1", "beta:1,2"];
        for text in texts.into_iter().chain(["normal:nan,1", "normal:1,nan", "lognormal:1,1e9", ""])
        {
            assert!(text.parse::<Scale>().is_err(), "{text}");
        }
    }
}
