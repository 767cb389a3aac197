//! Any solid as triangles that are swollen by a radius, about its centre of mass.

use std::f64::consts::PI;

use cairnpack_core::mass::Moments;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::Bounds;
use cairnpack_geom::hull::hull;
use cairnpack_geom::mesh::{Mesh, area_vector};
use cairnpack_geom::solids::revolve;
use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

/// A cylinder stands in a prism that touches it at every 7.5°, and so wherever square and hexagonal
/// patterns do.
const FACETS: usize = 48;

pub struct Solid {
    /// A ball is a point and a capsule a segment, each as one triangle without area.
    pub mesh: Mesh,
    pub radius: f64,
    /// Where the centre of mass is in the shape's own coordinates.
    pub centre: DVec3,
    /// The convex hull of the mesh, or the mesh itself if that has no volume.
    pub hull: Mesh,
    /// The true radius of a cylinder.
    pub cylinder: Option<f64>,
    /// Whether its numbers may be rounded, as those of a file are.
    pub is_rounded: bool,
    pub length: f64,
    pub gauge: f64,
    pub volume: f64,
}

impl Solid {
    pub fn new(geometry: &Geometry) -> Self {
        let (metrics, centre) = (Metrics::of(geometry, 3), Moments::of(geometry, 3).centre);
        let segment = |half: f64| Mesh {
            vertices: vec![DVec3::NEG_Z * half, DVec3::Z * half],
            triangles: vec![[0, 1, 1]],
        };
        let (mut mesh, radius, cylinder) = match *geometry {
            Geometry::Ball { radius } => (segment(0.0), radius, None),
            Geometry::Capsule { radius, length } => (segment(length / 2.0), radius, None),
            Geometry::Cylinder { radius, height, bore_radius } => {
                (prism(radius, height, bore_radius.unwrap_or(0.0)), 0.0, Some(radius))
            }
            _ => (boundary::surface(geometry, 0), 0.0, None),
        };
        mesh.vertices.iter_mut().for_each(|vertex| *vertex -= centre);
        let length = metrics.length();
        let unit: Vec<DVec3> = mesh.vertices.iter().map(|vertex| vertex / length).collect();
        let hull = hull(&unit, 0.0).filter(|_| radius == 0.0).map(|mut hull| {
            hull.vertices.iter_mut().for_each(|vertex| *vertex *= length);
            hull
        });
        Self {
            hull: hull.unwrap_or_else(|| mesh.clone()),
            is_rounded: matches!(geometry, Geometry::Mesh { .. }),
            gauge: metrics.gauge(),
            volume: metrics.volume,
            mesh,
            radius,
            centre,
            cylinder,
            length,
        }
    }

    pub fn bounds(&self, turn: DQuat) -> Bounds {
        let turn = DMat3::from_quat(turn);
        Bounds::of(self.hull.vertices.iter().map(|&own| turn * own)).padded(self.radius)
    }

    /// Numbers that are the same for turns after which it looks the same: its box, and moments of its
    /// surface.
    pub fn marks(&self, turn: DQuat) -> [DVec3; 3] {
        let (bounds, turn) = (self.bounds(turn), DMat3::from_quat(turn));
        let mut moments = DVec3::ZERO;
        for face in self.mesh.faces() {
            let middles =
                [0, 1, 2].map(|k| turn * (face[k] + face[(k + 1) % 3]) / (2.0 * self.length));
            let mixed = |own: DVec3| {
                own.yzx() * own.zxy() + 0.37 * own + 0.61 * own * own.yzx() * own.yzx()
            };
            moments += middles.map(mixed).iter().sum::<DVec3>() * area_vector(face).length();
        }
        [bounds.low, bounds.high, moments * self.length / self.mesh.area().max(f64::MIN_POSITIVE)]
    }

    pub fn are_alike(&self, one: &[DVec3; 3], other: &[DVec3; 3]) -> bool {
        one.iter().zip(other).all(|(a, b)| a.abs_diff_eq(*b, 1e-4 * self.length))
    }

    pub fn is_convex(&self) -> bool {
        self.radius > 0.0 || self.mesh.volume() > (1.0 - 1e-9) * self.hull.volume()
    }

    pub fn is_ball(&self) -> bool {
        self.radius > 0.0 && self.mesh.vertices[0] == self.mesh.vertices[1]
    }
}

fn prism(radius: f64, height: f64, bore: f64) -> Mesh {
    let (half, step) = (height / 2.0, PI / FACETS as f64);
    let outer = radius / libm::cos(step);
    let profile = [[bore, -half], [outer, -half], [outer, half], [bore, half]];
    let mut mesh = revolve(&profile.map(DVec2::from), FACETS);
    mesh.vertices.iter_mut().for_each(|vertex| *vertex = DQuat::from_rotation_z(step) * *vertex);
    mesh
}
