//! The triangles of a shape, and which ways their corners and edges can push.

use std::collections::BTreeMap;

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use cairnpack_geom::{Bounds, MeshTree};
use glam::{DAffine3, DVec3};

use super::tolerance::Tolerance;

/// Round the rims and the bore of a cylinder.
pub const CYLINDER_FACETS: usize = 128;
/// An edge that is bent by less than this lies within a face.
const LEAST_BEND: f64 = 1e-9;

/// What all placements of a shape share.
pub struct Facets {
    tree: MeshTree,
    /// For each side of each triangle, the far corner of the triangle across it.
    across: Vec<[Option<u32>; 3]>,
    neighbours: Vec<Vec<u32>>,
}

impl Facets {
    /// `None` for a ball or a capsule. A 2D shape gives the sides of a prism along z.
    pub fn of(geometry: &Geometry, dimension: usize) -> Option<Self> {
        let mesh = match geometry {
            Geometry::Ball { .. } | Geometry::Capsule { .. } => return None,
            _ if dimension == 2 => prism(geometry),
            _ => boundary::surface(geometry, CYLINDER_FACETS),
        };
        let mut far_corners = BTreeMap::new();
        for &triangle in &mesh.triangles {
            for (k, (from, to)) in sides(triangle).into_iter().enumerate() {
                far_corners.insert((from, to), triangle[(k + 2) % 3]);
            }
        }
        let far_corner = |(from, to)| far_corners.get(&(to, from)).copied();
        let across = mesh.triangles.iter().map(|&own| sides(own).map(far_corner)).collect();
        Some(Self { across, neighbours: mesh.neighbours(), tree: MeshTree::new(mesh) })
    }
}

fn prism(geometry: &Geometry) -> Mesh {
    let depth = Metrics::of(geometry, 2).length();
    let mut mesh = Mesh { vertices: Vec::new(), triangles: Vec::new() };
    for ring in boundary::rings(geometry, 0) {
        let (first, count) = (mesh.vertices.len() as u32, ring.len() as u32);
        mesh.vertices.extend(ring.iter().flat_map(|p| [p.extend(-depth), p.extend(depth)]));
        for k in 0..count {
            let (from, to) = (first + 2 * k, first + 2 * ((k + 1) % count));
            mesh.triangles.extend([[from, to, to + 1], [from, to + 1, from + 1]]);
        }
    }
    mesh
}

/// Facets in their place.
#[derive(Clone, Copy)]
pub struct Skin<'a> {
    facets: &'a Facets,
    to_world: DAffine3,
    /// −1 where the solid lies on the outer side of the mapped triangles, else 1.
    facing: f64,
}

pub struct Face {
    index: usize,
    pub corners: [DVec3; 3],
    /// Out of the solid.
    pub normal: DVec3,
    /// Twice its area over its perimeter.
    pub width: f64,
}

/// An edge that sticks out.
pub struct Ridge {
    pub ends: [DVec3; 2],
    pub vertices: [u32; 2],
    /// Square to the edge, from it to the far corners of its two triangles.
    wings: [DVec3; 2],
    outwards: DVec3,
}

impl<'a> Skin<'a> {
    /// A hollow one is the solid round the facets, as a container is.
    pub fn new(facets: &'a Facets, to_world: DAffine3, is_hollow: bool) -> Self {
        let is_mirrored = to_world.matrix3.determinant() < 0.0;
        Self { facets, to_world, facing: if is_hollow == is_mirrored { 1.0 } else { -1.0 } }
    }

    fn vertex(&self, index: u32) -> DVec3 {
        self.to_world.transform_point3(self.facets.tree.mesh.vertices[index as usize])
    }

    pub fn vertices(&self) -> impl Iterator<Item = DVec3> {
        self.facets.tree.mesh.vertices.iter().map(|&vertex| self.to_world.transform_point3(vertex))
    }

    /// `None` for a triangle without area.
    fn face(&self, index: u32) -> Option<Face> {
        let index = index as usize;
        let corners = self.facets.tree.mesh.triangles[index].map(|corner| self.vertex(corner));
        let normal = area_vector(corners).try_normalize()? * self.facing;
        Some(Face { index, corners, normal, width: width(&corners, normal) })
    }

    /// The side of a face that starts at its corner `k`, if it sticks out.
    pub fn ridge(&self, face: &Face, k: usize) -> Option<Ridge> {
        let [from, to, own] = [0, 1, 2].map(|step| face.corners[(k + step) % 3]);
        let other = self.vertex(self.facets.across[face.index][k]?);
        let wings = [own, other].map(|corner| (corner - from).reject_from(to - from));
        let beyond = area_vector([to, from, other]).try_normalize()? * self.facing;
        let (start, end) = sides(self.facets.tree.mesh.triangles[face.index])[k];
        (wings[1].dot(face.normal) < -LEAST_BEND * wings[1].length()).then_some(Ridge {
            ends: [from, to],
            vertices: [start, end],
            wings,
            outwards: face.normal + beyond,
        })
    }

    /// The ridges of a face, but for those that the face across them gives.
    pub fn own_ridges(&self, face: &Face) -> impl Iterator<Item = Ridge> {
        let ends = sides(self.facets.tree.mesh.triangles[face.index]);
        (0..3).filter(move |&k| ends[k].0 < ends[k].1).filter_map(|k| self.ridge(face, k))
    }

    pub fn corner(&self, face: &Face, k: usize) -> u32 {
        self.facets.tree.mesh.triangles[face.index][k]
    }

    /// Whether nothing next to a vertex reaches farther along a direction.
    pub fn vertex_leads(&self, vertex: u32, direction: DVec3, tolerance: Tolerance) -> bool {
        let (from, next) = (self.vertex(vertex), &self.facets.neighbours[vertex as usize]);
        next.iter().all(|&other| tolerance.trails(self.vertex(other) - from, direction))
    }

    /// The faces that may meet a box in the world.
    pub fn faces_near(&self, bounds: Bounds) -> Vec<Face> {
        let own = bounds.mapped(&self.to_world.inverse());
        self.facets.tree.near(own).filter_map(|index| self.face(index)).collect()
    }

    /// Visits the pairs of faces that may lie within a reach of each other.
    pub fn near_faces(&self, other: &Self, reach: f64, mut visit: impl FnMut(&Face, &Face)) {
        let to_own = self.to_world.inverse() * other.to_world;
        let reach = reach / self.to_world.matrix3.x_axis.length();
        let pairs = self.facets.tree.near_pairs(&other.facets.tree, to_own, || reach);
        for (i, j) in pairs {
            if let (Some(first), Some(second)) = (self.face(i), other.face(j)) {
                visit(&first, &second);
            }
        }
    }
}

impl Face {
    /// How far a point lies inside the side that starts at corner `k`, times that side's length.
    pub fn inset(&self, k: usize, point: DVec3) -> f64 {
        let [from, to, far] = [0, 1, 2].map(|step| self.corners[(k + step) % 3]);
        let inwards = self.normal.cross(to - from);
        inwards.dot(point - from) * inwards.dot(far - from).signum()
    }

    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }
}

impl Ridge {
    pub fn span(&self) -> DVec3 {
        self.ends[1] - self.ends[0]
    }

    /// Whether neither of its faces reaches farther along a direction that is square to it.
    pub fn leads(&self, direction: DVec3, tolerance: Tolerance) -> bool {
        self.outwards.dot(direction) > 0.0
            && self.wings.iter().all(|&wing| tolerance.trails(wing, direction))
    }
}

/// Twice the area over the perimeter of a polygon as seen along a normal: the width of a strip.
pub fn width(corners: &[DVec3], normal: DVec3) -> f64 {
    let (mut area, mut perimeter) = (0.0, f64::MIN_POSITIVE);
    for (k, &from) in corners.iter().enumerate() {
        let side = corners[(k + 1) % corners.len()] - from;
        area += (from - corners[0]).cross(side).dot(normal);
        perimeter += side.reject_from_normalized(normal).length();
    }
    area.abs() / perimeter
}
