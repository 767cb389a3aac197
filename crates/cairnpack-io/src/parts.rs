//! Flat parts and remnants, from whichever kind of file holds them.

use std::path::Path;

use cairnpack_core::repair::mend;
use cairnpack_core::{Error, Result};

use crate::contents::PartsFile;
use crate::input::{self, SizeLimit};
use crate::{Fit, assemble, dxf, files, jagua, part_json, svg};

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
