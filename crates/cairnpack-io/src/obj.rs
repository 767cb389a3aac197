//! Wavefront OBJ. Only vertices and faces are read, and all objects make one part.

use cairnpack_core::mesh::{Mesh, area_vector};
use cairnpack_core::{Error, Result};
use glam::DVec3;

use crate::text;

pub fn parse(text: &str) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    let mut faces = Vec::new();
    let mut statement = String::new();
    for (number, line) in text::lines(text) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(line.trim_end_matches('\\'));
        statement.push(' ');
        if line.ends_with('\\') {
            continue;
        }
        let at_line = |error: Error| error.at(format!("line {number}"));
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => mesh.vertices.push(text::point(&mut words).map_err(at_line)?),
            Some("f") => {
                let corners = words.map(|word| corner(word, mesh.vertices.len()));
                faces.push((number, corners.collect::<Result<Vec<u32>>>().map_err(at_line)?));
            }
            _ => {}
        }
        statement.clear();
    }
    for (number, face) in faces {
        let triangles = triangulate(&face, &mesh.vertices);
        mesh.triangles.extend(triangles.map_err(|error| error.at(format!("line {number}")))?);
    }
    Ok(mesh)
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
    let Some(points) = points.filter(|points| points.len() >= 3) else {
        let cause = format!(
            "a face has under three corners, or one beyond the {} vertices",
            vertices.len()
        );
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
