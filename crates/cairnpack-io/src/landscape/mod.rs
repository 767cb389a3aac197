//! The files of scattered objects: their table, their GLB, and the meshes of their kinds.

mod glb;

use std::path::Path;

use cairnpack_core::landscape::{Landscape, Look, Model};
use cairnpack_core::{Error, Result};
use glam::DVec3;
pub use glb::Things;

use crate::input::{self, SizeLimit};
use crate::table::{Cell, write_rows};
use crate::{files, obj, stl};

/// Replaces a stand-in by the mesh of its file, whose name is relative to `folder`.
///
/// # Errors
/// If its `mesh` names neither a stand-in nor an STL or OBJ file that can be read.
pub fn load_mesh(look: &mut Look, folder: &Path) -> Result<()> {
    if let Some(path) = look.file().map(|file| folder.join(file)) {
        look.model = input::guarded(&path, || read_model(&path))?;
    }
    look.check()
}

/// From an STL file with z up or an OBJ file with y up, as modelling programs write them.
fn read_model(path: &Path) -> Result<Model> {
    let faces: Vec<[DVec3; 3]> = match files::extension(path).as_str() {
        "stl" => stl::read(path)?.mesh.faces().collect(),
        "obj" => {
            let mesh = input::text(path, SizeLimit::MESH, obj::parse)?;
            mesh.faces().map(|face| face.map(|p| DVec3::new(p.x, -p.z, p.y))).collect()
        }
        _ => {
            let cause = "the extension names no format of a mesh";
            return Err(Error::new(cause, "export it as .stl or .obj"));
        }
    };
    Model::stood_up(faces)
}

/// Writes a GLB of the `things`, in place of the landscape's own.
pub fn write_glb(landscape: &Landscape, things: Things, path: &Path) -> Result<()> {
    files::stream(path, |out| glb::write(landscape, things, out))
        .map_err(|error| error.in_file(path.display()))
}

/// Writes a row for each of the `things`, in place of the landscape's own.
pub fn write_csv(landscape: &Landscape, things: Things, path: &Path) -> Result<()> {
    let header = [
        "id",
        "cluster",
        "kind",
        "x",
        "y",
        "elevation",
        "radius",
        "heading",
        "normal_x",
        "normal_y",
        "normal_z",
    ];
    let rows = things().map(|thing| {
        let (DVec3 { x, y, z }, up) = (thing.position, thing.normal);
        let numbers = [x, y, z, thing.radius, thing.heading.to_degrees(), up.x, up.y, up.z];
        let name = landscape.looks[thing.kind].name.as_str();
        let names = [thing.id.into(), thing.cluster.into(), name.into()];
        names.into_iter().chain(numbers.map(Cell::from)).collect::<Vec<_>>()
    });
    let rows = [header.map(Cell::from).to_vec()].into_iter().chain(rows);
    files::stream(path, |out| write_rows(rows, out)).map_err(|error| error.in_file(path.display()))
}
