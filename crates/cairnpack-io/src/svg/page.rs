//! How large a file's page is in the real world.

use cairnpack_core::{Result, Unit};
use glam::DVec2;
use roxmltree::{Document, Node};

use super::INKSCAPE;
use super::space::{Lengths, unreadable, view_box};
use crate::assemble::DrawnIn;

const INCH: f64 = 25.4;

pub struct Page {
    /// In pixels.
    pub size: Option<DVec2>,
    /// In millimetres.
    pub pixel: f64,
    /// What had to be assumed.
    pub note: Option<String>,
}

/// How many pixels make an inch in the program that a file names, and that program.
pub fn resolution(document: &Document) -> (f64, Option<&'static str>) {
    let root = document.root_element();
    // Inkscape shows a file at its own resolution, whichever program made it first.
    if let Some(version) = root.attribute((INKSCAPE, "version")) {
        let minor = version.strip_prefix("0.").and_then(|rest| rest.get(..2)?.parse::<u8>().ok());
        let is_old = minor.is_some_and(|minor| minor < 92);
        return if is_old {
            (90.0, Some("Inkscape before 0.92"))
        } else {
            (96.0, Some("Inkscape"))
        };
    }
    let mut remarks = (document.root().children().chain(root.children().take(16)))
        .filter(|node| node.is_comment() || node.has_tag_name("title"))
        .filter_map(|node| node.text());
    let is_illustrator = remarks.clone().any(|text| text.contains("Adobe Illustrator"))
        || root.namespaces().any(|space| space.uri().contains("ns.adobe.com/AdobeIllustrator"))
        || root.has_attribute("data-name");
    if is_illustrator {
        (72.0, Some("Illustrator"))
    } else if remarks.any(|text| text == "OpenSCAD Model") {
        (INCH, Some("OpenSCAD"))
    } else {
        (96.0, None)
    }
}

impl Page {
    pub fn of(lengths: Lengths, program: Option<&str>, drawn_in: Option<DrawnIn>) -> Result<Self> {
        let (root, inch) = (lengths.node, lengths.rulers.inch);
        let (size, inner) = (size(lengths)?, view_box(root)?.map(|own| own.1));
        let Some(told) = drawn_in else {
            let note = match program {
                _ if has_true_size(root) && (inner.is_some() || inch == 96.0) => None,
                Some(name) => {
                    Some(format!("its pixels are read as {inch} to the inch, as in {name}"))
                }
                None => Some(format!(
                    "its pixels are read as {inch} to the inch; if they are not, give --drawn-in"
                )),
            };
            return Ok(Self { size, pixel: INCH / inch, note });
        };
        let (unit, count) = told.size();
        let is_in_pixels = matches!(told, DrawnIn::Dpi(_)) && !has_true_size(root);
        let size = if is_in_pixels { size } else { inner.or(size) };
        Ok(Self { size, pixel: count * unit.in_units_of(Unit::Millimetre), note: None })
    }
}

/// A side in percent, or none, follows from the `viewBox`.
fn size(lengths: Lengths) -> Result<Option<DVec2>> {
    let side = |name| match lengths.node.attribute(name) {
        Some(text) if !text.contains('%') => match lengths.of(name, Some(text), None)? {
            Some(..=0.0) => Err(unreadable(name, text, "it is not positive")),
            side => Ok(side),
        },
        _ => Ok(None),
    };
    Ok(match (side("width")?, side("height")?, view_box(lengths.node)?.map(|(_, size)| size)) {
        (Some(width), Some(height), _) => Some(DVec2::new(width, height)),
        (Some(width), None, Some(inner)) => Some(inner * (width / inner.x)),
        (None, Some(height), Some(inner)) => Some(inner * (height / inner.y)),
        (_, _, inner) => inner,
    })
}

/// Whether the page's size is in a unit of the real world.
fn has_true_size(root: Node) -> bool {
    let sides = ["width", "height"].into_iter().filter_map(|name| root.attribute(name));
    let mut sides = sides.map(|text| text.trim().to_lowercase());
    sides.any(|text| ["mm", "cm", "in", "pt", "pc"].iter().any(|unit| text.ends_with(unit)))
}
