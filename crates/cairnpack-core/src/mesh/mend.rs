//! Turns the triangles of a file into a proper solid, where that takes no guess about its form.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::I64Vec3;

use super::{Mesh, doubling, ray_crossing, sides, volume_of};
use crate::Result;
use crate::metrics::Bounds;
use crate::union_find::UnionFind;

/// The widest crack that is closed, as a fraction of the part's length: about the rounding of
/// coordinates printed with five digits.
const CRACK: f64 = 1e-4;
/// Shells that overlap by more than this share of the volume get a note.
const NOTABLE_EXCESS: f64 = 0.005;

/// Returns the solid that the triangles describe, and a note for each repair that it took.
pub fn mend(raw: &Mesh) -> Result<(Mesh, Vec<String>)> {
    mend_with(raw, |_| None)
}

/// The same, with a step of the caller's once cracks are closed and neighbours wound alike.
pub(super) fn mend_with(
    raw: &Mesh,
    step: impl FnOnce(&mut Mesh) -> Option<String>,
) -> Result<(Mesh, Vec<String>)> {
    raw.require_sound_numbers()?;
    let mut mesh = raw.welded();
    let mut notes = Vec::new();
    if !mesh.open_edges().is_empty() {
        let moved = close_cracks(&mut mesh);
        if moved > 0 {
            notes.push(format!("joined {moved} vertices across small cracks"));
        }
    }
    let repeated = drop_repeats(&mut mesh);
    if repeated > 0 {
        notes.push(format!("dropped {repeated} repeated triangles"));
    }
    let as_given = mesh.triangles.clone();
    if !mesh.open_edges().is_empty() {
        match_neighbours(&mut mesh);
    }
    let stepped = step(&mut mesh);
    turn_outwards(&mut mesh);
    let turned = as_given.iter().zip(&mesh.triangles).filter(|(old, new)| old != new).count();
    mesh.require_solid()?;
    if let Some(note) = stepped {
        notes.push(note);
    } else if turned == mesh.triangles.len() {
        notes.push("the mesh was inside out; turned its faces outwards".to_owned());
    } else if turned > 0 {
        notes.push(format!("turned {turned} triangles outwards"));
    }
    let excess = doubling::excess(&mesh);
    if excess > NOTABLE_EXCESS {
        notes.push(format!(
"its shells overlap, so its volume and the densities come out about {:.0}% too high; export the union of its bodies to avoid that",
100.0 * excess));
    }
    Ok((mesh, notes))
}

/// Merges nearby vertices on the rims of openings, and returns how many moved.
fn close_cracks(mesh: &mut Mesh) -> usize {
    let bounds = mesh.bounds();
    let reach = CRACK * bounds.size().max_element();
    let mut rim: Vec<usize> = users_of_edges(mesh)
        .iter()
        .filter(|(_, users)| users.len() % 2 == 1)
        .flat_map(|(&(a, b), _)| [a as usize, b as usize])
        .collect();
    rim.sort_unstable();
    rim.dedup();

    let mut cells: HashMap<I64Vec3, Vec<usize>> = HashMap::new();
    let mut linked = UnionFind::new(mesh.vertices.len());
    for &vertex in &rim {
        let point = mesh.vertices[vertex];
        let cell = ((point - bounds.low) / reach).as_i64vec3();
        let around = (0..27).map(|i| cell + I64Vec3::new(i % 3, i / 3 % 3, i / 9) - 1);
        for &other in around.filter_map(|cell| cells.get(&cell)).flatten() {
            if point.distance(mesh.vertices[other]) <= reach {
                linked.link(vertex, other);
            }
        }
        cells.entry(cell).or_default().push(vertex);
    }
    for &vertex in &rim {
        mesh.vertices[vertex] = mesh.vertices[linked.find(vertex)];
    }
    *mesh = mesh.welded();
    rim.into_iter().filter(|&vertex| linked.find(vertex) != vertex).count()
}

/// Drops triangles that repeat an earlier one the same way round, and returns how many.
fn drop_repeats(mesh: &mut Mesh) -> usize {
    let before = mesh.triangles.len();
    let mut seen = HashSet::new();
    mesh.triangles.retain(|&[a, b, c]| seen.insert([a, b, c].min([b, c, a]).min([c, a, b])));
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
    let mut inverted: Vec<usize> = Vec::new();
    for (k, (shell, volume, bounds)) in shells.iter().enumerate() {
        let point = mesh.face(shell[0])[0];
        let outermost = shells[..k].iter().find(|(outer, _, around)| {
            around.union(*bounds) == *around
                && outer.iter().map(|&i| ray_crossing(mesh.face(i), point)).sum::<i32>() != 0
        });
        if outermost.map_or(*volume, |outer| outer.1) < 0.0 {
            inverted.extend(shell);
        }
    }
    for triangle in inverted {
        mesh.triangles[triangle].swap(1, 2);
    }
}
