//! STL, binary and text. Stored normals are ignored: the order of the corners decides.

use cairnpack_core::mesh::Mesh;
use cairnpack_core::{Error, Result};
use glam::{DVec3, Vec3};

use crate::text;

const HEADER: usize = 84;
const RECORD: usize = 50;
const EXPORT_AGAIN: &str = "export or copy the part again";

pub fn parse(bytes: &[u8]) -> Result<Mesh> {
    let vertices =
        if is_text(bytes) { from_text(&text::decode(bytes))? } else { from_binary(bytes)? };
    let triangles = (0..vertices.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    Ok(Mesh { vertices, triangles })
}

/// Binary files may start with "solid" too, but the count of their triangles has a zero byte, or
/// at least fits their length.
fn is_text(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(400)]).to_lowercase();
    let fits = declared(bytes)
        .is_some_and(|count| bytes.len() as u64 == HEADER as u64 + RECORD as u64 * count as u64);
    !fits
        && !start.contains('\0')
        && (start.trim_start().starts_with("solid") || start.contains("vertex"))
}

fn declared(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(HEADER - 4..)?.first_chunk()?) as usize)
}

fn from_binary(bytes: &[u8]) -> Result<Vec<DVec3>> {
    let Some(declared) = declared(bytes) else {
        return Err(Error::new(
            format!("at {} bytes it is too short to be an STL file", bytes.len()),
            EXPORT_AGAIN,
        ));
    };
    let records = bytes[HEADER..].as_chunks::<RECORD>().0;
    if declared > records.len() {
        let cause = format!(
            "it is cut off, or no STL file: it declares {declared} triangles and holds {}",
            records.len()
        );
        return Err(Error::new(cause, EXPORT_AGAIN));
    }
    // Programs that write as they go leave the count at zero.
    let records = if declared == 0 { records } else { &records[..declared] };
    let corners = records.iter().flat_map(|record| record[12..48].as_chunks::<12>().0);
    let point = |bytes: &[u8; 12]| {
        Vec3::from_array(std::array::from_fn(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])))
            .as_dvec3()
    };
    Ok(corners.map(point).collect())
}

fn from_text(text: &str) -> Result<Vec<DVec3>> {
    let mut vertices = Vec::new();
    let mut facet_start = None;
    for (number, line) in text::lines(text) {
        let at_line = |error: Error| error.at(format!("line {number}"));
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            match word.to_ascii_lowercase().as_str() {
                // The rest of the line is a name, which may hold any word.
                "solid" | "endsolid" if !line.to_ascii_lowercase().contains("endloop") => break,
                "vertex" => {
                    facet_start.get_or_insert(vertices.len());
                    vertices.push(text::point(&mut words).map_err(at_line)?);
                }
                "endloop" | "endfacet" | "end" => {
                    let corners = facet_start.take().map_or(3, |start| vertices.len() - start);
                    if corners != 3 {
                        return Err(at_line(Error::new(
                            format!("a facet has {corners} corners, not 3"),
                            EXPORT_AGAIN,
                        )));
                    }
                }
                _ => {}
            }
        }
    }
    match facet_start {
        Some(_) => Err(Error::new("it is cut off in the middle of a facet", EXPORT_AGAIN)),
        None => Ok(vertices),
    }
}
