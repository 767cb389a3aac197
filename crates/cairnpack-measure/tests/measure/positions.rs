//! g(r), its edge correction, and the translational entropy.

use std::f64::consts::PI;
use std::ops::ControlFlow;

use cairnpack_core::Unit;

use super::*;

#[test]
fn independent_points_have_no_order_whatever_holds_them() {
    type Holds = fn(&[f64; 3]) -> bool;
    let cases: [(&str, &str, f64, Holds); 5] = [
        ("square:1e-6", "box:1x1", 0.0, |_| true),
        ("disc:1e-6", "", -1.0, |p| p[1] < 1.0 - 2.0 * p[0].abs()),
        ("cylinder:1e-6x1e-6", "box:1x1x5", 0.0, |_| true),
        ("sphere:1e-6", "sphere:2", -1.0, |p| p.iter().map(|x| x * x).sum::<f64>() < 1.0),
        ("sphere:1e-6", "ring:2x1x1", -1.0, |p| {
            p[2] > 0.0 && (0.5..1.0).contains(&p[0].hypot(p[1]))
        }),
    ];
    for (seed, (shape, container, low, holds)) in (1..).zip(cases) {
        let sites = strewn(seed, low, 1.0).filter(holds).take(10_000);
        let report = measured(turned_at_random(layout(shape, container, sites), 99));
        let (own, spacing) = (&report.correlation, report.window.mean_spacing.unwrap());
        assert_near(own.r.last().copied(), 5.0 * spacing, 1e-9);
        own.r
            .iter()
            .zip(&own.g)
            .filter(|at| *at.0 > spacing)
            .for_each(|at| assert_near(*at.1, 1.0, 0.05));
        assert_near(report.entropy.translational, 0.0, 0.01);
        assert_near(report.entropy.orientational, 0.0, 0.02);
        assert_near(report.order, 0.0, 0.03);
    }
}

#[test]
fn noise_does_not_pass_for_order_in_small_samples() {
    let one = |seed| layout("square:1e-6", "box:1x1", strewn(seed, 0.0, 1.0).take(100));
    let entropies = (0..40).map(|seed| periodic(turned_at_random(one(seed), seed + 100)).entropy);
    let (first, second): (Vec<f64>, Vec<f64>) =
        entropies.map(|own| (own.translational.unwrap(), own.orientational.unwrap())).unzip();
    assert_near(first.iter().sum::<f64>() / 40.0, 0.0, 0.03);
    assert_near(second.iter().sum::<f64>() / 40.0, 0.0, 0.1);
}

#[test]
fn a_chance_crowding_of_the_middle_does_not_pass_for_order() {
    for seed in 0..4 {
        let points = layout("sphere:1e-6", "box:1x1x1", strewn(seed, 0.0, 1.0).take(500));
        assert_near(measured(points).entropy.total, 0.0, 0.1);
    }
}

#[test]
fn g_is_the_kernel_sum_over_nearest_images() {
    let (count, side, width) = (300, 7.0, 0.1);
    let sites: Vec<[f64; 3]> = strewn(4, -side, side).take(count).collect();
    let report = measured_with(&[layout("sphere:0.1", "box:7x7x7", sites.clone())], |options| {
        (options.periodic, options.kernel_width, options.range) = (true, Some(width), Some(3.0));
    });
    let distance = |a: [f64; 3], b: [f64; 3]| {
        let along = |i: usize| a[i] - b[i] - side * ((a[i] - b[i]) / side).round();
        along(0).hypot(along(1)).hypot(along(2))
    };
    let sites = &sites;
    let distances: Vec<f64> =
        (0..count).flat_map(|i| (0..i).map(move |j| distance(sites[i], sites[j]))).collect();
    for (&r, &g) in report.correlation.r.iter().zip(&report.correlation.g).skip(10) {
        let kernel =
            |d: f64| (-((r - d) / width).powi(2) / 2.0).exp() / (width * (2.0 * PI).sqrt());
        let sum: f64 = distances.iter().map(|&d| kernel(d) / (4.0 * PI * d * d)).sum();
        assert_near(g, sum * side.powi(3) / distances.len() as f64, 0.002);
    }
}

#[test]
fn far_apart_pairs_of_points_have_the_entropy_of_one_peak() {
    // Beside each of many random points lies a second, at a distance of 1.
    let (pairs, side, width) = (5000, 1000.0, 0.05);
    let sites = strewn(1, 0.0, side).take(pairs).flat_map(|[x, y, z]| [[x, y, z], [x + 1.0, y, z]]);
    let report = measured_with(&[layout("disc:0.01", "box:1000x1000", sites)], |options| {
        (options.periodic, options.kernel_width, options.range) = (true, Some(width), Some(2.0));
    });
    let density = 2.0 * pairs as f64 / side / side;
    let ring = |step: i32| {
        let r = (f64::from(step) + 0.5) / 1000.0;
        let peak = (-((r - 1.0) / width).powi(2) / 2.0).exp() / (width * (2.0 * PI).sqrt());
        let g = 1.0 + 1.0 / (2.0 * PI * density) * peak;
        (g * g.ln() - g + 1.0) * 2.0 * PI * r / 1000.0
    };
    assert_near(report.entropy.total, -density / 2.0 * (0..2000).map(ring).sum::<f64>(), 0.03);
}

#[test]
fn pooling_converts_units_and_keeps_sheets_apart() {
    let sheet = |seed, side: f64, shape: &str, container: &str, unit| {
        let mut own = layout(shape, container, strewn(seed, 0.0, side).take(500));
        own.units = Some(unit);
        turned_at_random(own, seed + 9)
    };
    let [first, second] =
        [1, 2].map(|seed| sheet(seed, 300.0, "square:10", "box:300x300", Unit::Millimetre));
    let in_cm = sheet(2, 30.0, "square:1", "box:30x30", Unit::Centimetre);
    let mixed = measured_with(&[first.clone(), in_cm], |_| {});
    let mut both = first;
    for mut placement in second.placements {
        placement.sheet = 3;
        both.placements.push(placement);
    }
    let both = measured(both);
    assert_eq!(mixed.contacts, both.contacts);
    assert_near(mixed.density, both.density.unwrap(), 1e-12);
    assert_near(mixed.entropy.total, both.entropy.total.unwrap(), 1e-3);
    assert_near(mixed.window.volume, both.window.volume, 1e-6);
}

#[test]
fn threads_change_nothing_and_a_monitor_stops_the_work() {
    let pile =
        [turned_at_random(layout("cube:0.6", "box:9x9x9", strewn(1, 0.0, 9.0).take(300)), 2)];
    let with = |threads| measured_with(&pile, |options| options.threads = Some(threads)).to_json();
    assert_eq!(with(1), with(5));
    for limit in [-1.0, 0.2, 0.8] {
        let stop = |done: f64| {
            if done > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        assert_eq!(measure(&pile, &MeasureOptions::default(), &stop), Ok(None));
    }
}

#[test]
fn degenerate_layouts_give_numbers_or_nothing() {
    for (shape, container) in [("square:1", "box:9x9"), ("sphere:1", ""), ("cube:1", "sphere:20")] {
        let empty = measured(layout(shape, container, []));
        assert_eq!((empty.order, empty.contacts_per_body, empty.entropy.total), (None, None, None));
        let lone = measured(layout(shape, container, [[1.0; 3]]));
        assert_eq!(
            (lone.order, lone.contacts_per_body, lone.entropy.total),
            (None, Some(0.0), None)
        );
        let row = (0..8).map(|i| [0.5 + f64::from(i), 0.5, 0.5]).collect();
        let astray = vec![[0.0; 3], [1.0; 3], [1e9, 0.0, 0.0]];
        for sites in [vec![[1.0; 3]; 20], row, astray] {
            let report = measured(layout(shape, container, sites));
            let figures = report.correlation.g.iter().chain(&report.entropy.total);
            assert!(figures.chain(&report.voidage.height.voidage).all(|own| own.is_finite()));
        }
    }
}
