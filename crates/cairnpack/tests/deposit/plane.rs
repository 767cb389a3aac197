//! Polygons and discs.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use cairnpack::{Geometry, Layout, Placement, Rotation, Shape, Unwatched};

use crate::jobs::random_job;
use crate::rest::first_fault;
use crate::{EXACT, options, pile};

fn all_rest(seeds: Range<u64>) {
    let (wanted, mut runs, mut bodies, mut faults) = (seeds.end - seeds.start, 0, 0, Vec::new());
    // A job whose part can't fit its container is no run, so another is drawn.
    for seed in seeds.start..seeds.end + wanted / 10 {
        let report = match cairnpack::pour(&random_job(seed), &Unwatched) {
            Err(error) if error.to_string().contains("does not fit") => continue,
            report => report.unwrap(),
        };
        let (run, layout) = (&report.runs[0], report.layout.as_ref().unwrap());
        let overlap = (run.overlap > EXACT).then(|| format!("overlap {:e}", run.overlap));
        faults.extend(
            overlap.or_else(|| first_fault(layout)).map(|fault| format!("job {seed}: {fault}")),
        );
        (runs, bodies) = (runs + 1, bodies + run.count as u64);
        if runs == wanted {
            break;
        }
    }
    println!("{runs} runs, {bodies} bodies, {} faults", faults.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(runs == wanted && bodies > 20 * runs);
}

#[test]
fn random_runs_end_with_each_body_at_rest_on_the_earlier_ones() {
    all_rest(0..300);
}

#[test]
#[ignore = "takes minutes; scripts/validate runs it"]
fn ten_thousand_random_runs_end_with_each_body_at_rest() {
    all_rest(1000..11_000);
}

/// Unit squares or discs, each at x, y and an angle.
fn by_hand(shape: Geometry, container: Geometry, poses: &[[f64; 3]]) -> Option<String> {
    let mut layout = Layout::new(2, Some(container), vec![Shape::new("", shape)]);
    let place = |&[x, y, angle]: &[f64; 3]| Placement::new(0, [x, y], Some(Rotation::Angle(angle)));
    layout.placements = poses.iter().map(place).collect();
    first_fault(&layout)
}

#[test]
fn the_test_of_rest_finds_each_way_of_not_resting() {
    let sized = |x: f64, y: f64| Geometry::Box { size: vec![x, y] };
    let squares = |poses: &[[f64; 3]]| by_hand(sized(1.0, 1.0), sized(9.0, 9.0), poses);
    let says = |fault: Option<String>, what: &str| assert!(fault.unwrap().contains(what), "{what}");
    assert_eq!(squares(&[[3.0, 0.5, 0.0], [3.499, 1.5, 0.0]]), None);
    says(squares(&[[3.0, 0.5, 0.0], [3.501, 1.5, 0.0]]), "can pivot");
    says(squares(&[[3.0, 0.500_001, 0.0]]), "can fall");
    says(squares(&[[0.5, 4.0, 0.0]]), "can fall");
    says(squares(&[[3.0, 1.5, 0.0], [3.0, 0.5, 0.0]]), "can fall");

    let disc = Geometry::Ball { radius: 0.5 };
    says(by_hand(disc, sized(9.0, 9.0), &[[3.0, 0.5, 0.0], [3.6, 1.3, 0.0]]), "can slide");

    let plank_on_slope = |degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let outline = vec![[0.0, 0.0], [9.0 * cos, 9.0 * sin], [-9.0, 9.0]];
        let pose = [4.0 * cos - 0.05 * sin, 4.0 * sin + 0.05 * cos, degrees.to_radians()];
        by_hand(sized(1.0, 0.1), Geometry::Polygon { outline, holes: Vec::new() }, &[pose])
    };
    assert_eq!(plank_on_slope(44.0), None);
    says(plank_on_slope(46.0), "can slide");
}

#[test]
fn a_lone_rectangle_lands_on_each_side_as_often_as_that_faces_down() {
    // It ends on the side under its centre, and the short sides subtend 4 · atan(1/2) of a turn.
    let mut options = options(&["rect:2x1"], "box:4000x9");
    options.count = Some(1);
    let upright = (0..1500).filter(|&seed| {
        options.seed = seed;
        let height = pile(&options).placements[0].position[1];
        (height - 1.0).abs() < 1e-9
    });
    let share = upright.count() as f64 / 1500.0;
    assert!((share - 0.5f64.atan() / FRAC_PI_2).abs() < 0.035, "{share}");
}

#[test]
fn a_disc_and_a_square_find_the_bottom_of_a_round_container() {
    let mut options = options(&["disc:1"], "disc:9");
    options.count = Some(1);
    let position = &pile(&options).placements[0].position;
    assert!(position[0].abs() < 1e-8 && (position[1] + 4.0).abs() < 1e-12, "{position:?}");

    // A square lies on a chord, at most 45° up the side.
    options.shapes[0].geometry = Geometry::Box { size: vec![1.0, 1.0] };
    for seed in 0..20 {
        options.seed = seed;
        let position = &pile(&options).placements[0].position;
        assert!((position[0].hypot(position[1]) - (20f64.sqrt() - 0.5)).abs() < 1e-9);
        assert!(position[0].abs() <= -position[1], "{position:?}");
    }
}

#[test]
fn a_square_slides_down_a_slot_that_hardly_narrows() {
    // The slot is as wide as the square at a height of 5. Pivots alone would take millions of steps.
    let outline = vec![[1e-6, 0.0], [1.0 - 1e-6, 0.0], [1.0 + 3e-6, 20.0], [-3e-6, 20.0]];
    let mut options = options(&["square:1"], "box:1x1");
    (options.container, options.count) =
        (Geometry::Polygon { outline, holes: Vec::new() }, Some(1));
    let height = pile(&options).placements[0].position[1];
    assert!((5.49..8.0).contains(&height), "{height}");
}
