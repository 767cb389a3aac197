//! The cut file is the drawing, moved, and reads back as the same parts.

use cairnpack_core::drawing::{Align, Level, Text};
use cairnpack_core::{Geometry, Layout, Placement, Rotation, transform};

use super::*;

fn cut_file(shapes: Vec<Shape>, placements: Vec<Placement>, extension: &str) -> PartsFile {
    let mut layout = Layout::new(2, Some(Geometry::Box { size: vec![900.0, 700.0] }), shapes);
    (layout.units, layout.placements) = (Some(Unit::Millimetre), placements);
    let folder = tempfile::tempdir().unwrap();
    let stored = folder.path().join("job.json");
    cairnpack_io::export(&layout, &stored).unwrap();
    let layout = cairnpack_io::read_layout(stored).unwrap();
    let written =
        cairnpack_io::export(&layout, folder.path().join("cut").with_extension(extension));
    cairnpack_io::read_parts(&written.unwrap()[0]).unwrap()
}

fn turned(mirror: bool) -> Placement {
    let mut placement = Placement::new(0, [300.0, 300.0], Some(Rotation::Angle(0.7)));
    placement.mirror = mirror;
    placement
}

fn cut_length(shape: &Shape) -> f64 {
    let strokes = paths(shape).iter().flat_map(Path::drawn);
    strokes.flat_map(|own| &own.curves).map(|curve| curve.start().distance(curve.end())).sum()
}

#[test]
fn holding_tabs_are_bridged_for_nesting_and_stay_open() {
    for (width, join) in [(0.4, None), (1.0, Some(1.5)), (4.0, Some(4.0))] {
        let (left, right) = (50.0 - width / 2.0, 50.0 + width / 2.0);
        let tags = lines(&[[right, 0.0], [100.0, 0.0], [100.0, 60.0], [right, 60.0]])
            + &lines(&[[left, 60.0], [0.0, 60.0], [0.0, 0.0], [left, 0.0]]);
        if join.is_some() {
            assert_refused(told(&tags, &[], None), "--join");
        }
        let part = only(&told(&tags, &[], join).unwrap()).clone();
        assert_close(Metrics::of(&part.geometry, 2).volume, 6000.0);
        for extension in ["dxf", "svg"] {
            let back = cut_file(vec![part.clone()], vec![turned(false)], extension);
            assert_close(cut_length(only(&back)), 320.0 - 2.0 * width);
            assert_close(only(&back).area(), 6000.0);
        }
    }
}

#[test]
fn text_moves_with_its_part_and_stays_text() {
    let hostile = r"<b>&\U+005CU+0041^_J%%%%%%d\P";
    let tags = format!(
        "{}0 TEXT 8 Engrave 10 35 20 25 40 10 50 15 41 0.8 7 Wide 1 P-1042%%d \
         0 TEXT 10 0 20 0 11 60 21 50 72 1 73 2 40 2 1 {hostile} \
         0 MTEXT 10 100 20 20 40 2 71 3 1 {{\\fArial|b1;one\\P\\{{two\\}}}}",
        rectangle([0.0, 0.0, 120.0, 60.0])
    );
    let file = read(
        dxf(&[("TABLES", "0 STYLE 2 WIDE 3 isocp.shx"), ("ENTITIES", &tags)]).replace('_', " "),
    )
    .unwrap();
    let texts = |shape: &Shape| -> Vec<Text> { shape.drawing.as_ref().unwrap().texts.clone() };
    let drawn = texts(only(&file));
    let contents: Vec<&str> = drawn.iter().map(|text| &*text.content).collect();
    assert_eq!(contents, ["P-1042°", r"<b>&\U+0041^J%%d\P", "one\n{two}"]);
    assert_eq!((&*drawn[0].font, &*drawn[2].font), ("isocp.shx", "Arial"));
    assert_eq!(
        (drawn[1].at.x, drawn[1].align, drawn[1].level),
        (60.0, Align::Centre, Level::Middle)
    );
    for mirror in [false, true] {
        let world = transform::to_world(&turned(mirror));
        let back = |extension| {
            texts(only(&cut_file(vec![only(&file).clone()], vec![turned(mirror)], extension)))
        };
        let (dxf, mut svg) = (back("dxf"), back("svg"));
        svg.sort_by_key(|text| text.pen.layer != "Engrave");
        assert_eq!((dxf.len(), svg.len(), &*dxf[0].font), (3, 4, "isocp.shx"));
        for (own, twin) in drawn.iter().zip(&dxf).chain(drawn.iter().zip(&svg).take(2)) {
            assert_eq!((&own.content, &own.pen.layer), (&twin.content, &twin.pen.layer));
            for (corner, moved) in own.corners().into_iter().zip(twin.corners()) {
                let wanted = world.transform_point3(corner.extend(0.0)).truncate();
                assert!(wanted.distance(moved) < 1e-6, "{twin:?}");
            }
        }
    }
}

#[test]
fn line_types_are_kept_at_their_scale() {
    let tables = "0 LTYPE 2 Dashed 49 4 49 -2 0 LAYER 2 Bend 6 DASHED";
    let tags = rectangle([0.0, 0.0, 120.0, 60.0])
        + &line([30.0, 0.0, 30.0, 60.0])
        + "8 Bend "
        + &line([90.0, 0.0, 90.0, 60.0])
        + "6 Dashed 48 3";
    let file =
        read(dxf(&[("HEADER", "9 $LTSCALE 40 0.5"), ("TABLES", tables), ("ENTITIES", &tags)]))
            .unwrap();
    for extension in ["dxf", "svg"] {
        let back = cut_file(vec![only(&file).scaled(2.0)], vec![turned(true)], extension);
        let types =
            paths(only(&back)).iter().filter_map(|path| path.strokes[0].pen.line_type.clone());
        let mut dashes: Vec<f64> =
            types.flat_map(|own| own.dashes).map(|own| (own * 1e6).round() / 1e6).collect();
        dashes.sort_by(f64::total_cmp);
        assert_eq!(dashes, [2.0, 4.0, 6.0, 12.0]);
    }
}

#[test]
fn parts_that_touch_or_fill_a_hole_read_back_as_themselves() {
    let ring = rectangle([0.0, 0.0, 100.0, 100.0]) + &circle(50.0, 50.0, 30.0) + "62 5";
    // Its sides are single entities, which meet those of its neighbours.
    let tile = line([0.0, 0.0, 100.0, 0.0])
        + "62 1 "
        + &lines(&[[100.0, 0.0], [100.0, 100.0], [0.0, 100.0], [0.0, 0.0]]);
    let mut shapes =
        [ring, tile].map(|tags| only(&told(&tags, &["blue=cut"], None).unwrap()).clone()).to_vec();
    shapes.extend([30.0, 12.0].map(|radius| Shape::new("", Geometry::Ball { radius })));
    let places = [
        (0, 0, 0),
        (0, 100, 0),
        (1, 0, 100),
        (1, 100, 100),
        (1, 200, 100),
        (2, 50, 50),
        (3, 150, 50),
    ];
    let placements =
        places.map(|(shape, x, y)| Placement::new(shape, [f64::from(x), f64::from(y)], None));
    let sorted = |mut areas: Vec<f64>| {
        areas.sort_by(f64::total_cmp);
        areas.into_iter().map(|area| (area * 1e4).round()).collect::<Vec<_>>()
    };
    let wanted = sorted(places.iter().map(|place| shapes[place.0].area()).collect());
    for extension in ["dxf", "svg"] {
        let back = cut_file(shapes.clone(), placements.to_vec(), extension);
        assert_eq!(sorted(back.parts.iter().map(|part| part.shape.area()).collect()), wanted);
        assert!(back.notes.is_empty(), "{:?}", back.notes);
    }
}
