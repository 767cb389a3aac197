//! Whether friction can hold a body where it is.

use glam::{DVec2, DVec3};

use super::contacts::Touch;
use crate::deposit::turn::FLAT;

/// A face holds up to 45°, the slope on which a square tumbles anyway.
const FRICTION: f64 = 1.0;

/// Whether forces that only push can balance the body's weight. A touch that doesn't bear, like
/// one with an upright wall or an overhang, has no friction.
pub fn holds(touches: &[Touch], centre: DVec2, reach: f64) -> bool {
    let mut pushes: Vec<DVec3> = Vec::new();
    for touch in touches {
        let slips: &[f64] = if touch.bears() { &[-FRICTION, FRICTION] } else { &[0.0] };
        for (face, slip) in touch.faces.iter().flat_map(|f| slips.iter().map(move |s| (f, s))) {
            let force = face.normal + face.normal.perp() * *slip;
            pushes.push(force.extend((touch.point - centre).perp_dot(force) / reach));
        }
    }
    // A force and a moment have three components, so three pushes suffice if any number do.
    let balance = |a: DVec3, b: DVec3, c: DVec3| {
        let volume = a.cross(b).dot(c);
        let shares = [b.cross(c).y, c.cross(a).y, a.cross(b).y];
        volume.abs() > FLAT && shares.iter().all(|share| share / volume >= -FLAT)
    };
    (0..pushes.len())
        .any(|i| (0..i).any(|j| (0..j).any(|k| balance(pushes[i], pushes[j], pushes[k]))))
}
