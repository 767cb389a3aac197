//! From loose curves to parts.

use std::f64::consts::{PI, TAU};

use cairnpack_core::boundary;
use cairnpack_core::drawing::Role::{Engraving, Hole, Outline};
use cairnpack_core::random::Random;

use super::*;

const PLATE: [f64; 4] = [0.0, 0.0, 100.0, 50.0];

fn plate_with_end_at(end: [f64; 2]) -> String {
    lines(&[[0.0, 0.0], [100.0, 0.0], [100.0, 50.0], [0.0, 50.0], end])
}

#[test]
fn shuffled_reversed_and_doubled_lines_give_the_exact_polygon() {
    let mut random = Random::new(1);
    for _ in 0..30 {
        let count = 3 + random.index(40);
        let corner =
            |i| DVec2::from_angle(TAU * i as f64 / count as f64) * random.between(10.0, 30.0);
        let ring: Vec<DVec2> = (0..count).map(corner).collect();
        let mut tags = Vec::new();
        for edge in polygon::edges(&ring) {
            for _ in 0..=random.index(2) {
                let (a, b) = if random.unit() < 0.5 { edge } else { (edge.1, edge.0) };
                tags.insert(random.index(tags.len() + 1), line([a.x, a.y, b.x, b.y]));
            }
        }
        let file = entities(&tags.concat()).unwrap();
        let found = boundary::rings(&only(&file).geometry, 0).remove(0);
        assert!(found.len() == count && found.iter().all(|corner| ring.contains(corner)));
        assert_close(only(&file).area(), polygon::signed_area(&ring));
        assert_eq!(file.notes.len(), usize::from(tags.len() > count));
    }
}

#[test]
fn lines_that_partly_overlap_or_retrace_a_loop_are_dropped() {
    let sides =
        lines(&[[60.0, 0.0], [0.0, 0.0], [0.0, 50.0], [100.0, 50.0], [100.0, 0.0], [40.0, 0.0]]);
    let twice = [rectangle(PLATE) + &plate_with_end_at([0.0; 2]), rectangle(PLATE).repeat(2)];
    for tags in twice.into_iter().chain([sides]) {
        let file = entities(&tags).unwrap();
        assert_eq!((roles(only(&file)), only(&file).area()), (vec![Outline], 5000.0));
        assert_noted(&file, "doubled");
    }
}

#[test]
fn a_small_gap_is_bridged_and_a_large_one_is_named() {
    for end in [[0.0, 0.05], [0.0, -0.05]] {
        let file = entities(&plate_with_end_at(end)).unwrap();
        assert_close(Metrics::of(&only(&file).geometry, 2).volume, 5000.0);
        assert_noted(&file, "bridged a gap of 0.05 at (0, ");
    }
    // Neither the hole nor the whole part beside it may pass for the drawing.
    let others = circle(50.0, 25.0, 5.0) + &circle(500.0, 0.0, 300.0);
    let broken = entities(&(plate_with_end_at([0.0, 3.0]) + &others));
    assert_refused(
        broken,
        "at (0, 0): an outline is open: there is a gap of 3 from here to (0, 3)",
    );

    let file = entities(&(rectangle(PLATE) + "0 ARC 10 50 20 25 40 10 50 0 51 350")).unwrap();
    assert_eq!(roles(only(&file)), [Outline, Engraving]);
    assert_noted(&file, "gap of 1.74 at (60, 25)");
}

#[test]
fn holes_and_engravings_stay_and_what_is_cut_in_a_hole_is_a_part() {
    let tags = [
        circle(30.0, 25.0, 2.0),
        circle(30.0, 25.0, 10.0),
        rectangle(PLATE),
        circle(30.0, 25.0, 20.0),
        line([60.0, 0.0, 60.0, 50.0]),
        circle(80.0, 25.0, 5.0) + "8 Laser_Engrave ",
        line([0.0, 80.0, 20.0, 80.0]),
    ];
    let file = told(&tags.concat(), &["0=cut"], None).unwrap();
    let [island, plate] = [0, 1].map(|i| &file.parts[i].shape);
    assert_eq!((file.parts.len(), &*island.name, &*plate.name), (2, "part-1", "part-2"));
    assert_eq!(roles(plate), [Outline, Hole, Engraving, Engraving]);
    assert_close(island.area(), 96.0 * PI);
    assert_close(plate.area(), 5000.0 - 400.0 * PI);
    assert_eq!(boundary::rings(&plate.geometry, 0)[0].len(), 4);
    assert_noted(&file, "left out a line at (0, 80)");
}

#[test]
fn a_hatching_stays_as_it_was_drawn() {
    let rows = (0..100).map(|i| 10.0 + 0.1 * f64::from(i));
    let hatching: String = rows.map(|y| line([10.0, y, 90.0, y])).collect();
    let file = entities(&(rectangle(PLATE) + &hatching)).unwrap();
    assert_eq!(roles(only(&file))[1..], [Engraving; 100]);
    assert_eq!((only(&file).area(), &file.notes[..]), (5000.0, &[][..]));
}

#[test]
fn lines_that_meet_an_outline_at_its_corners_do_not_divert_it() {
    let inner = line([0.0, 0.0, 100.0, 50.0]) + &line([100.0, 0.0, 90.0, 10.0]);
    let neighbour = lines(&[[100.0, 50.0], [120.0, 50.0], [120.0, 60.0], [100.0, 50.0]]);
    let file = entities(&(inner + &plate_with_end_at([0.0; 2]) + &neighbour)).unwrap();
    let found: Vec<_> =
        file.parts.iter().map(|p| (p.shape.area(), roles(&p.shape).len())).collect();
    assert_eq!(found, [(5000.0, 3), (100.0, 1)]);
}

#[test]
fn tangled_lines_still_get_a_valid_polygon_around_them() {
    let plate = |extra: String| rectangle(PLATE) + &extra;
    let lens = 200.0 * PI / 3.0 - 50.0 * 3f64.sqrt();
    let rows = (0..60).map(|i| 16.0 + 0.3 * f64::from(i));
    let mesh: Vec<String> = rows
        .flat_map(|y| [[5.0, y, 95.0, y], [y + 15.0, -2.0, y + 15.0, 48.0]])
        .map(line)
        .collect();
    let cases = [
        (plate(rectangle([40.0, -5.0, 60.0, 10.0])), 4800.0),
        (plate(circle(40.0, 25.0, 10.0) + &circle(50.0, 25.0, 10.0)), 5000.0 - 200.0 * PI + lens),
        (plate(circle(40.0, 10.0, 10.0)), 5000.0 - 100.0 * PI),
        (plate(circle(40.0, 25.0, 10.0) + &mesh.concat()), 5000.0 - 100.0 * PI),
        (plate(line([-5.0, 20.0, 105.0, 20.0])), 5000.0),
        (plate(circle(40.0, 25.0, 10.0) + &line([38.0, 25.0, 42.0, 25.0])), 5000.0 - 100.0 * PI),
        ("0 LWPOLYLINE 70 1 10 0 20 0 10 20 20 20 10 20 20 0 10 0 20 20".into(), 200.0),
        // Two half discs on a bar, with a cusp between them.
        (
            "0 LWPOLYLINE 70 1 10 0 20 -5 10 40 20 -5 10 40 20 0 42 1 10 20 20 0 42 1 10 0 20 0"
                .into(),
            200.0 + 100.0 * PI,
        ),
    ];
    for (tags, area) in cases {
        let file = entities(&tags).unwrap();
        assert!((only(&file).area() / area - 1.0).abs() < 1e-3, "{tags}: {}", only(&file).area());
    }
}

#[test]
fn polygons_are_close_to_their_curves_and_on_the_safe_side() {
    let ring = dxf(&[("ENTITIES", &(circle(0.0, 0.0, 50.0) + &circle(0.0, 0.0, 20.0)))]);
    let part = read(&ring).unwrap();
    let stock =
        read_with(&ring, |path| cairnpack_io::read_remnant(path, &Reading::default())).unwrap();
    for (file, outwards) in [(part, 1.0), (stock, -1.0)] {
        let rings = boundary::rings(&only(&file).geometry, 0);
        for (ring, radius, side) in [(&rings[0], 50.0, outwards), (&rings[1], 20.0, -outwards)] {
            let nearest = distance(std::slice::from_ref(ring), DVec2::ZERO);
            for reach in ring.iter().map(|p| p.length()).chain([nearest]) {
                assert!((-1e-12..0.02).contains(&((reach - radius) * side)), "{reach}");
            }
            assert!(ring.len() < 150);
        }
    }
}

#[test]
fn random_splines_are_enclosed_even_where_they_cross_themselves() {
    let mut random = Random::new(2);
    for _ in 0..25 {
        let mut tags = format!("0 SPLINE 70 1 71 {} ", 2 + random.index(4));
        for _ in 0..7 {
            let [x, y, weight] = [50.0, 50.0, 2.0].map(|most| random.between(0.5, most));
            tags += &format!("10 {x} 20 {y} 41 {weight} ");
        }
        let file = entities(&tags).unwrap();
        assert!(Metrics::of(&only(&file).geometry, 2).volume >= only(&file).area());
    }
}

#[test]
fn thousands_of_parts_and_of_loose_lines_are_assembled() {
    let cell = plate_with_end_at([0.0; 2]) + &circle(50.0, 25.0, 5.0);
    let blocks = format!("0 BLOCK 2 cell {cell} 0 ENDBLK");
    let array =
        dxf(&[("BLOCKS", &blocks), ("ENTITIES", "0 INSERT 2 cell 70 60 71 50 44 101 45 51")]);
    let file = read_with(array, cairnpack_io::read_parts).unwrap();
    assert_eq!(file.parts.len(), 3000);
    file.parts.iter().for_each(|part| assert_close(part.shape.area(), 5000.0 - 25.0 * PI));

    let corner = |i: u32| (DVec2::from_angle(TAU * f64::from(i % 5000) / 5000.0) * 40.0).to_array();
    let file = entities(&lines(&(0..=5000).map(corner).collect::<Vec<_>>())).unwrap();
    assert_eq!(boundary::rings(&only(&file).geometry, 0)[0].len(), 5000);
}
