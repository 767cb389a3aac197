//! Which encoder a layout goes to, and into which files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cairnpack_core::{Error, Layout, Placement, Result, Shape, polygon};

use crate::landscape::Landscape;
use crate::particles::{csv, lammps, xyz};
use crate::{Overlay, dxf, files, layout_json, picture, surfaces, svg, viewer};

const DISC_SIDES: usize = 64;

#[derive(Clone, Copy)]
enum Format {
    Csv,
    Dxf,
    Html,
    Json,
    Lammps,
    Mesh,
    Png,
    Svg,
    Xyz,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        match files::extension(path).as_str() {
            "dxf" => Ok(Self::Dxf),
            "html" => Ok(Self::Html),
            "json" => Ok(Self::Json),
            "png" => Ok(Self::Png),
            "svg" => Ok(Self::Svg),
            "csv" => Ok(Self::Csv),
            "lmp" | "data" | "lammps" => Ok(Self::Lammps),
            "xyz" | "extxyz" => Ok(Self::Xyz),
            _ if surfaces::writes(path) => Ok(Self::Mesh),
            _ => Err(Error::new(
                "the extension names no format to write",
                "end it in .json, .html, .stl, .obj, .glb, .vtp, .xyz, .lmp, .csv, .svg, .dxf or .png",
            )),
        }
    }
}

/// Whether a layout shows parts on stock, rather than a pile or a scene.
fn is_for_cutting(layout: &Layout) -> bool {
    let command = layout.provenance.as_ref().and_then(|provenance| provenance.command());
    layout.dimension == 2 && !matches!(command, Some("pour" | "scatter"))
}

/// Checks that [`export`] could write to `path`, so that long work isn't done in vain.
///
/// # Errors
/// If the extension names no format, or the folder is missing or can't be written to.
pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let checked = Format::of(path).and_then(|_| files::check_writable(path));
    checked.map_err(|error| error.in_file(path.display()))
}

/// Checks that the format of `path` can hold a layout's shapes, whether or not it has bodies yet.
pub fn check_format(layout: &Layout, path: &Path) -> Result<()> {
    let checked = match Format::of(path) {
        Ok(Format::Dxf) => dxf::require_flat(layout),
        Ok(Format::Lammps) => lammps::require_balls(layout),
        _ => Ok(()),
    };
    checked.map_err(|error| error.in_file(path.display()))
}

/// Writes a layout in the format that the extension names, whole or not at all, and returns the
/// paths of its files.
///
/// | Extension | Holds |
/// |---|---|
/// | `.json` | the layout |
/// | `.png` | its picture |
/// | `.html` | the viewer |
/// | `.svg`, `.dxf` | the paths to cut; the `.svg` of a pile is its picture |
/// | `.stl`, `.obj`, `.glb`, `.vtp` | its bodies as triangles; the `.glb` of scattered objects has stand-in meshes |
/// | `.xyz`, `.lmp` | its bodies for OVITO, or its balls for LAMMPS |
/// | `.csv` | a row for each body |
///
/// Each sheet gets its own file to cut from, and its own `.xyz` or `.lmp`: `cut.svg` if there is
/// one, else `cut-1.svg`, `cut-2.svg` and so on.
///
/// # Errors
/// If the layout is malformed, the extension names no format that can hold it, or a file can't be
/// written.
pub fn export(layout: &Layout, path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let path = path.as_ref();
    if Landscape::suits(layout) && Landscape::writes(path) {
        return Landscape::of(layout)?.write(path).map(|()| vec![path.to_owned()]);
    }
    layout.validate()?;
    if surfaces::writes(path) {
        let options = surfaces::MeshOptions::default();
        return surfaces::write(layout, Vec::new, &options, path).map(|_| vec![path.to_owned()]);
    }
    let whole = |bytes| vec![(path.to_owned(), bytes)];
    let encoded = Format::of(path).and_then(|format| match format {
        Format::Csv => csv::encode(layout).map(whole),
        Format::Dxf => by_sheet(&in_cutting_order(layout), path, dxf::encode),
        Format::Lammps => by_sheet(layout, path, lammps::encode),
        Format::Xyz => by_sheet(layout, path, xyz::encode),
        Format::Mesh => unreachable!("a mesh is streamed, above"),
        Format::Html => viewer::encode(layout).map(whole),
        Format::Json => layout_json::encode(layout).map(whole),
        Format::Png => picture::png(layout).map(whole),
        Format::Svg if is_for_cutting(layout) => {
            by_sheet(&in_cutting_order(layout), path, svg::encode)
        }
        Format::Svg => picture::svg(layout).map(whole),
    });
    let encoded = encoded.map_err(|error| error.in_file(path.display()))?;
    files::write_all(&encoded)?;
    Ok(encoded.into_iter().map(|(path, _)| path).collect())
}

/// Draws a layout with its container, all sheets in one `.png` or `.svg`, whole or not at all.
///
/// # Errors
/// If the layout is malformed, the extension names no picture, or the file can't be written.
pub fn export_picture(layout: &Layout, path: impl AsRef<Path>) -> Result<()> {
    if Landscape::suits(layout) {
        let landscape = Landscape::of(layout)?;
        let (png, svg) = (picture::aerial::png, picture::aerial::svg);
        return draw(layout, path.as_ref(), |_| png(&landscape), |_| svg(&landscape));
    }
    draw(layout, path.as_ref(), picture::png, picture::svg)
}

/// The same, or the viewer (`.html`), with an overlay.
pub fn export_overlaid(layout: &Layout, overlay: &Overlay, path: &Path) -> Result<()> {
    if viewer::is_viewer(path) {
        return viewer::export_overlaid(layout, overlay, path);
    }
    draw(layout, path, |layout| overlay.png(layout), |layout| overlay.svg(layout))
}

fn draw(
    layout: &Layout,
    path: &Path,
    png: impl Fn(&Layout) -> Result<Vec<u8>>,
    svg: impl Fn(&Layout) -> Result<Vec<u8>>,
) -> Result<()> {
    layout.validate()?;
    let drawn = match Format::of(path) {
        Ok(Format::Png) => png(layout),
        Ok(Format::Svg) => svg(layout),
        _ => Err(Error::new("the extension names no picture", "end it in .png or .svg")),
    };
    drawn.and_then(|bytes| files::write(path, &bytes)).map_err(|e| e.in_file(path.display()))
}

fn by_sheet(
    layout: &Layout,
    path: &Path,
    encode: fn(&Layout, usize) -> Result<Vec<u8>>,
) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let sheets: BTreeSet<usize> = layout.placements.iter().map(|body| body.sheet).collect();
    if sheets.len() <= 1 {
        return Ok(vec![(path.into(), encode(layout, sheets.first().copied().unwrap_or(0))?)]);
    }
    (1..).zip(sheets).map(|(n, sheet)| Ok((numbered(path, n), encode(layout, sheet)?))).collect()
}

/// A part in a hole must be cut before the hole is, and its outline encloses the less area.
fn in_cutting_order(layout: &Layout) -> Layout {
    let within_outline = |shape: &Shape| {
        let rings = polygon::rings(&shape.geometry, DISC_SIDES);
        rings.first().map_or(0.0, |outline| polygon::signed_area(outline))
    };
    let mut ordered = layout.clone();
    if layout.dimension == 2 {
        let areas: Vec<f64> = layout.shapes.iter().map(within_outline).collect();
        let area = |body: &Placement| areas[body.shape] * body.scale * body.scale;
        ordered.placements.sort_by(|a, b| area(a).total_cmp(&area(b)));
    }
    ordered
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// The path that [`export`] to `path` would give the sheet with the number that ends `other`.
pub fn sheet_path_like(path: &Path, other: &Path) -> Option<PathBuf> {
    let by_sheet =
        matches!(Format::of(path).ok()?, Format::Dxf | Format::Lammps | Format::Svg | Format::Xyz);
    let number = other.file_stem()?.to_string_lossy().rsplit_once('-')?.1.parse().ok()?;
    (by_sheet && number > 0).then(|| numbered(path, number))
}

/// The files that exist under names that [`export`] to `path` may give to sheets.
pub fn existing_sheets(path: &Path) -> Vec<PathBuf> {
    let entries = files::folder_of(path).read_dir().into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| sheet_path_like(path, &entry.path()));
    names.collect::<BTreeSet<_>>().into_iter().filter(|sheet| sheet.exists()).collect()
}
