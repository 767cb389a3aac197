//! The planes that bound the convex hull of points.

use std::collections::HashMap;

use cairnpack_geom::mesh::{above, area_vector, sides};
use cairnpack_geom::polygon;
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

/// Quickhull, with exact signs, so that a lattice's many coplanar points can't upset it.
fn faces(points: &[DVec3]) -> Option<Vec<[DVec3; 3]>> {
    let at = |index: u32| points[index as usize];
    let best = |score: &dyn Fn(DVec3) -> f64| {
        let scores = points.iter().map(|&point| score(point)).zip(0u32..);
        scores.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 0.0).map(|best| best.1)
    };
    let a = best(&|p| p.distance_squared(points[0]))?;
    let b = best(&|p| p.distance_squared(at(a)))?;
    let c = best(&|p| area_vector([at(a), at(b), p]).length_squared())?;
    let d = best(&|p| above([a, b, c].map(at), p).abs())?;
    let (b, c) = if above([a, b, c].map(at), at(d)) > 0.0 { (c, b) } else { (b, c) };

    let mut hull = Hull { points, faces: Vec::new(), face_of_side: HashMap::new() };
    hull.add(vec![[a, b, c], [b, a, d], [c, b, d], [a, c, d]], (0..points.len() as u32).collect());
    let mut next = 0;
    while next < hull.faces.len() {
        hull.raise(next);
        next += 1;
    }
    Some(hull.faces.into_iter().flatten().map(|face| face.corners.map(at)).collect())
}

struct Face {
    corners: [u32; 3],
    /// The points that wait beyond it.
    outside: Vec<u32>,
}

struct Hull<'a> {
    points: &'a [DVec3],
    /// `None` once a face is covered.
    faces: Vec<Option<Face>>,
    face_of_side: HashMap<(u32, u32), usize>,
}

impl Hull<'_> {
    fn height(&self, corners: [u32; 3], point: u32) -> f64 {
        above(corners.map(|corner| self.points[corner as usize]), self.points[point as usize])
    }

    fn add(&mut self, faces: Vec<[u32; 3]>, mut waiting: Vec<u32>) {
        for corners in faces {
            let outside = waiting.extract_if(.., |p| self.height(corners, *p) > 0.0).collect();
            self.face_of_side.extend(sides(corners).map(|side| (side, self.faces.len())));
            self.faces.push(Some(Face { corners, outside }));
        }
    }

    /// Extends the hull to the farthest point beyond a face, if there is one.
    fn raise(&mut self, start: usize) {
        let Some(face) = &self.faces[start] else { return };
        let heights = face.outside.iter().map(|&point| (self.height(face.corners, point), point));
        let Some((_, apex)) = heights.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
        let (mut pending, mut cone, mut waiting) = (vec![start], Vec::new(), Vec::new());
        while let Some(index) = pending.pop() {
            let Some(face) = self.faces[index].take() else { continue };
            waiting.extend(face.outside);
            for (from, to) in sides(face.corners) {
                let across = self.face_of_side[&(to, from)];
                match &self.faces[across] {
                    Some(other) if self.height(other.corners, apex) > 0.0 => pending.push(across),
                    Some(_) => cone.push([from, to, apex]),
                    None => {}
                }
            }
        }
        self.add(cone, waiting);
    }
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
