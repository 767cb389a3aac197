//! How deep two bodies overlap, whatever their kinds.

use super::body::Body;
use super::{convex, regions, surface};

/// How much of an answer the caller needs. The rest isn't computed.
#[derive(Clone, Copy)]
pub struct Interest {
    /// A depth below this may be overstated, up to this.
    pub above: f64,
    /// A gap wider than this may be understated, down to this.
    pub reach: f64,
}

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
