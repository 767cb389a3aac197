//! SVG in and out.

mod faults;
mod geometry;
mod painting;
mod styles;
mod writing;

use std::path::{Path, PathBuf};

use cairnpack_core::drawing::{self, Role};
use cairnpack_core::{Geometry, Result, Shape};
use cairnpack_geom::Bounds;
use cairnpack_io::{PartsFile, read_parts};

const SPACES: &str = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
    xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#;

fn read_bytes(bytes: impl AsRef<[u8]>) -> Result<PartsFile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.SVG");
    std::fs::write(&path, bytes).unwrap();
    read_parts(&path)
}

/// A page 200 by 100 mm, in millimetres.
fn page(content: &str) -> String {
    format!("<svg {SPACES} width='200mm' height='100mm' viewBox='0 0 200 100'>\n{content}</svg>")
}

fn read(content: &str) -> PartsFile {
    read_bytes(page(content)).unwrap_or_else(|error| panic!("{content}: {error}"))
}

fn area(file: &PartsFile) -> f64 {
    file.parts.iter().map(|part| part.shape.area()).sum()
}

fn paths(shape: &Shape, role: Role) -> impl Iterator<Item = &drawing::Path> {
    shape.drawing.as_ref().unwrap().paths.iter().filter(move |path| path.role == role)
}

/// Left, bottom, right and top of all outlines.
fn extent(file: &PartsFile) -> [f64; 4] {
    let outlines = file.parts.iter().flat_map(|part| paths(&part.shape, Role::Outline));
    let bounds = Bounds::of(outlines.flat_map(|path| path.flattened(1e-5)).map(|p| p.extend(0.0)));
    [bounds.low.x, bounds.low.y, bounds.high.x, bounds.high.y]
}

#[track_caller]
fn assert_near(found: f64, expected: f64, case: &str) {
    assert!((found - expected).abs() <= 1e-4, "{found} is not {expected}: {case}");
}

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[test]
fn other_peoples_drawings_have_the_parts_that_other_libraries_find() {
    let folder = in_checkout("../shared/data/public/drawings");
    let Ok(lines) = std::fs::read_to_string(folder.join("expected.jsonl")) else {
        return eprintln!("skipped: {} is absent", folder.display());
    };
    for line in lines.lines().filter(|line| line.contains(".svg")) {
        let expected: serde_json::Value = serde_json::from_str(line).unwrap();
        let name = expected["file"].as_str().unwrap();
        let file = read_parts(&folder.join(name)).unwrap();
        let shapes = || file.parts.iter().map(|part| &part.shape);
        assert_eq!(expected["top_level_parts"], file.parts.len(), "{name}");
        // Where loops cross, the reference knows only the outlines.
        let (found, key) = if expected["touching_or_crossing"] == 0 {
            let holes = shapes().map(|shape| match &shape.geometry {
                Geometry::Polygon { holes, .. } => holes.len(),
                _ => 0,
            });
            assert_eq!(expected["holes"], holes.sum::<usize>(), "{name}");
            (area(&file), "net_area")
        } else {
            let within = |path: &drawing::Path| {
                path.curves().map(|curve| curve.swept_area(glam::DVec2::ZERO)).sum::<f64>().abs()
            };
            (shapes().flat_map(|shape| paths(shape, Role::Outline)).map(within).sum(), "outer_area")
        };
        let ratio = found / expected[key].as_f64().unwrap();
        println!("{name}: {ratio:.6} of the {key}; {:?}", file.notes);
        assert!((ratio - 1.0).abs() < 0.005, "{name}: {ratio}");
    }
}
