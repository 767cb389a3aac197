//! Where a shape's mass lies, at uniform density.

use cairnpack_geom::{bounds, polygon};
use glam::{DMat3, DVec3};

use crate::{Geometry, boundary};

/// The first and second moments of a shape, per unit of mass.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    /// The centre of mass, in the shape's own coordinates.
    pub centre: DVec3,
    /// The mean of r·rᵀ, r being taken from the centre. In 2D its third row and column are zero.
    pub spread: DMat3,
}

impl Moments {
    /// The exact moments of a valid geometry.
    pub fn of(geometry: &Geometry, dimension: usize) -> Self {
        let centred = |spread| Self { centre: DVec3::ZERO, spread: DMat3::from_diagonal(spread) };
        match *geometry {
            Geometry::Box { ref size } => {
                let size = bounds::point(size);
                centred(size * size / 12.0)
            }
            Geometry::Ball { radius: r } if dimension == 2 => {
                centred(DVec3::new(1.0, 1.0, 0.0) * r * r / 4.0)
            }
            Geometry::Ball { radius: r } => centred(DVec3::splat(r * r / 5.0)),
            Geometry::Cylinder { radius: r, height, bore_radius } => {
                let bore = bore_radius.unwrap_or(0.0);
                let across = (r * r + bore * bore) / 4.0;
                centred(DVec3::new(across, across, height * height / 12.0))
            }
            Geometry::Capsule { radius: r, length: l } => {
                let shaft = l / (l + 4.0 / 3.0 * r);
                let across = shaft * r * r / 4.0 + (1.0 - shaft) * r * r / 5.0;
                let caps = r * r / 5.0 + 3.0 / 8.0 * r * l + l * l / 4.0;
                centred(DVec3::new(across, across, shaft * l * l / 12.0 + (1.0 - shaft) * caps))
            }
            Geometry::Polygon { .. } => {
                let rings = boundary::rings(geometry, 0);
                let apex = rings[0][0];
                let fan = rings.iter().flat_map(|ring| polygon::edges(ring)).map(|(a, b)| {
                    let (a, b) = (a - apex, b - apex);
                    (a.perp_dot(b), [a.extend(0.0), b.extend(0.0)])
                });
                Self::of_simplices(apex.extend(0.0), fan)
            }
            Geometry::Mesh { .. } | Geometry::Polycube { .. } => {
                let mesh = boundary::surface(geometry, 0);
                let apex = mesh.bounds().centre();
                let fan = mesh.faces().map(|face| {
                    let [a, b, c] = face.map(|p| p - apex);
                    (a.dot(b.cross(c)), [a, b, c])
                });
                Self::of_simplices(apex, fan)
            }
        }
    }

    /// Sums signed simplices, each given by its weight and its other corners as seen from `apex`.
    fn of_simplices<const N: usize>(
        apex: DVec3,
        simplices: impl Iterator<Item = (f64, [DVec3; N])>,
    ) -> Self {
        let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let corners = (N + 1) as f64;
        let (mut total, mut first, mut second) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for (weight, points) in simplices {
            let sum: DVec3 = points.iter().sum();
            let squares = points.iter().fold(outer(sum), |all, &p| all + outer(p));
            total += weight;
            first += sum * (weight / corners);
            second += squares * (weight / (corners * (corners + 1.0)));
        }
        let centre = first / total;
        Self { centre: apex + centre, spread: second / total - outer(centre) }
    }

    /// The inertia tensor about the centre, per unit of mass.
    pub fn inertia(&self) -> DMat3 {
        let trace = self.spread.x_axis.x + self.spread.y_axis.y + self.spread.z_axis.z;
        DMat3::from_diagonal(DVec3::splat(trace)) - self.spread
    }
}
