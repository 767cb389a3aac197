//! How a landscape stands in space, with z up.

use glam::{DQuat, DVec2, DVec3};

use super::{Landscape, Thing};

/// Along the longer side of uneven ground.
const GROUND_CELLS: f64 = 256.0;

impl Landscape<'_> {
    /// An object's heading, and its kind's share of the ground's slope.
    pub fn turn(&self, thing: &Thing) -> DQuat {
        let axis = DVec3::Z.cross(thing.normal);
        let angle = self.looks[thing.kind].lean * libm::atan2(axis.length(), thing.normal.z);
        let tilt = DQuat::from_axis_angle(axis.normalize_or(DVec3::X), angle);
        tilt * DQuat::from_rotation_z(thing.heading)
    }

    /// Points of the ground with their normals, and three indices for each triangle.
    pub fn ground_grid(&self) -> (Vec<(DVec3, DVec3)>, Vec<u32>) {
        let [low, high] = self.region;
        let most = if self.relief.is_some() { GROUND_CELLS } else { 1.0 };
        let cells = ((high - low) / (high - low).max_element() * most).ceil().max(DVec2::ONE);
        let [columns, rows] = cells.to_array().map(|count| count as u32);
        let (mut points, mut indices) = (Vec::new(), Vec::new());
        for (x, y) in (0..=rows).flat_map(|y| (0..=columns).map(move |x| (x, y))) {
            let at = low + (high - low) * DVec2::new(x.into(), y.into()) / cells;
            let (elevation, normal) =
                self.relief.as_ref().map_or((0.0, DVec3::Z.into()), |relief| relief(at.into()));
            points.push((at.extend(elevation), normal.into()));
            if x < columns && y < rows {
                let [near, far] = [y, y + 1].map(|row| row * (columns + 1) + x);
                indices.extend([near, near + 1, far + 1, near, far + 1, far]);
            }
        }
        (points, indices)
    }
}
