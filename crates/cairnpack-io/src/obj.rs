//! Wavefront OBJ. Only vertices, faces and the names of objects and groups are read.

use std::collections::BTreeMap;

use cairnpack_core::limits::require_few;
use cairnpack_core::{Error, Result};
use cairnpack_geom::mesh::{Mesh, area_vector};
use glam::DVec3;

use crate::text;

/// Dividing a concave face can take the square of its corners in time.
const MAX_CORNERS: usize = 100_000;

/// Some faces of a file.
pub struct Object {
    /// May be empty.
    pub name: String,
    /// That of its first face.
    pub line: usize,
    pub mesh: Mesh,
}

struct Face {
    line: usize,
    corners: Vec<u32>,
    /// Indices of the headings that it comes under: the object's and the group's.
    under: [usize; 2],
}

struct File {
    vertices: Vec<DVec3>,
    faces: Vec<Face>,
    /// The name in each `o` and `g` statement, after an empty one for faces that come under none.
    headings: Vec<String>,
}

impl File {
    fn triangles(&self, face: &Face) -> Result<Vec<[u32; 3]>> {
        let triangles = triangulate(&face.corners, &self.vertices);
        triangles.map_err(|error| error.at(format!("line {}", face.line)))
    }
}

/// All faces, as one part.
pub fn parse(text: &str) -> Result<Mesh> {
    let file = statements(text)?;
    let mut triangles = Vec::new();
    for face in &file.faces {
        triangles.extend(file.triangles(face)?);
    }
    Ok(Mesh { vertices: file.vertices, triangles })
}

/// The objects that have faces, in order; or the groups, if all faces are of one object.
pub fn parse_objects(text: &str) -> Result<Vec<Object>> {
    let file = statements(text)?;
    let differ = |k: usize| file.faces.windows(2).any(|two| two[0].under[k] != two[1].under[k]);
    let is_unnamed = file.faces.iter().all(|face| face.under[0] == 0);
    let by_group = is_unnamed || (!differ(0) && differ(1));
    let (mut objects, mut ranks) = (Vec::<Object>::new(), BTreeMap::new());
    for face in &file.faces {
        let heading = face.under[usize::from(by_group)];
        let name = &file.headings[heading];
        // A group may be taken up again, but two objects of one name are two.
        let rank = *ranks.entry((name, if by_group { 0 } else { heading })).or_insert_with(|| {
            objects.push(Object { name: name.clone(), line: face.line, mesh: Mesh::default() });
            objects.len() - 1
        });
        let mesh = &mut objects[rank].mesh;
        for triangle in file.triangles(face)? {
            mesh.triangles.push([0, 1, 2].map(|k| mesh.vertices.len() as u32 + k));
            mesh.vertices.extend(triangle.map(|corner| file.vertices[corner as usize]));
        }
    }
    Ok(objects)
}

fn statements(text: &str) -> Result<File> {
    let (mut vertices, mut faces) = (Vec::new(), Vec::new());
    let (mut headings, mut under) = (vec![String::new()], [0; 2]);
    let (mut statement, mut triangles) = (String::new(), 0);
    for (number, line) in text::lines(text) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(line.trim_end_matches('\\'));
        statement.push(' ');
        // In any other statement, it is more likely the end of a Windows path.
        if line.ends_with('\\') && statement.trim_start().starts_with(['v', 'f']) {
            continue;
        }
        let at_line = |error: Error| error.at(format!("line {number}"));
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                vertices.push(text::point(&mut words).map_err(at_line)?);
                require_few(vertices.len(), "vertices").map_err(at_line)?;
            }
            Some("f") => {
                let corners = words.take(MAX_CORNERS + 1).map(|word| corner(word, vertices.len()));
                let corners: Vec<u32> = corners.collect::<Result<_>>().map_err(at_line)?;
                if !(3..=MAX_CORNERS).contains(&corners.len()) {
                    let cause = format!("a face has under 3 corners, or over {MAX_CORNERS}");
                    return Err(at_line(Error::new(cause, "export the part as triangles")));
                }
                triangles += corners.len() - 2;
                require_few(triangles, "triangles").map_err(at_line)?;
                faces.push(Face { line: number, corners, under });
            }
            Some(kind @ ("o" | "g")) => {
                under[usize::from(kind == "g")] = headings.len();
                headings.push(words.collect::<Vec<_>>().join(" "));
            }
            _ => {}
        }
        statement.clear();
    }
    Ok(File { vertices, faces, headings })
}

/// The vertex in `7`, `7/2/3` or `7//3`; a negative one counts back from the last so far.
fn corner(word: &str, vertices: usize) -> Result<u32> {
    let number = word.split('/').next().and_then(|number| number.parse::<i64>().ok());
    let index = number.map(|number| if number < 0 { vertices as i64 + number } else { number - 1 });
    index.and_then(|index| index.try_into().ok()).ok_or_else(|| {
        Error::new(
            format!("`{word:.40}` names no vertex"),
            "count vertices from 1, or back from -1",
        )
    })
}

fn triangulate(face: &[u32], vertices: &[DVec3]) -> Result<Vec<[u32; 3]>> {
    let points: Option<Vec<DVec3>> =
        face.iter().map(|&i| vertices.get(i as usize).copied()).collect();
    let Some(points) = points else {
        let cause = format!("a face has a corner beyond the {} vertices", vertices.len());
        return Err(Error::new(cause, "export the part again"));
    };
    let n = points.len();
    let fan = (2..n).map(|i| [0, i - 1, i]);
    let normal: DVec3 = fan.clone().map(|t| area_vector(t.map(|i| points[i]))).sum();
    let folds = |t: &[usize; 3]| area_vector(t.map(|i| points[i])).dot(normal) < 0.0;
    let mut triangles: Vec<[usize; 3]> = fan.collect();
    if triangles.iter().any(folds) {
        let (u, v) = normal.normalize().any_orthonormal_pair();
        let mut indices: Vec<usize> = Vec::new();
        let flat = points.iter().map(|&p| [(p - points[0]).dot(u), (p - points[0]).dot(v)]);
        earcut::Earcut::new().earcut(flat, &[], &mut indices);
        // In the order of the face's own corners, a triangle is wound as the face is.
        triangles = indices.as_chunks().0.to_vec();
        triangles.iter_mut().for_each(|triangle| triangle.sort_unstable());
        // Corners in line with their neighbours are skipped, which would open the surface there.
        indices.sort_unstable();
        indices.dedup();
        for (k, &from) in indices.iter().enumerate() {
            let to = indices.get(k + 1).copied().unwrap_or(indices[0] + n);
            triangles.extend((from + 2..=to).map(|i| [from, (i - 1) % n, i % n]));
        }
    }
    Ok(triangles.into_iter().map(|triangle| triangle.map(|i| face[i])).collect())
}
