//! A stack's numbers as fractions.
//!
//! They are what the user meant rather than what a float holds: 0.1 is a tenth. Masses that have been
//! multiplied by something awkward are taken for the simplest ratios that their rounding allows.

use dashu_ratio::RBig;

use super::stack::Shrunk;

/// A mass with no more digits than this was written as a decimal.
const DECIMAL_DIGITS: u32 = 13;
/// How far the ratio of two masses may be from the one that was meant.
const ROUNDING: f64 = 2e-15;

/// A ratio whose two terms have a product under this is no coincidence.
const SIMPLE: f64 = 1e10;

/// A [`Push`](super::stack::Push) or a [`Rise`](super::stack::Rise).
pub type Triple = [RBig; 3];

/// Just what a finite float holds.
pub fn binary(value: f64) -> RBig {
    let whole = value as i64;
    if whole as f64 == value { whole.into() } else { RBig::try_from(value).unwrap_or_default() }
}

pub fn float(value: &RBig) -> f64 {
    value.to_f64_fast()
}

/// The fraction with the least denominator within a share of a positive value.
pub fn simplest_near(value: f64, share: f64) -> RBig {
    RBig::simplest_in(binary(value * (1.0 - share)), binary(value * (1.0 + share)))
}

fn power_of_ten(power: i32) -> RBig {
    let size = RBig::from(10).pow(power.unsigned_abs() as _);
    if power < 0 { RBig::ONE / size } else { size }
}

/// The shortest digits that give a positive float back, and the power of ten that goes with them.
fn digits(value: f64) -> (u64, i32) {
    if value < 1e13 && value == f64::from(value as u32) {
        return (value as u64, 0);
    }
    let text = format!("{value:e}");
    let (mantissa, power) = text.split_once('e').unwrap_or_default();
    let digits = mantissa.replace('.', "");
    (digits.parse().unwrap_or(0), power.parse().unwrap_or(0) + 1 - digits.len() as i32)
}

fn is_decimal(value: f64) -> bool {
    digits(value).0 < 10u64.pow(DECIMAL_DIGITS)
}

fn decimal(value: f64) -> RBig {
    match digits(value) {
        (digits, 0) => digits.into(),
        (digits, power) => RBig::from(digits) * power_of_ten(power),
    }
}

pub fn dot(a: &Triple, b: &Triple) -> RBig {
    &a[0] * &b[0] + &a[1] * &b[1] + &a[2] * &b[2]
}

pub struct Fractions<'a> {
    shrunk: Shrunk<'a>,
    /// The least mass that is no decimal.
    awkward: Option<f64>,
    steps: RBig,
}

impl<'a> Fractions<'a> {
    pub fn new(shrunk: Shrunk<'a>) -> Self {
        let masses = shrunk.stack.weights.iter().map(|weight| weight.mass);
        let steps = match shrunk.delta {
            0.0 => RBig::ZERO,
            delta => decimal(delta) * power_of_ten(shrunk.stack.digits),
        };
        Self { shrunk, awkward: masses.filter(|&mass| !is_decimal(mass)).reduce(f64::min), steps }
    }

    pub fn weight(&self, block: usize) -> Triple {
        let weight = &self.shrunk.stack.weights[block];
        let multiple = self.awkward.and_then(|unit| {
            let ratio = simplest_near(weight.mass / unit, ROUNDING);
            let denominator = float(&ratio.denominator().clone().into());
            let is_simple = float(&ratio) * denominator * denominator < SIMPLE;
            (is_simple || !is_decimal(weight.mass)).then(|| ratio * simplest_near(unit, ROUNDING))
        });
        let mass = multiple.unwrap_or_else(|| decimal(weight.mass));
        let each = &mass / RBig::from(weight.denominator);
        let [x, y] = weight.numerators.map(|sum| &each * RBig::from(sum));
        [x, y, mass]
    }

    /// A force of 1 at a shrunk corner.
    pub fn point(&self, corner: usize) -> Triple {
        let corner = &self.shrunk.stack.corners[corner];
        let along = |axis: usize| {
            let at = binary(corner.at[axis]);
            if self.steps.is_zero() {
                return at;
            }
            at + binary(corner.inwards[axis]).clamp(-self.steps.clone(), self.steps.clone())
        };
        [along(0), along(1), RBig::ONE]
    }
}
