//! When a gap closes during a turn, in closed form.
//!
//! A turn by θ is measured as tan(θ/2). In that measure every event is a root of a quadratic, and
//! no trigonometric function is called.

/// Rates and slopes below this are zero: such a face is upright, such a motion tangential.
pub const FLAT: f64 = 1e-9;
/// A quarter of a full turn, the most that one move makes.
pub const QUARTER: f64 = 1.0;

/// How near a body of this size, at this distance from the origin, must be to touch something.
pub fn touching_distance(size: f64, distance: f64) -> f64 {
    1e-9 * size + 16.0 * f64::EPSILON * distance
}

/// The cosine and sine of a turn.
pub fn cos_sin(turn: f64) -> (f64, f64) {
    let square = turn * turn;
    ((1.0 - square) / (1.0 + square), 2.0 * turn / (1.0 + square))
}

/// The quantity `start` + `rate` · sin θ + `bend` · (1 − cos θ). Whatever is linear in a point
/// that goes round a circle has this form, and so has its squared distance from another point.
#[derive(Clone, Copy, Debug)]
pub struct Wave {
    pub start: f64,
    pub rate: f64,
    pub bend: f64,
}

impl Wave {
    /// The turn at which it falls through zero, if that is within the next half turn.
    pub fn zero(self) -> Option<f64> {
        falling_root(self.start + 2.0 * self.bend, self.rate, self.start)
    }

    /// The same for an open gap. A graze is no meeting, so that a body passes a gap of its own width.
    pub fn closing(self, touching: f64) -> Option<f64> {
        self.zero().filter(|_| {
            let swing = (self.rate * self.rate + self.bend * self.bend).sqrt();
            self.start + self.bend - swing < -touching / 4.0
        })
    }

    /// The same for a gap that is closed now, and that the move is known not to press on.
    /// `radius` is that of the circle. A tangential move may still curve into the obstacle at once.
    pub fn return_to_zero(self, radius: f64) -> Option<f64> {
        let flat = FLAT * radius;
        let rate = if self.rate > flat { self.rate } else { 0.0 };
        (self.bend < -flat && self.rate >= -flat).then(|| rate / -self.bend)
    }
}

/// The root, from 0 on, at which a·t² + 2b·t + c passes from positive to negative.
pub fn falling_root(a: f64, b: f64, c: f64) -> Option<f64> {
    let discriminant = b * b - a * c;
    if discriminant <= 0.0 {
        return None;
    }
    // Each form avoids the cancellation of the other.
    let root = if b < 0.0 { c / (discriminant.sqrt() - b) } else { (discriminant.sqrt() + b) / -a };
    (root >= 0.0 && root.is_finite()).then_some(root)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wave_is_zero_where_it_first_falls() {
        let degrees = |start, rate, bend| {
            Wave { start, rate, bend }.zero().map(|t| (2.0 * libm::atan(t)).to_degrees().round())
        };
        assert_eq!(degrees(0.5, -1.0, 0.0), Some(30.0));
        assert_eq!(degrees(0.5, 0.0, -1.0), Some(60.0));
        assert_eq!(degrees(-0.5, 1.0, 0.0), Some(150.0));
        assert_eq!(degrees(1.5, -1.0, 0.0), None);
        assert_eq!(degrees(0.5, 1.0, 0.0), None);
    }
}
