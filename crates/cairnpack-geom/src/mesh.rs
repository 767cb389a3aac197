//! Closed surfaces of triangles.

use std::collections::HashMap;

use glam::DVec3;

use crate::{Bounds, UnionFind};

/// Triangles over shared vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<DVec3>,
    /// Indices of `vertices`, anticlockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

/// The three directed edges of a triangle.
pub fn sides([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

/// A triangle's normal, as long as twice its area.
pub fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// Six times the volume of a tetrahedron, with the exact sign: positive if `point` is on the outer
/// side of the triangle.
pub fn above([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, d] = [a, b, c, point].map(|p| robust::Coord3D { x: p.x, y: p.y, z: p.z });
    -robust::orient3d(a, b, c, d)
}

/// 1 if the ray going up from `point` leaves the solid through this face, −1 if it enters, else 0.
///
/// A ray through an edge or a corner counts for exactly one of the faces around it, so the sum
/// over a closed surface is the winding number.
pub fn ray_crossing(face: [DVec3; 3], point: DVec3) -> i32 {
    let side = |a: DVec3, b: DVec3| {
        let turn = crate::polygon::turn(a.truncate(), b.truncate(), point.truncate());
        // Ties go as if the point were nudged along x, and far less along y.
        let decisive = [turn, a.y - b.y, b.x - a.x].into_iter().find(|&value| value != 0.0);
        decisive.map_or(0, |value| value.signum() as i32)
    };
    let [a, b, c] = face;
    let facing = side(a, b);
    let covers = facing == side(b, c) && facing == side(c, a);
    if covers && above(face, point) * f64::from(facing) < 0.0 { facing } else { 0 }
}

/// The part of a flat ring where a linear function isn't negative, by Sutherland and Hodgman's
/// method.
pub fn clip_ring(ring: &[DVec3], height: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(ring.len() + 1);
    for (i, &a) in ring.iter().enumerate() {
        let b = ring[(i + 1) % ring.len()];
        let (from, to) = (height(a), height(b));
        if from >= 0.0 {
            kept.push(a);
        }
        if from * to < 0.0 {
            kept.push(a.lerp(b, from / (from - to)));
        }
    }
    kept
}

impl Mesh {
    /// A mesh from plain arrays.
    pub fn from_arrays(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Self {
        Self { vertices: vertices.iter().map(|&p| p.into()).collect(), triangles: triangles.into() }
    }

    /// Adds triangles whose indices count from the first of their own vertices.
    pub fn append(
        &mut self,
        vertices: impl IntoIterator<Item = DVec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.triangles.extend(triangles.into_iter().map(|own| own.map(|i| first + i)));
    }

    /// The corners of one triangle.
    #[inline]
    pub fn face(&self, triangle: usize) -> [DVec3; 3] {
        let ([a, b, c], all) = (self.triangles[triangle], &self.vertices);
        [all[a as usize], all[b as usize], all[c as usize]]
    }

    /// The corners of every triangle.
    pub fn faces(&self) -> impl Iterator<Item = [DVec3; 3]> + Clone + '_ {
        (0..self.triangles.len()).map(|i| self.face(i))
    }

    /// The bounding box of the triangles.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.faces().flatten())
    }

    /// The surface area.
    pub fn area(&self) -> f64 {
        self.faces().map(|face| area_vector(face).length()).sum::<f64>() / 2.0
    }

    /// The enclosed volume, negative if the faces point inwards.
    pub fn volume(&self) -> f64 {
        volume_of(self.faces())
    }

    /// For each vertex of a closed mesh, the other ends of its edges.
    pub fn neighbours(&self) -> Vec<Vec<u32>> {
        let mut neighbours = vec![Vec::new(); self.vertices.len()];
        for (from, to) in self.triangles.iter().flat_map(|&triangle| sides(triangle)) {
            neighbours[from as usize].push(to);
        }
        neighbours
    }

    /// The triangles of each connected part of the surface.
    pub fn shells(&self) -> Vec<Vec<usize>> {
        let mut linked = UnionFind::new(self.triangles.len());
        let mut first_user = vec![None; self.vertices.len()];
        for (i, triangle) in self.triangles.iter().enumerate() {
            for &vertex in triangle {
                linked.link(i, *first_user[vertex as usize].get_or_insert(i));
            }
        }
        linked.groups()
    }

    /// The same triangles with equal vertices merged and unused ones dropped; a triangle left with
    /// fewer than three corners is dropped too.
    #[must_use]
    pub fn welded(&self) -> Self {
        let mut index = HashMap::new();
        let mut welded = Self::default();
        for face in self.faces().filter(|[a, b, c]| a != b && b != c && c != a) {
            let triangle = face.map(|point| {
                // Adding zero turns −0 into 0.
                *index.entry((point + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                    welded.vertices.push(point);
                    welded.vertices.len() as u32 - 1
                })
            });
            welded.triangles.push(triangle);
        }
        welded
    }

    /// Visits each edge, in order, with the sides that run along it, in the order of their triangles.
    pub fn visit_edges(&self, mut visit: impl FnMut((u32, u32), &[Side])) {
        // A counting sort by the lower end, which is quicker than a hash table or one large sort.
        let mut ends = vec![0; self.vertices.len() + 1];
        for (a, b) in self.triangles.iter().flat_map(|&own| sides(own)) {
            ends[a.min(b) as usize + 1] += 1;
        }
        (1..ends.len()).for_each(|i| ends[i] += ends[i - 1]);
        let mut all = vec![Side(0); 3 * self.triangles.len()];
        for (i, &triangle) in (0_u64..).zip(&self.triangles) {
            for (a, b) in sides(triangle) {
                let next: &mut usize = &mut ends[a.min(b) as usize];
                all[*next] = Side(u64::from(a.max(b)) << 32 | i << 1 | u64::from(a < b));
                *next += 1;
            }
        }
        let mut start = 0;
        for (low, end) in (0..).zip(ends) {
            let own = &mut all[std::mem::replace(&mut start, end)..end];
            own.sort_unstable();
            for edge in own.chunk_by(|a, b| a.high() == b.high()) {
                visit((low, edge[0].high()), edge);
            }
        }
    }

    /// The edges that are not run through equally often in both directions, in order.
    pub fn open_edges(&self) -> Vec<(u32, u32)> {
        let mut open = Vec::new();
        self.visit_edges(|edge, sides| {
            if sides.iter().map(|side| side.way()).sum::<i32>() != 0 {
                open.push(edge);
            }
        });
        open
    }
}

/// One triangle's side along an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side(u64);

impl Side {
    /// The index of its triangle.
    #[inline]
    pub fn triangle(self) -> usize {
        (self.0 as u32 >> 1) as usize
    }

    /// 1 if it runs from the edge's lower vertex to the higher, else −1.
    #[inline]
    pub fn way(self) -> i32 {
        2 * (self.0 & 1) as i32 - 1
    }

    fn high(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// The volume within faces. It is taken about one of the corners, so that a part far from the origin
/// loses no digits.
pub fn volume_of(faces: impl Iterator<Item = [DVec3; 3]>) -> f64 {
    let mut apex = None;
    faces.map(|face| area_vector(face).dot(face[0] - *apex.get_or_insert(face[0]))).sum::<f64>()
        / 6.0
}
