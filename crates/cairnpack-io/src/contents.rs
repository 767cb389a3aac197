//! What a file of shapes or of flat parts holds.

use cairnpack_core::{Error, Result, Shape, Unit};

use cairnpack_geom::mesh::Mesh;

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

/// A shape as a file gave it.
#[derive(Clone, Debug)]
pub struct ShapeFile {
    /// The shape, in the file's own unit.
    pub shape: Shape,
    /// That unit, if the file names it.
    pub unit: Option<Unit>,
    /// What had to be mended.
    pub notes: Vec<String>,
}

/// Makes a solid of a file's triangles, with notes on what that took.
pub type Solidify<'a> = &'a dyn Fn(&Mesh) -> Result<(Mesh, Vec<String>)>;
