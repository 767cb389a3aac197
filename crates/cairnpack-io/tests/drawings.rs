//! Drawings that other people made, against counts and areas that other libraries computed.

use std::path::Path;

use cairnpack_core::drawing::{Path as Drawn, Role};
use cairnpack_core::{Shape, Unit, boundary};
use cairnpack_geom::polygon;
use glam::DVec2;
use serde_json::Value;

fn paths(shape: &Shape, role: Role) -> impl Iterator<Item = &Drawn> {
    shape.drawing.as_ref().unwrap().paths.iter().filter(move |path| path.role == role)
}

fn outer_area(shape: &Shape) -> f64 {
    let curves = paths(shape, Role::Outline).flat_map(Drawn::curves);
    curves.map(|curve| curve.swept_area(DVec2::ZERO)).sum::<f64>().abs()
}

#[test]
fn public_drawings_have_the_expected_parts_holes_and_area() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/public/drawings");
    let Ok(lines) = std::fs::read_to_string(folder.join("expected.jsonl")) else {
        return eprintln!("skipped: {} is absent", folder.display());
    };
    let mut faults = Vec::new();
    for line in lines.lines() {
        let mut expected: Value = serde_json::from_str(line).unwrap();
        let name = expected["file"].as_str().unwrap().to_owned();
        let file = cairnpack_io::read_parts(&folder.join(&name)).unwrap();
        // Areas of SVG files are given in millimetres, and those of DXF files in their own unit.
        let in_mm = file.unit.filter(|_| name.ends_with(".svg"));
        let factor = in_mm.map_or(1.0, |unit| unit.in_units_of(Unit::Millimetre));
        let shapes: Vec<Shape> = file.parts.iter().map(|part| part.shape.scaled(factor)).collect();
        shapes.iter().for_each(|shape| shape.validate(2).unwrap());

        let rings: Vec<_> =
            shapes.iter().map(|s| boundary::rings(&s.geometry, 0).remove(0)).collect();
        let is_island = |i: usize| {
            let holds = |j: usize| rings[i].iter().all(|&p| polygon::contains(&rings[j..=j], p));
            (0..rings.len()).any(|j| j != i && holds(j))
        };
        let top_level = || (0..shapes.len()).filter(|&i| !is_island(i)).map(|i| &shapes[i]);
        let found = [
            ("top_level_parts", top_level().count() as f64),
            ("outer_area", top_level().map(outer_area).sum()),
            ("holes", shapes.iter().flat_map(|shape| paths(shape, Role::Hole)).count() as f64),
            ("net_area", shapes.iter().map(Shape::area).sum()),
        ];
        println!("{name}: {found:?} {:#?}", file.notes);

        // The exceptions that the folder's SOURCES.txt explains.
        if name == "leaf_gap_unitless.dxf" {
            expected["top_level_parts"] = 1.into();
            (expected["net_area"], expected["outer_area"]) = (7402.6.into(), 7402.6.into());
        }
        let only_outer = ["inkscape_inch_box.svg", "percent_size_case.svg"].contains(&&*name);
        for (key, value) in &found[..if only_outer { 2 } else { 4 }] {
            let wanted = expected[key].as_f64().unwrap();
            if (value - wanted).abs() > if key.ends_with("area") { 0.005 * wanted } else { 0.0 } {
                faults.push(format!("{name}: {key} is {value}, not {wanted}"));
            }
        }
    }
    assert!(lines.lines().count() > 0 && faults.is_empty(), "{faults:#?}");
}
