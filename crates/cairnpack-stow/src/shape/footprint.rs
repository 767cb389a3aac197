//! A part's shadow from above, and how near two shadows can be slid.

use std::collections::BTreeSet;
use std::f64::consts::PI;

use cairnpack_geom::mesh::{Mesh, area_vector, sides};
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

/// The pieces of a turned mesh's shadow, each an outline and its holes; `None` if the faces that look
/// up have more than so many edges round them.
pub fn silhouette(mesh: &Mesh, turn: DQuat, most: usize) -> Option<Vec<Vec<Ring>>> {
    let turn = DMat3::from_quat(turn);
    let corners: Vec<DVec2> = mesh.vertices.iter().map(|&own| (turn * own).xy()).collect();
    let looks_up = |face: &&[u32; 3]| {
        // A wall that leans only by rounding would add nothing but hairs.
        let area = turn * area_vector(face.map(|i| mesh.vertices[i as usize]));
        area.z > 1e-5 * area.length()
    };
    // Edges between two such faces cancel, and the rest wind round the same points as all faces do.
    let mut rim = BTreeSet::new();
    for (from, to) in mesh.triangles.iter().filter(looks_up).flat_map(|&face| sides(face)) {
        if !rim.remove(&(to, from)) {
            rim.insert((from, to));
        }
    }
    let is_few = rim.len() <= most;
    let rings = std::iter::from_fn(|| {
        let first = rim.pop_first();
        let next =
            |&(_, to): &(u32, u32)| rim.extract_if((to, 0)..=(to, u32::MAX), |_| true).next();
        first.map(|_| {
            std::iter::successors(first, next).map(|edge| corners[edge.0 as usize]).collect()
        })
    });
    is_few.then(|| union(rings))
}

impl Footprint {
    /// Of a turned solid, with a `border` round it.
    pub fn new(solid: &Solid, turn: DQuat, border: f64) -> Self {
        let hull = polygon::convex_hull(solid.hull.vertices.iter().map(|&own| (turn * own).xy()));
        let pieces = if solid.is_convex() {
            Vec::new()
        } else {
            silhouette(&solid.mesh, turn, 4 * MOST_CORNERS).unwrap_or_default()
        };
        let mut rings: Vec<Ring> =
            pieces.into_iter().filter_map(|piece| piece.into_iter().next()).collect();
        rings.iter_mut().for_each(|ring| straighten(ring, 1.5e-7 * solid.gauge));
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

    /// The angle along which it comes nearest to itself, as nested parts do.
    pub fn nesting(&self, slack: f64) -> f64 {
        let pitch =
            |share: f64| self.approach(self, DVec2::from_angle(PI * share), slack).stop(0.0);
        PI * least(48, 24, pitch)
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

/// Where from 0 to 1 a cost is least: the best of some samples, and then ever nearer to that.
pub fn least(samples: u32, halvings: i32, cost: impl Fn(f64) -> f64) -> f64 {
    let better = |best: (f64, f64), at: f64| {
        Some((at, cost(at))).filter(|own| own.1 < best.1 * (1.0 - 1e-12)).unwrap_or(best)
    };
    let mut best =
        (0..=samples).map(|i| f64::from(i) / f64::from(samples)).fold((0.0, f64::MAX), better);
    for step in (1..=halvings).map(|own| 0.5f64.powi(own) / f64::from(samples)) {
        best = [best.0 - step, best.0 + step]
            .into_iter()
            .filter(|at| (0.0..=1.0).contains(at))
            .fold(best, better);
    }
    best.0
}

/// Drops corners on a straight line, and the hairs that rounding leaves where edges run along each other.
fn straighten(ring: &mut Ring, slack: f64) {
    let is_straight = |a: DVec2, b: DVec2, c: DVec2| {
        polygon::turn(a, b, c).abs() <= slack * a.distance(c).max(a.distance(b))
    };
    // The second round mends the seam, which has been turned into the middle.
    for _ in 0..2 {
        let mut kept: Ring = Vec::new();
        for &corner in ring.iter() {
            while matches!(kept[..], [.., a, b] if is_straight(a, b, corner)) {
                kept.pop();
            }
            kept.push(corner);
        }
        let half = kept.len() / 2;
        kept.rotate_left(half);
        *ring = kept;
    }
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
