//! Convex polyhedra, arranged for finding their farthest corner and the face there.

use std::collections::BTreeMap;

use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use cairnpack_geom::polygon;
use glam::{DVec2, DVec3, Vec4};

/// A face with more corners than this loses its least important ones.
pub const MAX_FACE_CORNERS: usize = 16;
/// Up to this many corners, trying them all is quicker than climbing along edges.
const MAX_SCANNED: usize = 64;
/// Cells along a side of the cube of directions that says where to start climbing.
const START_CELLS: usize = 5;

/// A flat face, anticlockwise as seen from outside.
#[derive(Clone, Debug)]
pub struct Face {
    pub normal: DVec3,
    pub corners: Vec<DVec3>,
}

#[derive(Clone, Debug)]
struct Edge {
    to: usize,
    direction: DVec3,
    faces: [usize; 2],
}

#[derive(Clone, Debug)]
pub struct Polytope {
    pub corners: Vec<DVec3>,
    /// Their coordinates from the first, four corners at a time.
    fours: Vec<[Vec4; 3]>,
    edges: Vec<Vec<Edge>>,
    faces: Vec<Face>,
    starts: Vec<usize>,
}

impl Polytope {
    /// From a convex mesh. Neighbouring triangles that are flat to `tolerance` become one face.
    pub fn new(hull: &Mesh, tolerance: f64) -> Self {
        let mut owners = BTreeMap::new();
        for (i, &triangle) in hull.triangles.iter().enumerate() {
            owners.extend(sides(triangle).map(|side| (side, i)));
        }
        let areas: Vec<DVec3> = hull.faces().map(area_vector).collect();
        let mut largest_first: Vec<usize> = (0..areas.len()).collect();
        largest_first.sort_by(|&a, &b| areas[b].length().total_cmp(&areas[a].length()));

        let (mut faces, mut face_of) = (Vec::new(), vec![usize::MAX; areas.len()]);
        for seed in largest_first {
            if face_of[seed] != usize::MAX {
                continue;
            }
            let (normal, origin) = (areas[seed].normalize_or(DVec3::Z), hull.face(seed)[0]);
            let (mut pending, mut points) = (vec![seed], Vec::new());
            face_of[seed] = faces.len();
            while let Some(triangle) = pending.pop() {
                points.extend(hull.face(triangle));
                for next in sides(hull.triangles[triangle]).map(|(a, b)| owners[&(b, a)]) {
                    let flat = |p: &DVec3| (*p - origin).dot(normal).abs() <= tolerance;
                    if face_of[next] == usize::MAX && hull.face(next).iter().all(flat) {
                        face_of[next] = faces.len();
                        pending.push(next);
                    }
                }
            }
            faces.push(Face { normal, corners: rim(&points, normal) });
        }

        let corners = hull.vertices.clone();
        let mut edges = vec![Vec::new(); corners.len()];
        for (&(a, b), &left) in &owners {
            let (from, to) = (a as usize, b as usize);
            let direction = (corners[to] - corners[from]).normalize_or_zero();
            edges[from].push(Edge {
                to,
                direction,
                faces: [face_of[left], face_of[owners[&(b, a)]]],
            });
        }
        let mut starts = Vec::new();
        if corners.len() > MAX_SCANNED {
            let n = START_CELLS;
            let middle = |cell: usize| (2 * cell + 1) as f64 / n as f64 - 1.0;
            let direction =
                |i: usize| DVec3::new(middle(i % n), middle(i / n % n), middle(i / n / n));
            starts.extend((0..n * n * n).map(|i| scan(&corners, direction(i))));
        }
        let four = |four: &[DVec3]| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|i| (four[i % four.len()] - corners[0]).as_vec3());
            [0, 1, 2].map(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis]))
        };
        let fours = corners.chunks(4).map(four).collect();
        Self { corners, fours, edges, faces, starts }
    }

    /// The index of the corner that lies farthest along a direction.
    pub fn farthest(&self, direction: DVec3) -> usize {
        if self.starts.is_empty() {
            return self.scan(direction);
        }
        let on_cube = direction / direction.abs().max_element();
        let cell = |x: f64| (((x + 1.0) / 2.0 * START_CELLS as f64) as usize).min(START_CELLS - 1);
        let [x, y, z] = on_cube.to_array().map(cell);
        let mut best = self.starts[x + START_CELLS * (y + START_CELLS * z)];
        let mut height = self.corners[best].dot(direction);
        loop {
            let from = best;
            for edge in &self.edges[from] {
                let next = self.corners[edge.to].dot(direction);
                if next > height {
                    (best, height) = (edge.to, next);
                }
            }
            if best == from {
                return best;
            }
        }
    }

    /// Tries every corner, without a branch that could be mispredicted.
    #[inline]
    fn scan(&self, direction: DVec3) -> usize {
        let [u, v, w] = direction.as_vec3().to_array();
        let (mut highest, mut best, mut indices) =
            (Vec4::MIN, Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
        for [x, y, z] in &self.fours {
            let heights = x * u + y * v + z * w;
            best = Vec4::select(heights.cmpgt(highest), indices, best);
            (highest, indices) = (highest.max(heights), indices + 4.0);
        }
        // Of equals, the first, which is never one that pads the last four.
        let is_highest = highest.cmpeq(Vec4::splat(highest.max_element()));
        (Vec4::select(is_highest, best, indices).min_element() as usize).min(self.corners.len() - 1)
    }

    /// The face that meets a plane coming from `direction`: it holds the farthest corner and the
    /// edge from there that falls away least.
    pub fn leading_face(&self, direction: DVec3) -> &Face {
        let (mut flattest, mut slope) = ([0, 0], f64::MIN);
        for edge in &self.edges[self.farthest(direction)] {
            if edge.direction.dot(direction) > slope {
                (flattest, slope) = (edge.faces, edge.direction.dot(direction));
            }
        }
        let [left, right] = flattest.map(|face| &self.faces[face]);
        if left.normal.dot(direction) >= right.normal.dot(direction) { left } else { right }
    }
}

pub fn scan(corners: &[DVec3], direction: DVec3) -> usize {
    let (mut best, mut height) = (0, f64::MIN);
    for (i, corner) in corners.iter().enumerate() {
        if corner.dot(direction) > height {
            (best, height) = (i, corner.dot(direction));
        }
    }
    best
}

/// The outline of points that lie about flat.
fn rim(points: &[DVec3], normal: DVec3) -> Vec<DVec3> {
    let (u, v) = normal.any_orthonormal_pair();
    let flat = |p: &DVec3| DVec2::new(p.dot(u), p.dot(v));
    let mut ring = polygon::convex_hull(points.iter().map(flat));
    while ring.len() > MAX_FACE_CORNERS {
        let n = ring.len();
        let ear = |&i: &usize| polygon::turn(ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n]);
        let least = (0..n).min_by(|a, b| ear(a).total_cmp(&ear(b)));
        ring.remove(least.unwrap_or(0));
    }
    ring.iter().filter_map(|&corner| points.iter().find(|p| flat(p) == corner)).copied().collect()
}
