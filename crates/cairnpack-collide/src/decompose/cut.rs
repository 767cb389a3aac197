//! Where to cut a piece.
//!
//! A cut is judged by the hollowness that it leaves: the distance from the true surface to the
//! hull along the surface's normal, summed over its area. Unlike the hulls' volume, that falls
//! when a tube is halved lengthwise.

use cairnpack_geom::Bounds;
use cairnpack_geom::hull::rough_hull;
use cairnpack_geom::mesh::area_vector;
use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::cell::{Cell, Facet, Plane};

const SAMPLED_FACETS: usize = 500;
const ROUGH_VERTICES: usize = 48;
const FACE_PLANES: usize = 16;
const PLANES_PER_AXIS: usize = 7;

/// A facet that stands for `weight` times its own area.
type Sample = (Facet, f64);

/// The best of some planes through the piece's `worst` point and, unless it has `stalled`, along
/// hollow faces and evenly spaced. `nearest` is the point of the solid nearest to the worst.
pub fn best(cell: &Cell, worst: DVec3, nearest: DVec3, stalled: bool) -> Option<Plane> {
    let samples = sample(&cell.facets);
    let shares = hollowness(&samples).unwrap_or_default();
    let bore = bore_axis(&samples, &shares);
    let across = DVec3::AXES.into_iter().chain([bore]).map(|axis| (worst - nearest).cross(axis));
    let normals = DVec3::AXES.into_iter().chain(across.filter_map(DVec3::try_normalize));
    let mut planes: Vec<Plane> = normals.map(|normal| Plane::through(worst, normal)).collect();
    if !stalled {
        planes.extend(hollow_faces(&samples, &shares));
        let Bounds { low, high } = Bounds::of(cell.facets.iter().flat_map(|f| &f.ring).copied());
        for share in (1..=PLANES_PER_AXIS).map(|i| i as f64 / (PLANES_PER_AXIS + 1) as f64) {
            planes.extend(DVec3::AXES.map(|axis| Plane::through(low.lerp(high, share), axis)));
        }
    }
    let cost = |plane: Plane| -> Option<f64> {
        let side = |plane: Plane| {
            let kept =
                samples.iter().filter_map(|(facet, weight)| Some((facet.behind(plane)?, *weight)));
            Some(hollowness(&kept.collect::<Vec<_>>())?.iter().sum::<f64>())
        };
        Some(side(plane)? + side(plane.flipped())?)
    };
    let costs: Vec<_> = planes.into_par_iter().filter_map(|p| Some((cost(p)?, p))).collect();
    costs.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}

/// Takes facets at even steps of area, so that every large one is kept.
fn sample(facets: &[Facet]) -> Vec<Sample> {
    if facets.len() <= SAMPLED_FACETS {
        return facets.iter().map(|facet| (facet.clone(), 1.0)).collect();
    }
    let step = facets.iter().map(Facet::area).sum::<f64>() / SAMPLED_FACETS as f64;
    let golden = (5f64.sqrt() - 1.0) / 2.0;
    let chosen = facets.iter().enumerate().filter_map(|(i, facet)| {
        let chance = (facet.area() / step).min(1.0);
        ((i as f64 * golden).fract() < chance).then(|| (facet.clone(), 1.0 / chance))
    });
    chosen.collect()
}

/// Each sample's share of the hollowness; `None` if they enclose nothing.
fn hollowness(samples: &[Sample]) -> Option<Vec<f64>> {
    let points: Vec<DVec3> = samples.iter().flat_map(|(facet, _)| &facet.ring).copied().collect();
    let hull = rough_hull(&points, ROUGH_VERTICES)?;
    let plane = |face: [DVec3; 3]| Plane::through(face[0], area_vector(face).normalize_or_zero());
    let planes: Vec<Plane> = hull.faces().map(plane).collect();
    let share = |(facet, weight): &Sample| {
        let centre = facet.centre();
        let ahead = planes.iter().filter_map(|plane| {
            let rate = plane.normal.dot(facet.normal);
            (rate > 1e-3).then(|| plane.depth(centre) / rate)
        });
        ahead.reduce(f64::min).unwrap_or(0.0).max(0.0) * facet.area() * weight
    };
    Some(samples.iter().map(share).collect())
}

/// The direction along which the hollow faces run, as those of a bore run along its axis: the one
/// that their normals have least of, by inverse iteration.
fn bore_axis(samples: &[Sample], shares: &[f64]) -> DVec3 {
    let total = shares.iter().sum::<f64>().max(1e-300);
    let spread =
        samples.iter().zip(shares).fold(DMat3::IDENTITY * 1e-6, |sum, ((facet, _), share)| {
            let n = facet.normal;
            sum + DMat3::from_cols(n * n.x, n * n.y, n * n.z) * (share / total)
        });
    let inverse = spread.inverse();
    (0..20).fold(DVec3::new(0.3, 0.5, 0.8), |axis, _| (inverse * axis).normalize())
}

/// The planes of the faces that add most to the hollowness. Machined parts fall apart along these.
fn hollow_faces(samples: &[Sample], shares: &[f64]) -> Vec<Plane> {
    let mut faces: Vec<(f64, Plane)> = Vec::new();
    let mut largest_first: Vec<_> = samples.iter().zip(shares.iter().copied()).collect();
    largest_first.sort_by(|a, b| b.0.0.area().total_cmp(&a.0.0.area()));
    for ((facet, _), share) in largest_first.into_iter().filter(|entry| entry.1 > 0.0) {
        let holds = |plane: &Plane| facet.ring.iter().all(|&p| plane.depth(p) == 0.0);
        match faces.iter_mut().find(|face| holds(&face.1)) {
            Some(face) => face.0 += share,
            None => faces.push((share, Plane::through(facet.centre(), facet.normal))),
        }
    }
    faces.sort_by(|a, b| b.0.total_cmp(&a.0));
    faces.into_iter().take(FACE_PLANES).map(|face| face.1).collect()
}
