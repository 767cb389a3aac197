//! The contacts between bodies of any shape.
//!
//! The work is done in the layout's own axes, with a 2D body as a prism along z. Only the result is
//! stood up.

mod body;
mod facets;
mod flat;
mod gap;
mod patches;
mod repeats;
mod round;
mod segments;
#[cfg(test)]
mod tests;
mod tolerance;
mod world;

use cairnpack_core::mass::Moments;
use cairnpack_core::{Layout, Result, transform};
use cairnpack_geom::{Bounds, bounds};
use glam::DVec3;

use self::body::Body;
use self::facets::Facets;
use self::gap::{Faults, Survey};
use self::patches::Outline;
use self::tolerance::Tolerance;
use crate::structure::{Block, Contact, Patch, Structure, WORLD};

pub use self::gap::default_gap;

/// No gap is less than this share of the largest coordinate, or arithmetic would part flush faces.
const LEAST_GAP: f64 = 1e-11;

/// The blocks of a well-formed layout and their contacts.
pub fn structure(
    layout: &Layout,
    gap: f64,
    base: Option<[f64; 2]>,
    name: &dyn Fn(usize) -> String,
) -> Result<Structure> {
    let (dimension, placements) = (layout.dimension, &layout.placements);
    let open = gap::without_lid(layout);
    let survey = Survey::new(layout, open.as_ref());
    let gap = gap.max(LEAST_GAP * survey.largest_coordinate());
    let facets: Vec<_> =
        layout.shapes.iter().map(|own| Facets::of(&own.geometry, dimension)).collect();
    let place = |own: &cairnpack_core::Placement| {
        Body::new(
            &layout.shapes[own.shape].geometry,
            facets[own.shape].as_ref(),
            transform::to_world(own),
        )
    };
    let bodies: Vec<Body> = placements.iter().map(place).collect();
    let pairs = survey.near_pairs(gap);
    let originals = repeats::originals(layout, &pairs, 1e-4 * gap);
    let loose = || (0..bodies.len()).filter(|&i| !placements[i].fixed);
    let is_sunk = |i: usize| survey.depth_below_ground(i) > gap;
    let has_ground = layout.container.is_none()
        && !(placements.iter().any(|own| own.fixed) && (0..bodies.len()).any(is_sunk));

    let mut faults = Faults::default();
    let mut depths = Vec::new();
    for (&[i, j], &(original, _)) in pairs.iter().zip(&originals) {
        let allowed = gap + bodies[i].blur() + bodies[j].blur();
        let what = || format!("{} and {} overlap", name(i), name(j));
        let depth =
            depths.get(original).copied().unwrap_or_else(|| survey.probe.depth([i, j], allowed));
        depths.push(depth);
        faults.note(depth, allowed, what);
    }
    for i in loose() {
        if has_ground {
            faults
                .note(survey.depth_below_ground(i), gap, || format!("{} is below ground", name(i)));
        }
        let allowed = gap + bodies[i].blur();
        let what = || format!("{} is outside the container", name(i));
        faults.note(survey.probe.protrusion(i, allowed), allowed, what);
    }
    faults.into_result(gap)?;

    let walls = match &layout.container {
        Some(container) => world::walls(container, dimension),
        None => {
            let all = survey.bounds.iter().copied().reduce(Bounds::union).filter(|_| has_ground);
            all.and_then(|all| {
                world::ground(
                    base.map_or(world::around(all), |own| layout.base(own)),
                    layout.ground_height(),
                    dimension,
                )
            })
            .into_iter()
            .collect()
        }
    };
    // In a pile, a corner that catches another by a hair does bear on it.
    let flush = if layout.allowed_overlap.is_some() { gap.min(survey.rounding()) } else { gap };
    let tolerance = |size| Tolerance { gap, flush, size, sag: 0.0 };
    let is_planar = dimension == 2;
    let blocks = blocks(layout, &survey);
    let mut structure = Structure::new(is_planar, blocks);
    for i in loose() {
        let own = tolerance(survey.length(i));
        let touches = walls.iter().flat_map(|wall| wall.touches(&bodies[i], dimension, own));
        add_contacts(
            &mut structure,
            [i, WORLD],
            &patches::merge(touches.collect(), is_planar, own),
            DVec3::ZERO,
        );
    }
    let mut found: Vec<Vec<Outline>> = Vec::new();
    for ([i, j], (original, shift)) in pairs.into_iter().zip(originals) {
        let own = tolerance(survey.length(i).min(survey.length(j)));
        let touches =
            (original == found.len()).then(|| bodies[i].touches(&bodies[j], is_planar, own));
        found.push(patches::merge(touches.unwrap_or_default(), is_planar, own));
        add_contacts(&mut structure, [i, j], &found[original], shift);
    }
    Ok(structure)
}

fn stood_up(point: DVec3, is_planar: bool) -> DVec3 {
    if is_planar { DVec3::new(point.x, 0.0, point.y) } else { point }
}

fn blocks(layout: &Layout, survey: &Survey) -> Vec<Block> {
    let dimension = layout.dimension;
    let moments: Vec<_> =
        layout.shapes.iter().map(|own| Moments::of(&own.geometry, dimension)).collect();
    let blocks = layout.placements.iter().map(|own| {
        let Moments { centre, spread } = moments[own.shape];
        let centre = own.centre_of_mass.as_deref().map_or(centre, bounds::point);
        let volume =
            (0..dimension).fold(survey.probe.metrics(own.shape).volume, |v, _| v * own.scale);
        Block {
            mass: own.mass.unwrap_or(volume),
            centre: stood_up(transform::to_world(own).transform_point3(centre), dimension == 2),
            size: own.scale * (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z).sqrt(),
            is_fixed: own.fixed,
            load: [DVec3::ZERO; 2],
        }
    });
    blocks.collect()
}

fn add_contacts(structure: &mut Structure, blocks: [usize; 2], outlines: &[Outline], shift: DVec3) {
    let is_planar = structure.is_planar;
    for outline in outlines {
        let corners = outline.corners.iter().map(|corner| stood_up(corner + shift, is_planar));
        structure.most_margin = structure.most_margin.max(outline.width / 2.0);
        let (normal, patch) =
            (stood_up(outline.normal, is_planar), Patch::Outline(corners.collect()));
        structure.contacts.push(Contact { blocks, normal, patch });
    }
}
