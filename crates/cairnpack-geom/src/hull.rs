//! Convex hulls in space, by Quickhull with exact predicates.
//!
//! The farthest point is always added first, so stopping early gives a good simplified hull.

use std::collections::BinaryHeap;

use glam::DVec3;

use crate::mesh::{Mesh, above, area_vector, sides};

/// Points nearer to a face than this count as on it. Parts are about 1 long here.
const ON_FACE: f64 = 1e-11;

/// The hull of points, short of them by at most `tolerance`; `None` if they lie in one plane.
pub fn hull(points: &[DVec3], tolerance: f64) -> Option<Mesh> {
    let mut builder = Builder::start(points)?;
    // A point is only watched by one face, so look at all of them before stopping.
    while builder.grow(tolerance, usize::MAX) {
        let faces = builder.live_faces();
        let waiting = faces.iter().flat_map(|&f| std::mem::take(&mut builder.faces[f].outside));
        let waiting: Vec<u32> = waiting.collect();
        builder.queue.clear();
        builder.assign(waiting, &faces);
    }
    Some(builder.mesh())
}

/// A quick hull of the `vertices` most telling points.
pub fn rough_hull(points: &[DVec3], vertices: usize) -> Option<Mesh> {
    let mut builder = Builder::start(points)?;
    builder.grow(1e-6, vertices);
    Some(builder.mesh())
}

struct Face {
    corners: [u32; 3],
    normal: DVec3,
    /// The face across each side.
    neighbours: [usize; 3],
    outside: Vec<u32>,
    alive: bool,
}

struct Builder<'a> {
    points: &'a [DVec3],
    faces: Vec<Face>,
    /// The height of each face's farthest point (as bits, which sort as positive floats do), the
    /// face and the point.
    queue: BinaryHeap<(u64, usize, u32)>,
}

impl<'a> Builder<'a> {
    fn start(points: &'a [DVec3]) -> Option<Self> {
        let farthest = |measure: &dyn Fn(DVec3) -> f64| {
            let scored = points.iter().enumerate().map(|(i, &p)| (measure(p), i as u32, p));
            scored.max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let (_, i, a) = farthest(&|p| p.distance_squared(points[0]))?;
        let (_, j, b) = farthest(&|p| p.distance_squared(a))?;
        let (_, k, c) = farthest(&|p| (p - a).cross(b - a).length_squared())?;
        let normal = area_vector([a, b, c]).try_normalize()?;
        let (height, l, d) = farthest(&|p| (p - a).dot(normal).abs())?;
        if height < 100.0 * ON_FACE {
            return None;
        }
        let (j, k) = if above([a, b, c], d) > 0.0 { (k, j) } else { (j, k) };
        let mut builder = Self { points, faces: Vec::new(), queue: BinaryHeap::new() };
        builder.add_face([i, j, k], [1, 2, 3]);
        builder.add_face([j, i, l], [0, 3, 2]);
        builder.add_face([k, j, l], [0, 1, 3]);
        builder.add_face([i, k, l], [0, 2, 1]);
        builder.assign(0..points.len() as u32, &[0, 1, 2, 3]);
        Some(builder)
    }

    fn triangle(&self, corners: [u32; 3]) -> [DVec3; 3] {
        corners.map(|i| self.points[i as usize])
    }

    fn add_face(&mut self, corners: [u32; 3], neighbours: [usize; 3]) {
        let normal = area_vector(self.triangle(corners)).normalize_or_zero();
        self.faces.push(Face { corners, normal, neighbours, outside: Vec::new(), alive: true });
    }

    fn height(&self, face: usize, point: u32) -> f64 {
        let face = &self.faces[face];
        (self.points[point as usize] - self.points[face.corners[0] as usize]).dot(face.normal)
    }

    fn sees(&self, face: usize, point: u32) -> bool {
        above(self.triangle(self.faces[face].corners), self.points[point as usize]) > 0.0
    }

    fn live_faces(&self) -> Vec<usize> {
        (0..self.faces.len()).filter(|&face| self.faces[face].alive).collect()
    }

    /// Gives each point to the face that it lies highest above, if any.
    fn assign(&mut self, points: impl IntoIterator<Item = u32>, faces: &[usize]) {
        for point in points {
            let (mut best, mut highest) = (None, ON_FACE);
            for &face in faces {
                let height = self.height(face, point);
                if height > highest {
                    (best, highest) = (Some(face), height);
                }
            }
            if let Some(face) = best.filter(|&face| self.sees(face, point)) {
                self.faces[face].outside.push(point);
            }
        }
        for &face in faces {
            let outside = self.faces[face].outside.iter();
            let farthest = outside.map(|&point| (self.height(face, point).to_bits(), face, point));
            self.queue.extend(farthest.max());
        }
    }

    /// Adds points while one is higher than `tolerance`, and says whether it added any.
    fn grow(&mut self, tolerance: f64, most: usize) -> bool {
        let mut added = 0;
        while let Some((height, face, point)) = self.queue.pop() {
            if f64::from_bits(height) <= tolerance || added + 4 >= most {
                break;
            }
            if self.faces[face].alive {
                self.add_point(point, face);
                added += 1;
            }
        }
        added > 0
    }

    fn add_point(&mut self, point: u32, seen_from: usize) {
        let (mut pending, mut orphans, mut horizon) = (vec![seen_from], Vec::new(), Vec::new());
        self.faces[seen_from].alive = false;
        while let Some(face) = pending.pop() {
            orphans.append(&mut self.faces[face].outside);
            let Face { corners, neighbours, .. } = self.faces[face];
            for (edge, next) in sides(corners).into_iter().zip(neighbours) {
                if self.faces[next].alive && self.sees(next, point) {
                    self.faces[next].alive = false;
                    pending.push(next);
                } else if self.faces[next].alive {
                    horizon.push((edge, next));
                }
            }
        }
        // The predicates are exact, so the horizon is one loop and each vertex starts one edge.
        horizon.sort_unstable();
        let first = self.faces.len();
        for &((from, to), behind) in &horizon {
            let new = self.faces.len();
            self.add_face([from, to, point], [behind, new, new]);
            let behind = &mut self.faces[behind];
            for (side, edge) in sides(behind.corners).into_iter().enumerate() {
                if edge == (to, from) {
                    behind.neighbours[side] = new;
                }
            }
        }
        for (k, &((_, to), _)) in horizon.iter().enumerate() {
            let next = first + horizon.partition_point(|&((from, _), _)| from < to);
            self.faces[first + k].neighbours[1] = next;
            self.faces[next].neighbours[2] = first + k;
        }
        self.assign(orphans, &(first..self.faces.len()).collect::<Vec<_>>());
    }

    fn mesh(&self) -> Mesh {
        let faces: Vec<[u32; 3]> =
            self.faces.iter().filter(|f| f.alive).map(|f| f.corners).collect();
        let mut used = faces.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let renumbered = |corner: u32| used.partition_point(|&other| other < corner) as u32;
        Mesh {
            vertices: used.iter().map(|&i| self.points[i as usize]).collect(),
            triangles: faces.iter().map(|face| face.map(renumbered)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use cairnpack_core::random::Random;

    use super::*;

    #[test]
    fn a_lattice_full_of_coplanar_and_repeated_points_gives_its_cube() {
        let lattice = (0..250).map(|i| glam::IVec3::new(i % 5, i / 5 % 5, i / 25 % 5).as_dvec3());
        let hull = hull(&lattice.collect::<Vec<_>>(), 0.0).unwrap();
        assert!((hull.volume() - 64.0).abs() < 1e-12);
    }

    #[test]
    fn no_point_is_left_farther_out_than_the_tolerance() {
        for seed in 0..20 {
            let mut random = Random::new(seed);
            let squash = DVec3::new(1.0, random.unit() + 0.01, 0.01 + seed as f64 / 40.0);
            let points: Vec<DVec3> =
                (0..500).map(|_| random.rotation() * DVec3::X * squash).collect();
            let hull = hull(&points, 2e-3).unwrap();
            assert!(hull.vertices.len() < points.len());
            for face in hull.faces() {
                let normal = area_vector(face).normalize();
                assert!(points.iter().all(|&p| (p - face[0]).dot(normal) <= 2e-3), "seed {seed}");
            }
        }
    }

    #[test]
    fn flat_points_have_no_hull() {
        assert!(hull(&[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::new(1.0, 1.0, 0.0)], 0.0).is_none());
        assert!(hull(&[], 0.0).is_none());
    }
}
