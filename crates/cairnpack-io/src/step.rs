//! STEP. Meshing it takes a CAD kernel, which the Python package lends.

use std::path::Path;
use std::sync::OnceLock;

use cairnpack_core::{Error, Result};
use cairnpack_geom::mesh::Mesh;

use crate::input::{self, SizeLimit};
use crate::obj;

/// Turns the bytes of a STEP file into the text of an OBJ file in millimetres.
pub type StepMesher = fn(&[u8]) -> Result<String>;

static MESHER: OnceLock<StepMesher> = OnceLock::new();

/// Lets this process read STEP files. The first mesher stays.
pub fn lend_step_mesher(mesher: StepMesher) {
    MESHER.get_or_init(|| mesher);
}

/// All its solids, in millimetres.
pub fn read(path: &Path) -> Result<Mesh> {
    let bytes = input::read(path, SizeLimit::MESH)?;
    let mesher = MESHER.get().ok_or_else(|| {
        Error::new(
            "STEP is read only by cairnpack's Python package and its command",
            "get them with `pip install \"cairnpack[step]\"`, or export the part as STL or 3MF",
        )
    })?;
    obj::parse(&mesher(&bytes)?)
}
