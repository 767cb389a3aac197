//! Flat parts and remnants, from whichever kind of file holds them.

use std::path::Path;

use cairnpack_core::repair::mend;
use cairnpack_core::request::HeldShape;
use cairnpack_core::{Error, Result, Shape};

use crate::assemble::{Fit, Reading, assemble};
use crate::contents::{PartsFile, ShapeFile};
use crate::input::{self, SizeLimit};
use crate::{dxf, files, jagua, part_json, svg};

/// Reads the parts of a drawing or a JSON file, chosen by the extension. The polygon of each
/// encloses its curves.
pub fn read_parts(path: &Path) -> Result<PartsFile> {
    read_parts_with(path, &Reading::default())
}

/// The same, with what a user says about drawings.
pub fn read_parts_with(path: &Path, reading: &Reading) -> Result<PartsFile> {
    input::guarded(path, || read(path, Fit::Around, reading))
}

/// Takes the parts that a program holds, as if they were read from a file.
pub fn take_parts(held: &HeldShape) -> Result<PartsFile> {
    match held {
        HeldShape::Json(name, text) => {
            input::guarded(Path::new(&held.to_string()), || from_json(text, name))
        }
        HeldShape::Mesh(name, unit, mesh) => {
            let shape = Shape::new(name, mesh.clone().into());
            Ok(ShapeFile { shape, unit: *unit, notes: Vec::new() }.into())
        }
    }
}

fn from_json(text: &str, name: &str) -> Result<PartsFile> {
    match jagua::is_instance(text) {
        true => jagua::parse(text, name),
        false => Ok(part_json::parse(text, name, &mend)?.into()),
    }
}

/// Reads a piece of stock: exactly one part, whose polygon lies inside its curves.
pub fn read_remnant(path: &Path, reading: &Reading) -> Result<PartsFile> {
    input::guarded(path, || read(path, Fit::Within, reading)?.into_single().map(PartsFile::from))
}

pub(crate) fn read(path: &Path, fit: Fit, reading: &Reading) -> Result<PartsFile> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    match files::extension(path).as_str() {
        "json" => input::text(path, SizeLimit::DRAWING, |text| from_json(text, &name)),
        "dxf" => assemble(dxf::read(path, reading.drawn_in)?, &name, fit, reading),
        "svg" => assemble(svg::read(path, reading.drawn_in)?, &name, fit, reading),
        _ => Err(Error::new(
            "this is neither a shape word nor a kind of file that holds flat parts",
            "name a .dxf, .svg or .json file, or use a word such as rect:40x20mm",
        )),
    }
}
