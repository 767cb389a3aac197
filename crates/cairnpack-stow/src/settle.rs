//! Lets a part that doesn't stay where it landed slide, without turning, into the nearest hollow.

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

use crate::load::{Landing, Load};
use crate::shop::Pose;

const MOST_STEPS: usize = 24;
const MOST_PLANES: usize = 8;

/// The height over an offset from here: `slope · offset + height`.
#[derive(Clone, Copy)]
struct Plane {
    slope: DVec2,
    height: f64,
}

/// The lowest place near a landing, at most about `reach` away.
pub fn settle(load: &Load, pose: &Pose, mut landing: Landing, reach: f64) -> Landing {
    let (problem, mut step) = (load.shop.problem, reach / 2.0);
    // Each is a point that was met, with the slope there.
    let mut missed: Vec<(DVec3, DVec2)> = Vec::new();
    for _ in 0..MOST_STEPS {
        let Some(wide) = load.lower(pose, landing.at.xy(), f64::MAX, 2.0 * step) else { break };
        let here = landing.at;
        let plane = |&(at, slope): &(DVec3, DVec2)| Plane {
            slope,
            height: at.z + slope.dot(here.xy() - at.xy()),
        };
        let mut planes: Vec<Plane> = slopes(load, pose, &wide).iter().map(plane).collect();
        planes.sort_by(|a, b| b.height.total_cmp(&a.height));
        planes.truncate(MOST_PLANES - missed.len());
        planes.extend(
            missed.iter().map(plane).map(|own| Plane { height: own.height.min(here.z), ..own }),
        );
        let (low, high) =
            (load.room.bounds.low - pose.bounds.low, load.room.bounds.high - pose.bounds.high);
        let limits = [
            (low - here).xy().clamp(DVec2::splat(-step), DVec2::ZERO),
            (high - here).xy().clamp(DVec2::ZERO, DVec2::splat(step)),
        ];
        let (offset, hoped) = lowest(&planes, limits);
        if here.z - hoped < problem.gap / 100.0 {
            break;
        }
        match load.lower(pose, here.xy() + offset, f64::MAX, 0.0) {
            Some(next) if next.at.z < here.z => (landing, missed) = (next, Vec::new()),
            Some(next) if missed.len() < MOST_PLANES / 2 => {
                missed.extend(slopes(load, pose, &next).first())
            }
            _ => (step, missed) = (step / 4.0, Vec::new()),
        }
    }
    landing
}

/// For each body near a landing: where the part would land on it alone, and the slope there.
fn slopes(load: &Load, pose: &Pose, landing: &Landing) -> Vec<(DVec3, DVec2)> {
    let slope = |&(i, height): &(u32, f64)| {
        let lower = &load.bodies[i as usize];
        let lowering = load.shop.lowering(&lower.pose, pose, (landing.at - lower.at).xy());
        let normal = lowering.rise(height - lower.at.z - load.shop.problem.gap)?.1.normal;
        Some((landing.at.with_z(height), -normal.xy() / normal.z.max(1e-3)))
    };
    landing.near.iter().filter_map(slope).collect()
}

/// The offset within limits at which the highest plane is lowest, and that height.
fn lowest(planes: &[Plane], [low, high]: [DVec2; 2]) -> (DVec2, f64) {
    let height = |at: DVec2| {
        planes.iter().map(|own| own.slope.dot(at) + own.height).fold(f64::MIN, f64::max)
    };
    // It lies where two lines cross: those on which two planes are level, the limits, or the axes.
    let mut lines = vec![
        (DVec2::X, 0.0),
        (DVec2::Y, 0.0),
        (DVec2::X, low.x),
        (DVec2::X, high.x),
        (DVec2::Y, low.y),
        (DVec2::Y, high.y),
    ];
    for (i, one) in planes.iter().enumerate() {
        lines.extend(
            planes[..i].iter().map(|other| (one.slope - other.slope, other.height - one.height)),
        );
    }
    let mut best = (DVec2::ZERO, height(DVec2::ZERO));
    for (i, one) in lines.iter().enumerate() {
        for other in lines[..i].iter().filter(|other| one.0.perp_dot(other.0).abs() > 1e-9) {
            let at = (DMat2::from_cols(one.0, other.0).transpose().inverse()
                * DVec2::new(one.1, other.1))
            .clamp(low, high);
            // Of equally low places the nearest is taken, so that a part doesn't wander along a groove.
            if height(at) + 1e-4 * at.length() < best.1 + 1e-4 * best.0.length() {
                best = (at, height(at));
            }
        }
    }
    best
}
