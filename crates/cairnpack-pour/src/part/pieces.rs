//! The convex pieces of each kind of shape.

use std::f64::consts::{PI, TAU};

use cairnpack_collide::decompose::{decompose, union_volume};
use cairnpack_collide::{Convex, Polytope};
use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::hull::hull;
use cairnpack_geom::mesh::Mesh;
use cairnpack_geom::polygon::{self, Ring};
use glam::{DAffine3, DVec2, DVec3};
use rapier2d::parry::transformation::hertel_mehlhorn_idx;

/// Half the depth given to a polygon, so that it can be dropped and measured like a solid.
const HALF_DEPTH: f64 = 0.01;
const MIN_WEDGES: usize = 8;
const MAX_WEDGES: usize = 32;

#[derive(Clone, Copy)]
pub struct Accuracy {
    /// How far a piece may fall short of a curved surface.
    pub shortfall: f64,
    /// How far it should stand off a hollow one at most.
    pub error: f64,
}

pub struct Pieces {
    pub convexes: Vec<Convex>,
    pub envelope: Convex,
    /// The sizes of the convex hull.
    pub hull: Metrics,
    /// How far the pieces stand off the true shape.
    pub error: f64,
    /// The pieces' total volume, if it differs from the shape's.
    pub volume: Option<f64>,
}

impl Pieces {
    /// Divides a geometry and moves the pieces by `map`, which for a box or a round one only stands it up.
    pub fn new(
        geometry: &Geometry,
        dimension: usize,
        map: &DAffine3,
        accuracy: Accuracy,
    ) -> Option<Self> {
        let single = |convex: &dyn Fn() -> Convex, geometry: &Geometry| Self {
            convexes: vec![convex()],
            envelope: convex(),
            hull: Metrics::of(geometry, dimension),
            error: 0.0,
            volume: None,
        };
        match *geometry {
            Geometry::Ball { radius } => Some(single(&|| Convex::Ball { radius }, geometry)),
            Geometry::Capsule { radius, length } => {
                Some(single(&|| Convex::Capsule { radius, half_length: length / 2.0 }, geometry))
            }
            Geometry::Cylinder { radius, height, bore_radius } => {
                let full = Geometry::Cylinder { radius, height, bore_radius: None };
                let cylinder =
                    single(&|| Convex::Cylinder { radius, half_height: height / 2.0 }, &full);
                match bore_radius.filter(|&bore| bore > 0.0) {
                    Some(bore) => wedges([bore, radius], height, accuracy, cylinder),
                    None => Some(cylinder),
                }
            }
            Geometry::Box { ref size } => {
                let half = DVec3::new(
                    size[0] / 2.0,
                    if dimension == 2 { HALF_DEPTH } else { size[1] / 2.0 },
                    size[dimension - 1] / 2.0,
                );
                Some(single(&|| Convex::Cuboid { half }, geometry))
            }
            _ if dimension == 2 => of_region(&boundary::rings(geometry, 0), map, accuracy),
            _ => {
                let mut mesh = boundary::surface(geometry, 0);
                mesh.vertices.iter_mut().for_each(|p| *p = map.transform_point3(*p));
                of_mesh(&mesh, accuracy)
            }
        }
    }
}

fn polytope(hull: &Mesh, accuracy: Accuracy) -> Convex {
    Convex::Polytope(Polytope::new(hull, accuracy.shortfall / 4.0))
}

fn of_mesh(mesh: &Mesh, accuracy: Accuracy) -> Option<Pieces> {
    let envelope = hull(&mesh.vertices, accuracy.shortfall)?;
    let found = decompose(mesh, accuracy.error, accuracy.shortfall);
    // Below this, an error is the rounding of the search for it.
    let exact = found.error < 1e-6;
    (!found.hulls.is_empty()).then(|| Pieces {
        convexes: found.hulls.iter().map(|hull| polytope(hull, accuracy)).collect(),
        envelope: polytope(&envelope, accuracy),
        hull: Metrics::of(&envelope.into(), 3),
        error: if exact { 0.0 } else { found.error },
        volume: (!exact).then(|| union_volume(&found.hulls)),
    })
}

/// A ring as wedges that are round outside and flat towards the bore.
fn wedges(
    [bore, radius]: [f64; 2],
    height: f64,
    accuracy: Accuracy,
    full: Pieces,
) -> Option<Pieces> {
    // The number of chords that stay within `sagitta` of a circle.
    let chords =
        |radius: f64, sagitta: f64| (PI / libm::acos((1.0 - sagitta / radius).max(0.0))).ceil();
    let count = (chords(bore, accuracy.error) as usize).clamp(MIN_WEDGES, MAX_WEDGES);
    let facets = (chords(radius, accuracy.shortfall) as usize).div_ceil(count);
    let wedge = |k: usize| {
        let direction =
            |i: usize| DVec2::from_angle(TAU * (k * facets + i) as f64 / (count * facets) as f64);
        let outer = (0..=facets).map(|i| direction(i) * radius);
        let section = outer.chain([0, facets].map(|i| direction(i) * bore));
        let points = section.flat_map(|p| [p.extend(-height / 2.0), p.extend(height / 2.0)]);
        hull(&points.collect::<Vec<_>>(), 0.0)
    };
    let hulls: Vec<Mesh> = (0..count).map(wedge).collect::<Option<_>>()?;
    Some(Pieces {
        convexes: hulls.iter().map(|hull| polytope(hull, accuracy)).collect(),
        error: bore * (1.0 - libm::cos(PI / count as f64)),
        volume: Some(hulls.iter().map(Mesh::volume).sum()),
        ..full
    })
}

/// A polygon is divided exactly: into triangles, which are joined while they stay convex.
fn of_region(rings: &[Ring], map: &DAffine3, accuracy: Accuracy) -> Option<Pieces> {
    let prism = |ring: &[DVec2]| {
        let points = ring.iter().flat_map(|p| [p.extend(-HALF_DEPTH), p.extend(HALF_DEPTH)]);
        let points: Vec<DVec3> = points.map(|p| map.transform_point3(p)).collect();
        Some(polytope(&hull(&points, 0.0)?, accuracy))
    };
    let outline = polygon::convex_hull(rings[0].iter().copied());
    let convexes = if rings.len() == 1 && polygon::is_convex(&rings[0]) {
        vec![prism(&outline)?]
    } else {
        let corners = rings.concat();
        let at = |ring: &[u32]| ring.iter().map(|&i| corners[i as usize]).collect::<Ring>();
        let triangles = polygon::triangles(rings);
        let rounded: Vec<_> = corners.iter().map(|p| (*p - corners[0]).as_vec2()).collect();
        hertel_mehlhorn_idx(&rounded, &triangles)
            .iter()
            .filter_map(|ring| prism(&at(ring)))
            .collect()
    };
    let envelope = prism(&outline)?;
    let outline = outline.into_iter().map(Into::into).collect();
    let hull = Metrics::of(&Geometry::Polygon { outline, holes: Vec::new() }, 2);
    (!convexes.is_empty()).then_some(Pieces { convexes, envelope, hull, error: 0.0, volume: None })
}
