//! SVG drawings in, and sheets to cut out.
//!
//! usvg would do most of the reading, but in 32 bits and with every arc turned into Béziers.

mod cascade;
mod context;
mod css;
mod document;
mod figures;
mod fill;
mod lettering;
mod page;
mod path_data;
mod read;
mod selector;
mod space;
mod style;
mod values;
mod write;

use std::path::Path;

use cairnpack_core::Result;
pub use write::encode;

use crate::assemble::{DrawnIn, Sketch};
use crate::input::{self, SizeLimit};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
/// The attribute that labels the figures of our own files.
const LABEL: &str = "data-cairnpack";

/// The curves that show in a file.
pub fn read(path: &Path, drawn_in: Option<DrawnIn>) -> Result<Sketch> {
    input::text(path, SizeLimit::DRAWING, |text| read::parse(text, drawn_in))
}
