//! The planes that bound the convex hull of points.

use cairnpack_geom::hull::hull;
use cairnpack_geom::mesh::area_vector;
use cairnpack_geom::{Bounds, polygon};
use glam::DVec3;

/// A face narrower than this, against its length, has no trustworthy normal.
const SLIVER: f64 = 1e-6;
/// More planes than this add nothing to the shape of a window.
const MAX_PLANES: usize = 4096;

/// What lies behind a plane: the points with `normal` · point ≤ `offset`.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

/// The hull's planes; none for points that all lie in one plane in space.
pub fn planes(points: &[DVec3], dimension: usize) -> Vec<Plane> {
    let through = |point: DVec3, normal: DVec3| {
        normal.try_normalize().map(|normal| Plane { normal, offset: normal.dot(point) })
    };
    let all: Vec<Plane> = if dimension == 2 {
        let ring = polygon::convex_hull(points.iter().map(|p| p.truncate()));
        let edges = polygon::edges(&ring);
        edges.filter_map(|(a, b)| through(a.extend(0.0), (a - b).perp().extend(0.0))).collect()
    } else {
        let is_broad = |&[a, b, c]: &[DVec3; 3]| {
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            area_vector([a, b, c]).length() > SLIVER * longest * longest
        };
        let faces = faces(points).unwrap_or_default().into_iter().filter(is_broad);
        faces.filter_map(|face| through(face[0], area_vector(face))).collect()
    };
    all.iter().step_by(all.len().div_ceil(MAX_PLANES).max(1)).copied().collect()
}

/// Of the hull, which is found at about unit size, as its tolerances expect.
fn faces(points: &[DVec3]) -> Option<Vec<[DVec3; 3]>> {
    let bounds = Bounds::of(points.iter().copied());
    let (low, size) = (bounds.low, bounds.size().max_element().max(f64::MIN_POSITIVE));
    let scaled: Vec<DVec3> = points.iter().map(|&point| (point - low) / size).collect();
    Some(hull(&scaled, 0.0)?.faces().map(|face| face.map(|point| low + point * size)).collect())
}

#[cfg(test)]
mod tests {
    use cairnpack_core::random::Random;

    use super::*;

    #[test]
    fn the_hull_of_a_turned_lattice_has_the_volume_of_its_block() {
        for seed in 0..20 {
            let turn = if seed == 0 { glam::DQuat::IDENTITY } else { Random::new(seed).rotation() };
            let site = |i: i64| turn * glam::I64Vec3::new(i % 5, i / 5 % 6, i / 30).as_dvec3();
            let points: Vec<DVec3> = (0..210).map(site).collect();
            let faces = faces(&points).unwrap();
            let volume: f64 = faces.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
            assert!((volume - 4.0 * 5.0 * 6.0).abs() < 1e-9, "{seed}: {volume}");
            for plane in planes(&points, 3) {
                assert!(points.iter().all(|p| p.dot(plane.normal) < plane.offset + 1e-7));
            }
        }
    }
}
