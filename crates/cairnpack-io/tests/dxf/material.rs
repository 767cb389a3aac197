//! Material is freed only where a drawing surely cuts through.

use std::f64::consts::PI;

use cairnpack_core::drawing::Role::{Engraving, Hole, Outline};

use super::*;

fn plate() -> String {
    rectangle([0.0, 0.0, 120.0, 60.0])
}

#[test]
fn a_line_in_another_pen_frees_nothing_unless_it_is_said_to_be_cut() {
    for (pen, rules, is_cut) in [
        ("", &[][..], true),
        ("62 5", &[], false),
        ("6 HIDDEN", &[], false),
        ("8 Layer2", &[], false),
        ("8 POCKET_6MM", &[], false),
        ("8 InnerPocket", &[], false),
        ("8 Kiss-cut", &[], false),
        ("8 Holes_5mm_deep", &[], false),
        ("8 CUT 62 5", &[], true),
        ("8 IV_INTERIOR_PROFILES", &[], true),
        ("8 CenterHole", &[], true),
        ("8 Layer2", &["LAYER2=cut"], true),
        ("62 3", &["green=cut"], true),
        ("62 5", &["#00f=cut"], true),
        ("8 Cut", &["Cut=engrave"], false),
    ] {
        let file =
            told(&format!("{}{}{pen}", plate(), circle(40.0, 30.0, 20.0)), rules, None).unwrap();
        let (part, removed) = (only(&file), if is_cut { 400.0 * PI } else { 0.0 });
        assert_eq!(roles(part), [Outline, if is_cut { Hole } else { Engraving }], "{pen}");
        assert_eq!(free_holes(part), usize::from(is_cut), "{pen}");
        assert_close(part.area(), 7200.0 - removed);
    }
    let ignored = told(&(plate() + &circle(40.0, 30.0, 20.0) + "8 Notes"), &["notes=ignore"], None);
    assert_eq!(roles(only(&ignored.unwrap())), [Outline]);
}

#[test]
fn nothing_is_nested_in_a_hole_within_a_line_of_unknown_purpose() {
    let file = entities(
        &(plate() + &rectangle([5.0, 5.0, 100.0, 55.0]) + "62 5 " + &circle(40.0, 30.0, 20.0)),
    )
    .unwrap();
    assert_eq!((roles(only(&file)), free_holes(only(&file))), (vec![Outline, Hole, Engraving], 0));
}

#[test]
fn a_countersink_stays_with_its_part() {
    let sunk = |x| circle(x, 30.0, 4.0) + &circle(x, 30.0, 8.0);
    let file = entities(&(plate() + &sunk(30.0) + &sunk(90.0))).unwrap();
    assert_eq!(roles(only(&file)), [Outline, Hole, Hole, Engraving, Engraving]);
    assert_close(only(&file).area(), 7200.0 - 32.0 * PI);
    assert_eq!(sizes(&file), [[120.0, 60.0]]);
}

#[test]
fn a_line_in_a_hole_is_a_part_only_where_that_is_plain() {
    let window = plate() + &rectangle([5.0, 5.0, 100.0, 55.0]);
    let bracket = [
        [10.0, 10.0],
        [40.0, 10.0],
        [40.0, 20.0],
        [20.0, 20.0],
        [20.0, 40.0],
        [10.0, 40.0],
        [10.0, 10.0],
    ];
    let tile = rectangle([10.0, 10.0, 40.0, 30.0]);
    for (inside, parts) in [
        (circle(20.0, 20.0, 3.0) + &circle(80.0, 40.0, 3.0), 1),
        (rectangle([15.0, 15.0, 90.0, 45.0]), 1),
        (tile.clone(), 1),
        (lines(&bracket).replace("0 LINE", "0 LINE 62 5"), 1),
        (lines(&bracket), 2),
        (tile.clone() + &circle(15.0, 15.0, 2.0), 2),
        (tile + &rectangle([200.0, 0.0, 220.0, 30.0]), 3),
    ] {
        let file = entities(&(window.clone() + &inside)).unwrap();
        assert_eq!(
            (file.parts.len(), free_holes(&file.parts[0].shape)),
            (parts, usize::from(parts > 1)),
            "{inside}"
        );
        assert_eq!(sizes(&file)[0], [120.0, 60.0]);
    }
}

#[test]
fn parts_on_top_of_each_other_are_refused() {
    for other in [[0.0, 0.0, 60.0, 80.0], [0.0, 0.0, 50.0, 40.0], [80.0, 10.0, 140.0, 50.0]] {
        let tags = plate() + &rectangle(other);
        assert_refused(entities(&tags), "on top of each other");
        assert_eq!(told(&tags, &["0=cut"], None).unwrap().parts.len(), 1);
    }
    let crossed = plate() + &rectangle([100.0, 0.0, 400.0, 200.0]) + &circle(110.0, 30.0, 3.0);
    assert_refused(entities(&crossed), "on top of each other");
}

#[test]
fn lines_that_close_an_area_against_a_polyline_join_its_outline() {
    let lobe = |low, high| lines(&[[120.0, low], [160.0, low], [160.0, high], [120.0, high]]);
    for (low, high) in [(0.0, 60.0), (10.0, 30.0)] {
        let file = entities(&(plate() + &lobe(low, high))).unwrap();
        assert_eq!(
            (sizes(&file), roles(only(&file))),
            (vec![[160.0, 60.0]], vec![Outline, Engraving])
        );
        assert_close(only(&file).area(), 7200.0 + 40.0 * (high - low));
    }
    let handle = lines(&[[4.0, -3.0], [20.0, -3.0], [20.0, 3.0], [4.0, 3.0]]);
    assert_eq!(sizes(&entities(&(circle(0.0, 0.0, 5.0) + &handle)).unwrap()), [[25.0, 10.0]]);
}

#[test]
fn holes_are_no_parts_when_their_outline_is_left_out() {
    let holes = circle(30.0, 30.0, 8.0) + &circle(90.0, 30.0, 8.0);
    let hatch = "0 HATCH 10 0 20 0 91 1 92 2 72 0 73 1 93 4 10 0 20 0 10 120 20 0 10 120 20 60 10 0 20 60 97 0 75 0 98 1 10 1 20 1 ";
    for (outline, cause) in [
        (line([0.0, 0.0, 120.0, 0.0]) + &line([0.0, 60.0, 120.0, 60.0]), "an outline that is open"),
        (plate() + "8 Dim ", "--layer Dim=cut"),
        (plate() + "8 Mark ", "--layer Mark=cut"),
        (plate() + "6 PHANTOM ", "line type"),
        (plate() + "8 Border ", "--layer Border=cut"),
        (hatch.into(), "a hatch"),
        ("0 REGION ".into(), "a REGION"),
    ] {
        assert_refused(entities(&(outline + &holes)), cause);
    }
    let tags = plate() + "8 Mark " + &holes;
    assert_eq!(told(&tags, &["Mark=ignore"], None).unwrap().parts.len(), 2);
    assert_eq!(sizes(&told(&tags, &["Mark=cut"], None).unwrap()), [[120.0, 60.0]]);
}
