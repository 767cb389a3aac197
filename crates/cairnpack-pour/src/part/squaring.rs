//! Turns a part that was saved askew so that its bounding box is small.
//!
//! Cuts, boxes and grids all follow the axes, so they all gain.

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::hull::rough_hull;
use cairnpack_geom::mesh::area_vector;
use cairnpack_geom::{Bounds, polygon};
use glam::{DMat3, DQuat, DVec2, DVec3};

const ROUGH_VERTICES: usize = 300;
const FACES_TRIED: usize = 40;
/// The part's own axes are kept unless others give a box smaller by this factor.
const WORTHWHILE_GAIN: f64 = 1.0001;

/// The turn, and the part's bounding box about `centre` after it.
pub fn square(
    geometry: &Geometry,
    metrics: &Metrics,
    dimension: usize,
    centre: DVec3,
) -> (DQuat, Bounds) {
    let own = Bounds { low: metrics.bounds.low - centre, high: metrics.bounds.high - centre };
    let points: Vec<DVec3> = match geometry {
        Geometry::Polygon { .. } => {
            boundary::rings(geometry, 0)[0].iter().map(|p| p.extend(0.0)).collect()
        }
        Geometry::Mesh { .. } => boundary::surface(geometry, 0).vertices,
        _ => return (DQuat::IDENTITY, own),
    };
    let points: Vec<DVec3> = points.into_iter().map(|p| p - centre).collect();
    let room = |bounds: Bounds| bounds.size().to_array()[..dimension].iter().product::<f64>();
    let bounds_after = |turn: DQuat, points: &[DVec3]| Bounds::of(points.iter().map(|&p| turn * p));

    let best = match rough_hull(&points, ROUGH_VERTICES) {
        None => resting_on(DVec3::Z, &points),
        Some(hull) => {
            let mut normals: Vec<DVec3> = hull.faces().map(area_vector).collect();
            normals.sort_by(|a, b| b.length().total_cmp(&a.length()));
            let turns =
                normals.iter().take(FACES_TRIED).map(|n| resting_on(n.normalize(), &hull.vertices));
            let rooms = turns.map(|turn| (room(bounds_after(turn, &hull.vertices)), turn));
            rooms.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DQuat::IDENTITY, |best| best.1)
        }
    };
    let bounds = bounds_after(best, &points);
    if room(bounds) * WORTHWHILE_GAIN < room(own) { (best, bounds) } else { (DQuat::IDENTITY, own) }
}

/// The turn that takes `normal` to z and leaves the points the smallest rectangle about it.
fn resting_on(normal: DVec3, points: &[DVec3]) -> DQuat {
    let (u, v) = normal.any_orthonormal_pair();
    let rim = polygon::convex_hull(points.iter().map(|p| DVec2::new(p.dot(u), p.dot(v))));
    let area = |along: DVec2| {
        let size =
            Bounds::of(rim.iter().map(|p| DVec3::new(p.dot(along), along.perp_dot(*p), 0.0)))
                .size();
        size.x * size.y
    };
    let sides = polygon::edges(&rim).step_by(rim.len().div_ceil(ROUGH_VERTICES).max(1));
    let areas = sides.map(|(a, b)| (b - a).normalize()).map(|along| (area(along), along));
    let along = areas.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::X, |best| best.1);
    let x = u * along.x + v * along.y;
    DQuat::from_mat3(&DMat3::from_cols(x, normal.cross(x), normal).transpose()).normalize()
}
