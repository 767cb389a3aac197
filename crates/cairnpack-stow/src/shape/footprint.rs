//! A part's shadow from above, and how near two shadows can be slid.

use std::f64::consts::PI;

use cairnpack_geom::mesh::{Mesh, area_vector};
use cairnpack_geom::polygon::{self, Ring};
use glam::{DMat3, DQuat, DVec2, Vec3Swizzles};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::Solid;

/// A rounded corner is enclosed by a polygon that touches it at every 7.5°.
const FACETS: usize = 48;
/// A shadow of more corners is taken as its hull, since sliding takes their square.
const MOST_CORNERS: usize = 600;

/// Anticlockwise rings, without their holes.
#[derive(Clone, Default)]
pub struct Footprint {
    pub rings: Vec<Ring>,
}

fn union(rings: impl Iterator<Item = Ring>) -> Vec<Vec<Ring>> {
    let contours: Vec<Vec<[f64; 2]>> =
        rings.map(|ring| ring.iter().map(DVec2::to_array).collect()).collect();
    let ring = |contour: Vec<[f64; 2]>| contour.into_iter().map(DVec2::from).collect();
    let shapes = contours.simplify_shape(FillRule::NonZero);
    shapes.into_iter().map(|shape| shape.into_iter().map(ring).collect()).collect()
}

/// The pieces of a turned mesh's shadow, each an outline and its holes.
pub fn silhouette(mesh: &Mesh, turn: DQuat) -> Vec<Vec<Ring>> {
    let turn = DMat3::from_quat(turn);
    let faces = mesh.faces().map(|face| face.map(|corner| turn * corner));
    union(
        faces.filter(|&face| area_vector(face).z > 0.0).map(|face| face.map(|own| own.xy()).into()),
    )
}

impl Footprint {
    /// Of a turned solid, with a `border` round it.
    pub fn new(solid: &Solid, turn: DQuat, border: f64) -> Self {
        let hull = polygon::convex_hull(solid.hull.vertices.iter().map(|&own| (turn * own).xy()));
        let pieces = if solid.is_convex() { Vec::new() } else { silhouette(&solid.mesh, turn) };
        let mut rings: Vec<Ring> =
            pieces.into_iter().filter_map(|piece| piece.into_iter().next()).collect();
        rings.iter_mut().for_each(|ring| straighten(ring, 2e-8 * solid.length));
        let area: f64 = rings.iter().map(|ring| polygon::signed_area(ring)).sum();
        let is_hollow = area > 0.0 && area < (1.0 - 1e-4) * polygon::signed_area(&hull);
        let radius = solid.radius + border;
        let round = radius / libm::cos(PI / FACETS as f64);
        let disc: Ring = polygon::circle(round, FACETS)
            .iter()
            .map(|own| DVec2::from_angle(PI / FACETS as f64).rotate(*own))
            .collect();
        let swollen = |points: &[DVec2]| {
            polygon::convex_hull(
                points.iter().flat_map(|&own| disc.iter().map(move |&by| own + by)),
            )
        };
        if !is_hollow || rings.iter().map(Vec::len).sum::<usize>() > MOST_CORNERS {
            let points: Ring = solid.hull.vertices.iter().map(|&own| (turn * own).xy()).collect();
            return Self {
                rings: vec![if radius > 0.0 {
                    swollen(if hull.len() > 2 { &hull } else { &points })
                } else {
                    hull
                }],
            };
        }
        if radius > 0.0 {
            let bands: Vec<Ring> = rings
                .iter()
                .flat_map(|ring| polygon::edges(ring))
                .map(|(a, b)| swollen(&[a, b]))
                .collect();
            rings = union(rings.into_iter().chain(bands))
                .into_iter()
                .filter_map(|own| own.into_iter().next())
                .collect();
        }
        Self { rings }
    }

    pub fn points(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.rings.iter().flatten().copied()
    }

    /// Turned about the origin, and then moved.
    pub fn placed(&self, angle: f64, shift: DVec2) -> Self {
        let turn = DVec2::from_angle(angle);
        Self {
            rings: self
                .rings
                .iter()
                .map(|ring| ring.iter().map(|&own| turn.rotate(own) + shift).collect())
                .collect(),
        }
    }

    /// Turned over about the x axis.
    pub fn flipped(&self) -> Self {
        Self {
            rings: self
                .rings
                .iter()
                .map(|ring| ring.iter().rev().map(|own| own.with_y(-own.y)).collect())
                .collect(),
        }
    }

    pub fn hull(&self) -> Ring {
        polygon::convex_hull(self.points())
    }

    /// Prepares to slide `other` in against this one, from far along a unit `direction`.
    pub fn approach(&self, other: &Self, direction: DVec2, slack: f64) -> Approach {
        let edges = |own: &Self, sign: f64| {
            let seen = |point: DVec2| DVec2::new(direction.perp_dot(point), direction.dot(point));
            let all = own
                .rings
                .iter()
                .flat_map(|ring| polygon::edges(ring))
                .map(|(a, b)| [seen(a), seen(b)]);
            let facing = all.filter(|[a, b]| (b.x - a.x) * sign > slack);
            let mut edges: Vec<[DVec2; 2]> =
                facing.map(|[a, b]| if sign > 0.0 { [a, b] } else { [b, a] }).collect();
            edges.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
            edges
        };
        Approach { front: edges(self, 1.0), back: edges(other, -1.0), slack }
    }
}

fn straighten(ring: &mut Ring, slack: f64) {
    let mut kept: Ring = Vec::new();
    for (i, &corner) in ring.iter().enumerate() {
        let before = kept.last().copied().unwrap_or(ring[ring.len() - 1]);
        if polygon::distance_to_edge(corner, (before, ring[(i + 1) % ring.len()])) > slack {
            kept.push(corner);
        }
    }
    *ring = kept;
}

/// The edges of two shadows that face each other, with x across the way and y along it.
pub struct Approach {
    front: Vec<[DVec2; 2]>,
    back: Vec<[DVec2; 2]>,
    slack: f64,
}

impl Approach {
    /// The offsets across the way between which the two can meet.
    pub fn span(&self) -> [f64; 2] {
        let ends = |edges: &[[DVec2; 2]]| {
            [
                edges.first().map_or(0.0, |own| own[0].x),
                edges.iter().map(|own| own[1].x).fold(f64::MIN, f64::max),
            ]
        };
        let (front, back) = (ends(&self.front), ends(&self.back));
        [front[0] - back[1], front[1] - back[0]]
    }

    /// How far along the way the second stops, if it is `across` to the left; −∞ if it passes.
    pub fn stop(&self, across: f64) -> f64 {
        let at = |[a, b]: [DVec2; 2], x: f64| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x);
        let mut most = f64::NEG_INFINITY;
        for back in self.back.iter().map(|edge| edge.map(|own| own + DVec2::X * across)) {
            for &front in self.front.iter().take_while(|front| front[0].x < back[1].x - self.slack)
            {
                let (from, to) = (front[0].x.max(back[0].x), front[1].x.min(back[1].x));
                if to - from > self.slack {
                    most = most
                        .max(at(front, from) - at(back, from))
                        .max(at(front, to) - at(back, to));
                }
            }
        }
        most
    }
}
