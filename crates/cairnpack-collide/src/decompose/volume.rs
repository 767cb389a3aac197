//! The volume of pieces that may overlap.

use cairnpack_geom::Bounds;
use cairnpack_geom::mesh::{Mesh, area_vector};
use glam::DVec3;

/// The volume that convex hulls fill together. What they share is sampled on a grid of lines.
pub fn union_volume(hulls: &[Mesh]) -> f64 {
    const LINES: usize = 150;
    let all = hulls.iter().fold(Bounds::EMPTY, |all, hull| all.union(hull.bounds()));
    let mut spans = vec![Vec::new(); LINES * LINES];
    for hull in hulls {
        let bounds = hull.bounds();
        for (i, spans) in spans.iter_mut().enumerate() {
            let share =
                (DVec3::new((i % LINES) as f64, (i / LINES) as f64, 0.0) + 0.5) / LINES as f64;
            let foot = (all.low + all.size() * share).with_z(bounds.low.z);
            if !bounds.meets(Bounds::of([foot])) {
                continue;
            }
            let (mut low, mut high) = (bounds.low.z, bounds.high.z);
            for face in hull.faces() {
                let normal = area_vector(face);
                let z = foot.z + (face[0] - foot).dot(normal) / normal.z.abs() * normal.z.signum();
                if normal.z.is_sign_positive() { high = high.min(z) } else { low = low.max(z) }
            }
            spans.extend((low < high).then_some((low, high)));
        }
    }
    let (mut each, mut together) = (0.0, 0.0);
    for spans in &mut spans {
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut reached = f64::MIN;
        for &(low, high) in &*spans {
            each += high - low;
            together += (high - low.max(reached)).max(0.0);
            reached = reached.max(high);
        }
    }
    hulls.iter().map(Mesh::volume).sum::<f64>() * if each > 0.0 { together / each } else { 1.0 }
}
