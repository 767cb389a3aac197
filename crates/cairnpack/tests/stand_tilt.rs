//! Tilting and friction, against closed forms, known arches and compas_cra's assemblies.
//!
//! With `--nocapture` it prints the figures of docs/validation.md.

use std::path::Path;

use cairnpack::{Layout, StandOptions, StandReport, TiltAxis, Unwatched, Verdict};
use serde_json::{Value, json};

const MASONRY: f64 = 0.84;

fn ask(layout: &Layout, friction: Option<f64>, tilt_axis: Option<TiltAxis>) -> StandReport {
    let mut options = StandOptions::default();
    (options.friction, options.tilt_axis, options.margin) = (friction, tilt_axis, false);
    cairnpack::stand(layout, &options, &Unwatched).unwrap()
}

#[track_caller]
fn stands(layout: &Layout, friction: f64) -> bool {
    let verdict = ask(layout, Some(friction), None).verdict;
    assert_ne!(verdict, Verdict::Undecided);
    verdict != Verdict::Unstable
}

#[track_caller]
fn assert_tilt(case: &str, layout: &Layout, friction: Option<f64>, expected: f64, within: f64) {
    let degrees = ask(layout, friction, Some(TiltAxis::PlusY)).tilt_degrees.expect(case);
    println!("{case}: {degrees:.2} against {expected:.2}");
    assert!((degrees - expected).abs() <= within, "{case} falls at {degrees}, not {expected}");
}

/// Each shape once, on open ground.
fn layout_of(shapes: Vec<Value>, position: [f64; 3]) -> Layout {
    let place = |shape| json!({"shape": shape, "position": position});
    let placements: Vec<Value> = (0..shapes.len()).map(place).collect();
    let layout = json!({"dimension": 3, "shapes": shapes, "placements": placements});
    serde_json::from_value(layout).unwrap()
}

/// A semicircle of 36 blocks across x, with a mid-radius of 1.
fn arch(thickness: f64) -> Layout {
    let faces =
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let triangles = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat();
    let block = |index: u32| {
        let vertices = [0, 1, 2, 3, 4, 5, 6, 7].map(|corner: u32| {
            let (sin, cos) = libm::sincos(f64::from(5 * (index + corner / 4)).to_radians());
            let radius = 1.0 + thickness * (f64::from(corner % 2) - 0.5);
            [radius * cos, f64::from(corner / 2 % 2) * -0.5, radius * sin]
        });
        json!({"type": "mesh", "vertices": vertices, "triangles": triangles})
    };
    layout_of((0..36).map(block).collect(), [0.0; 3])
}

fn assembly(name: &str) -> Option<Layout> {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/public/assemblies");
    if !folder.is_dir() {
        eprintln!("skipped: there is no {}", folder.display());
        return None;
    }
    Some(cairnpack::read_stack(folder.join(format!("cra_{name}.obj"))).unwrap().layout)
}

#[test]
fn one_box_tips_and_slides_at_the_textbook_angles() {
    let tall = layout_of(vec![json!({"type": "box", "size": [2, 1, 4]})], [0.0, 0.0, 2.0]);
    assert_tilt("tipping", &tall, None, libm::atan(0.5).to_degrees(), 0.01);
    assert_tilt("sliding", &tall, Some(0.3), libm::atan(0.3).to_degrees(), 0.01);
}

#[test]
fn arches_tip_at_the_known_angles() {
    assert_tilt("arch of 0.15", &arch(0.15), Some(MASONRY), 8.3, 0.2);
    assert_tilt("arch of 0.20", &arch(0.2), Some(MASONRY), 15.9, 0.2);
}

#[test]
fn the_thinnest_arch_that_stands_is_the_known_one() {
    let (mut falls, mut holds) = (0.09, 0.13);
    while holds - falls > 2e-5 {
        let middle = f64::midpoint(falls, holds);
        if stands(&arch(middle), MASONRY) { holds = middle } else { falls = middle }
    }
    println!("thinnest arch: {holds:.4} against 0.1075");
    assert!((holds / 0.1075 - 1.0).abs() < 0.01, "{holds}");
}

#[test]
fn assemblies_fall_at_the_angles_of_compas_cra() {
    for (name, degrees) in [("cubes", 17.95), ("type-c", 65.7), ("type-d", 70.0)] {
        let Some(layout) = assembly(name) else { return };
        assert_tilt(name, &layout, Some(MASONRY), degrees, 1.0);
    }
}

#[test]
fn forces_alone_hold_wedges_upside_down() {
    for name in ["type-a", "type-b"] {
        let Some(layout) = assembly(name) else { return };
        assert_tilt(name, &layout, Some(MASONRY), 180.0, 0.0);
    }
}

#[test]
fn the_other_assemblies_stand_but_not_without_friction() {
    let cases = [("H", MASONRY), ("A", MASONRY), ("shelf", 0.9), ("snake", 0.7), ("bridge", 0.9)];
    for (name, friction) in cases {
        let Some(mut layout) = assembly(name) else { return };
        if name == "bridge" {
            let blocks = ask(&layout, Some(friction), None).blocks;
            for (placement, block) in layout.placements.iter_mut().zip(blocks).skip(11).take(5) {
                placement.mass = Some(3.51 * block.mass);
            }
        }
        assert!(stands(&layout, friction), "{name}");
        assert!(!stands(&layout, 0.0), "{name}");
    }
}
