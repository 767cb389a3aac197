//! Turns the triangles of a file into a proper solid, where that takes no guess about its form.

use std::collections::BTreeMap;

use cairnpack_geom::mesh::{Mesh, ray_crossing, sides, volume_of};
use cairnpack_geom::{Bounds, BoxTree};

use super::{cracks, doubling};
use crate::{Result, validity};

/// Shells that overlap by more than this share of the volume get a note.
const NOTABLE_EXCESS: f64 = 0.005;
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

/// The same, with a step of the caller's once cracks are closed and neighbours wound alike.
pub(super) fn mend_with(
    raw: &Mesh,
    step: impl FnOnce(&mut Mesh) -> Option<String>,
) -> Result<(Mesh, Vec<String>)> {
    validity::mesh::require_sound_numbers(raw)?;
    let mut mesh = raw.welded();
    let mut notes = Vec::new();
    let mut repair = |mesh: &mut Mesh, step: fn(&mut Mesh) -> usize, wording: Wording| {
        notes.extend(note(step(mesh), wording));
    };
    if !mesh.open_edges().is_empty() {
        repair(&mut mesh, cracks::join_vertices, JOINED);
    }
    repair(&mut mesh, drop_repeats, REPEATS);
    let mut is_open = !mesh.open_edges().is_empty();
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
    turn_outwards(&mut mesh);
    let turned = as_given.iter().zip(&mesh.triangles).filter(|(old, new)| old != new).count();
    validity::mesh::require_solid(&mesh)?;
    if let Some(stepped) = stepped {
        notes.push(stepped);
    } else if turned == mesh.triangles.len() {
        notes.push("the mesh was inside out; turned its faces outwards".to_owned());
    } else {
        notes.extend(note(turned, TURNED));
    }
    let excess = doubling::excess(&mesh);
    if excess > NOTABLE_EXCESS {
        notes.push(format!(
            "its shells overlap, so its volume and the densities come out about {:.0}% too high; \
             export the union of its bodies to avoid that",
            100.0 * excess
        ));
    }
    Ok((mesh, notes))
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

/// For each edge, the triangles along it and whether they run from its lower vertex to its higher.
fn users_of_edges(mesh: &Mesh) -> BTreeMap<(u32, u32), Vec<(usize, bool)>> {
    let mut users: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (i, &triangle) in mesh.triangles.iter().enumerate() {
        for (a, b) in sides(triangle) {
            users.entry((a.min(b), a.max(b))).or_default().push((i, a < b));
        }
    }
    users
}

/// Winds each connected surface the way that most of its triangles are wound.
fn match_neighbours(mesh: &mut Mesh) {
    let mut neighbours = vec![Vec::new(); mesh.triangles.len()];
    for users in users_of_edges(mesh).values() {
        if let [(a, a_way), (b, b_way)] = users[..] {
            neighbours[a].push((b, a_way == b_way));
            neighbours[b].push((a, a_way == b_way));
        }
    }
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

/// Turns each outermost shell that is inside out, together with the shells within it, so that
/// cavities stay cavities.
fn turn_outwards(mesh: &mut Mesh) {
    let faces = |shell: &[usize]| shell.iter().map(|&i| mesh.face(i)).collect::<Vec<_>>();
    let mut shells: Vec<(Vec<usize>, f64, Bounds)> = (mesh.shells().into_iter())
        .map(|shell| {
            let faces = faces(&shell);
            (shell, volume_of(faces.iter().copied()), Bounds::of(faces.into_iter().flatten()))
        })
        .collect();
    if shells.iter().all(|shell| shell.1 >= 0.0) {
        return;
    }
    shells.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let members: Vec<(usize, usize)> =
        (0..shells.len()).flat_map(|k| shells[k].0.iter().map(move |&i| (k, i))).collect();
    let tree = BoxTree::new(members.iter().map(|&(_, i)| Bounds::of(mesh.face(i))));
    let mut inverted: Vec<usize> = Vec::new();
    for (k, (shell, volume, bounds)) in shells.iter().enumerate() {
        let (point, mut windings) = (mesh.face(shell[0])[0], BTreeMap::<usize, i32>::new());
        tree.visit(Bounds { low: point, high: point.with_z(f64::MAX) }, &mut |member| {
            let (outer, face) = members[member];
            if outer < k && shells[outer].2.union(*bounds) == shells[outer].2 {
                *windings.entry(outer).or_default() += ray_crossing(mesh.face(face), point);
            }
        });
        let outermost = windings.into_iter().find(|&(_, winding)| winding != 0);
        if outermost.map_or(*volume, |(outer, _)| shells[outer].1) < 0.0 {
            inverted.extend(shell);
        }
    }
    for triangle in inverted {
        mesh.triangles[triangle].swap(1, 2);
    }
}
