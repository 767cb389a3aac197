//! How much of a mesh's volume is counted twice, because its surface runs through itself.

use cairnpack_geom::mesh::{Mesh, area_vector, ray_crossing};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Upright lines along each side of the grid that samples the mesh.
const LINES: usize = 128;

/// About by what share the sum of the shells' volumes exceeds the volume of their union.
pub fn excess(mesh: &Mesh) -> f64 {
    let bounds = mesh.bounds().padded(1e-3 * mesh.bounds().size().min_element());
    let pitch = bounds.size().xy() / LINES as f64;
    let mut crossings: Vec<Vec<(f64, i32)>> = vec![Vec::new(); LINES * LINES];
    for face @ [a, b, c] in mesh.faces() {
        let cell = |corner: DVec3| {
            ((corner - bounds.low).xy() / pitch).to_array().map(|at| (at as usize).min(LINES - 1))
        };
        let (first, last) = (cell(a.min(b).min(c)), cell(a.max(b).max(c)));
        let normal = area_vector(face);
        for (x, y) in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| (x, y))) {
            let foot = bounds.low + (pitch * (DVec2::new(x as f64, y as f64) + 0.5)).extend(0.0);
            let leaving = ray_crossing(face, foot);
            if leaving != 0 && normal.z != 0.0 {
                crossings[y * LINES + x].push(((a - foot).dot(normal) / normal.z, leaving));
            }
        }
    }
    let (mut summed, mut united) = (0.0, 0.0);
    for line in &mut crossings {
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut shells = 0;
        for pair in line.windows(2) {
            shells -= pair[0].1;
            summed += (pair[1].0 - pair[0].0) * f64::from(shells);
            united += (pair[1].0 - pair[0].0) * f64::from(shells.min(1));
        }
    }
    if united > 0.0 { summed / united - 1.0 } else { 0.0 }
}
