//! The sizes of a shape: its bounds, volume, length and gauge.

use std::f64::consts::PI;

use cairnpack_geom::{Bounds, bounds, polygon};
use glam::DVec3;

use crate::{Geometry, boundary, geometry};

/// The exact sizes of a geometry, in its own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Metrics {
    /// Its bounding box; flat, at z = 0, in 2D.
    pub bounds: Bounds,
    /// Its volume; in 2D, its area.
    pub volume: f64,
    /// Its surface area; in 2D, its perimeter.
    pub surface: f64,
}

impl Metrics {
    /// Measures a valid geometry.
    pub fn of(geometry: &Geometry, dimension: usize) -> Self {
        let centred = |half: DVec3, volume: f64, surface: f64| Self {
            bounds: Bounds::around(DVec3::ZERO, half),
            volume,
            surface,
        };
        match *geometry {
            Geometry::Box { ref size } => {
                let volume: f64 = size.iter().product();
                let surface = size.iter().map(|side| 2.0 * volume / side).sum();
                centred(bounds::point(size) / 2.0, volume, surface)
            }
            Geometry::Ball { radius: r } if dimension == 2 => {
                centred(DVec3::new(r, r, 0.0), PI * r * r, 2.0 * PI * r)
            }
            Geometry::Ball { radius: r } => {
                centred(DVec3::splat(r), 4.0 / 3.0 * PI * r * r * r, 4.0 * PI * r * r)
            }
            Geometry::Cylinder { radius: r, height, bore_radius } => {
                let bore = bore_radius.unwrap_or(0.0);
                let end = PI * (r * r - bore * bore);
                let surface = 2.0 * end + 2.0 * PI * (r + bore) * height;
                centred(DVec3::new(r, r, height / 2.0), end * height, surface)
            }
            Geometry::Capsule { radius: r, length } => centred(
                DVec3::new(r, r, r + length / 2.0),
                PI * r * r * (length + 4.0 / 3.0 * r),
                2.0 * PI * r * (length + 2.0 * r),
            ),
            Geometry::Polygon { .. } => {
                let rings = boundary::rings(geometry, 0);
                let edges = rings.iter().flat_map(|ring| polygon::edges(ring));
                Self {
                    bounds: Bounds::of(rings[0].iter().map(|p| p.extend(0.0))),
                    volume: rings.iter().map(|ring| polygon::signed_area(ring)).sum(),
                    surface: edges.map(|(a, b)| a.distance(b)).sum(),
                }
            }
            Geometry::Mesh { .. } | Geometry::Polycube { .. } => {
                let mesh = boundary::surface(geometry, 0);
                Self { bounds: mesh.bounds(), volume: mesh.volume(), surface: mesh.area() }
            }
        }
    }

    /// Measures a geometry where it stands as a container.
    pub fn of_container(geometry: &Geometry, dimension: usize) -> Self {
        let own = Self::of(geometry, dimension);
        let origin = geometry::container_origin(geometry);
        let bounds = Bounds { low: own.bounds.low + origin, high: own.bounds.high + origin };
        Self { bounds, ..own }
    }

    /// The longest side of the bounding box.
    pub fn length(&self) -> f64 {
        self.bounds.size().max_element()
    }

    /// Twice the volume over the surface: a sheet's thickness, or two thirds of a ball's radius.
    pub fn thickness(&self) -> f64 {
        2.0 * self.volume / self.surface
    }

    /// What overlaps are measured against: the length, or ten thicknesses if that is less, so that
    /// thin parts can't cross unnoticed.
    pub fn gauge(&self) -> f64 {
        self.length().min(10.0 * self.thickness())
    }
}
