//! Tells quickly whether a new object would overlap any of some earlier ones.

use glam::DVec2;

use crate::{Object, Region};

pub struct Occupied {
    low: DVec2,
    side: f64,
    size: [usize; 2],
    /// For each square, the earlier objects that a new one in it may meet.
    squares: Vec<Vec<u32>>,
}

impl Occupied {
    /// For new objects in a region, of up to some radius.
    pub fn new(earlier: &[Object], region: &Region, radius: f64) -> Self {
        let (low, extent) =
            (DVec2::from(region.low), DVec2::from(region.high) - DVec2::from(region.low));
        let count = earlier.len() as f64 / 4.0 + 1.0;
        let side =
            (extent.element_product() / count).sqrt().max(extent.max_element() / count).max(radius);
        let size = (extent / side).to_array().map(|squares| squares as usize + 1);
        let mut new = Self { low, side, size, squares: vec![Vec::new(); size[0] * size[1]] };
        for (i, object) in earlier.iter().enumerate() {
            let reach = 1.01 * (object.radius + radius);
            let [first, last] =
                [-reach, reach].map(|by| new.square(DVec2::from(object.position) + by));
            for y in first[1]..=last[1] {
                (first[0]..=last[0]).for_each(|x| new.squares[y * size[0] + x].push(i as u32));
            }
        }
        new
    }

    fn square(&self, point: DVec2) -> [usize; 2] {
        [0, 1].map(|axis| {
            (((point[axis] - self.low[axis]) / self.side) as usize).min(self.size[axis] - 1)
        })
    }

    pub fn overlaps(&self, earlier: &[Object], new: &Object) -> bool {
        let at = DVec2::from(new.position);
        let [x, y] = self.square(at);
        self.squares[y * self.size[0] + x].iter().map(|&i| &earlier[i as usize]).any(|other| {
            let least = (other.radius + new.radius) * (1.0 + 1e-9);
            (DVec2::from(other.position) - at).length_squared() < least * least
        })
    }
}
