//! The volume of a body within an upright prism.

use std::f64::consts::PI;

use cairnpack_core::Geometry;
use cairnpack_geom::mesh::{area_vector, clip_ring};
use cairnpack_geom::{Bounds, polygon};
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::body::Body;

/// Slabs into which a sphere cut by the side of a window is divided, each for a Gauss rule.
const SPHERE_SLABS: usize = 24;

/// A window's outline, seen from above. In 2D only x counts.
#[derive(Clone, Copy, Debug)]
pub enum Section {
    Whole,
    Rectangle {
        low: DVec2,
        high: DVec2,
    },
    /// About the z axis.
    Disc {
        radius: f64,
    },
}

/// A section between two heights.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub section: Section,
    pub low: f64,
    pub high: f64,
}

impl Window {
    /// The volume, or in 2D the area, of the part of a body that lies in the window.
    pub fn volume_of(&self, body: &Body) -> f64 {
        let (own, frame) = (body.bounds(), self.bounds(body));
        let within_sides = match self.section {
            Section::Disc { radius } => own.low.abs().max(own.high.abs()).xy().length() <= radius,
            _ => true,
        };
        if !own.meets(frame) {
            0.0
        } else if within_sides && frame.union(own) == frame {
            body.volume()
        } else if body.form.dimension == 2 {
            area_within(body, frame)
        } else if let Some(radius) = body.ball() {
            self.sphere_within(body.origin(), radius, frame)
        } else if let (Geometry::Cylinder { bore_radius: None, .. }, true) =
            (body.form.geometry, body.to_world.matrix3 == glam::DMat3::IDENTITY)
        {
            // Closed form, since this may be the container, whose facets would be as large as bodies.
            let height = own.high.z.min(self.high) - own.low.z.max(self.low);
            height * self.slice(body.origin().xy(), own.size().x / 2.0, frame)
        } else {
            self.surface_within(body, frame)
        }
    }

    /// The window's bounding box; where it has no sides, they are put just clear of the body.
    fn bounds(&self, body: &Body) -> Bounds {
        let mut frame = body.bounds().padded(body.length());
        let up = body.form.dimension - 1;
        for axis in 0..up {
            (frame.low[axis], frame.high[axis]) = match self.section {
                Section::Whole => continue,
                Section::Rectangle { low, high } => (low[axis], high[axis]),
                Section::Disc { radius } => (-radius, radius),
            };
        }
        (frame.low[up], frame.high[up]) = (self.low, self.high);
        frame
    }

    /// The area that a horizontal disc shares with the section.
    fn slice(&self, centre: DVec2, radius: f64, frame: Bounds) -> f64 {
        match self.section {
            Section::Disc { radius: outer } => lens(radius, outer, centre.length()),
            _ => within_disc(&rectangle(frame).map(|p| p - centre), radius).0,
        }
    }

    fn sphere_within(&self, centre: DVec3, radius: f64, frame: Bounds) -> f64 {
        let (low, high) = ((self.low - centre.z).max(-radius), (self.high - centre.z).min(radius));
        let slab = |low: f64, high: f64| {
            PI * (radius * radius * (high - low) - (high * high * high - low * low * low) / 3.0)
        };
        let (from, to) = (frame.low - centre, frame.high - centre);
        let mut cut = (0..3).filter(|&axis| from[axis] > -radius || to[axis] < radius);
        // Most spheres at a window's boundary are cut along one axis only.
        match (self.section, cut.next(), cut.next()) {
            (Section::Whole, ..) => return slab(low, high),
            (Section::Rectangle { .. }, Some(axis), None) => {
                return slab(from[axis].max(-radius), to[axis].min(radius));
            }
            _ => {}
        }
        let (half, node) = ((high - low) / (2 * SPHERE_SLABS) as f64, 0.6f64.sqrt());
        let samples = (0..SPHERE_SLABS).flat_map(|slab| {
            let rule = [(-node, 5.0 / 9.0), (0.0, 8.0 / 9.0), (node, 5.0 / 9.0)];
            rule.map(|(at, weight)| (low + half * ((2 * slab + 1) as f64 + at), weight * half))
        });
        let slice =
            |z: f64| self.slice(centre.xy(), (radius * radius - z * z).max(0.0).sqrt(), frame);
        samples.map(|(z, weight)| weight * slice(z)).sum()
    }

    /// By the divergence theorem, for the vertical field that grows only between the window's
    /// heights. Nothing flows through upright sides, so the cut needs no caps.
    fn surface_within(&self, body: &Body, frame: Bounds) -> f64 {
        let mesh = &body.form.surface().tree.mesh;
        let mut flux = 0.0;
        for face in mesh.faces().map(|face| face.map(|p| body.to_world.transform_point3(p))) {
            let normal = area_vector(face);
            if normal.z.abs() <= 1e-12 * normal.length() {
                continue;
            }
            let own = Bounds::of(face);
            let column = Bounds { high: frame.high.with_z(f64::MAX), ..frame };
            if !own.meets(column) {
                continue;
            }
            // Most faces of a finely divided body are cut by nothing.
            let is_whole = column.union(own) == column
                && (own.low.z >= self.high || own.high.z <= self.high)
                && face.iter().all(|p| match self.section {
                    Section::Disc { radius } => p.xy().length() <= radius,
                    _ => true,
                });
            if is_whole {
                let height = (face[0].z + face[1].z + face[2].z) / 3.0;
                flux += normal.z / 2.0 * (height.min(self.high) - self.low);
                continue;
            }
            let column = clip_sides(face.into(), frame);
            let volume_over = |level: f64| {
                let part = clip_ring(&column, |p| p.z - level);
                let shadow: Vec<DVec2> = part.iter().map(|p| p.xy()).collect();
                let (area, moment) = match self.section {
                    Section::Disc { radius } => within_disc(&shadow, radius),
                    _ => moments(&shadow),
                };
                area * (face[0].z - level)
                    - (moment - area * face[0].xy()).dot(normal.xy()) / normal.z
            };
            flux += volume_over(self.low) - volume_over(self.high);
        }
        // The ratio makes up for the facets of a round shape.
        flux * body.form.metrics.volume / mesh.volume()
            * body.to_world.matrix3.determinant().signum()
    }
}

fn area_within(body: &Body, frame: Bounds) -> f64 {
    if let Some(radius) = body.ball() {
        return within_disc(&rectangle(frame).map(|p| p - body.origin().xy()), radius).0;
    }
    let clipped_area = |ring: &polygon::Ring| {
        let clipped = clip_sides(ring.iter().map(|p| p.extend(0.0)).collect(), frame);
        moments(&clipped.iter().map(|p| p.xy()).collect::<Vec<_>>()).0
    };
    body.rings(DVec2::ZERO).iter().map(clipped_area).sum()
}

fn rectangle(frame: Bounds) -> [DVec2; 4] {
    [0, 1, 3, 2].map(|corner| frame.corners()[corner].xy())
}

/// The part of a ring that lies within a box's limits of x and y.
fn clip_sides(mut ring: Vec<DVec3>, frame: Bounds) -> Vec<DVec3> {
    for axis in 0..2 {
        ring = clip_ring(&ring, |p| p[axis] - frame.low[axis]);
        ring = clip_ring(&ring, |p| frame.high[axis] - p[axis]);
    }
    ring
}

/// The signed area of a ring, and its first moment.
fn moments(ring: &[DVec2]) -> (f64, DVec2) {
    polygon::edges(ring).fold((0.0, DVec2::ZERO), |(area, moment), (a, b)| {
        let piece = (a - ring[0]).perp_dot(b - ring[0]) / 2.0;
        (area + piece, moment + piece * (a + b + ring[0]) / 3.0)
    })
}

/// The same for the part of the ring within a disc about the origin.
fn within_disc(ring: &[DVec2], radius: f64) -> (f64, DVec2) {
    let (mut area, mut moment) = (0.0, DVec2::ZERO);
    for (a, b) in polygon::edges(ring).filter(|(a, b)| a != b) {
        // Seen from the centre, an edge spans a sector, a triangle where it is inside, and a sector.
        let middle = -a.dot(b - a) / a.distance_squared(b);
        let half_chord = (radius * radius - a.lerp(b, middle).length_squared()).max(0.0).sqrt();
        let half = half_chord / a.distance(b);
        let [p, q] = [middle - half, middle + half].map(|along| a.lerp(b, along.clamp(0.0, 1.0)));
        let triangle = p.perp_dot(q) / 2.0;
        area += triangle;
        moment += triangle * (p + q) / 3.0;
        let arcs = [(middle - half > 0.0, a, p), (middle + half < 1.0, q, b)];
        for (_, from, to) in arcs.into_iter().filter(|arc| arc.0) {
            area += radius * radius / 2.0 * libm::atan2(from.perp_dot(to), from.dot(to));
            let chord = to.normalize_or_zero() - from.normalize_or_zero();
            moment -= radius * radius * radius / 3.0 * chord.perp();
        }
    }
    (area, moment)
}

/// The area shared by two discs whose centres are `apart`.
fn lens(r: f64, s: f64, apart: f64) -> f64 {
    if apart >= r + s {
        return 0.0;
    }
    if apart <= (r - s).abs() {
        return PI * r.min(s) * r.min(s);
    }
    let segment = |r: f64, s: f64| {
        let angle =
            libm::acos(((apart * apart + r * r - s * s) / (2.0 * apart * r)).clamp(-1.0, 1.0));
        r * r * (angle - libm::sin(2.0 * angle) / 2.0)
    };
    segment(r, s) + segment(s, r)
}
