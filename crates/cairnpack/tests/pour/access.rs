//! Only what can get in is counted.

use cairnpack::{Geometry, PourReport, Result, Unwatched};
use cairnpack_geom::solids;

use crate::containers::turned;
use crate::{flags, pile};

/// Its neck is 10 wide.
const BOTTLE: [[f64; 2]; 6] =
    [[0.0, 0.0], [20.0, 0.0], [20.0, 25.0], [5.0, 35.0], [5.0, 50.0], [0.0, 50.0]];
/// Its waist is as wide, at a height of 35.
const HOURGLASS: [[f64; 2]; 7] =
    [[0.0, 0.0], [20.0, 0.0], [20.0, 25.0], [5.0, 35.0], [20.0, 45.0], [20.0, 70.0], [0.0, 70.0]];

fn pour_into(container: Geometry, job: &str) -> Result<PourReport> {
    let mut options = flags(job);
    options.container = container;
    cairnpack::pour(&options, &Unwatched)
}

#[test]
fn a_part_fills_a_bottle_just_if_it_passes_the_neck() {
    // A cube passes along its axis, if the diagonal of a face does.
    for (part, passes) in [
        ("sphere:9.7", true),
        ("sphere:10.1", false),
        ("cube:6.8", true),
        ("cube:7.2", false),
        ("cylinder:9x22", true),
        ("cylinder:12x2", false),
    ] {
        match pour_into(turned(&BOTTLE), &format!("{part} --container sphere:99")) {
            Ok(report) => assert!(passes && report.runs[0].count > 5, "{part}"),
            Err(error) => assert!(!passes && error.cause().contains("neck"), "{part}: {error}"),
        }
    }
}

#[test]
fn a_chamber_behind_a_narrow_waist_stays_empty() {
    for (part, passes) in [("sphere:9.5", true), ("sphere:10.3", false)] {
        for method in ["dynamics", "deposit"] {
            let job = format!("{part} --container sphere:99 --method {method}");
            let report = pour_into(turned(&HOURGLASS), &job).unwrap();
            let heights = pile(&report).placements.iter().map(|body| body.position[2]);
            let below = heights.filter(|&height| height < 35.0).count();
            assert!(report.runs[0].count > below + 15, "{job}");
            assert!(if passes { below > 15 } else { below == 0 }, "{job}: {below}");
            assert!(report.runs[0].level < report.runs[0].height, "{job}");
            assert_eq!(report.parts[0].shut_out, !passes, "{job}");
        }
    }
}

#[test]
fn an_outline_must_pass_the_neck_too() {
    let outline = [[0, 0], [20, 0], [20, 9], [11, 11], [11, 15], [9, 15], [9, 11], [0, 9]];
    let outline: Vec<[f64; 2]> = outline.iter().map(|corner| corner.map(f64::from)).collect();
    let flask = || Geometry::Polygon { outline: outline.clone(), holes: Vec::new() };
    assert!(pour_into(flask(), "rect:1.9x4 --container disc:99").unwrap().runs[0].count > 10);
    assert!(pour_into(flask(), "disc:2.1 --container disc:99").is_err());
}

#[test]
fn the_top_facet_of_a_ball_is_no_mouth() {
    let angles = (0..12).map(|step| (f64::from(step) + 0.5) / 12.0 * std::f64::consts::PI);
    let mut profile: Vec<_> = angles.map(|angle| [angle.sin(), -angle.cos()]).collect();
    profile.insert(0, [0.0, profile[0][1]]);
    profile.push([0.0, profile[12][1]]);
    let ball = solids::revolve(&profile.iter().map(|&p| p.into()).collect::<Vec<_>>(), 24);
    assert!(pour_into(ball.into(), "sphere:0.5 --container sphere:9").unwrap().runs[0].count > 15);
}

#[test]
fn the_opening_in_a_flat_shoulder_is_a_mouth() {
    let jar = [[0.0, 0.0], [20.0, 0.0], [20.0, 30.0], [5.0, 33.0], [0.0, 33.0]];
    assert!(pour_into(turned(&jar), "sphere:12 --container sphere:99").is_err());
}
