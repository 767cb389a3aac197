//! OBJ: an object for each body, or a group for each named surface.

use std::io::{Result, Write};

use super::Model;
use crate::particles::word;
use crate::stack::FIXED_PREFIX;

/// The name that, read as an assembly, gives a body that is as fixed or as free.
fn object_name(model: &Model, body: usize) -> String {
    let name = word(&model.name(body));
    match (model.layout.placements[body].fixed, name.to_lowercase().starts_with(FIXED_PREFIX)) {
        (true, false) => format!("{FIXED_PREFIX}_{name}"),
        (false, true) => format!("body_{name}"),
        _ => name,
    }
}

pub fn write(model: &Model, out: &mut impl Write) -> Result<()> {
    writeln!(out, "# {}", model.title())?;
    let (by_body, mut first) = (model.has_only_bodies(), 1);
    for (patch, pieces) in model.patches() {
        if !by_body {
            writeln!(out, "o {0}\ng {0}", patch.name())?;
        }
        for piece in pieces {
            if let Some(body) = piece.body.filter(|_| by_body) {
                writeln!(out, "o {}", object_name(model, body))?;
            }
            model
                .vertices(piece)
                .try_for_each(|corner| writeln!(out, "v {}", model.text(corner)))?;
            for [a, b, c] in model.triangles(piece) {
                writeln!(out, "f {} {} {}", first + a, first + b, first + c)?;
            }
            first += model.mesh(piece).vertices.len() as u32;
        }
    }
    Ok(())
}
