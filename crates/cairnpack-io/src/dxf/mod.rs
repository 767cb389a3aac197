//! DXF drawings, text and binary, from R12 to 2018.
//!
//! The `dxf` crate (0.6) is not used. It refuses files that start with a blank line, end their lines
//! in CR or are in UTF-16, and its entities keep no line numbers for our errors to name.

mod blocks;
mod clips;
mod document;
mod entities;
mod fit_points;
mod lettering;
mod palette;
mod planes;
mod records;
mod skeleton;
mod view;
mod write;

use std::path::Path;

use cairnpack_core::{Error, Result};
pub use write::{encode, require_flat};

use crate::assemble::{DrawnIn, Sketch};
use crate::input::{self, SizeLimit};

/// The visible curves of a file's model space.
pub fn read(path: &Path, drawn_in: Option<DrawnIn>) -> Result<Sketch> {
    let mut bytes = input::read(path, SizeLimit::DRAWING)?;
    if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        bytes = crate::text::decode(&bytes).into_owned().into_bytes();
    }
    let document = document::Document::parse(&bytes)?;
    if document.has_paper && document.model.entities.is_empty() {
        return Err(Error::new(
            "all its lines are in paper space",
            "move the parts to model space",
        ));
    }
    blocks::sketch(&document, drawn_in)
}

/// The application whose extended data labels the entities of our own files.
const APPLICATION: &str = "CAIRNPACK";

/// The values of `$INSUNITS` that name a unit of ours.
const UNITS: [(i64, cairnpack_core::Unit); 6] = {
    use cairnpack_core::Unit::{Centimetre, Foot, Inch, Metre, Micrometre, Millimetre};
    [(1, Inch), (2, Foot), (4, Millimetre), (5, Centimetre), (6, Metre), (13, Micrometre)]
};
