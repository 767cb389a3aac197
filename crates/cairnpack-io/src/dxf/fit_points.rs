//! The spline of an entity that gives only points to pass through.

use cairnpack_core::drawing::Spline;
use glam::DVec2;

/// Each sweep at least halves the error, since a slope weighs twice as much as its neighbours.
const SWEEPS: usize = 56;

/// The cubic spline through the points, as CAD programs draw it: its parameter is the length along
/// the chords, and an end without a tangent has no curvature.
pub fn spline(
    mut points: Vec<DVec2>,
    tangents: [Option<DVec2>; 2],
    closed: bool,
) -> Option<Spline> {
    points.extend(points.first().copied().filter(|_| closed));
    points.dedup();
    let last = points.len().checked_sub(1).filter(|&last| last > 0)?;
    let chords: Vec<f64> = points.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    let heading = |i: usize| (points[i + 1] - points[i]) / chords[i];
    let mut slopes = vec![DVec2::ZERO; points.len()];
    for _ in 0..SWEEPS {
        for i in 0..=last {
            let before = if i > 0 { Some(i - 1) } else { closed.then_some(last - 1) };
            let after = if i < last { Some(i) } else { closed.then_some(0) };
            let sides = [before.map(|side| (side, side)), after.map(|side| (side, side + 1))];
            let (mut pull, mut weight) = (DVec2::ZERO, 0.0);
            for (side, neighbour) in sides.into_iter().flatten() {
                pull += (3.0 * heading(side) - slopes[neighbour]) / chords[side];
                weight += 2.0 / chords[side];
            }
            let given = if i == 0 { tangents[0] } else { tangents[1].filter(|_| i == last) };
            slopes[i] = given.unwrap_or(pull / weight);
        }
    }
    // With single knots, the control points are where the Bézier arms of neighbouring spans aim.
    let mut knots = vec![0.0; 4];
    let mut controls = vec![points[0], points[0] + slopes[0] * chords[0] / 3.0];
    for i in 1..=last {
        let leaving = points[i - 1] + slopes[i - 1] * chords[i - 1] / 3.0;
        let arriving = points[i] - slopes[i] * chords[i - 1] / 3.0;
        let next = chords.get(i).copied().unwrap_or(0.0);
        controls.push(arriving + (arriving - leaving) * next / chords[i - 1]);
        knots.push(knots[i + 2] + chords[i - 1]);
    }
    controls.push(points[last]);
    knots.extend([knots[last + 3]; 3]);
    Some(Spline { degree: 3, points: controls, knots, weights: Vec::new() })
}
