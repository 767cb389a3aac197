//! STL: binary, or text with a solid for each named surface.

use std::io::{Result, Write};

use cairnpack_geom::mesh::area_vector;
use glam::DVec3;

use super::Model;

pub fn write(model: &Model, out: &mut impl Write) -> Result<()> {
    if model.has_only_bodies() && !model.needs_doubles {
        binary(model, out)
    } else {
        text(model, out)
    }
}

fn normal(vertices: &[DVec3], triangle: [u32; 3]) -> DVec3 {
    area_vector(triangle.map(|corner| vertices[corner as usize])).normalize_or_zero() + 0.0
}

fn binary(model: &Model, out: &mut impl Write) -> Result<()> {
    write!(out, "{:<80.80}", model.title())?;
    out.write_all(&(model.triangle_count() as u32).to_le_bytes())?;
    for piece in &model.pieces {
        let vertices: Vec<DVec3> = model.vertices(piece).collect();
        for triangle in model.triangles(piece) {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize]);
            let vectors = [normal(&vertices, triangle), a, b, c];
            let words = vectors.map(|vector| vector.as_vec3().to_array().map(f32::to_le_bytes));
            out.write_all(words.as_flattened().as_flattened())?;
            out.write_all(&[0; 2])?;
        }
    }
    Ok(())
}

fn text(model: &Model, out: &mut impl Write) -> Result<()> {
    for (patch, pieces) in model.patches() {
        writeln!(out, "solid {}", patch.name())?;
        for piece in pieces {
            let vertices: Vec<DVec3> = model.vertices(piece).collect();
            let texts: Vec<String> = vertices.iter().map(|&corner| model.text(corner)).collect();
            for triangle in model.triangles(piece) {
                let [x, y, z] = normal(&vertices, triangle).as_vec3().to_array();
                let [a, b, c] = triangle.map(|corner| &texts[corner as usize]);
                writeln!(out, "facet normal {x:e} {y:e} {z:e}\nouter loop")?;
                writeln!(out, "vertex {a}\nvertex {b}\nvertex {c}\nendloop\nendfacet")?;
            }
        }
        writeln!(out, "endsolid {}", patch.name())?;
    }
    Ok(())
}
