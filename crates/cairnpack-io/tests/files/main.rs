//! Reading parts and layouts as people save them, and writing them back.

mod limits;
mod round_trips;
mod stl;

use std::path::Path;

use cairnpack_core::mesh::Mesh;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::random::Random;
use cairnpack_core::{Geometry, Layout, Result, solids};
use cairnpack_io::{export, export_picture, read_layout, read_shape};
use stl::{binary_stl, text_stl};

fn with_file<T>(name: &str, bytes: &[u8], read: impl Fn(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read(&path)
}

fn volume(name: &str, bytes: impl AsRef<[u8]>) -> Result<f64> {
    let geometry = with_file(name, bytes.as_ref(), read_shape)?.shape.geometry;
    Ok(Metrics::of(&geometry, geometry.dimension().unwrap_or(3)).volume)
}

fn brick() -> Mesh {
    solids::surface(&Geometry::Box { size: vec![1.0, 2.0, 3.0] }, 0)
}

/// An L of area 3 and height 1, with concave end faces that have a corner in line.
const L_PRISM: &str = "mtllib C:\\missing\\\no l\n\
    v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 1 0\nv 0 0 0\n\
    v 2 0 1\nv 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\nv 0 1 1\nv 0 0 1 # the last\n\
    f 2 1 7 6 5 4 3\nf -6/1/1 -5/1/1 -4//1 -3 -2 \\\n -1 -7\n\
    f 1 2 9 8\nf 2 3 10 9\nf 3 4 11 10\nf 4 5 12 11\nf 5 6 13 12\nf 6 7 14 13\nf 7 1 8 14\n";

const LAYOUT: &str = r#"{
  "format": "cairnpack-layout", "version": 1, "dimension": 2, "units": "mm", "later": [1],
  "container": {"type": "box", "size": [100, 50]},
  "shapes": [{"name": "<script>&", "type": "polygon", "outline": [[0, 0], [30, 0], [0, 20]]},
             {"name": "disc", "type": "ball", "radius": 5}],
  "placements": [{"shape": 0, "position": [40, 10], "rotation": 0, "mirror": true, "mass": 0.1},
                 {"shape": 1, "position": [80, 30], "scale": 2, "group": 9007199254740991}],
  "provenance": {"command": "by hand", "anything": {"goes": true}}
}"#;

fn parsed(text: &str) -> Result<Layout> {
    with_file("layout.json", text.as_bytes(), |path| read_layout(path))
}

fn exported(layout: &Layout, name: &str) -> Vec<u8> {
    with_file(name, b"old", |path| export(layout, path).map(|_| std::fs::read(path).unwrap()))
        .unwrap()
}

#[test]
fn an_obj_may_have_concave_faces_and_any_kind_of_index() {
    for text in [L_PRISM.into(), L_PRISM.replace("v 2 ", "v 2,0 "), L_PRISM.replace(' ', "\t")] {
        assert!((volume("l.obj", text).unwrap() - 3.0).abs() < 1e-12);
    }
}

#[test]
fn a_json_part_is_a_polygon_or_a_layout_shape() {
    let frame =
        r#"{"polygon": [[0,0],[4,0],[4,4],[0,4],[0,0]], "holes": [[[1,1],[2,1],[2,2],[1,2]]]}"#;
    assert_eq!(volume("frame.json", frame), Ok(15.0));
    let cells = r#"{"type": "polycube", "cells": [[0,0,0],[1,0,0]]}"#;
    assert_eq!(volume("domino.json", cells), Ok(2.0));
}

#[test]
fn broken_parts_are_named_with_file_place_and_cause() {
    let text = text_stl(&brick());
    let cases: [(&str, Vec<u8>, &str); 7] = [
        ("a.stl", binary_stl(&brick(), "", 12)[..300].into(), "a.stl: it is cut off"),
        ("a.stl", binary_stl(&brick(), "", u32::MAX), "declares 4294967295 triangles"),
        ("a.stl", Vec::new(), "too short"),
        ("a.stl", text.replacen("-5e-1", "oops", 1).into(), "`oops` is not a coordinate"),
        ("a.obj", "v 0 0 0\nf 1 2 3".into(), "a.obj: line 2: a face"),
        ("a.json", "{\n\"polygon\": [[0, 0], 5]}".into(), "a.json: line 2 column"),
        ("a.iges", Vec::new(), "name an .stl"),
    ];
    for (name, bytes, message) in cases {
        let error = volume(name, bytes).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn damaged_files_give_a_result_or_an_error_but_no_panic() {
    let samples = [
        ("a.stl", binary_stl(&brick(), "", 12)),
        ("a.stl", text_stl(&brick()).into()),
        ("a.obj", L_PRISM.into()),
    ];
    let mut random = Random::new(1);
    let mut damaged = |bytes: &[u8]| {
        let mut bytes = bytes.to_vec();
        let at = random.index(bytes.len());
        match random.index(3) {
            0 => bytes.truncate(at),
            1 => bytes[at] = b"0123456789-e. \n\xFF"[random.index(16)],
            _ => drop(bytes.remove(at)),
        }
        bytes
    };
    let mut refused = 0;
    for _ in 0..300 {
        for (name, bytes) in &samples {
            match volume(name, damaged(bytes)) {
                Ok(volume) => assert!(volume > 0.0 && volume.is_finite()),
                Err(_) => refused += 1,
            }
        }
        if let Ok(layout) = parsed(&String::from_utf8_lossy(&damaged(LAYOUT.as_bytes()))) {
            assert!(exported(&layout, "a.svg").starts_with(b"<svg"));
        }
    }
    assert!((300..900).contains(&refused), "{refused}");
}

#[test]
fn a_layout_survives_being_written_and_read() {
    let layout = parsed(LAYOUT).unwrap();
    let written = String::from_utf8(exported(&layout, "out.json")).unwrap();
    assert_eq!(parsed(&written).unwrap(), layout);
    assert!(
        written.contains(r#""anything":{"goes":true}"#) && written.contains("9007199254740991")
    );
}

#[test]
fn a_newer_layout_is_refused_by_its_version() {
    let newer = r#"{"format": "cairnpack-layout", "version": 2, "shapes": "new"}"#;
    assert!(parsed(newer).unwrap_err().cause().contains("version 2"));
    assert!(parsed("{}").unwrap_err().cause().contains("`format`"));
}

#[test]
fn an_svg_picture_is_at_true_size_with_y_up_and_keeps_names_as_text() {
    let svg = with_file("out.svg", b"old", |path| {
        export_picture(&parsed(LAYOUT).unwrap(), path).unwrap();
        std::fs::read_to_string(path).unwrap()
    });
    assert!(svg.contains(r#"width="104mm" height="54mm" viewBox="0 0 104 54""#), "{svg}");
    assert!(
        svg.contains(r#"d="M42 42L12 42L42 22Z""#) && svg.contains(r#"cx="82" cy="22" r="10""#),
        "{svg}"
    );
    assert!(svg.contains("<title>&lt;script&gt;&amp;</title>") && !svg.contains("<script"));
}

/// The colour at a share of a PNG's width and height.
fn colour_at(bytes: Vec<u8>) -> impl Fn(f64, f64) -> [u8; 3] {
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    move |x, y| {
        let [x, y] =
            [x * f64::from(frame.width), y * f64::from(frame.height)].map(|at| at as usize);
        pixels.as_chunks().0[y * frame.width as usize + x]
    }
}

fn is_coloured(rgb: [u8; 3]) -> bool {
    rgb[0].abs_diff(rgb[2]) > 30
}

#[test]
fn a_flat_picture_has_its_bodies_where_the_layout_does() {
    let colour = colour_at(exported(&parsed(LAYOUT).unwrap(), "out.png"));
    assert!(
        is_coloured(colour(82.0 / 104.0, 22.0 / 54.0))
            && is_coloured(colour(38.0 / 104.0, 38.0 / 54.0))
    );
    assert!(!is_coloured(colour(0.5, 0.2)));
}

#[test]
fn a_solid_is_shaded_inside_its_container_even_when_mirrored() {
    for mirror in [false, true] {
        let text = format!(
            r#"{{"format": "cairnpack-layout", "version": 1, "dimension": 3,
            "container": {{"type": "box", "size": [2, 2, 2]}}, "shapes": [{{"type": "ball", "radius": 0.9}}],
            "placements": [{{"shape": 0, "position": [1, 1, 1], "mirror": {mirror}}}]}}"#
        );
        let colour = colour_at(exported(&parsed(&text).unwrap(), "out.png"));
        let (lit, shaded, wall) = (colour(0.45, 0.33), colour(0.55, 0.72), colour(0.1, 0.5));
        assert!(
            is_coloured(lit) && is_coloured(shaded) && lit[0] > shaded[0] + 40,
            "{lit:?} {shaded:?}"
        );
        assert!(!is_coloured(wall) && wall != colour(0.01, 0.01), "{wall:?}");
    }
}

#[test]
fn a_misspelt_key_of_a_part_gets_a_note() {
    let text = br#"{"polygon": [[0, 0], [9, 0], [0, 9]], "unit": "in", "hole": []}"#;
    let notes = with_file("a.json", text, read_shape).unwrap().notes;
    assert!(notes[0].starts_with("ignored `hole`, `unit`: "), "{notes:?}");
}

#[test]
fn a_drawing_that_is_all_in_paper_space_is_named_as_such() {
    let text = "0 SECTION 2 ENTITIES 0 CIRCLE 67 1 40 1 0 ENDSEC 0 EOF".replace(' ', "\n");
    let error = with_file("a.dxf", text.as_bytes(), read_shape).unwrap_err();
    assert!(error.to_string().contains("in paper space"), "{error}");
}
