//! Figures, transforms and units, against closed forms.

use std::f64::consts::PI;

use cairnpack_core::Unit;
use cairnpack_core::drawing::{Curve, Role};

use crate::{SPACES, area, assert_near, extent, page, paths, read, read_bytes};

#[test]
fn every_figure_and_path_command_has_its_area() {
    let path = |data: &str| format!("<path d='{data}'/>");
    for (content, expected) in [
        ("<rect x='5' width='30' height='20'/>".into(), 600.0),
        ("<rect width='30' height='20' rx='4'/>".into(), 600.0 - (4.0 - PI) * 16.0),
        ("<rect width='30' height='20' rx='99' ry='3'/>".into(), 600.0 - (4.0 - PI) * 45.0),
        ("<rect width='10%' height='10%'/>".into(), 200.0),
        ("<circle cx='50' cy='50' r='10'/>".into(), 100.0 * PI),
        ("<ellipse rx='10' ry='4'/>".into(), 40.0 * PI),
        ("<polygon points='0,0 30,0 0 20'/>".into(), 300.0),
        ("<g stroke='red'><polyline points='0 0 30 0 0 20'/><line y1='20'/></g>".into(), 300.0),
        (path("m10 10 20 0v10H10z m30 0h5v5h-5Z"), 225.0),
        (path("M0 0H30L0 20"), 300.0),
        (path("M0 0Q15 30 30 0Z"), 300.0),
        (path("M0 0q5 6 10 0t10 0V-20H0z"), 400.0),
        (path("M0 0C0 10 20 10 20 0S0-10 0 0"), 240.0),
        (path("M10 0A10 10 0 0 1 0 10L0 0z"), 25.0 * PI),
        (path("M10 0A10 10 0 1 0 0 10L0 0z"), 75.0 * PI),
        (path("M10 0A10 10 0 0 0 0 10L0 0z"), 100.0 - 25.0 * PI),
        (path("M0 0a1 1 0 0120 0z"), 50.0 * PI),
        (path("M0 0A10 4 90 0 1 0 20A10 4 90 0 1 0 0"), 40.0 * PI),
        (path("M0 0A0 5 0 0 1 30 0L0 20z"), 300.0),
    ] {
        assert_near(area(&read(&content)), expected, &content);
    }
}

#[test]
fn transforms_clones_and_viewports_put_a_figure_in_its_place() {
    let tile = "<rect id='tile' width='20' height='10'/>";
    let group = |attributes: &str| format!("<g {attributes}>{tile}</g>");
    let nested =
        |attributes: &str| format!("<svg x='10' width='80' height='20' {attributes}>{tile}</svg>");
    let symbol = format!("<symbol id='s' viewBox='0 0 20 10'>{tile}</symbol>");
    for (content, expected) in [
        (tile.into(), [0.0, 90.0, 20.0, 100.0]),
        (group("transform='translate(10, 5) scale(2 -1) '"), [10.0, 95.0, 50.0, 105.0]),
        (group("transform='rotate(90 20 10)'"), [20.0, 90.0, 30.0, 110.0]),
        (group("transform='skewX(45)'"), [0.0, 90.0, 30.0, 100.0]),
        (group("transform='matrix(0 1 1 0 5 0)'"), [5.0, 80.0, 15.0, 100.0]),
        (
            group("style='transform:rotate(180deg);transform-origin:center'"),
            [180.0, 0.0, 200.0, 10.0],
        ),
        (
            format!("<defs>{tile}</defs><use xlink:href='#tile' x='5' transform='scale(2)'/>"),
            [10.0, 80.0, 50.0, 100.0],
        ),
        (
            format!("<use href='#s' y='10' width='40' height='20'/>{symbol}"),
            [0.0, 70.0, 40.0, 90.0],
        ),
        (nested(""), [10.0, 90.0, 30.0, 100.0]),
        (nested("viewBox='0 0 20 10'"), [30.0, 80.0, 70.0, 100.0]),
        (nested("viewBox='0 0 20 10' preserveAspectRatio='xMaxYMid'"), [50.0, 80.0, 90.0, 100.0]),
        (
            nested("viewBox='0 0 20 10' preserveAspectRatio='xMinYMin slice' overflow='visible'"),
            [10.0, 60.0, 90.0, 100.0],
        ),
        (
            nested("viewBox='-5 0 20 10' preserveAspectRatio='none' overflow='visible'"),
            [30.0, 80.0, 110.0, 100.0],
        ),
        (
            format!(
                "<switch><foreignObject requiredExtensions='x'/>{tile}<circle r='99'/></switch>"
            ),
            [0.0, 90.0, 20.0, 100.0],
        ),
    ] {
        for (found, expected) in extent(&read(&content)).into_iter().zip(expected) {
            assert_near(found, expected, &content);
        }
    }
}

#[test]
fn a_sheared_circle_stays_one_arc() {
    let file = read("<circle r='10' transform='skewY(30) scale(-2 1)'/>");
    assert_near(area(&file), 200.0 * PI, "an ellipse");
    let outline = paths(&file.parts[0].shape, Role::Outline).next().unwrap();
    assert!(matches!(outline.curves().collect::<Vec<_>>()[..], [Curve::Arc(_)]));
}

#[test]
fn an_inch_is_an_inch_in_every_unit() {
    for (size, side, in_pixels) in [
        ("width='50.8mm' height='5.08cm' viewBox='0 0 20 20'", "10", false),
        ("width='2in' height='144pt' viewBox='0,0,180,180'", "90", false),
        ("width='12pc' viewBox='0 0 2 7'", "1", false),
        ("width='2in' height='9in' viewBox='0 0 2 2'", "1", false),
        ("width='100mm' height='100mm'", "96", false),
        ("width='100mm' height='100mm'", "25.4mm", false),
        ("width='192px' height='192' viewBox='0 0 2 2'", "1", true),
        ("width='100%' height='50%' viewBox='0 0 500 300'", "96", true),
        ("", "1in", true),
    ] {
        let text = format!("<svg {size}><rect width='{side}' height='{side}'/></svg>");
        let file = read_bytes(&text).unwrap();
        assert_eq!(file.unit, Some(Unit::Millimetre));
        assert_near(area(&file), 25.4 * 25.4, &text);
        assert_eq!(file.notes.concat().contains("96 to the inch"), in_pixels, "{text}");
    }
}

#[test]
fn encodings_line_ends_and_entities_change_nothing() {
    let plain = page("<!-- é -->\n<path d='M0 0\nH30\nV20z'/>");
    let utf16 = format!("\u{FEFF}<?xml version='1.0' encoding='UTF-16'?>{plain}");
    let entities = format!(
        "<!DOCTYPE svg [<!ENTITY st0 'fill:red;'>]><svg {SPACES} width='200mm' height='100mm' \
         viewBox='0 0 200 100'><path style='&st0;' d='M0 0H30V20z'/></svg>"
    );
    for bytes in [
        format!("\u{FEFF}\n<?xml version='1.0'?>{}", plain.replace('\n', "\r\n")).into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        plain.chars().map(|latin| latin as u8).collect(),
        entities.into_bytes(),
    ] {
        assert_near(area(&read_bytes(bytes).unwrap()), 300.0, "a triangle");
    }
}
