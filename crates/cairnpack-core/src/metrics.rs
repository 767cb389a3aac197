//! The sizes of a shape: its bounds, volume, length and gauge.

use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DVec3};

use crate::{Geometry, polygon, solids, transform};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub low: DVec3,
    /// The corner with the greatest coordinates.
    pub high: DVec3,
}

impl Bounds {
    /// The bounds of nothing, which any point extends.
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    /// The least box that holds the points.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.union(Self { low: p, high: p }))
    }

    /// The box that reaches `half` from `centre` along each axis.
    pub fn around(centre: DVec3, half: DVec3) -> Self {
        Self { low: centre - half, high: centre + half }
    }

    /// The least box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The box moved outwards by `distance` on every side.
    #[must_use]
    pub fn padded(self, distance: f64) -> Self {
        Self { low: self.low - distance, high: self.high + distance }
    }

    /// The least box that holds this one after a map.
    #[must_use]
    pub fn mapped(self, map: &DAffine3) -> Self {
        let half = DMat3::abs(&map.matrix3) * self.size() / 2.0;
        Self::around(map.transform_point3(self.centre()), half)
    }

    /// Whether the boxes share a point.
    pub fn meets(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    /// The extent along each axis.
    pub fn size(self) -> DVec3 {
        self.high - self.low
    }

    /// The middle.
    pub fn centre(self) -> DVec3 {
        (self.low + self.high) / 2.0
    }

    /// The corners; bits 0, 1 and 2 of the index choose the high side of x, y and z.
    pub fn corners(self) -> [DVec3; 8] {
        std::array::from_fn(|i| {
            let high = glam::BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0);
            DVec3::select(high, self.high, self.low)
        })
    }
}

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
                centred(transform::point(size) / 2.0, volume, surface)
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
                let rings = polygon::rings(geometry, 0);
                let edges = rings.iter().flat_map(|ring| polygon::edges(ring));
                Self {
                    bounds: Bounds::of(rings[0].iter().map(|p| p.extend(0.0))),
                    volume: rings.iter().map(|ring| polygon::signed_area(ring)).sum(),
                    surface: edges.map(|(a, b)| a.distance(b)).sum(),
                }
            }
            Geometry::Mesh { .. } | Geometry::Polycube { .. } => {
                let mesh = solids::surface(geometry, 0);
                Self { bounds: mesh.bounds(), volume: mesh.volume(), surface: mesh.area() }
            }
        }
    }

    /// Measures a geometry where it stands as a container.
    pub fn of_container(geometry: &Geometry, dimension: usize) -> Self {
        let own = Self::of(geometry, dimension);
        let origin = transform::container_origin(geometry);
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
