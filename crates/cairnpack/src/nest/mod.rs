//! Outlines on the shortest strip.

#[cfg(feature = "io")]
mod inputs;

use std::time::Instant;

pub use cairnpack_nest::{Effort, NestOptions, NestReport, Rotations};
#[cfg(feature = "io")]
pub use inputs::NestInputs;

use crate::{Monitor, Result};

/// Lays copies of an outline on the shortest strip that a search finds.
///
/// `monitor` hears of each shorter strip. If it stops the search, the report holds the best so far.
///
/// ```
/// use cairnpack::{Effort, Geometry, NestOptions, Shape, Unwatched};
///
/// let outline = vec![[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]];
/// let triangle = Shape::new("triangle", Geometry::Polygon { outline, holes: vec![] });
/// let mut options = NestOptions::new(triangle, 4, 2.0);
/// options.effort = Effort::Iterations(2000);
/// assert!(cairnpack::nest(&options, &Unwatched)?.density > 0.999);
/// # Ok::<(), cairnpack::Error>(())
/// ```
///
/// # Errors
/// If a setting is out of range, or the outline is malformed or fits in no allowed rotation.
pub fn nest(options: &NestOptions, monitor: &dyn Monitor) -> Result<NestReport> {
    let start = Instant::now();
    cairnpack_nest::nest(options, monitor, &|| start.elapsed().as_secs_f64())
}
