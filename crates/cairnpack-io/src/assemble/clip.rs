//! What a clip lets through.

use cairnpack_core::drawing::{Curve, Stroke};
use cairnpack_core::{Error, Result};
use cairnpack_geom::polygon::{self, Ring};
use glam::DVec2;

use super::figure::rough_frame;
use super::index::Frame;
use super::region::Region;

/// A figure may stick out of a clip by this share of its size, as a line on a page's edge does.
const SLACK: f64 = 2e-3;

/// The windows of a clip or a mask, each within an odd number of its rings.
pub struct Clip {
    /// Each with a closed line along its first ring.
    windows: Vec<(Region, Ring)>,
    /// What a mask paints dark again.
    shades: Vec<(Region, Ring)>,
}

impl Clip {
    pub fn new(windows: Vec<Vec<Ring>>, shades: Vec<Vec<Ring>>) -> Self {
        let region = |rings: Vec<Ring>| {
            let region = Region::new(rings.iter().flat_map(|ring| polygon::edges(ring)));
            let outer = rings.into_iter().next().filter(|ring| !ring.is_empty())?;
            Some((region, [&outer[..], &outer[..1]].concat()))
        };
        let regions = |all: Vec<Vec<Ring>>| all.into_iter().filter_map(region).collect();
        Self { windows: regions(windows), shades: regions(shades) }
    }

    /// Whether all of a stroke shows, or none.
    ///
    /// # Errors
    /// If only a piece of it shows. Programs disagree on whether the rest is cut.
    pub fn shows(&self, stroke: &Stroke) -> Result<bool> {
        let size = rough_frame(&stroke.curves).size();
        let mut points: Ring = stroke.curves.iter().take(1).map(Curve::start).collect();
        stroke.curves.iter().for_each(|curve| curve.flatten(SLACK * size / 4.0, &mut points));
        let meets = |(region, edge): &(Region, Ring)| {
            let shares = region.shares(&points, SLACK * size);
            let covers =
                || Region::new(polygon::edges(&points)).shares(edge, SLACK * size).inside > 0.0;
            shares.inside > 0.0 || (stroke.pen.fill.is_some() || shares.meets) && covers()
        };
        let holds = |own: &(Region, Ring)| own.0.shares(&points, SLACK * size).outside == 0.0;
        if self.windows.iter().any(holds) && !self.shades.iter().any(meets) {
            return Ok(true);
        } else if !self.windows.iter().any(meets) || self.shades.iter().any(holds) {
            return Ok(false);
        }
        Err(Error::new(
            "a clip or a mask hides a piece of this figure, and a machine would cut all of it",
            "trim the figure to what shows, or release the clip",
        ))
    }

    /// Whether the middle of some corners shows.
    pub fn shows_middle(&self, corners: [DVec2; 4]) -> bool {
        let holds = |own: &(Region, Ring)| own.0.contains(Frame::of(corners).centre());
        self.windows.iter().any(holds) && !self.shades.iter().any(holds)
    }
}
