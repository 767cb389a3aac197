//! Exact deposition, through the library.

#![allow(clippy::disallowed_methods, reason = "expected values may come from the system")]

mod figure;
mod jobs;
mod plane;
mod rest;
mod spheres;

use std::ops::ControlFlow;

use cairnpack::{Layout, Method, PourInputs, PourOptions, PourReport, Stop, Unwatched};

/// The greatest overlap, in gauges, that rounding may leave.
const EXACT: f64 = 1e-7;

fn options(shapes: &[&str], container: &str) -> PourOptions {
    let mut options = PourInputs::read(shapes, container, None).unwrap().options;
    (options.method, options.runs, options.threads) = (Method::Deposit, 1, Some(1));
    options
}

fn deposit(options: &PourOptions) -> PourReport {
    let report = cairnpack::pour(options, &Unwatched).unwrap();
    assert!(report.runs.iter().all(|run| run.overlap <= EXACT), "{:?}", report.runs);
    report
}

fn pile(options: &PourOptions) -> Layout {
    deposit(options).layout.unwrap()
}

const JOBS: [(&str, &str); 2] = [("square:1", "box:8x8"), ("sphere:1", "cylinder:5x6")];

#[test]
fn stopping_at_the_first_body_over_the_rim_gives_the_start_of_a_fill() {
    for (shape, container) in JOBS {
        let mut options = options(&[shape], container);
        let full = pile(&options).placements;
        options.stop = Stop::First;
        let first = pile(&options).placements;
        assert!(first.len() < full.len() && full.starts_with(&first), "{shape}");

        options.stop = Stop::Full;
        for (count, fits) in [(first.len(), true), (first.len() + 1, false)] {
            options.count = Some(count);
            let run = &deposit(&options).runs[0];
            assert_eq!((run.count, run.fits), (count, fits), "{shape}");
        }
    }
}

#[test]
fn a_long_deposition_can_be_stopped() {
    for (shape, container) in JOBS {
        let mut options = options(&[shape], container);
        options.count = Some(100_000);
        let monitor = |done: f64| match done > 0.01 {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        assert!(cairnpack::pour(&options, &monitor).unwrap().runs.is_empty());
    }
}

#[test]
fn exact_fits_are_stacked_to_the_rim() {
    let stacks = [
        ("square:2", "box:2x14"),
        ("square:0.1", "box:0.1x0.7"),
        ("disc:3", "box:3x21"),
        ("sphere:0.3", "box:0.3x0.3x2.1"),
        ("sphere:1", "cylinder:1x7"),
    ];
    for (shape, container) in stacks {
        assert_eq!(pile(&options(&[shape], container)).placements.len(), 7, "{shape}");
    }
}

#[test]
fn balls_zigzag_up_a_narrow_container() {
    // Each rests against the wall opposite the last, √(1 − 0.6²) = 0.8 higher.
    for (shape, container) in
        [("disc:1", "box:1.6x30"), ("sphere:1", "cylinder:1.6x30"), ("sphere:1", "box:1.6x1x30")]
    {
        let placements = pile(&options(&[shape], container)).placements;
        let heights: Vec<f64> = placements.iter().map(|p| *p.position.last().unwrap()).collect();
        assert!(heights.len() >= 36, "{container}: {heights:?}");
        for pair in heights[1..].windows(2) {
            assert!((pair[1] - pair[0] - 0.8).abs() < 1e-8, "{container}: {heights:?}");
        }
    }
}
