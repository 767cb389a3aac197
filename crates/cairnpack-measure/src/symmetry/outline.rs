//! A shape's boundary about its centre of mass, to try turns on.

use std::collections::BTreeMap;

use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::mesh::area_vector;
use cairnpack_geom::polygon;
use glam::{DMat3, DVec3};

/// More test points than this rarely find a flaw that these miss.
const MAX_PROBES: usize = 4096;
/// Sizes this near to each other are equal, and the first of them is taken.
const TIE: f64 = 1e-6;

pub struct Outline<'a> {
    pub corners: Vec<DVec3>,
    /// The corners and the middles of the edges or triangles, which don't depend on how flat faces
    /// were divided: each must land on the boundary, not on another.
    pub probes: Vec<DVec3>,
    /// The outward normal of the longest edge, or of the largest flat face.
    pub face: DVec3,
    /// The distance to the farthest corner.
    pub radius: f64,
    centre: DVec3,
    distance: &'a dyn Fn(DVec3) -> f64,
}

impl<'a> Outline<'a> {
    /// Of a geometry with flat faces.
    pub fn new(
        geometry: &Geometry,
        dimension: usize,
        centre: DVec3,
        distance: &'a dyn Fn(DVec3) -> f64,
    ) -> Self {
        // Each edge or triangle as its middle and its normal, which is as long as it is large.
        let (corners, faces): (Vec<DVec3>, Vec<(DVec3, DVec3)>) = if dimension == 2 {
            let rings = boundary::rings(geometry, 0);
            let edges = rings.iter().flat_map(|ring| polygon::edges(ring));
            let edge =
                |(a, b): polygon::Edge| (a.midpoint(b).extend(0.0), (a - b).perp().extend(0.0));
            (rings.iter().flatten().map(|p| p.extend(0.0)).collect(), edges.map(edge).collect())
        } else {
            let mesh = boundary::surface(geometry, 0);
            let faces = mesh.faces().map(|own| (own.iter().sum::<DVec3>() / 3.0, area_vector(own)));
            (mesh.vertices.clone(), faces.collect())
        };
        let corners: Vec<DVec3> = corners.into_iter().map(|corner| corner - centre).collect();
        let all: Vec<DVec3> =
            corners.iter().copied().chain(faces.iter().map(|f| f.0 - centre)).collect();
        let probes = all.iter().step_by(all.len().div_ceil(MAX_PROBES)).copied().collect();
        let radius = corners.iter().map(|corner| corner.length()).fold(0.0, f64::max);
        Self { corners, probes, face: largest_face(&faces), radius, centre, distance }
    }

    /// Whether a map takes the boundary to itself, to within a distance.
    pub fn is_kept_by(&self, map: DMat3, within: f64) -> bool {
        self.probes.iter().all(|&point| (self.distance)(self.centre + map * point).abs() <= within)
    }

    /// The corner that scores best.
    pub fn best_corner(&self, score: impl Fn(DVec3) -> f64) -> DVec3 {
        let best = self.corners.iter().max_by(|a, b| score(**a).total_cmp(&score(**b)));
        best.copied().unwrap_or_default()
    }
}

/// The direction in which the most boundary faces.
fn largest_face(faces: &[(DVec3, DVec3)]) -> DVec3 {
    let mut sums = BTreeMap::<[i64; 3], DVec3>::new();
    for &(_, normal) in faces {
        let direction = (normal.normalize_or_zero() * 1e3).round().as_i64vec3();
        *sums.entry(direction.to_array()).or_default() += normal;
    }
    let largest = sums.values().map(|sum| sum.length()).fold(0.0, f64::max);
    let found = sums.into_values().find(|sum| sum.length() >= largest * (1.0 - TIE));
    found.and_then(DVec3::try_normalize).unwrap_or(DVec3::Y)
}
