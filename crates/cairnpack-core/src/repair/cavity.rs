//! The space inside a container's mesh, which may be that space itself or the bin around it.
//!
//! A bin is a solid that would hold water. Its cavity is that water, up to where it spills, once
//! the holes in its walls and floor are covered.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{FRAC_PI_2, PI};

use cairnpack_geom::UnionFind;
use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use glam::{DMat3, DVec3};

use super::bodies::bodies;
use super::lining::lining;
use super::mend::mend_with;
use super::{boolean, caps};
use crate::reading::ContainerIs;
use crate::{Error, Result, validity};

/// A solid is a bin if it holds this share of its own volume. Less is a dent in a cavity.
const LEAST_HELD: f64 = 0.1;
/// A bin that holds nothing as it stands is turned upright if it then holds this share.
const LEAST_HELD_IF_TURNED: f64 = 1.0;
/// Covering holes is a guess, which must gain more than covering a rib or a post would.
const LEAST_GAIN_IF_COVERED: f64 = 1.15;
/// Heights that differ by less than this share of the whole are one level.
const LEVEL: f64 = 1e-5;
/// A hollow with less than this share of the largest one's depth or volume is a groove.
const GROOVE: f64 = 0.02;
/// Separate bodies that fill less than this share of their bounding box are walls, not spaces.
const LEAST_FILLED: f64 = 0.25;
const MAX_LEVELS: usize = 32;

/// The space to fill, as a solid, and notes on how it was found.
pub fn cavity(raw: &Mesh, is: Option<ContainerIs>) -> Result<(Mesh, Vec<String>)> {
    let mut was_open = false;
    let (solid, mut notes) = mend_with(raw, |mesh| {
        let openings = caps::close(mesh);
        was_open = openings > 0;
        was_open.then(|| format!("the surface is open; put a lid on each opening ({openings})"))
    })?;
    if is == Some(ContainerIs::Cavity) {
        return Ok((solid, notes));
    }
    let least = |share: f64| if is.is_some() && !was_open { 0.0 } else { share * solid.volume() };
    let mut held = Some(contents(&solid)).filter(|water| water.volume() > least(LEAST_HELD));
    let mut upright = None;
    if held.is_none() {
        let turned = other_ways_up().map(|(up, turn)| {
            let vertices = solid.vertices.iter().map(|&p| turn * p).collect();
            let turned = Mesh { vertices, triangles: solid.triangles.clone() };
            let water = contents(&turned);
            (up, turned, water)
        });
        let best = turned.into_iter().max_by(|a, b| a.2.volume().total_cmp(&b.2.volume()));
        if let Some((up, turned, water)) =
            best.filter(|b| b.2.volume() > least(LEAST_HELD_IF_TURNED))
        {
            notes.push(format!("it opens towards {up}, so it was turned to open upwards"));
            (held, upright) = (Some(water), Some(turned));
        }
    }
    let Some(water) = held else {
        let is_sparse = solid.volume() < LEAST_FILLED * solid.bounds().size().element_product();
        if let Some(bodies) = bodies(&solid).filter(|_| is_sparse && !was_open) {
            return Err(Error::new(
                format!("its {} bodies lie apart, so they would hold no water", bodies.len()),
                "make the bin's panels touch or, if they are themselves the space to fill, say \
                 --container-is cavity",
            ));
        }
        if is.is_some() && !was_open {
            return Err(Error::new(
                "this shell would hold no water, so its inside can't be told from its outside",
                "close the holes in its floor and walls, or export the space inside as a solid",
            ));
        }
        return Ok((solid, notes));
    };
    let upright = upright.unwrap_or(solid);
    let (water, upright) = (displaced(water, &upright)?, upright.bounds());
    let inside = water.bounds();
    let [x, y, z] = inside.size().to_array().map(|side| side as f32);
    notes.push(format!(
        "read as the shell of a bin, {x} x {y} x {z} inside; if the solid is itself the space to \
         fill, say --container-is cavity"
    ));
    if upright.high.z - inside.high.z > 0.1 * upright.size().z {
        notes.push(format!(
            "it is filled to z = {}, its rim's lowest point, though it reaches {}; to fill it \
             higher, export the space inside as a solid",
            inside.high.z as f32, upright.high.z as f32
        ));
    }
    validity::mesh::require_solid(&water)?;
    Ok((water, notes))
}

fn other_ways_up() -> [(&'static str, DMat3); 5] {
    let exact = |turn: DMat3| DMat3::from_cols_array(&turn.to_cols_array().map(f64::round));
    [
        ("+y", DMat3::from_rotation_x(FRAC_PI_2)),
        ("-y", DMat3::from_rotation_x(-FRAC_PI_2)),
        ("+x", DMat3::from_rotation_y(-FRAC_PI_2)),
        ("-x", DMat3::from_rotation_y(FRAC_PI_2)),
        ("-z", DMat3::from_rotation_x(PI)),
    ]
    .map(|(up, turn)| (up, exact(turn)))
}

/// What the solid holds as it is or, if that is clearly more, with its holes covered.
fn contents(solid: &Mesh) -> Mesh {
    let water = water(solid);
    let covered = lining(solid).map(|(lining, level)| {
        let slack = LEVEL * solid.bounds().size().z;
        let faces = lining.faces().map(|face| face.map(|p| snapped(p, level, slack)));
        let under = faces.filter(|face| face.iter().any(|p| p.z < level));
        let mut covered =
            cairnpack_geom::solids::from_convex_faces(under.map(|face| below(face, level)));
        caps::close(&mut covered);
        covered
    });
    let least = (LEAST_GAIN_IF_COVERED * water.volume()).max(solid.volume());
    covered
        .filter(|covered| {
            covered.volume() > least && validity::mesh::require_solid(covered).is_ok()
        })
        .unwrap_or(water)
}

/// The water less the bodies that stand loose in it, such as a divider with some play.
fn displaced(water: Mesh, solid: &Mesh) -> Result<Mesh> {
    let inside = water.bounds();
    let is_loose = |body: &&Mesh| {
        let own = body.bounds();
        inside.meets(own) && inside.union(own).size().truncate() == inside.size().truncate()
    };
    let bodies = bodies(solid).unwrap_or_default();
    bodies.iter().filter(is_loose).try_fold(water, |water, body| boolean::difference(&water, body))
}

fn snapped(point: DVec3, level: f64, slack: f64) -> DVec3 {
    if (point.z - level).abs() <= slack { point.with_z(level) } else { point }
}

/// The most water that the solid holds at one level; no triangles if it holds none.
fn water(solid: &Mesh) -> Mesh {
    let slack = LEVEL * solid.bounds().size().z;
    let volume = |level: f64| pools(solid, level, slack).iter().map(|pool| pool.0).sum::<f64>();
    let levels = spill_levels(solid).into_iter().map(|level| (volume(level), level));
    let Some((_, level)) = levels.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Mesh::default();
    };
    let pools = pools(solid, level, slack);
    let largest = pools.iter().map(|pool| pool.0).fold(0.0, f64::max);
    let faces = pools.into_iter().filter(|pool| pool.0 > GROOVE * largest).flat_map(|pool| pool.1);
    let mut water = cairnpack_geom::solids::from_convex_faces(faces);
    caps::close(&mut water);
    water
}

/// The heights at which two stretches of the surface first join, as the level rises, and the top.
fn spill_levels(solid: &Mesh) -> Vec<f64> {
    let z = |vertex: u32| solid.vertices[vertex as usize].z;
    let all = solid.triangles.iter().flat_map(|&triangle| sides(triangle));
    let mut edges: Vec<(f64, u32, u32)> = all.map(|(a, b)| (z(a).max(z(b)), a, b)).collect();
    edges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut linked = UnionFind::new(solid.vertices.len());
    let mut lowest: Vec<f64> = solid.vertices.iter().map(|p| p.z).collect();
    let bounds = solid.bounds();
    let mut joins = vec![(bounds.size().z, bounds.high.z)];
    for (level, a, b) in edges {
        let (a, b) = (linked.find(a as usize), linked.find(b as usize));
        let depth = level - lowest[a].max(lowest[b]);
        if a != b && depth > GROOVE * bounds.size().z {
            joins.push((depth, level));
        }
        linked.link(a, b);
        lowest[a.min(b)] = lowest[a].min(lowest[b]);
    }
    joins.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = BTreeSet::new();
    let levels = joins.into_iter().map(|join| join.1);
    levels.filter(|level| seen.insert(level.to_bits())).take(MAX_LEVELS).collect()
}

/// Each stretch of the surface below a level that faces inwards: the volume that it holds, and its
/// faces as the water sees them.
fn pools(solid: &Mesh, level: f64, slack: f64) -> Vec<(f64, Vec<Vec<DVec3>>)> {
    let vertices: Vec<DVec3> = solid.vertices.iter().map(|&p| snapped(p, level, slack)).collect();
    let under = |triangle: &[u32; 3]| {
        triangle.map(|i| i as usize).into_iter().filter(|&i| vertices[i].z < level)
    };
    let mut linked = UnionFind::new(vertices.len());
    for triangle in &solid.triangles {
        under(triangle).zip(under(triangle).skip(1)).for_each(|(a, b)| linked.link(a, b));
    }
    // With the apex on the level, the missing lid adds nothing to the volume.
    let apex = vertices[0].with_z(level);
    let mut stretches: BTreeMap<usize, (f64, Vec<Vec<DVec3>>)> = BTreeMap::new();
    for triangle in &solid.triangles {
        let Some(first) = under(triangle).next() else { continue };
        let [a, b, c] = triangle.map(|i| vertices[i as usize]);
        let ring = below([a, c, b], level);
        let (volume, faces) = stretches.entry(linked.find(first)).or_default();
        let fan = ring[1..].windows(2).map(|side| area_vector([ring[0], side[0], side[1]]));
        *volume += fan.sum::<DVec3>().dot(ring[0] - apex) / 6.0;
        faces.push(ring);
    }
    stretches.into_values().filter(|stretch| stretch.0 > 0.0).collect()
}

/// The part of a face at or below a level. Two faces get the very same point on a shared edge.
fn below(face: [DVec3; 3], level: f64) -> Vec<DVec3> {
    let mut ring = Vec::new();
    for (a, b) in (0..3).map(|i| (face[i], face[(i + 1) % 3])) {
        ring.extend((a.z <= level).then_some(a));
        let (low, high) = if a.z < b.z { (a, b) } else { (b, a) };
        if low.z < level && level < high.z {
            ring.push(low.lerp(high, (level - low.z) / (high.z - low.z)).with_z(level));
        }
    }
    ring
}
