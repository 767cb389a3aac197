//! The entities, blocks, layers and forms of DXF files.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use cairnpack_core::random::Random;

use glam::DVec3;

use super::*;

const SLOT: &str = "0 LWPOLYLINE 70 1 10 0 20 0 10 20 20 0 42 1 10 20 20 10 10 0 20 10 42 1 ";
const BLOCKS: &str = "0 BLOCK 2 Wedge 10 1 20 1 0 LWPOLYLINE 62 0 70 1 10 1 20 1 10 5 20 1 10 1 20 3 0 ENDBLK \
                      0 BLOCK 2 outer 0 INSERT 2 WEDGE 62 0 10 10 50 90 0 ENDBLK \
                      0 BLOCK 2 disc 0 CIRCLE 40 1 0 ENDBLK";

#[test]
fn each_kind_of_curve_has_its_area_and_place() {
    let old_slot = "0 POLYLINE 70 1 0 VERTEX 10 0 20 0 0 VERTEX 10 20 20 0 42 1 \
                    0 VERTEX 10 20 20 10 0 VERTEX 10 0 20 10 42 1 0 SEQEND";
    let quarter = format!(
        "0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 41 1 41 {FRAC_1_SQRT_2} 41 1 \
         10 4 20 0 10 4 20 4 10 0 20 4 {}",
        lines(&[[0.0, 4.0], [0.0, 0.0], [4.0, 0.0]])
    );
    let chord = |y: f64| line([-4.0, y, 4.0, y]);
    let cases = [
        (SLOT.into(), 200.0 + 25.0 * PI, [-5.0, 0.0, 25.0, 10.0]),
        (old_slot.into(), 200.0 + 25.0 * PI, [-5.0, 0.0, 25.0, 10.0]),
        (format!("{SLOT} 230 -1"), 200.0 + 25.0 * PI, [-25.0, 0.0, 5.0, 10.0]),
        (chord(0.0) + "0 ARC 40 4 50 180 51 0", 8.0 * PI, [-4.0, -4.0, 4.0, 0.0]),
        (
            line([-3.0, -4.0, -3.0, 4.0]) + "0 ARC 10 3 40 4 50 270 51 90 230 -1",
            8.0 * PI,
            [-7.0, -4.0, -3.0, 4.0],
        ),
        ("0 ELLIPSE 10 1 21 4 40 0.5 42 6.283185".into(), 8.0 * PI, [-1.0, -4.0, 3.0, 4.0]),
        (
            format!("{} 0 ELLIPSE 11 4 40 0.5 42 {PI} 230 -1", chord(0.0)),
            4.0 * PI,
            [-4.0, -2.0, 4.0, 0.0],
        ),
        (quarter, 4.0 * PI, [0.0, 0.0, 4.0, 4.0]),
        // The natural spline is 3 (1.5 s - 0.5 s³) high, at a share s of the way to its middle.
        (chord(0.0) + "0 SPLINE 11 -4 21 0 11 0 21 3 11 4 21 0", 15.0, [-4.0, 0.0, 4.0, 3.0]),
        // Four Béziers with arms of 1/2, each of which encloses 61/80 with the axes.
        (
            "0 SPLINE 70 1 11 1 21 0 11 0 21 1 11 -1 21 0 11 0 21 -1".into(),
            3.05,
            [-1.0, -1.0, 1.0, 1.0],
        ),
    ];
    for (tags, area, bounds) in cases {
        let file = entities(&tags).unwrap();
        assert_close(only(&file).area(), area);
        assert_eq!((extent(only(&file)), file.notes.len()), (bounds, 0), "{tags}");
    }
}

#[test]
fn blocks_are_nested_mirrored_stretched_and_arrayed() {
    let extents = |tags: &str| -> Vec<[f64; 4]> {
        let file = read(dxf(&[("BLOCKS", BLOCKS), ("ENTITIES", tags)])).unwrap();
        file.parts.iter().map(|part| extent(&part.shape)).collect()
    };
    assert_eq!(extents("0 INSERT 2 outer"), [[8.0, 0.0, 10.0, 4.0]]);
    assert_eq!(extents("0 INSERT 2 outer 10 100 41 -2"), [[80.0, 0.0, 84.0, 4.0]]);
    assert_eq!(extents("0 INSERT 2 outer 10 100 230 -1"), [[-110.0, 0.0, -108.0, 4.0]]);
    let array = extents("0 INSERT 2 disc 41 3 50 90 70 2 44 10");
    assert_eq!(array, [[-1.0, -3.0, 1.0, 3.0], [-1.0, 7.0, 1.0, 13.0]]);

    let file =
        read(dxf(&[("BLOCKS", BLOCKS), ("ENTITIES", "0 INSERT 2 outer 8 Steel 62 5")])).unwrap();
    let pen = &paths(only(&file))[0].strokes[0].pen;
    assert_eq!((&*pen.layer, pen.colour, pen.colour_index), ("Steel", Some([0, 0, 255]), Some(5)));
}

#[test]
fn what_is_hidden_or_no_line_is_left_out() {
    let layers = "0 LAYER 2 Off 62 -7 0 LAYER 2 Frozen 70 1 0 LAYER 2 Guide 290 0";
    let hidden = ["8 OFF", "8 Frozen", "8 Guide", "8 Defpoints", "67 1", "60 1"];
    let hidden: String = hidden.map(|tags| format!("0 CIRCLE 40 99 {tags} ")).concat();
    let tags = format!(
        "{SLOT} {hidden} 0 INSERT 2 disc 8 Off 0 DIMENSION 2 disc 0 MTEXT 10 90 1 hi 0 HATCH"
    );
    let file = read(dxf(&[("TABLES", layers), ("BLOCKS", BLOCKS), ("ENTITIES", &tags)])).unwrap();
    assert_close(only(&file).area(), 200.0 + 25.0 * PI);
    ["a text", "1 HATCH", "`Frozen`, `Guide`, `Off`"]
        .iter()
        .for_each(|words| assert_noted(&file, words));
}

#[test]
fn units_are_the_file_s_and_never_a_guess() {
    let cases = [
        (0, None, 5.0),
        (1, Some(Unit::Inch), 5.0),
        (4, Some(Unit::Millimetre), 5.0),
        (10, Some(Unit::Foot), 15.0),
    ];
    for (code, unit, radius) in cases {
        let header = format!("9 $MEASUREMENT 70 1 9 $INSUNITS 70 {code}");
        let file = read(dxf(&[("HEADER", &header), ("ENTITIES", &circle(0.0, 0.0, 5.0))])).unwrap();
        assert_eq!((file.unit, extent(only(&file))[2]), (unit, radius));
    }
}

fn binary(text: &str, wide: bool) -> Vec<u8> {
    let mut bytes = b"AutoCAD Binary DXF\r\n\x1a\0".to_vec();
    for [code, value] in text.lines().collect::<Vec<_>>().as_chunks().0 {
        let code: u16 = code.parse().unwrap();
        bytes.extend(&code.to_le_bytes()[..=usize::from(wide)]);
        match code {
            10..60 => bytes.extend(value.parse::<f64>().unwrap().to_le_bytes()),
            60..80 => bytes.extend(value.parse::<i16>().unwrap().to_le_bytes()),
            _ => bytes.extend(value.bytes().chain([0])),
        }
    }
    bytes
}

#[test]
fn every_way_of_saving_gives_the_same_part() {
    let text = dxf(&[("ENTITIES", &format!("{SLOT} 8 Maß 0 CIRCLE 10 5.5 20 5 40 2.25"))]);
    let forms = [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('.', ",").into_bytes(),
        text.replace('ß', "\\U+00DF").into_bytes(),
        text.replace("0\nEOF\n", "").into_bytes(),
        format!("\u{feff}999\ncomment\n{text}\x1a").into_bytes(),
        text.chars().map(|letter| letter as u8).collect(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        binary(&text, false),
        binary(&text, true),
    ];
    let clean = read(&text).unwrap();
    for form in forms {
        assert_eq!(only(&read(form).unwrap()), only(&clean));
    }
    for (page, bytes, name) in
        [("ANSI_1251", &b"\xD0\xE5\xE7"[..], "Рез"), ("ANSI_932", b"\x90\xD8", "切")]
    {
        let text = dxf(&[
            ("HEADER", &format!("9 $DWGCODEPAGE 3 {page}")),
            ("ENTITIES", &format!("{SLOT} 8 @")),
        ]);
        let (before, after) = text.split_once('@').unwrap();
        let file = read([before.as_bytes(), bytes, after.as_bytes()].concat()).unwrap();
        assert_eq!(paths(only(&file))[0].strokes[0].pen.layer, name);
    }
}

#[test]
fn faults_are_named() {
    let with_blocks =
        |blocks: &str| read(dxf(&[("BLOCKS", blocks), ("ENTITIES", "0 INSERT 2 b0")]));
    let doubling =
        |i| format!("0 BLOCK 2 b{i} {} 0 ENDBLK ", format!("0 INSERT 2 b{} ", i + 1).repeat(2));
    assert_refused(with_blocks(&(0..80).map(doubling).collect::<String>()), "more than 2000000");
    assert_refused(with_blocks("0 BLOCK 2 b0 0 INSERT 2 b0 0 ENDBLK"), "holds itself");
    assert_refused(with_blocks(""), "`b0` is not defined");
    let array = [("BLOCKS", BLOCKS), ("ENTITIES", "0 INSERT 2 disc 70 30000 71 30000")];
    assert_refused(read(dxf(&array)), "more than 2000000");
    let star = (0..401).map(|i| DVec2::from_angle(2.0 * PI * f64::from(i * 200) / 401.0));
    let star: String = star.map(|p| format!("10 {} 20 {} ", p.x, p.y)).collect();
    assert_refused(entities(&format!("0 LWPOLYLINE 70 1 {star}")), "cross more than 20000 times");
    assert_refused(entities("0 CIRCLE 40 nan"), "line 6, CIRCLE: `nan` is not a finite number");
    assert_refused(entities(&format!("{SLOT} 0 CIRCLE 40 1 220 1 230 0")), "in one plane");
    assert_refused(entities("0 SPLINE 10 0 20 0 10 1 20 1 40 0"), "can't have 2 points");
    assert_refused(entities("0 TEXT 1 hello"), "no closed outline (left out a text");
    assert_refused(read(&dxf(&[("ENTITIES", SLOT)])[..60]), "ends too soon");
    assert_refused(read("AC1032\0\0"), "DWG");
    assert_refused(read("<svg/>"), "line 1: `<svg/>` is not a group code");
    assert_refused(read(""), "empty");
}

#[test]
fn a_damaged_file_gives_valid_parts_or_an_error() {
    let tags = format!(
        "{SLOT} 0 INSERT 2 outer 10 2 20 2 41 1 42 1 0 ELLIPSE 10 5 20 5 11 2 21 1 40 0.5 41 0 42 7 \
         0 SPLINE 70 1 11 30 21 0 11 40 21 5 11 35 21 9 0 ARC 10 15 20 5 40 2 50 0 51 180 {} \
         0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 41 1 41 2 41 1 10 1 20 8 10 2 20 9 10 3 20 8",
        line([13.0, 5.0, 17.0, 5.0])
    );
    let text = dxf(&[("BLOCKS", BLOCKS), ("ENTITIES", &tags)]);
    let values = ["0", "-1", "1", "5", "20", "1e-300", "1e-12", "1e12", "1e29", "1e300", "x", ""];
    let (mut random, mut accepted) = (Random::new(3), 0);
    for _ in 0..1500 {
        let mut words: Vec<&str> = text.lines().collect();
        for _ in 0..=random.index(4) {
            let at = random.index(words.len()) | 1;
            words[at] = values[random.index(values.len())];
        }
        if let Ok(file) = read_with(words.join("\n"), cairnpack_io::read_parts) {
            for part in &file.parts {
                part.shape
                    .validate(2)
                    .unwrap_or_else(|error| panic!("{error}: {}", words.join(" ")));
            }
            accepted += 1;
        }
    }
    assert!((100..1400).contains(&accepted), "{accepted}");
}

#[test]
fn a_sketch_is_read_in_any_plane() {
    let corners = [[0.0, 0.0], [60.0, 0.0], [60.0, 10.0], [0.0, 40.0]].map(DVec2::from);
    let askew = DVec3::new(1.0, -2.0, 0.5).normalize();
    for normal in [DVec3::NEG_Y, DVec3::X, askew] {
        let x = DVec3::Z.cross(normal).normalize();
        let place = |code: u16, p: DVec2| {
            let own = x * p.x + normal.cross(x) * p.y + normal * 7.0;
            format!("{code} {} {} {} {} {} ", own.x, code + 10, own.y, code + 20, own.z)
        };
        let side = |(a, b)| format!("0 LINE {}{}", place(10, a), place(11, b));
        let sides: String = polygon::edges(&corners).map(side).collect();
        let facing = format!("210 {} 220 {} 230 {}", normal.x, normal.y, normal.z);
        let with_normal = format!("0 CIRCLE 10 15 20 12 30 7 40 5 {facing}");
        let without = format!("0 CIRCLE 40 5 {}", place(10, DVec2::new(15.0, 12.0)));
        for hole in [with_normal, without] {
            let file = entities(&(sides.clone() + &hole)).unwrap();
            assert_close(only(&file).area(), 1500.0 - 25.0 * PI);
            // It is seen from the front, and not mirrored.
            let ring = paths(only(&file))[0].flattened(1.0);
            assert!(
                corners.iter().all(|own| ring.iter().any(|p| p.distance(*own) < 1e-9)),
                "{ring:?}"
            );
        }
    }
}

#[test]
fn a_clipped_block_gives_only_what_shows() {
    let block = format!(
        "0 BLOCK 2 two {}{}0 ENDBLK",
        rectangle([0.0, 0.0, 40.0, 40.0]),
        circle(130.0, 30.0, 30.0)
    );
    let clipped = |right: f64| {
        // The boundary is where the block was when it was clipped: 5 to the right of its own place.
        let matrix =
            |x| [1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0].map(|own| format!("40 {own} ")).concat();
        let objects = format!(
            "0 DICTIONARY 5 B 330 A 0 SPATIAL_FILTER 330 B 10 4 20 -10 10 {right} 20 70 71 1 {}{}",
            matrix(-5),
            matrix(0)
        );
        let insert = "0 INSERT 360 A 2 two 10 500 50 90";
        read(dxf(&[("BLOCKS", &block), ("ENTITIES", insert), ("OBJECTS", &objects)]))
    };
    assert_eq!(sizes(&clipped(46.0).unwrap()), [[40.0, 40.0]]);
    assert_eq!(clipped(170.0).unwrap().parts.len(), 2);
    assert_refused(clipped(130.0), "a clip or a mask hides a piece");
}
