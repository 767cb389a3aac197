//! Turns the triangles of a file into a proper solid, where that takes no guess about its form.

use cairnpack_geom::mesh::{Mesh, volume_of};

use super::shells::Shells;
use super::{boolean, cracks, doubling};
use crate::{Result, validity};

/// A shell that runs through itself is rebuilt if it counts this share of its volume twice.
const NOTABLE_EXCESS: f64 = 1e-3;
/// The volume, as a share of the bounding box, that rounding leaves of faces that all cancel.
const CANCELLED: f64 = 1e-9;

/// The note on one repair, and on `#` of them.
type Wording = [&'static str; 2];

const JOINED: Wording =
    ["joined 1 vertex across a small crack", "joined # vertices across small cracks"];
const REPEATS: Wording = ["dropped 1 repeated triangle", "dropped # repeated triangles"];
const BACKS: Wording = [
    "dropped 1 triangle that is the back of another",
    "dropped # triangles that are the backs of others",
];
const STRAYS: Wording = [
    "dropped 1 triangle that is empty or doubled",
    "dropped # triangles that are empty or doubled",
];
const SPLIT: Wording =
    ["split 1 triangle to meet its neighbours", "split # triangles to meet their neighbours"];
const TURNED: Wording = ["turned 1 triangle outwards", "turned # triangles outwards"];

fn note(count: usize, [one, many]: Wording) -> Option<String> {
    match count {
        0 => None,
        1 => Some(one.to_owned()),
        _ => Some(many.replace('#', &count.to_string())),
    }
}

/// Returns the solid that the triangles describe, and a note for each repair that it took.
pub fn mend(raw: &Mesh) -> Result<(Mesh, Vec<String>)> {
    mend_with(raw, |_| None)
}

/// What is left of one solid without another, both of which are mended first.
pub fn cut(raw: &Mesh, cutter: &Mesh) -> Result<Mesh> {
    boolean::difference(&mend(raw)?.0, &mend(cutter)?.0)
}

/// Returns the solid as [`mend`] does, with a step of the caller's once cracks are closed and neighbours wound alike.
pub(super) fn mend_with(
    raw: &Mesh,
    step: impl FnOnce(&mut Mesh) -> Option<String>,
) -> Result<(Mesh, Vec<String>)> {
    validity::mesh::require_sound_numbers(raw)?;
    let mut mesh = raw.welded();
    let mut notes = Vec::new();
    let mut is_open = !mesh.open_edges().is_empty();
    if is_open {
        notes.extend(note(cracks::join_vertices(&mut mesh), JOINED));
        is_open = !mesh.open_edges().is_empty();
    }
    let with_repeats = mesh.triangles.clone();
    if let Some(dropped) = note(drop_repeats(&mut mesh), REPEATS) {
        let is_open_without = !mesh.open_edges().is_empty();
        if is_open_without && !is_open {
            // They are faces of solids that overlap, and each needs its own.
            mesh.triangles = with_repeats;
        } else {
            is_open = is_open_without;
            notes.push(dropped);
        }
    }
    let mut repair = |mesh: &mut Mesh, step: fn(&mut Mesh) -> usize, wording: Wording| {
        notes.extend(note(step(mesh), wording));
    };
    // In a sound mesh, two such faces are where solids touch.
    if is_open || volume_of(mesh.faces()).abs() < CANCELLED * mesh.bounds().size().element_product()
    {
        repair(&mut mesh, cracks::drop_backs, BACKS);
        is_open = !mesh.open_edges().is_empty();
    }
    if is_open {
        repair(&mut mesh, cracks::drop_strays, STRAYS);
        repair(&mut mesh, cracks::split_at_junctions, SPLIT);
    }
    let as_given = mesh.triangles.clone();
    if is_open {
        match_neighbours(&mut mesh);
    }
    let stepped = step(&mut mesh);
    let mut shells = Shells::of(&mesh);
    let inside_out = inside_out(&shells);
    if !inside_out.is_empty() {
        inside_out.into_iter().for_each(|triangle| mesh.triangles[triangle].swap(1, 2));
        shells = Shells::of(&mesh);
    }
    let turned = as_given.iter().zip(&mesh.triangles).filter(|(old, new)| old != new).count();
    validity::mesh::require_solid(&mesh)?;
    if let Some(stepped) = stepped {
        notes.push(stepped);
    } else if turned == mesh.triangles.len() {
        notes.push("the mesh was inside out; turned its faces outwards".to_owned());
    } else {
        notes.extend(note(turned, TURNED));
    }
    let runs_through_itself = doubling::excess(&mesh) > NOTABLE_EXCESS;
    if !runs_through_itself && shells.are_boundaries() {
        return Ok((mesh, notes));
    }
    let united = boolean::union(&shells)?;
    validity::mesh::require_solid(&united)?;
    match shells.all.len() {
        1 if runs_through_itself => notes.push("united the parts of it that overlap".to_owned()),
        1 => {}
        count => notes.push(format!("united its {count} shells where they overlap or touch")),
    }
    Ok((united, notes))
}

/// Drops triangles that repeat an earlier one the same way round, and returns how many.
fn drop_repeats(mesh: &mut Mesh) -> usize {
    let before = mesh.triangles.len();
    let turned = |&[a, b, c]: &[u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let mut sorted: Vec<([u32; 3], u32)> = mesh.triangles.iter().map(turned).zip(0..).collect();
    sorted.sort_unstable();
    let mut is_kept = vec![true; before];
    sorted.windows(2).for_each(|two| is_kept[two[1].1 as usize] = two[0].0 != two[1].0);
    let mut is_kept = is_kept.into_iter();
    mesh.triangles.retain(|_| is_kept.next() == Some(true));
    before - mesh.triangles.len()
}

/// Winds each connected surface the way that most of its triangles are wound.
fn match_neighbours(mesh: &mut Mesh) {
    let mut neighbours = vec![Vec::new(); mesh.triangles.len()];
    mesh.visit_edges(|_, sides| {
        if let [a, b] = sides {
            neighbours[a.triangle()].push((b.triangle(), a.way() == b.way()));
            neighbours[b.triangle()].push((a.triangle(), a.way() == b.way()));
        }
    });
    let mut seen = vec![false; mesh.triangles.len()];
    for start in 0..mesh.triangles.len() {
        if std::mem::replace(&mut seen[start], true) {
            continue;
        }
        let mut surface = vec![(start, false)];
        let mut next = 0;
        while let Some(&(triangle, opposed)) = surface.get(next) {
            for &(other, clashes) in &neighbours[triangle] {
                if !std::mem::replace(&mut seen[other], true) {
                    surface.push((other, opposed != clashes));
                }
            }
            next += 1;
        }
        let minority = 2 * surface.iter().filter(|entry| entry.1).count() <= surface.len();
        for (triangle, _) in surface.into_iter().filter(|entry| entry.1 == minority) {
            mesh.triangles[triangle].swap(1, 2);
        }
    }
}

/// The triangles of each outermost shell that is inside out, and of the shells within it, so that
/// cavities stay cavities when they are turned.
fn inside_out(shells: &Shells) -> Vec<usize> {
    if shells.all.iter().all(|shell| shell.volume >= 0.0) {
        return Vec::new();
    }
    let outermost = |k: usize| &shells.all[shells.around(k).first().copied().unwrap_or(k)];
    let turned = (0..shells.all.len()).filter(|&k| outermost(k).volume < 0.0);
    turned.flat_map(|k| shells.all[k].triangles.iter().copied()).collect()
}
