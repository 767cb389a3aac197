//! Parts and containers, from whichever kind of file holds them.

use std::path::Path;

use cairnpack_core::repair::{ContainerIs, cavity, mend};
use cairnpack_core::request::HeldShape;
use cairnpack_core::{Error, Result, Shape, Unit};
use cairnpack_geom::mesh::Mesh;

use crate::contents::{ShapeFile, Solidify};
use crate::input::{self, SizeLimit};
use crate::stl::{self, Stl};
use crate::{Fit, files, obj, part_json, parts, step, three_mf};

/// Reads an STL, OBJ, 3MF or JSON part, or a drawing of one part, chosen by the extension.
pub fn read_shape(path: &Path) -> Result<ShapeFile> {
    read(path, &mend, Fit::Around)
}

/// Reads the space inside a container. A mesh may be that space, or the bin around it.
pub fn read_container(path: &Path, is: Option<ContainerIs>) -> Result<ShapeFile> {
    read(path, &|raw| cavity(raw, is), Fit::Within)
}

/// Mends a part that a program holds, as if it were read from a file.
pub fn take_shape(held: &HeldShape) -> Result<ShapeFile> {
    take(held, &mend)
}

/// The same for a container.
pub fn take_container(held: &HeldShape, is: Option<ContainerIs>) -> Result<ShapeFile> {
    take(held, &|raw| cavity(raw, is))
}

fn take(held: &HeldShape, solidify: Solidify) -> Result<ShapeFile> {
    input::guarded(Path::new(&held.to_string()), || match held {
        HeldShape::Json(name, text) => part_json::parse(text, name, solidify),
        HeldShape::Mesh(name, unit, raw) => {
            let (mesh, notes) = solidify(raw)?;
            Ok(ShapeFile { shape: Shape::new(name, mesh.into()), unit: *unit, notes })
        }
    })
}

fn read(path: &Path, solidify: Solidify, fit: Fit) -> Result<ShapeFile> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let solid = |raw: Mesh| -> Result<ShapeFile> {
        let (mesh, notes) = solidify(&raw)?;
        Ok(ShapeFile { shape: Shape::new(name.clone(), mesh.into()), unit: None, notes })
    };
    input::guarded(path, || match files::extension(path).as_str() {
        "stl" => stl::read(path).and_then(|Stl { mesh, doubt }| match (solid(mesh), doubt) {
            (Ok(file), doubt) => {
                Ok(ShapeFile { notes: doubt.into_iter().chain(file.notes).collect(), ..file })
            }
            (Err(error), Some(doubt)) => Err(Error::new(
                format!("{doubt}, and {}", error.cause()),
                "export or copy the part again",
            )),
            (error, None) => error,
        }),
        "obj" => input::text(path, SizeLimit::MESH, obj::parse).and_then(solid),
        "3mf" => three_mf::read(path).and_then(|build| {
            let ShapeFile { shape, notes, .. } = solid(build.mesh)?;
            Ok(ShapeFile { shape, unit: Some(build.unit), notes: [build.notes, notes].concat() })
        }),
        "step" | "stp" => step::read(path)
            .and_then(solid)
            .map(|file| ShapeFile { unit: Some(Unit::Millimetre), ..file }),
        "json" => {
            input::text(path, SizeLimit::MESH, |text| part_json::parse(text, &name, solidify))
        }
        "dxf" | "svg" => parts::read(path, fit).and_then(crate::PartsFile::into_single),
        _ => Err(Error::new(
            "this is neither a shape word nor a kind of file that holds a part",
            "name an .stl, .obj, .3mf, .svg, .dxf or .json file, or use a word such as cube:16mm",
        )),
    })
}
