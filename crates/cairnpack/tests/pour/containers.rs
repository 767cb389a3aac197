use cairnpack::Geometry;
use cairnpack_geom::solids;

use crate::{flags, mean_density, pile, pour};

/// A solid of revolution, from its radii and heights.
pub fn turned(profile: &[[f64; 2]]) -> Geometry {
    solids::revolve(&profile.iter().map(|&p| p.into()).collect::<Vec<_>>(), 24).into()
}

const BOTTLE: [[f64; 2]; 6] =
    [[0.0, 0.0], [3.5, 0.0], [3.5, 3.0], [0.8, 3.2], [0.8, 7.0], [0.0, 7.0]];

#[test]
fn a_box_made_of_triangles_or_edges_fills_like_a_box() {
    let outline = vec![[0.0, 0.0], [4.0, 0.0], [9.0, 0.0], [9.0, 8.0], [0.0, 8.0]];
    let cells: Vec<[i32; 3]> = (0..125).map(|i| [i % 5, i / 5 % 5, i / 25]).collect();
    for (job, twin) in [
        ("square:1 --container box:9x8", Geometry::Polygon { outline, holes: vec![] }),
        ("cube:1 --container box:5x5x5", solids::polycube(&cells).into()),
        ("sphere:1 --container box:5x5x5", solids::polycube(&cells).into()),
    ] {
        let mut options = flags(&format!("{job} --runs 8"));
        let plain = mean_density(&options);
        options.container = twin;
        let shaped = mean_density(&options);
        assert!((plain - shaped).abs() < 0.035, "{job}: {plain} against {shaped}");
    }
}

#[test]
fn round_containers_fill_up() {
    for (job, least) in [
        ("disc:1 --container disc:10", 0.68),
        ("ngon:5x1 --container disc:14", 0.65),
        ("sphere:1 --container sphere:6", 0.42),
        ("cylinder:1x1 --container sphere:6", 0.36),
        ("capsule:1x2 --container ring:10x5x4", 0.3),
    ] {
        let density = mean_density(&flags(job));
        assert!(density > least, "{job}: {density}");
    }
}

#[test]
fn a_bottle_fills_under_its_shoulders_and_up_its_neck() {
    for method in ["dynamics", "deposit"] {
        let mut options = flags(&format!("octahedron:0.7 --container box:1x1x1 --method {method}"));
        options.container = turned(&BOTTLE);
        let report = pour(&options);
        let centres = || pile(&report).placements.iter().map(|body| &body.position);
        assert!(
            centres().filter(|p| p[0].hypot(p[1]) > 2.5 && p[2] > 2.0).count() > 10,
            "{method}"
        );
        assert!(report.runs[0].height > 6.0, "{method}: {}", report.runs[0].height);
    }
}

#[test]
fn a_count_overflows_through_a_mouth_but_not_out_of_a_closed_container() {
    let mut options = flags("sphere:1 --container box:1x1x1 --count 125");
    options.container = turned(&BOTTLE);
    let run = &pour(&options).runs[0];
    assert!(run.count == 125 && run.height > 7.0 && !run.fits, "{run:?}");

    let run = &pour(&flags("sphere:1 --container sphere:3.2 --count 50")).runs[0];
    assert!((8..=15).contains(&run.count) && !run.fits, "{run:?}");
}

#[test]
fn solids_deposited_in_the_engine_stay_where_they_first_stop() {
    let [few, more] = [20, 40].map(|count| {
        pour(&flags(&format!("cube:1 --container box:4x4x20 --method deposit --count {count}")))
    });
    assert_eq!(pile(&few).placements[..], pile(&more).placements[..20]);

    let [first, full] = ["first", "full"].map(|stop| {
        pour(&flags(&format!("cube:1 --container box:5x5x4 --method deposit --stop {stop}")))
    });
    let stopped = &pile(&first).placements[..];
    assert!(stopped.len() < full.runs[0].count && pile(&full).placements.starts_with(stopped));
}
