use cairnpack::Scale;

use crate::{flags, pile, pour};

#[test]
fn a_given_count_holds_the_mix_exactly() {
    // The second shape has a quarter of the area, and here twice the mass.
    for (mix, counts) in [
        ("3,1", [45, 15]),
        ("1:0", [60, 0]),
        ("50%,50% --mix-by volume", [12, 48]),
        ("1,1 --mix-by mass --part-mass 2g", [12, 48]),
        ("1,1 --mix-by mass --part-mass 500g,1kg", [40, 20]),
    ] {
        let report = pour(&flags(&format!(
            "square:2 square:1 --container box:20x30 --count 60 --mix {mix}"
        )));
        assert_eq!(report.runs[0].counts, counts, "{mix}");
        assert_eq!(report.parts[1].count.unwrap().mean, counts[1] as f64);
    }
}

#[test]
fn a_fill_keeps_its_mix_though_small_bodies_would_still_find_room() {
    let report = pour(&flags("disc:1 disc:0.4 --container disc:9 --mix 1,4 --runs 2"));
    for run in &report.runs {
        assert!((run.counts[1] as f64 / run.count as f64 - 0.8).abs() < 0.03, "{:?}", run.counts);
    }
}

#[test]
fn scaled_bodies_are_saved_with_their_scale_and_mass() {
    for (job, power) in
        [("ngon:3x1 --container box:900x900", 2), ("tetrahedron:1 --container box:400x400x900", 3)]
    {
        let report =
            pour(&flags(&format!("{job} --count 60 --scale uniform:60..140 --part-mass 2")));
        let bodies = &pile(&report).placements;
        let scales = || bodies.iter().map(|body| body.scale);
        assert!(scales().all(|scale| (60.0..=140.0).contains(&scale)));
        assert!(scales().any(|scale| scale < 70.0) && scales().any(|scale| scale > 130.0));
        let weighed: f64 = scales().map(|scale| 2.0 * scale.powi(power)).sum();
        let saved: f64 = bodies.iter().filter_map(|body| body.mass).sum();
        for mass in [saved, report.mass.unwrap()] {
            assert!((mass / weighed - 1.0).abs() < 1e-12, "{job}");
        }
        assert_eq!(report.grid_count, None);
    }
}

#[test]
fn a_sieve_holds_a_body_by_its_second_longest_side() {
    let mut options = flags("box:30x20x10 --container box:25x25x90 --count 30");
    options.scale = Some(Scale::Sieve { passing: vec![[4.0, 0.0], [5.0, 1.0]] });
    let report = pour(&options);
    assert!(pile(&report).placements.iter().all(|body| (4.0..=5.0).contains(&(20.0 * body.scale))));
}

#[test]
fn a_rare_large_body_does_not_end_a_fill_early() {
    let report =
        pour(&flags("disc:1 disc:8 --container box:20x14 --mix 100,1 --method deposit --runs 6"));
    assert!(report.density.unwrap().min > 0.7, "{:?}", report.density);
}

#[test]
fn one_wide_run_is_the_same_on_any_number_of_threads() {
    for job in
        ["cube:1 cylinder:1x1 --container box:26x26x9", "disc:1 square:1 --container box:400x9"]
    {
        let mut options = flags(&format!("{job} --count 900"));
        let piles = [1, 3].map(|threads| {
            options.threads = Some(threads);
            pour(&options).layout
        });
        assert!(piles[0] == piles[1], "{job}");
    }
}
