//! Flat parts and remnants, from whichever kind of file holds them.

use std::path::Path;

use cairnpack_core::mesh::mend;
use cairnpack_core::{Error, Result, Shape, Unit};

use crate::input::{self, SizeLimit};
use crate::{Fit, ShapeFile, assemble, dxf, files, jagua, part_json, svg};

/// The parts that a file holds.
#[derive(Clone, Debug)]
pub struct PartsFile {
    /// At least one, in the file's own unit and coordinates, with y up.
    pub parts: Vec<FilePart>,
    /// That unit, if the file names it.
    pub unit: Option<Unit>,
    /// The height of the strip, if the file describes a whole job.
    pub strip: Option<f64>,
    /// The least distance between parts, if such a job asks for one.
    pub spacing: Option<f64>,
    /// What had to be mended or left out.
    pub notes: Vec<String>,
}

/// A part, with what its file asks for it.
#[derive(Clone, Debug)]
pub struct FilePart {
    /// The part.
    pub shape: Shape,
    /// How many are wanted; 1 unless the file says.
    pub quantity: usize,
    /// The turns that it may take, in degrees; `None` if the file doesn't limit them.
    pub rotations: Option<Vec<f64>>,
}

impl From<Shape> for FilePart {
    fn from(shape: Shape) -> Self {
        Self { shape, quantity: 1, rotations: None }
    }
}

impl From<ShapeFile> for PartsFile {
    fn from(file: ShapeFile) -> Self {
        Self {
            parts: vec![file.shape.into()],
            unit: file.unit,
            strip: None,
            spacing: None,
            notes: file.notes,
        }
    }
}

impl PartsFile {
    /// Its only part.
    pub(crate) fn into_single(self) -> Result<ShapeFile> {
        match <[FilePart; 1]>::try_from(self.parts) {
            Ok([part]) => Ok(ShapeFile { shape: part.shape, unit: self.unit, notes: self.notes }),
            Err(parts) => Err(Error::new(
                format!("it holds {} outlines, and one is needed here", parts.len()),
                "save the one that you mean in a file of its own, or hide the others' layers",
            )),
        }
    }
}

/// Reads the parts of a drawing or a JSON file, chosen by the extension. The polygon of each
/// encloses its curves.
pub fn read_parts(path: &Path) -> Result<PartsFile> {
    input::guarded(path, || read(path, Fit::Around))
}

/// Reads a piece of stock: exactly one part, whose polygon lies inside its curves.
pub fn read_remnant(path: &Path) -> Result<PartsFile> {
    input::guarded(path, || read(path, Fit::Within)?.into_single().map(PartsFile::from))
}

pub(crate) fn read(path: &Path, fit: Fit) -> Result<PartsFile> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    match files::extension(path).as_str() {
        "json" => input::text(path, SizeLimit::DRAWING, |text| match text {
            text if jagua::is_instance(text) => jagua::parse(text, &name),
            text => Ok(part_json::parse(text, &name, &mend)?.into()),
        }),
        "dxf" => assemble(dxf::read(path)?, &name, fit),
        "svg" => assemble(svg::read(path)?, &name, fit),
        _ => Err(Error::new(
            "this is neither a shape word nor a kind of file that holds flat parts",
            "name a .dxf, .svg or .json file, or use a word such as rect:40x20mm",
        )),
    }
}
