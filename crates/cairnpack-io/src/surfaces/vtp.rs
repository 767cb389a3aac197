//! VTK's XML PolyData, with its arrays appended as raw bytes.

use std::io::{Result, Write};

use glam::DVec3;

use super::{Model, Patch, Piece};
use crate::particles::{Particle, particles};

/// The cell data: each array's name and type, and the bytes of a value.
const CELL_DATA: [(&str, &str, usize); 7] = [
    ("body", "Int32", 4),
    ("kind", "Int32", 4),
    ("surface", "Int32", 4),
    ("sheet", "Int32", 4),
    ("volume", "Float64", 8),
    ("height", "Float32", 4),
    ("tilt", "Float32", 4),
];

/// A piece's value in one of the arrays of [`CELL_DATA`].
fn value(model: &Model, bodies: &[Particle], piece: &Piece, name: &str) -> Vec<u8> {
    let (body, up) = (piece.body.map(|body| &bodies[body]), model.layout.dimension - 1);
    let index = |index: Option<usize>| {
        index.and_then(|index| i32::try_from(index).ok()).unwrap_or(-1).to_le_bytes().to_vec()
    };
    let single = |number: Option<f64>| (number.unwrap_or(f64::NAN) as f32).to_le_bytes().to_vec();
    match name {
        "body" => index(piece.body),
        "kind" => index(body.map(|body| body.placement.shape)),
        "surface" => index(Some(piece.patch as usize)),
        "sheet" => index(Some(piece.sheet)),
        "volume" => body.map_or(f64::NAN, |body| body.volume).to_le_bytes().to_vec(),
        "height" => single(body.map(|body| body.centre[up])),
        _ => single(body.map(|_| {
            let cosine = (piece.rotation * DVec3::AXES[up])[up];
            libm::acos(cosine.clamp(-1.0, 1.0)).to_degrees()
        })),
    }
}

/// Text is written as the numbers of its bytes, so it needs no escaping.
fn strings<'a>(
    out: &mut impl Write,
    name: &str,
    texts: impl ExactSizeIterator<Item = &'a str>,
) -> Result<()> {
    let count = texts.len();
    write!(out, r#"<Array type="String" Name="{name}" NumberOfTuples="{count}" format="ascii">"#)?;
    let bytes = texts.flat_map(|text| text.bytes().filter(|&byte| byte != 0).chain([0]));
    bytes.into_iter().try_for_each(|byte| write!(out, " {}", byte.cast_signed()))?;
    writeln!(out, " </Array>")
}

pub fn write(model: &Model, out: &mut impl Write) -> Result<()> {
    let (layout, pieces, cells) = (model.layout, &model.pieces, model.triangle_count());
    let points: usize = pieces.iter().map(|piece| model.mesh(piece).vertices.len()).sum();
    let form = r#"type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64""#;
    writeln!(out, "<?xml version=\"1.0\"?>\n<VTKFile {form}>\n<PolyData>\n<FieldData>")?;
    strings(out, "kind_names", layout.shapes.iter().map(|shape| shape.name.as_str()))?;
    strings(out, "surface_names", Patch::ALL.into_iter().map(Patch::name))?;
    if let Some(unit) = layout.units {
        strings(out, "units", [unit.to_string().as_str()].into_iter())?;
    }
    writeln!(out, "</FieldData>\n<Piece NumberOfPoints=\"{points}\" NumberOfPolys=\"{cells}\">")?;
    let mut end = 0;
    let mut array = |name: &str, kind: &str, components: usize, bytes: usize| {
        let offset = end;
        end += size_of::<u64>() + bytes;
        let form = format!(r#"type="{kind}" Name="{name}" NumberOfComponents="{components}""#);
        format!("<DataArray {form} format=\"appended\" offset=\"{offset}\"/>\n")
    };
    write!(out, "<Points>\n{}</Points>\n<Polys>\n", array("Points", "Float64", 3, 24 * points))?;
    write!(out, "{}", array("connectivity", "Int32", 1, 12 * cells))?;
    write!(out, "{}</Polys>\n<CellData>\n", array("offsets", "Int32", 1, 4 * cells))?;
    for (name, kind, size) in CELL_DATA {
        write!(out, "{}", array(name, kind, 1, size * cells))?;
    }
    write!(out, "</CellData>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_")?;

    let length = |bytes: usize| (bytes as u64).to_le_bytes();
    out.write_all(&length(24 * points))?;
    for corner in pieces.iter().flat_map(|piece| model.vertices(piece)) {
        out.write_all(corner.to_array().map(f64::to_le_bytes).as_flattened())?;
    }
    out.write_all(&length(12 * cells))?;
    let mut first = 0;
    for piece in pieces {
        for triangle in model.triangles(piece) {
            out.write_all(triangle.map(|corner| (first + corner).to_le_bytes()).as_flattened())?;
        }
        first += model.mesh(piece).vertices.len() as u32;
    }
    out.write_all(&length(4 * cells))?;
    (1..=cells as u32).try_for_each(|cell| out.write_all(&(3 * cell).to_le_bytes()))?;
    let bodies = particles(layout);
    for (name, _, size) in CELL_DATA {
        out.write_all(&length(size * cells))?;
        for piece in pieces {
            let count = model.mesh(piece).triangles.len();
            out.write_all(&value(model, &bodies, piece, name).repeat(count))?;
        }
    }
    writeln!(out, "\n</AppendedData>\n</VTKFile>")
}
