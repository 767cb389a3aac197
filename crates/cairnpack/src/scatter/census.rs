//! How many objects a large region has, from samples of its ground.

use cairnpack_geom::halton;
use glam::DVec2;

use super::{Region, World};
use crate::Result;

const SAMPLES: usize = 1000;
/// The objects in a sample of open ground.
const SAMPLE_OBJECTS: f64 = 200.0;
/// Fewer than this are counted in no more time than they are sampled.
const FEW: f64 = 1e6;
/// The standard errors that are taken off the mean.
const CAUTION: f64 = 4.0;

/// A number of objects that the region almost surely reaches. [`World::estimate`] won't do, since maps
/// and clearings may leave little of the ground open.
pub fn least_count(world: &World, region: Region) -> Result<usize> {
    let open = world.estimate(region)?;
    if open < FEW {
        return Ok(0);
    }
    let (share, size) = (SAMPLE_OBJECTS / open, DVec2::from(region.high) - DVec2::from(region.low));
    let (side, mut sums) = (size * share.sqrt(), DVec2::ZERO);
    for index in 1..=SAMPLES {
        let low = DVec2::from(region.low) + (size - side) * halton::point(index).truncate();
        let count =
            world.objects(Region::new(low.x, low.y, low.x + side.x, low.y + side.y))?.len() as f64;
        sums += DVec2::new(count, count * count);
    }
    let [mean, square] = (sums / SAMPLES as f64).to_array();
    let error = ((square - mean * mean).max(0.0) / SAMPLES as f64).sqrt();
    Ok(((mean - CAUTION * error) / share) as usize)
}
