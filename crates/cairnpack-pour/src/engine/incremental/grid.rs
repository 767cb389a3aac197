//! Which boxes may meet a box. The grid wraps round, so a tall pile needs no more cells.

use cairnpack_geom::Bounds;
use glam::{DVec3, IVec3};

const MAX_CELLS: i32 = 1 << 18;
/// The heights that share no cell, in lengths.
const HEIGHT: f64 = 16.0;

pub struct Grid {
    per_length: f64,
    /// Powers of two.
    counts: IVec3,
    cells: Vec<Vec<u32>>,
}

impl Grid {
    /// With cells of this side, for a container of this width.
    pub fn new(side: f64, width: f64, dimension: usize) -> Self {
        let count =
            |length: f64| (((length / side).min(1024.0) + 2.0) as u32).next_power_of_two() as i32;
        let depth = if dimension == 2 { 1 } else { count(width) };
        let mut counts = IVec3::new(count(width), depth, count(HEIGHT));
        while counts.as_i64vec3().element_product() > MAX_CELLS.into() {
            let longest = counts.max_position();
            counts[longest] /= 2;
        }
        Self {
            per_length: 1.0 / side,
            counts,
            cells: vec![Vec::new(); counts.element_product() as usize],
        }
    }

    /// Visits the members of each cell that a box reaches into.
    pub fn visit(&mut self, bounds: Bounds, mut visit: impl FnMut(&mut Vec<u32>)) {
        // Made positive, so that the cast rounds down.
        let cell = |p: DVec3| (p * self.per_length + f64::from(1 << 28)).as_ivec3();
        let (low, last) = (cell(bounds.low), self.counts - 1);
        let high = cell(bounds.high).min(low.saturating_add(last));
        for z in low.z..=high.z {
            for y in low.y..=high.y {
                let row = ((z & last.z) * self.counts.y + (y & last.y)) * self.counts.x;
                (low.x..=high.x)
                    .for_each(|x| visit(&mut self.cells[(row + (x & last.x)) as usize]));
            }
        }
    }
}
