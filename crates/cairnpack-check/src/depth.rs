//! How deep two bodies overlap, whatever their kinds.

use crate::body::Body;
use crate::patch::Interest;
use crate::{convex, regions, surface};

/// The depth of the worst overlapping patch of two bodies, or minus their gap.
pub fn depth(a: &Body, b: &Body, interest: Interest) -> f64 {
    if let Some(radius) = a.ball() {
        radius - b.signed_distance(a.origin())
    } else if let Some(radius) = b.ball() {
        radius - a.signed_distance(b.origin())
    } else if a.form.dimension == 2 {
        regions::depth(a, b, interest)
    } else {
        convex::depth(a, b, interest.reach).unwrap_or_else(|| surface::depth(a, b, interest))
    }
}
