//! DXF in and out, and the assembly of parts, on drawings whose answers are known.

mod assembly;
mod furniture;
mod material;
mod reading;
mod round_trips;
mod writing;

use cairnpack_core::drawing::{Path, Role};
use cairnpack_core::metrics::Metrics;
use cairnpack_core::request::Length;
use cairnpack_core::{Result, Shape, Unit, boundary};
use cairnpack_geom::polygon::{self, distance_to_edge};
use cairnpack_io::{PartsFile, Reading};
use glam::DVec2;

/// A file from group codes and values between spaces, for each section.
fn dxf(sections: &[(&str, &str)]) -> String {
    let sections =
        sections.iter().map(|(name, tags)| format!("0 SECTION 2 {name} {tags} 0 ENDSEC "));
    let words = sections.collect::<String>() + "0 EOF";
    words.split_whitespace().flat_map(|word| [word, "\n"]).collect()
}

fn read_with(
    bytes: impl AsRef<[u8]>,
    read: impl Fn(&std::path::Path) -> Result<PartsFile>,
) -> Result<PartsFile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.DXF");
    std::fs::write(&path, bytes).unwrap();
    read(&path)
}

/// Reads a file, and checks that each polygon is valid and encloses its curves.
fn read(bytes: impl AsRef<[u8]>) -> Result<PartsFile> {
    let file = read_with(bytes, cairnpack_io::read_parts)?;
    for shape in file.parts.iter().map(|part| &part.shape) {
        shape.validate(2).unwrap();
        let rings = boundary::rings(&shape.geometry, 0);
        for point in paths(shape).iter().flat_map(|path| path.flattened(1e-4)) {
            assert!(polygon::contains(&rings, point) || distance(&rings, point) < 1e-7, "{point}");
        }
    }
    Ok(file)
}

fn entities(tags: &str) -> Result<PartsFile> {
    read(dxf(&[("ENTITIES", tags)]))
}

/// Reads entities in millimetres with `--layer` rules, and perhaps `--join`.
fn told(tags: &str, rules: &[&str], join: Option<f64>) -> Result<PartsFile> {
    let rules = rules.iter().map(|rule| rule.parse().unwrap()).collect();
    let reading =
        Reading::new(rules, None, join.map(|own| Length(own, None)), Some(Unit::Millimetre));
    read_with(dxf(&[("ENTITIES", tags)]), |path| cairnpack_io::read_parts_with(path, &reading))
}

/// The width and height of each part's polygon, to a tenth.
fn sizes(file: &PartsFile) -> Vec<[f64; 2]> {
    let size = |shape: &Shape| Metrics::of(&shape.geometry, 2).bounds.size().truncate();
    file.parts.iter().map(|part| ((size(&part.shape) * 10.0).round() / 10.0).to_array()).collect()
}

/// How many holes other parts may be nested in.
fn free_holes(shape: &Shape) -> usize {
    boundary::rings(&shape.geometry, 0).len() - 1
}

fn distance(rings: &[polygon::Ring], point: DVec2) -> f64 {
    let edges = rings.iter().flat_map(|ring| polygon::edges(ring));
    edges.map(|edge| distance_to_edge(point, edge)).fold(f64::MAX, f64::min)
}

fn paths(shape: &Shape) -> &[Path] {
    &shape.drawing.as_ref().unwrap().paths
}

fn roles(shape: &Shape) -> Vec<Role> {
    paths(shape).iter().map(|path| path.role).collect()
}

fn only(file: &PartsFile) -> &Shape {
    assert_eq!(file.parts.len(), 1, "{:?}", file.notes);
    &file.parts[0].shape
}

/// The least and greatest coordinates of the true outline.
fn extent(shape: &Shape) -> [f64; 4] {
    let points = paths(shape)[0].flattened(1e-6).into_iter();
    let (low, high) =
        (points.clone().reduce(DVec2::min).unwrap(), points.reduce(DVec2::max).unwrap());
    [low.x, low.y, high.x, high.y].map(|x| (x * 1e4).round() / 1e4)
}

fn line([x, y, to_x, to_y]: [f64; 4]) -> String {
    format!("0 LINE 10 {x} 20 {y} 11 {to_x} 21 {to_y} ")
}

fn lines(corners: &[[f64; 2]]) -> String {
    corners.windows(2).map(|p| line([p[0][0], p[0][1], p[1][0], p[1][1]])).collect()
}

fn rectangle([x, y, to_x, to_y]: [f64; 4]) -> String {
    format!(
        "0 LWPOLYLINE 70 1 10 {x} 20 {y} 10 {to_x} 20 {y} 10 {to_x} 20 {to_y} 10 {x} 20 {to_y} "
    )
}

fn circle(x: f64, y: f64, radius: f64) -> String {
    format!("0 CIRCLE 10 {x} 20 {y} 40 {radius} ")
}

#[track_caller]
fn assert_close(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-8 * wanted.abs(), "{found} is not {wanted}");
}

#[track_caller]
fn assert_noted(file: &PartsFile, words: &str) {
    assert!(file.notes.iter().any(|note| note.contains(words)), "{:?}", file.notes);
}

#[track_caller]
fn assert_refused(result: Result<PartsFile>, words: &str) {
    let message = result.map(|file| file.notes).unwrap_err().to_string();
    assert!(message.contains(words) && message.contains("part.DXF"), "{message}");
}
