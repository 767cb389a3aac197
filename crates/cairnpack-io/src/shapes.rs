//! Parts and containers, from whichever kind of file holds them.

use std::path::Path;

use cairnpack_core::reading::{Bodies, ContainerIs};
use cairnpack_core::repair::{bodies, cavity, mend};
use cairnpack_core::request::HeldShape;
use cairnpack_core::{Error, Geometry, Result, Shape, Unit};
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

/// The parts to pour for a shape that was read: itself, unless its bodies lie apart.
pub fn separate(mut file: ShapeFile, are: Option<Bodies>) -> Result<Vec<ShapeFile>> {
    let apart = match &file.shape.geometry {
        Geometry::Mesh { vertices, triangles } if are != Some(Bodies::One) => {
            bodies(&Mesh::from_arrays(vertices, triangles))
        }
        _ => None,
    };
    let Some(bodies) = apart else { return Ok(vec![file]) };
    let count = bodies.len();
    if are.is_none() {
        let [x, y, z] = bodies[count - 1].bounds().centre().to_array().map(|own| own as f32);
        return Err(Error::new(
            format!("it holds {count} bodies that lie apart, the smallest around ({x}, {y}, {z})"),
            "pour each as a part with --bodies mixture, or all as one rigid part with --bodies one",
        ));
    }
    file.notes.push(format!("its {count} bodies are a mixture, numbered from the largest"));
    let part = |(number, body): (usize, Mesh)| ShapeFile {
        shape: Shape::new(format!("{} {number}", file.shape.name), body.into()),
        unit: file.unit,
        notes: std::mem::take(&mut file.notes),
    };
    Ok((1..).zip(bodies).map(part).collect())
}

fn take(held: &HeldShape, solidify: Solidify) -> Result<ShapeFile> {
    input::guarded(Path::new(&held.to_string()), || match held {
        HeldShape::Json(name, text) => part_json::parse(text, name, solidify),
        HeldShape::Mesh(name, unit, raw) => solid(name, *unit, raw, solidify),
    })
}

fn solid(name: &str, unit: Option<Unit>, raw: &Mesh, solidify: Solidify) -> Result<ShapeFile> {
    let (mesh, notes) = solidify(raw)?;
    Ok(ShapeFile { shape: Shape::new(name, mesh.into()), unit, notes })
}

fn read(path: &Path, solidify: Solidify, fit: Fit) -> Result<ShapeFile> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let solid = |raw: Mesh, unit| solid(&name, unit, &raw, solidify);
    input::guarded(path, || match files::extension(path).as_str() {
        "stl" => match stl::read(path)? {
            Stl { mesh, doubt: None } => solid(mesh, None),
            Stl { mesh, doubt: Some(doubt) } => match solid(mesh, None) {
                Ok(file) => Ok(ShapeFile { notes: [vec![doubt], file.notes].concat(), ..file }),
                Err(error) => {
                    Err(Error::new(format!("{doubt}, and {}", error.cause()), stl::EXPORT_AGAIN))
                }
            },
        },
        "obj" => solid(input::text(path, SizeLimit::MESH, obj::parse)?, None),
        "3mf" => {
            let build = three_mf::read(path)?;
            let file = solid(build.mesh, Some(build.unit))?;
            Ok(ShapeFile { notes: [build.notes, file.notes].concat(), ..file })
        }
        "step" | "stp" => solid(step::read(path)?, Some(Unit::Millimetre)),
        "json" => {
            input::text(path, SizeLimit::MESH, |text| part_json::parse(text, &name, solidify))
        }
        "dxf" | "svg" => parts::read(path, fit, &crate::Reading::default())
            .and_then(crate::PartsFile::into_single),
        _ => Err(Error::new(
            "this is neither a shape word nor a kind of file that holds a part",
            "name an .stl, .obj, .3mf, .svg, .dxf or .json file, or use a word such as cube:16mm",
        )),
    })
}
