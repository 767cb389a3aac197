use cairnpack::PourReport;
use cairnpack_core::transform::rotation;
use cairnpack_geom::bounds::point;

use crate::{flags, pile, pour};

const JOBS: [&str; 5] = [
    "cube:1 sphere:1 --container box:4x4x3 --shake 1 --runs 2",
    "rect:2x1 --container box:8x8 --scale uniform:0.7..1",
    "tetrahedron:1 --container sphere:4 --count 12",
    "disc:1 --container box:6x6 --method deposit",
    "cube:1 --container box:3x3x3 --method deposit",
];

fn recorded(job: &str) -> PourReport {
    let mut options = flags(job);
    options.record = true;
    pour(&options)
}

#[test]
fn a_recording_changes_no_result_and_ends_in_the_layout() {
    for job in JOBS {
        let mut report = recorded(job);
        let recording = report.recording.take().unwrap();
        assert_eq!(report, pour(&flags(job)), "{job}");

        let kept = recording.tracks().iter().filter(|track| track.removed.is_none());
        assert_eq!(kept.clone().count(), pile(&report).placements.len(), "{job}");
        for (track, body) in kept.zip(&pile(&report).placements) {
            let &(_, position, turn) = track.keys.last().unwrap();
            assert_eq!((track.shape, track.scale), (body.shape, body.scale));
            assert_eq!((position, turn), (point(&body.position), rotation(body)));
            assert!(track.keys.is_sorted_by(|a, b| a.0 < b.0));
        }
    }
}

#[test]
fn a_recording_has_the_motion_and_the_bodies_that_the_lid_took() {
    let recording = recorded("cube:1 --container box:4x4x3").recording.unwrap();
    let tracks = recording.tracks();
    assert!(tracks.is_sorted_by_key(|track| track.keys[0].0));
    assert!(tracks.iter().filter(|track| track.keys.len() > 3).count() > tracks.len() / 2);
    let removed: Vec<_> = tracks.iter().filter(|track| track.removed.is_some()).collect();
    assert!(!removed.is_empty());
    // No corner of a unit cube is more than √3 / 2 above its centre.
    assert!(removed.iter().all(|track| track.keys.last().unwrap().1.z > 3.0 - 0.87));
}
