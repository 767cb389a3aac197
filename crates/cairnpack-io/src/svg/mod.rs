//! SVG drawings in, and sheets to cut out.
//!
//! usvg would do most of the reading, but in 32 bits and with every arc turned into Béziers.

mod cascade;
mod document;
mod figures;
mod fill;
mod path_data;
mod read;
mod space;
mod style;
mod write;

use std::path::Path;

use cairnpack_core::Result;
pub use write::encode;

use crate::Sketch;
use crate::input::{self, SizeLimit};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";

/// The curves that show in a file.
pub fn read(path: &Path) -> Result<Sketch> {
    input::text(path, SizeLimit::DRAWING, read::parse)
}
