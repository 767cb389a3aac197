//! The inside of a bin that leaks through hand holes, vents or drains.

use std::collections::BTreeMap;

use cairnpack_geom::UnionFind;
use cairnpack_geom::mesh::{Mesh, area_vector, sides};
use glam::DVec3;

use super::caps;

/// The wall turns away into a hole, or over the rim, where it bends by more than this cosine.
const RIDGE: f64 = 0.64;
/// A bin's floor covers at least this share of its mouth. Without one it is a tube.
const LEAST_FLOOR: f64 = 0.2;

/// The largest stretch of the surface that is seen from the middle, closed and facing outwards, and
/// the height of the lowest point of its rim.
pub fn lining(solid: &Mesh) -> Option<(Mesh, f64)> {
    let middle = solid.bounds().centre();
    let normals: Vec<DVec3> =
        solid.faces().map(|face| area_vector(face).normalize_or_zero()).collect();
    let seen = |i: usize| normals[i].dot(middle - solid.face(i)[0]) > 0.0;
    let mut owners = BTreeMap::new();
    for i in (0..normals.len()).filter(|&i| seen(i)) {
        owners.extend(sides(solid.triangles[i]).map(|side| (side, i)));
    }
    let mut linked = UnionFind::new(normals.len());
    for (&(a, b), &i) in &owners {
        let Some(&j) = owners.get(&(b, a)) else { continue };
        let beyond = solid.face(j).iter().sum::<DVec3>() / 3.0 - solid.vertices[a as usize];
        if normals[i].dot(normals[j]) > RIDGE || beyond.dot(normals[i]) > 0.0 {
            linked.link(i, j);
        }
    }
    let area =
        |faces: &[usize]| faces.iter().map(|&i| area_vector(solid.face(i)).length()).sum::<f64>();
    let stretches = linked.groups().into_iter().filter(|faces| seen(faces[0]));
    let faces = stretches.max_by(|a, b| area(a).total_cmp(&area(b)))?;
    let triangles = faces.iter().map(|&i| solid.triangles[i]).map(|[a, b, c]| [a, c, b]).collect();
    let mut lining = Mesh { vertices: solid.vertices.clone(), triangles };

    let openings = caps::openings(&lining);
    let upwards = |ring: &&Vec<u32>| caps::span(&lining, ring).z;
    let rim = openings.iter().max_by(|a, b| upwards(a).total_cmp(&upwards(b)))?;
    let floor: f64 = lining.faces().map(|face| (-area_vector(face).z).max(0.0)).sum();
    let level = rim.iter().map(|&i| lining.vertices[i as usize].z).fold(f64::MAX, f64::min);
    (floor >= LEAST_FLOOR * upwards(&rim)).then(|| {
        caps::close(&mut lining);
        (lining, level)
    })
}
