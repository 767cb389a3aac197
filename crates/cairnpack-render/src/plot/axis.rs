//! The span of an axis, and its numbers.

use std::ops::Range;

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::{Kind, Panel, Point, Series};

/// The blank space beyond the data, as a fraction of their span.
const PADDING: f64 = 0.05;
/// A span below this fraction of the values is rounding noise, and too narrow to have ticks.
const LEAST_SPAN: f64 = 1e-9;

/// Whether a value can be drawn: spans of larger ones could overflow.
pub fn is_drawable(value: f64) -> bool {
    value.abs() < 1e100
}

/// Half the width of a series' bars.
pub fn half_width(points: &[Point]) -> f64 {
    let gaps = points.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs());
    gaps.filter(|&gap| gap > 0.0 && is_drawable(gap)).reduce(f64::min).unwrap_or(1.0) / 2.0
}

/// The values along `axis` that must be in view.
fn shown(series: &Series, axis: usize) -> Vec<f64> {
    let whole = series.points.iter().filter(|p| !series.is_data() || is_drawable(p[1 - axis]));
    let values = whole.map(|point| point[axis]);
    match (series.kind, axis) {
        (Kind::Guide, _) => Vec::new(),
        (Kind::Bars | Kind::Steps, 0) => {
            let half = half_width(&series.points);
            values.flat_map(|x| [x - half, x + half]).collect()
        }
        (Kind::Bars, _) => values.chain([0.0]).collect(),
        _ => values.collect(),
    }
}

/// A logarithmic panel as a plain one of exponents, whose axis shows at least two whole ones.
pub fn in_exponents(panel: &Panel) -> Panel {
    let mut plain = panel.clone();
    let heights = plain.series.iter_mut().flat_map(|s| &mut s.points).map(|point| &mut point[1]);
    heights.chain(&mut plain.limits[1]).for_each(|y| *y = libm::log10(*y));
    let Range { start, end } = span(&plain, 1);
    if end.floor() - start.ceil() < 1.0 {
        plain.limits[1] = [start.floor(), end.ceil()];
    }
    plain
}

/// The tick at an exponent; blank between the whole ones.
pub fn power_of_ten(exponent: f64) -> String {
    let whole = exponent.round();
    match whole {
        _ if (exponent - whole).abs() > 1e-6 => String::new(),
        -4.0..=6.0 => format!("{:.*}", (-whole).max(0.0) as usize, libm::exp10(whole)),
        _ => format!("1e{whole}"),
    }
}

/// The span of x (0) or y (1), which is never empty.
pub fn span(panel: &Panel, axis: usize) -> Range<f64> {
    let values = panel.series.iter().flat_map(|series| shown(series, axis));
    let ends = values.filter(|&value| is_drawable(value)).map(|value| (value, value));
    let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
    let (low, high) = widened(low, high);
    let padding = PADDING * (high - low);
    let has_bars = panel.series.iter().any(|series| series.kind == Kind::Bars);
    let stands_on_zero = axis == 1 && has_bars && low == 0.0;
    let low = if stands_on_zero { low } else { low - padding };
    let [fixed_low, fixed_high] = panel.limits[axis].map(|end| is_drawable(end).then_some(end));
    let (low, high) = widened(fixed_low.unwrap_or(low), fixed_high.unwrap_or(high + padding));
    low..high
}

fn widened(low: f64, high: f64) -> (f64, f64) {
    let size = low.abs().max(high.abs());
    if high - low > LEAST_SPAN * size && size > 1e-100 {
        return (low, high);
    }
    let half = if low.abs() > 1e-100 { low.abs() / 10.0 } else { 1.0 };
    (low - half, low + half)
}

/// Writes the ticks of an axis that has at most `most`, all with the digits that their step needs.
pub fn tick_writer(span: &Range<f64>, most: usize) -> impl Fn(&f64) -> String + use<> {
    let ticks = RangedCoordf64::from(span.clone()).key_points(most);
    let step =
        if let [first, second, ..] = ticks[..] { second - first } else { span.end - span.start };
    let exponent = |value: f64| (libm::log10(value) + 1e-3).floor();
    let (last, first) = (exponent(step), exponent(span.start.abs().max(span.end.abs())));
    move |&value| match value {
        _ if value.abs() < step / 1e3 => "0".into(),
        _ if (-4.0..7.0).contains(&first) => {
            format!("{value:.*}", (-last).max(0.0) as usize).replace('-', "\u{2212}")
        }
        _ => format!("{value:.*e}", (first - last).max(0.0) as usize).replace('-', "\u{2212}"),
    }
}

/// The part of the segment from `a` to `b` that is within `spans`.
pub fn clipped(a: Point, b: Point, spans: &[Range<f64>; 2]) -> Option<[Point; 2]> {
    if !a.into_iter().chain(b).all(is_drawable) {
        return None;
    }
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (axis, span) in spans.iter().enumerate() {
        let run = b[axis] - a[axis];
        if run != 0.0 {
            let [s, t] = [span.start, span.end].map(|edge| (edge - a[axis]) / run);
            (enter, leave) = (enter.max(s.min(t)), leave.min(s.max(t)));
        } else if a[axis] < span.start || a[axis] > span.end {
            return None;
        }
    }
    let at = |t: f64| if t == 1.0 { b } else { [0, 1].map(|i| a[i] + t * (b[i] - a[i])) };
    (enter <= leave).then(|| [at(enter), at(leave)])
}
