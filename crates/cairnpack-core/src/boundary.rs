//! The boundary of a geometry: rings in 2D, triangles in 3D.

use std::f64::consts::FRAC_PI_2;

use cairnpack_geom::bounds::point;
use cairnpack_geom::mesh::Mesh;
use cairnpack_geom::polygon::{Ring, circle, wound_rings};
use cairnpack_geom::solids::{polycube, revolve};
use glam::DVec2;

use crate::Geometry;

/// The boundary of a 2D geometry with the solid on its left: the outline, then the holes.
/// A disc gets `segments` sides. A 3D geometry has no rings.
pub fn rings(geometry: &Geometry, segments: usize) -> Vec<Ring> {
    match geometry {
        Geometry::Box { size } => {
            let half = DVec2::new(size[0], size[1]) / 2.0;
            let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
            vec![signs.iter().map(|&sign| DVec2::from(sign) * half).collect()]
        }
        Geometry::Ball { radius } => vec![circle(*radius, segments)],
        Geometry::Polygon { outline, holes } => wound_rings(outline, holes),
        _ => Vec::new(),
    }
}

/// The surface of a 3D geometry. A round one is inscribed, with `segments` facets around its axis.
/// A 2D geometry has no triangles.
pub fn surface(geometry: &Geometry, segments: usize) -> Mesh {
    match *geometry {
        Geometry::Box { ref size } => {
            let mut cube = polycube(&[[0; 3]]);
            cube.vertices.iter_mut().for_each(|p| *p = (*p - 0.5) * point(size));
            cube
        }
        Geometry::Ball { radius } => revolve(&capsule_profile(radius, 0.0, segments), segments),
        Geometry::Capsule { radius, length } => {
            revolve(&capsule_profile(radius, length, segments), segments)
        }
        Geometry::Cylinder { radius, height, bore_radius } => {
            let (bore, half) = (bore_radius.unwrap_or(0.0), height / 2.0);
            let profile = [[bore, -half], [radius, -half], [radius, half], [bore, half]];
            revolve(&profile.map(DVec2::from), segments)
        }
        Geometry::Mesh { ref vertices, ref triangles } => {
            Mesh::from_arrays(vertices, triangles).welded()
        }
        Geometry::Polycube { ref cells } => polycube(cells),
        Geometry::Polygon { .. } => Mesh::default(),
    }
}

fn capsule_profile(radius: f64, length: f64, segments: usize) -> Vec<DVec2> {
    let steps = (segments / 4).max(1);
    let cap = (0..=steps).map(|i| {
        let (sin, cos) = libm::sincos(FRAC_PI_2 * i as f64 / steps as f64);
        DVec2::new(radius * sin, radius * if i == steps { 0.0 } else { cos } + length / 2.0)
    });
    cap.clone().map(|p| DVec2::new(p.x, -p.y)).chain(cap.rev()).collect()
}
