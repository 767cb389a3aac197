use crate::{flags, pour};

#[test]
fn taps_let_more_in() {
    let [poured, shaken] = [0, 4].map(|taps| {
        pour(&flags(&format!("cube:1 --container box:5x5x5 --runs 10 --shake {taps}")))
            .count
            .unwrap()
    });
    assert!(shaken.mean > 1.1 * poured.mean, "{poured:?} {shaken:?}");
}

#[test]
fn taps_lower_a_given_count_without_adding_to_it() {
    let [poured, shaken] = [0, 4].map(|taps| {
        pour(&flags(&format!("cube:1 --container box:4x4x20 --count 80 --runs 2 --shake {taps}")))
    });
    assert_eq!(shaken.count, poured.count);
    assert!(shaken.height.unwrap().mean < 0.95 * poured.height.unwrap().mean);
}

#[test]
fn the_hardest_tap_drives_nothing_through_a_wall() {
    let report = pour(&flags("cube:1 --container octahedron:6 --shake 2 --shake-amplitude 1"));
    assert!(report.runs[0].density > 0.35);
}
