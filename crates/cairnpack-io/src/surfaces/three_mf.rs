//! 3MF: an object for each shape, and an item of the build for each body.

use std::io::{BufWriter, Result, Seek, Write};

use cairnpack_core::Unit;
use cairnpack_core::markup::escape;
use glam::DAffine3;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Model;

const HEAD: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
const TYPES: &str = "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">\
    <Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\
    <Default Extension=\"model\" ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/></Types>";
const RELATIONSHIPS: &str = "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\
    <Relationship Target=\"/3D/3dmodel.model\" Id=\"rel0\" \
    Type=\"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel\"/></Relationships>";

pub fn write(model: &Model, out: &mut (impl Write + Seek)) -> Result<()> {
    // A fixed date keeps the bytes the same.
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let mut archive = ZipWriter::new(out);
    for (name, content) in [("[Content_Types].xml", TYPES), ("_rels/.rels", RELATIONSHIPS)] {
        archive.start_file(name, options)?;
        write!(archive, "{HEAD}{content}")?;
    }
    archive.start_file("3D/3dmodel.model", options)?;
    let mut buffered = BufWriter::new(&mut archive);
    write_model(model, &mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    archive.finish().map(drop).map_err(Into::into)
}

fn write_model(model: &Model, out: &mut impl Write) -> Result<()> {
    let unit = match model.layout.units {
        Some(Unit::Micrometre) => "micron",
        Some(Unit::Centimetre) => "centimeter",
        Some(Unit::Metre) => "meter",
        Some(Unit::Inch) => "inch",
        Some(Unit::Foot) => "foot",
        _ => "millimeter",
    };
    let space = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02";
    writeln!(out, "{HEAD}<model unit=\"{unit}\" xmlns=\"{space}\">\n<resources>")?;
    for (id, form) in (1..).zip(&model.forms) {
        writeln!(
            out,
            "<object id=\"{id}\" type=\"model\" name=\"{}\"><mesh><vertices>",
            escape(&form.name)
        )?;
        for corner in &form.mesh.vertices {
            writeln!(out, "<vertex x=\"{}\" y=\"{}\" z=\"{}\"/>", corner.x, corner.y, corner.z)?;
        }
        writeln!(out, "</vertices><triangles>")?;
        for [a, b, c] in &form.mesh.triangles {
            writeln!(out, "<triangle v1=\"{a}\" v2=\"{b}\" v3=\"{c}\"/>")?;
        }
        writeln!(out, "</triangles></mesh></object>")?;
    }
    writeln!(out, "</resources>\n<build>")?;
    for piece in &model.pieces {
        let map = DAffine3::from_scale_rotation_translation(
            piece.scale,
            piece.rotation,
            piece.translation,
        );
        let numbers = map.to_cols_array().map(|own| format!("{:?}", own + 0.0)).join(" ");
        writeln!(out, "<item objectid=\"{}\" transform=\"{numbers}\"/>", piece.form + 1)?;
    }
    writeln!(out, "</build>\n</model>")
}
