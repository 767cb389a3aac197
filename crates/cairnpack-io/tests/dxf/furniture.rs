//! What a drawing has besides its parts: borders, title blocks, axes and dimensions.

use cairnpack_core::drawing::Role::{Engraving, Hole, Outline};

use super::*;

fn part() -> String {
    rectangle([50.0, 80.0, 170.0, 140.0]) + &circle(65.0, 110.0, 4.0)
}

fn text(x: f64, y: f64, content: &str) -> String {
    format!("0 TEXT 10 {x} 20 {y} 40 3 1 {content} ")
}

#[track_caller]
fn assert_only_the_part(tags: &str) {
    let file = told(tags, &[], None).unwrap_or_else(|error| panic!("{tags}: {error}"));
    assert_eq!(
        (sizes(&file), roles(only(&file))),
        (vec![[120.0, 60.0]], vec![Outline, Hole]),
        "{tags}"
    );
    assert!(only(&file).drawing.as_ref().unwrap().texts.is_empty());
}

#[test]
fn a_border_and_its_title_block_are_no_parts() {
    let a4 = rectangle([0.0, 0.0, 297.0, 210.0]);
    let cells = |right: f64| {
        lines(&[[right - 100.0, 0.0], [right - 100.0, 30.0], [right, 30.0]])
            + &line([right - 100.0, 15.0, right, 15.0])
            + &text(right - 90.0, 20.0, "Bracket")
            + &circle(right - 10.0, 7.0, 4.0)
    };
    let boxed = rectangle([187.0, 10.0, 287.0, 40.0]) + &text(200.0, 20.0, "Bracket");
    for border in [
        a4.clone() + "8 BORDER ",
        a4.clone(),
        a4.clone() + &cells(297.0),
        a4 + &rectangle([10.0, 10.0, 287.0, 200.0]) + &boxed + &line([0.0, 105.0, 10.0, 105.0]),
        rectangle([0.0, 0.0, 333.0, 222.0]) + "8 SheetBorder ",
        lines(&[[0.0, 0.0], [333.0, 0.0], [333.0, 222.0], [0.0, 222.0], [0.0, 0.0]])
            + &cells(333.0),
        rectangle([200.0, 0.0, 300.0, 30.0]) + "8 TitleBlock " + &text(210.0, 10.0, "Bracket"),
    ] {
        assert_only_the_part(&(border + &part()));
    }
    let block = format!("0 BLOCK 2 Border_A {}0 ENDBLK", rectangle([0.0, 0.0, 333.0, 222.0]));
    let file = read(dxf(&[("BLOCKS", &block), ("ENTITIES", &(part() + "0 INSERT 2 Border_A"))]));
    assert_eq!(sizes(&file.unwrap()), [[120.0, 60.0]]);
}

#[test]
fn a_plate_of_the_size_of_paper_is_a_part_and_doubt_is_named() {
    let a4 = rectangle([0.0, 0.0, 297.0, 210.0]);
    let sunk = circle(20.0, 20.0, 4.0) + &circle(20.0, 20.0, 8.0);
    let window = rectangle([50.0, 80.0, 170.0, 140.0]);
    let frame = format!("{a4}8 Frame {}8 Frame ", rectangle([10.0, 10.0, 287.0, 200.0]));
    for tags in [a4.clone() + &sunk + &window + &text(200.0, 20.0, "P-1"), frame] {
        assert_eq!(sizes(&told(&tags, &[], None).unwrap()), [[297.0, 210.0]]);
    }
    let tags = a4 + "8 L1 " + &window;
    assert_refused(told(&tags, &[], None), "--layer L1=ignore for a border, or --layer L1=cut");
    assert_eq!(sizes(&told(&tags, &["L1=ignore"], None).unwrap()), [[120.0, 60.0]]);
    assert_eq!(sizes(&told(&tags, &["L1=cut"], None).unwrap()), [[297.0, 210.0]]);
}

#[test]
fn centre_and_pitch_lines_are_not_cut() {
    let across = line([40.0, 100.0, 180.0, 100.0]);
    for axes in [
        across.clone() + "8 CENTER ",
        across.clone() + "8 Center_Mark ",
        across + "6 CENTER2 ",
        line([40.0, 110.0, 180.0, 110.0]),
        line([59.0, 110.0, 71.0, 110.0]) + "62 1 " + &line([65.0, 104.0, 65.0, 116.0]) + "62 1 ",
    ] {
        assert_only_the_part(&(part() + &axes));
    }
    let bolts =
        [[30.0, 0.0], [0.0, 30.0], [-30.0, 0.0], [0.0, -30.0]].map(|[x, y]| circle(x, y, 4.0));
    let flange = entities(&(circle(0.0, 0.0, 50.0) + &circle(0.0, 0.0, 30.0) + &bolts.concat()));
    assert_eq!(roles(only(&flange.unwrap())), [Outline, Hole, Hole, Hole, Hole]);

    for kept in
        [line([110.0, 80.0, 110.0, 140.0]) + "8 Bend 6 CENTER ", line([65.0, 80.0, 65.0, 140.0])]
    {
        assert_eq!(roles(only(&entities(&(part() + &kept)).unwrap())), [Outline, Hole, Engraving]);
    }
}

#[test]
fn dimensions_made_of_plain_lines_are_left_out() {
    let open =
        |x: f64, y: f64, back: f64| lines(&[[x + back, y - 1.0], [x, y], [x + back, y + 1.0]]);
    let closed = |x: f64, y: f64, back: f64| {
        open(x, y, back) + &line([x + back, y - 1.0, x + back, y + 1.0])
    };
    let solid = |x: f64, y: f64, back: f64| {
        format!(
            "0 SOLID 10 {x} 20 {y} 11 {0} 21 {1} 12 {0} 22 {2} 13 {0} 23 {2} ",
            x + back,
            y - 1.0,
            y + 1.0
        )
    };
    let tick = |x: f64, y: f64, _: f64| line([x - 1.0, y - 1.0, x + 1.0, y + 1.0]);
    let heads: [&dyn Fn(f64, f64, f64) -> String; 4] = [&open, &closed, &solid, &tick];
    for head in heads {
        let between = |left, right, y| {
            head(left, y, 3.0) + &line([left, y, right, y]) + &head(right, y, -3.0)
        };
        let extensions = |top, end| line([50.0, top, 50.0, end]) + &line([170.0, top, 170.0, end]);
        for dimension in [
            between(50.0, 170.0, 70.0),
            between(50.0, 170.0, 70.0) + &extensions(79.0, 68.0),
            between(50.0, 170.0, 70.0) + &extensions(80.0, 70.0),
            between(80.0, 150.0, 125.0) + &text(110.0, 126.0, "70"),
        ] {
            assert_only_the_part(&(part() + &dimension));
        }
    }
    assert_only_the_part(&(part() + &open(69.0, 110.0, 3.0) + &line([69.0, 110.0, 90.0, 110.0])));
    let engraved =
        entities(&(part() + &open(100.0, 120.0, 3.0) + &line([100.0, 120.0, 130.0, 120.0])));
    assert!(roles(only(&engraved.unwrap())).contains(&Engraving));
}

#[test]
fn a_plate_keeps_an_engraved_frame_a_corner_label_and_a_drilled_pocket() {
    let holes = circle(20.0, 105.0, 3.0) + &circle(277.0, 105.0, 3.0);
    let label = lines(&[[237.0, 0.0], [237.0, 20.0], [297.0, 20.0]]) + &text(250.0, 8.0, "SN-7");
    for marks in [
        rectangle([10.0, 10.0, 287.0, 200.0]) + "62 5 ",
        label.replace("0 LINE", "0 LINE 62 5").replace("0 TEXT", "0 TEXT 62 5"),
        rectangle([80.0, 50.0, 220.0, 150.0]) + "62 5 " + &circle(100.0, 70.0, 3.0),
    ] {
        let file =
            told(&(rectangle([0.0, 0.0, 297.0, 210.0]) + &holes + &marks), &[], None).unwrap();
        assert_eq!(sizes(&file), [[297.0, 210.0]], "{marks}");
    }
}

#[test]
fn an_unnamed_rectangle_round_drilled_parts_is_asked_about() {
    let second = rectangle([250.0, 80.0, 370.0, 140.0]) + &circle(265.0, 110.0, 4.0);
    let bed = rectangle([0.0, 0.0, 600.0, 400.0]);
    assert_refused(told(&format!("{bed}{}{second}", part()), &[], None), "named Border or Cut");
    assert_refused(
        told(&format!("{bed}62 3 {}", part()), &[], None),
        "may be the drawing's border",
    );
    let ruled = rectangle([200.0, 0.0, 300.0, 30.0])
        + &line([200.0, 15.0, 300.0, 15.0])
        + &line([250.0, 0.0, 250.0, 15.0]);
    assert_only_the_part(
        &(part() + &ruled + &text(205.0, 20.0, "Bracket") + &text(205.0, 5.0, "1:1")),
    );
}

#[test]
fn what_only_resembles_an_axis_or_a_dimension_is_kept() {
    let blue =
        |tags: String| tags.replace("0 LINE", "0 LINE 62 5").replace("0 CIRCLE", "0 CIRCLE 62 5");
    let arrow = lines(&[[93.0, 119.0], [90.0, 120.0], [93.0, 121.0]])
        + &line([90.0, 120.0, 150.0, 120.0])
        + &lines(&[[147.0, 119.0], [150.0, 120.0], [147.0, 121.0]]);
    let target = circle(120.0, 105.0, 8.0)
        + &circle(120.0, 105.0, 4.0)
        + &line([110.0, 105.0, 130.0, 105.0])
        + &line([120.0, 95.0, 120.0, 115.0]);
    for (marks, count) in [
        (blue(arrow) + &text(115.0, 121.0, "GRAIN"), 5),
        (blue(target), 4),
        (line([100.0, 80.0, 100.0, 140.0]) + "6 CENTER ", 1),
    ] {
        let file = entities(&(part() + &marks)).unwrap();
        assert_eq!(roles(only(&file))[2..], vec![Engraving; count], "{marks}");
    }
    let panel = rectangle([200.0, 0.0, 280.0, 40.0]) + "8 Center_Divider ";
    assert_eq!(entities(&(part() + &panel)).unwrap().parts.len(), 2);
}

#[test]
fn centre_marks_headless_dimensions_and_a_gear_s_pitch_circle_are_left_out() {
    let ways = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let stroke = |way: DVec2, from: f64, to: f64| {
        let [a, b] = [from, to].map(|own| DVec2::new(65.0, 110.0) + way * own);
        line([a.x, a.y, b.x, b.y])
    };
    let mark = ways.map(|way| stroke(way, 2.0, 6.0)).concat()
        + &stroke(ways[0], -1.0, 1.0)
        + &stroke(ways[1], -1.0, 1.0);
    let headless = line([65.0, 111.0, 65.0, 153.0])
        + &line([170.0, 141.0, 170.0, 153.0])
        + &line([65.0, 152.0, 170.0, 152.0]);
    assert_only_the_part(&(part() + &mark));
    assert_only_the_part(&(part() + &headless + &text(115.0, 153.0, "105")));

    let corner = |i: u32| {
        DVec2::from_angle(f64::from(i % 80) * std::f64::consts::TAU / 80.0)
            * if i % 4 < 2 { 32.0 } else { 28.0 }
    };
    let gear = lines(&(0..=80).map(|i| corner(i).to_array()).collect::<Vec<_>>());
    assert_eq!(roles(only(&entities(&(gear + &circle(0.0, 0.0, 30.0))).unwrap())), [Outline]);
    let flange = circle(0.0, 0.0, 50.0)
        + &circle(0.0, 0.0, 35.0)
        + &circle(35.0, 0.0, 4.0)
        + &circle(-35.0, 0.0, 4.0);
    assert_eq!(roles(only(&entities(&flange).unwrap())), [Outline, Hole, Hole]);
}
