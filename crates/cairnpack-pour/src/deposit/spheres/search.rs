//! Events at a cylinder's wall, which are roots of quartics and are found by bisection.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::obstacle::Obstacle;
use super::{RELEASE, Surroundings};
use crate::deposit::turn::FLAT;

/// A path may graze an obstacle this deep, in strides, unnoticed. Where it ends is still exact.
const GRAZE: f64 = 1e-7;
/// How deep a meeting ends, as a share of the touching distance.
const PRESSED: f64 = 0.01;

/// Rolls along the groove between a ball and the wall of a tube, to the next event. The wall is
/// never left on the way, since the sphere presses on it ever more squarely.
pub fn along_tube(start: DVec3, ball: DVec3, direction: DVec3, around: &Surroundings) -> DVec3 {
    let (radius, reach) = (start.xy().length(), start.distance(ball));
    let Some(outwards) = ball.xy().try_normalize() else { return start };
    let side = outwards.perp() * direction.xy().dot(start.xy().perp()).signum();
    // At the azimuth φ from the ball and the height h over it, (span · sin(φ/2))² + h² = peak².
    let span = 2.0 * (radius * ball.xy().length()).sqrt();
    let inset = radius - ball.xy().length();
    let peak = (reach * reach - inset * inset).max(0.0).sqrt();
    let from = libm::atan2(start.xy().dot(side), start.xy().dot(outwards)) / 2.0;
    let at = |(sin, cos): (f64, f64), height: f64| {
        let spot: DVec2 = outwards * (cos * cos - sin * sin) + side * (2.0 * sin * cos);
        (spot * radius).extend(ball.z + height)
    };
    let other_leg = |whole: f64, leg: f64| (whole * whole - leg * leg).max(0.0).sqrt();
    let quarter = std::f64::consts::FRAC_PI_2;
    // The groove ends at the ball's equator or, in a narrow tube, on the far side. Each case has
    // its own angle in which the path is smooth.
    let narrow = span < peak;
    let from = if narrow { from } else { libm::atan2(span * libm::sin(from), start.z - ball.z) };
    let to = if narrow { quarter } else { quarter + RELEASE };
    let path = |angle: f64| {
        let (sin, cos) = libm::sincos(angle);
        if narrow {
            at((sin, cos), other_leg(peak, span * sin))
        } else {
            at((peak * sin / span, other_leg(1.0, peak * sin / span)), peak * cos)
        }
    };
    let mut sweep = to - from;
    if sweep <= FLAT {
        return start;
    }
    let strays = |sweep: f64| path(from + sweep).distance(path(from)) > around.stride;
    while strays(sweep) {
        sweep /= 2.0;
    }
    let is_other = |obstacle: &&Obstacle| match obstacle {
        Obstacle::Ball { centre, .. } => *centre != ball,
        Obstacle::Tube { .. } => false,
        _ => true,
    };
    let others: Vec<Obstacle> = around.obstacles.iter().filter(is_other).copied().collect();
    first_meeting(|share| path(from + share * sweep), &others, around)
}

/// Where a smooth path, from 0 to 1, first meets one of the obstacles; or else its end.
pub fn first_meeting(
    path: impl Fn(f64) -> DVec3,
    obstacles: &[Obstacle],
    around: &Surroundings,
) -> DVec3 {
    let start = path(0.0);
    let deepest = |o: &Obstacle| o.gap(start).min(0.0) - PRESSED * around.touching;
    let limits: Vec<f64> = obstacles.iter().map(deepest).collect();
    let probe = |share: f64| {
        let point = path(share);
        let gaps = obstacles.iter().zip(&limits).map(|(o, limit)| o.gap(point) - limit);
        Probe { share, point, gap: gaps.fold(f64::MAX, f64::min) }
    };
    let (mut clear, mut ahead) = (probe(0.0), vec![probe(1.0)]);
    while let Some(&next) = ahead.last() {
        let middle = probe(clear.share.midpoint(next.share));
        let chord = clear.point.distance(next.point);
        let indivisible = middle.share <= clear.share || middle.share >= next.share;
        if next.gap < 0.0 && (indivisible || chord <= PRESSED * around.touching) {
            return next.point;
        }
        // How far the gap can dip between the two, by the bends of the path and of an obstacle.
        let dip = 2.0 * middle.point.distance(clear.point.midpoint(next.point))
            + chord * chord / around.stride;
        if next.gap >= 0.0
            && (indivisible || dip <= clear.gap.min(next.gap) + GRAZE * around.stride)
        {
            clear = next;
            ahead.pop();
        } else {
            ahead.push(middle);
        }
    }
    clear.point
}

#[derive(Clone, Copy)]
struct Probe {
    share: f64,
    point: DVec3,
    gap: f64,
}
