//! Closes the narrow openings that exporters leave in a surface.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use cairnpack_geom::{Bounds, BoxTree, UnionFind};
use glam::I64Vec3;

/// The widest crack that is closed, as a fraction of the part's length: about the rounding of
/// coordinates printed with five digits.
const CRACK: f64 = 1e-4;

pub fn widest(mesh: &Mesh) -> f64 {
    CRACK * mesh.bounds().size().max_element()
}

fn undirected((a, b): (u32, u32)) -> (u32, u32) {
    (a.min(b), a.max(b))
}

/// The edges that an odd number of triangles share, whichever way those are wound.
fn rim_edges(mesh: &Mesh) -> BTreeSet<(u32, u32)> {
    let mut edges: Vec<_> = mesh.triangles.iter().flat_map(|&t| sides(t)).map(undirected).collect();
    edges.sort_unstable();
    edges.chunk_by(|a, b| a == b).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
}

fn ends(edges: &BTreeSet<(u32, u32)>) -> Vec<usize> {
    let ends: BTreeSet<u32> = edges.iter().flat_map(|&(a, b)| [a, b]).collect();
    ends.into_iter().map(|end| end as usize).collect()
}

/// Merges nearby vertices on the rims of openings, and returns how many moved.
pub fn join_vertices(mesh: &mut Mesh) -> usize {
    let (low, reach, rim) = (mesh.bounds().low, widest(mesh), ends(&rim_edges(mesh)));
    let mut cells: HashMap<I64Vec3, Vec<usize>> = HashMap::new();
    let mut linked = UnionFind::new(mesh.vertices.len());
    for &vertex in &rim {
        let point = mesh.vertices[vertex];
        let cell = ((point - low) / reach).as_i64vec3();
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

/// Drops the triangles that are one too many along all their sides, if they have no area or repeat
/// another the other way round. It returns how many.
pub fn drop_strays(mesh: &mut Mesh) -> usize {
    let (rim, reach, before) = (rim_edges(mesh), widest(mesh), mesh.triangles.len());
    let mut seen = HashSet::new();
    mesh.triangles.retain(|&triangle| {
        if !sides(triangle).into_iter().all(|side| rim.contains(&undirected(side))) {
            return true;
        }
        let face @ [a, b, c] = triangle.map(|i| mesh.vertices[i as usize]);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        area_vector(face).length() > reach * longest && seen.insert(BTreeSet::from(triangle))
    });
    before - mesh.triangles.len()
}

/// Keeps one side of the faces that are given from both, if what is left is closed. It returns how
/// many it dropped.
pub fn drop_backs(mesh: &mut Mesh) -> usize {
    let (mut fronts, mut seen) = (mesh.clone(), HashSet::new());
    fronts.triangles.retain(|&(mut corners)| {
        corners.sort_unstable();
        seen.insert(corners)
    });
    let dropped = mesh.triangles.len() - fronts.triangles.len();
    if dropped == 0 || !rim_edges(&fronts).is_empty() {
        return 0;
    }
    *mesh = fronts;
    dropped
}

/// Splits the triangles whose open side runs past vertices of their neighbours, and returns how
/// many.
pub fn split_at_junctions(mesh: &mut Mesh) -> usize {
    let (rim, reach) = (rim_edges(mesh), widest(mesh));
    let corners = ends(&rim);
    let tree = BoxTree::new(corners.iter().map(|&i| Bounds::of([mesh.vertices[i]])));
    // The vertices along each such side, from its lower end.
    let mut passed = BTreeMap::new();
    for &(from, to) in &rim {
        let [a, b] = [from, to].map(|end| mesh.vertices[end as usize]);
        let mut along = Vec::new();
        tree.visit(Bounds::of([a, b]).padded(reach), &mut |i| {
            let point = mesh.vertices[corners[i]];
            let share = (point - a).dot(b - a) / a.distance_squared(b);
            if point != b && share > 0.0 && share < 1.0 && point.distance(a.lerp(b, share)) <= reach
            {
                along.push((share, corners[i] as u32));
            }
        });
        along.sort_by(|a, b| a.0.total_cmp(&b.0));
        passed.extend((!along.is_empty()).then_some(((from, to), along)));
    }
    let (mut count, mut next) = (0, 0);
    while let Some(&triangle) = mesh.triangles.get(next) {
        let split = (0..3).find_map(|k| {
            let [a, b, c] = [0, 1, 2].map(|i| triangle[(k + i) % 3]);
            let along = passed.remove(&undirected((a, b)))?;
            along.iter().all(|own| own.1 != c).then_some((a, b, c, along))
        });
        let Some((a, b, c, mut along)) = split else {
            next += 1;
            continue;
        };
        if a > b {
            along.reverse();
        }
        // The pieces are looked at in their turn, since the other sides may pass vertices too.
        let stops: Vec<u32> = along.into_iter().map(|own| own.1).chain([b]).collect();
        mesh.triangles[next] = [a, stops[0], c];
        mesh.triangles.extend(stops.windows(2).map(|two| [two[0], two[1], c]));
        count += 1;
    }
    count
}
