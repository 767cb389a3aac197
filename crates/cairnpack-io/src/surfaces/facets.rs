//! The triangles of one shape. Those of a round one enclose its true volume.

use std::f64::consts::TAU;

use cairnpack_core::drawing::Role;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, Shape, boundary, words};
use cairnpack_geom::mesh::Mesh;
use cairnpack_geom::{polygon, solids};
use glam::DVec3;

use super::prism;

/// The fewest steps around a circle.
pub const MIN_STEPS: usize = 8;
/// No edge of a geodesic sphere is longer than this many radii, over its frequency.
const GEODESIC_EDGE: f64 = 1.35;
/// How far a drawing's chords may stray, over its thickness. Its area errs by 4/3 of this at most.
const CHORD_ERROR: f64 = 1e-4;

/// The outer radius of a round geometry.
pub fn radius(geometry: &Geometry) -> Option<f64> {
    match *geometry {
        Geometry::Ball { radius }
        | Geometry::Cylinder { radius, .. }
        | Geometry::Capsule { radius, .. } => Some(radius),
        _ => None,
    }
}

/// The steps around a circle that are no longer than `size`.
pub fn steps_for(radius: f64, size: f64) -> usize {
    // A polygon of the circle's area has a rim up to 3% longer.
    ((1.03 * TAU * radius / size).ceil() as usize).clamp(MIN_STEPS, 1 << 24)
}

fn frequency(steps: usize) -> usize {
    (steps as f64 * GEODESIC_EDGE / TAU).ceil() as usize
}

/// How many triangles a round geometry would get, or a few more, without making them.
pub fn count(geometry: &Geometry, dimension: usize, steps: usize) -> Option<f64> {
    let around = steps as f64;
    match geometry {
        Geometry::Ball { .. } if dimension == 3 => Some(20.0 * (frequency(steps) as f64).powi(2)),
        Geometry::Capsule { .. } => Some(around * around),
        Geometry::Cylinder { bore_radius: Some(_), .. } => Some(8.0 * around),
        _ => radius(geometry).map(|_| 4.0 * around),
    }
}

/// An icosahedron with each edge cut into `parts`, blown up to a sphere of radius 1.
fn geodesic(parts: usize) -> Mesh {
    let word = words::parse("icosahedron:1").expect("the word is well formed");
    let icosahedron = boundary::surface(&word.geometry, 0);
    let mut faces = Vec::new();
    for [a, b, c] in icosahedron.faces() {
        // On an edge one term is zero, so the faces on either side get the very same sum.
        let at = |i: usize, j: usize| {
            (a * (parts - i - j) as f64 + b * i as f64 + c * j as f64).normalize()
        };
        for (i, j) in (0..parts).flat_map(|i| (0..parts - i).map(move |j| (i, j))) {
            faces.push([at(i, j), at(i + 1, j), at(i, j + 1)]);
            if i + j + 1 < parts {
                faces.push([at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]);
            }
        }
    }
    solids::from_convex_faces(faces)
}

/// A drawing's own curves as a polygon, unless their chords cross or miss a part of it.
fn traced(shape: &Shape) -> Option<Geometry> {
    let drawing = shape.drawing.as_ref()?;
    let tolerance = CHORD_ERROR * Metrics::of(&shape.geometry, 2).thickness();
    let rings = |role: Role| {
        drawing.paths.iter().filter(move |path| path.role == role).map(move |path| {
            let mut ring = path.flattened(tolerance);
            ring.dedup_by(|a, b| a.distance(*b) < tolerance);
            if ring.len() > 1 && ring[0].distance(ring[ring.len() - 1]) < tolerance {
                ring.pop();
            }
            ring.into_iter().map(Into::into).collect()
        })
    };
    let (outline, holes) = (rings(Role::Outline).next()?, rings(Role::Hole).collect());
    let traced = Geometry::Polygon { outline, holes };
    traced.validate(2).ok()?;
    let error = Metrics::of(&traced, 2).volume / drawing.area - 1.0;
    (error.abs() < 10.0 * CHORD_ERROR).then_some(traced)
}

/// How shapes are turned into triangles.
#[derive(Clone, Copy)]
pub struct Faceting {
    pub dimension: usize,
    /// What a 2D shape is extruded to; without it, the shape stays flat.
    pub thickness: Option<f64>,
}

impl Faceting {
    /// The triangles, and how far their corners lie from the true surface.
    pub fn shape(self, shape: &Shape, steps: usize) -> (Mesh, f64) {
        self.geometry(traced(shape).as_ref().unwrap_or(&shape.geometry), steps)
    }

    /// The same of a bare geometry.
    pub fn geometry(self, geometry: &Geometry, steps: usize) -> (Mesh, f64) {
        let is_sphere = self.dimension == 3 && matches!(geometry, Geometry::Ball { .. });
        let (mut mesh, inscribed) = if self.dimension == 2 {
            let rings = boundary::rings(geometry, steps);
            (prism::of(&rings, self.thickness), polygon::signed_area(&rings[0]))
        } else {
            let mesh = if is_sphere {
                geodesic(frequency(steps))
            } else {
                boundary::surface(geometry, steps)
            };
            let volume = mesh.volume();
            (mesh, volume)
        };
        let Some(radius) = radius(geometry) else { return (mesh, 0.0) };
        let ratio = Metrics::of(geometry, self.dimension).volume / inscribed;
        let (stretch, reach) = match is_sphere {
            true => (DVec3::splat(libm::cbrt(ratio)), libm::cbrt(ratio)),
            false => (DVec3::splat(ratio.sqrt()).with_z(1.0), ratio.sqrt() * radius),
        };
        mesh.vertices.iter_mut().for_each(|corner| *corner *= stretch);
        (mesh, reach - radius)
    }
}
