//! The smaller copy of a container, in which samples are poured.

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::mesh::area_vector;
use cairnpack_geom::polygon;
use glam::{DVec2, DVec3};

use crate::setup::Setup;

/// A copy is at least so many lengths across where it is shortened, so that it has a middle that no
/// wall disturbs.
const LEAST_SIDE: f64 = 5.5;
/// An axis is shortened to at most this share, or else left as it is.
const SHORTENED: f64 = 0.85;
/// Taps do less to a deep pile, so a copy that is shaken keeps this share of the height.
const SHAKEN: f64 = 0.4;
const FACETS: usize = 64;

/// What each of the user's axes is multiplied by, for a copy that holds about so many `bodies`. Its
/// height gets `headroom` more lengths.
pub fn factors(setup: &Setup, bodies: f64, headroom: f64) -> DVec3 {
    let (container, dimension) = (&setup.options.container, setup.dimension);
    let chords = mean_chords(container, dimension) / (setup.unit * setup.recipe.scales[1]);
    let more = DVec3::AXES[dimension - 1] * headroom;
    let least = DVec3::AXES[dimension - 1] * if setup.options.shake > 0 { SHAKEN } else { 0.0 };
    let factors = |side: f64| {
        let factors =
            ((side + more) / chords).max(least).map(|own| if own < SHORTENED { own } else { 1.0 });
        match container {
            Geometry::Ball { .. } if dimension == 2 => factors.with_x(factors.y),
            Geometry::Ball { .. } => DVec3::splat(factors.z),
            Geometry::Cylinder { .. } => factors.with_y(factors.x),
            _ => factors,
        }
    };
    let mut side = LEAST_SIDE;
    while side < chords.max_element() && setup.capacity() * factors(side).element_product() < bodies
    {
        side *= 1.01;
    }
    factors(side)
}

/// The mean length of the straight lines through the container along each axis, which dividers and
/// posts shorten. It is all but zero along an axis that a 2D container doesn't have.
fn mean_chords(container: &Geometry, dimension: usize) -> DVec3 {
    let shadows: DVec3 = match *container {
        // Lines that run aslant through a ring say little about its width.
        Geometry::Cylinder { radius, height, bore_radius: Some(bore) } if bore > 0.0 => {
            return DVec2::splat(radius - bore).extend(height);
        }
        _ if dimension == 2 => {
            let rings = boundary::rings(container, FACETS);
            let edges = rings.iter().flat_map(|ring| polygon::edges(ring));
            edges.map(|(a, b)| (b - a).perp().abs() / 2.0).sum::<DVec2>().extend(1e100)
        }
        _ => boundary::surface(container, FACETS)
            .faces()
            .map(|face| area_vector(face).abs() / 4.0)
            .sum(),
    };
    Metrics::of(container, dimension).volume / shadows
}

/// The container with each axis multiplied by its factor.
pub fn stretched(container: &Geometry, factors: DVec3) -> Geometry {
    let mut copy = container.clone();
    let stretch =
        |point: &mut [f64]| point.iter_mut().zip(factors.to_array()).for_each(|(x, by)| *x *= by);
    match &mut copy {
        Geometry::Box { size } => stretch(size),
        Geometry::Cylinder { radius, height, bore_radius } => {
            *height *= factors.z;
            [radius].into_iter().chain(bore_radius).for_each(|radius| *radius *= factors.x);
        }
        Geometry::Polygon { outline, holes } => {
            holes.iter_mut().flatten().chain(outline).for_each(|point| stretch(point));
        }
        Geometry::Mesh { vertices, .. } => vertices.iter_mut().for_each(|point| stretch(point)),
        _ => return container.scaled(factors.x),
    }
    copy
}
