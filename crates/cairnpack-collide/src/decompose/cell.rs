//! The part of a solid that lies behind a set of planes.

use cairnpack_geom::MeshTree;
use cairnpack_geom::mesh::{Mesh, area_vector, clip_ring};
use glam::{DMat3, DVec3};

/// Points this near to a plane lie in it. It covers the rounding of 32-bit coordinates.
const IN_PLANE: f64 = 4e-6;

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: point.dot(normal) }
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// How far a point lies behind the plane.
    pub fn depth(&self, point: DVec3) -> f64 {
        let depth = self.offset - point.dot(self.normal);
        if depth.abs() <= IN_PLANE { 0.0 } else { depth }
    }
}

/// A convex part of one triangle of the true surface.
#[derive(Clone)]
pub struct Facet {
    pub ring: Vec<DVec3>,
    pub normal: DVec3,
}

impl Facet {
    pub fn area(&self) -> f64 {
        let fan =
            self.ring[1..].windows(2).map(|side| area_vector([self.ring[0], side[0], side[1]]));
        fan.sum::<DVec3>().length() / 2.0
    }

    pub fn centre(&self) -> DVec3 {
        self.ring.iter().sum::<DVec3>() / self.ring.len() as f64
    }

    /// The part behind a plane. A facet in the plane goes to the side that its solid is on.
    pub fn behind(&self, plane: Plane) -> Option<Self> {
        let depths = || self.ring.iter().map(|&p| plane.depth(p));
        let in_plane = || depths().all(|depth| depth == 0.0) && self.normal.dot(plane.normal) > 0.0;
        (depths().any(|depth| depth > 0.0) || in_plane())
            .then(|| Self { ring: clip_ring(&self.ring, |p| plane.depth(p)), normal: self.normal })
    }
}

pub struct Cell {
    pub facets: Vec<Facet>,
    planes: Vec<Plane>,
    /// How many cuts in a row have hardly lowered the error.
    pub stalls: usize,
}

impl Cell {
    pub fn whole(mesh: &Mesh) -> Self {
        let facet =
            |face| Facet { ring: Vec::from(face), normal: area_vector(face).normalize_or_zero() };
        Self { facets: mesh.faces().map(facet).collect(), planes: Vec::new(), stalls: 0 }
    }

    pub fn split(&self, plane: Plane) -> [Self; 2] {
        [plane, plane.flipped()].map(|plane| Self {
            facets: self.facets.iter().filter_map(|facet| facet.behind(plane)).collect(),
            planes: [&self.planes[..], &[plane]].concat(),
            stalls: 0,
        })
    }

    /// Points with the same hull as the cell's share of the solid: those of its surface, and the
    /// corners where three planes meet inside it.
    pub fn points(&self, solid: &MeshTree) -> Vec<DVec3> {
        let mut points: Vec<DVec3> = self.facets.iter().flat_map(|f| &f.ring).copied().collect();
        let n = self.planes.len();
        for triple in (0..n).flat_map(|i| (0..i).flat_map(move |j| (0..j).map(move |k| [i, j, k])))
        {
            let [a, b, c] = triple.map(|i| self.planes[i]);
            let normals = DMat3::from_cols(a.normal, b.normal, c.normal).transpose();
            if normals.determinant().abs() < 1e-9 {
                continue;
            }
            let corner = normals.inverse() * DVec3::new(a.offset, b.offset, c.offset);
            // A corner may lie on the surface, so ask a little way into the cell.
            let inwards = (normals.inverse() * DVec3::new(-1.0, -1.1, -1.3)).normalize();
            if self.planes.iter().all(|plane| plane.depth(corner) >= 0.0)
                && solid.contains(corner + inwards * 25.0 * IN_PLANE)
            {
                points.push(corner);
            }
        }
        points
    }
}
