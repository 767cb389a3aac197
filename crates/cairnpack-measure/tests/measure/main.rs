//! Measurements against closed forms, published values and direct sums.

#![allow(clippy::disallowed_methods, reason = "expected values may come from the system")]

mod orientation;
mod packing;
mod positions;

use cairnpack_core::random::Random;
use cairnpack_core::{Layout, Placement, Rotation, Shape, Unwatched, words};
use cairnpack_measure::{MeasureOptions, MeasureReport, measure};

/// `container` is empty for open ground.
fn layout(shape: &str, container: &str, sites: impl IntoIterator<Item = [f64; 3]>) -> Layout {
    let word = words::parse(shape).unwrap();
    let container = (!container.is_empty()).then(|| words::parse(container).unwrap().geometry);
    let mut layout = Layout::new(word.dimension, container, vec![Shape::new(shape, word.geometry)]);
    let place = |site: [f64; 3]| Placement::new(0, &site[..word.dimension], None);
    layout.placements = sites.into_iter().map(place).collect();
    layout
}

/// The middles of the cells of a block with `across` cells along each axis.
fn lattice(across: usize, dimension: u32, step: f64) -> impl Iterator<Item = [f64; 3]> {
    let cell = move |i: usize| [i % across, i / across % across, i / across / across];
    (0..across.pow(dimension)).map(move |i| cell(i).map(|k| (k as f64 + 0.5) * step))
}

/// Endless independent points in a cube.
fn strewn(seed: u64, low: f64, high: f64) -> impl Iterator<Item = [f64; 3]> {
    let mut random = Random::new(seed);
    std::iter::repeat_with(move || [0; 3].map(|_| random.between(low, high)))
}

fn turned_at_random(mut layout: Layout, seed: u64) -> Layout {
    let mut random = Random::new(seed);
    for placement in &mut layout.placements {
        placement.rotation = Some(match layout.dimension {
            2 => Rotation::Angle(random.between(0.0, std::f64::consts::TAU)),
            _ => Rotation::Quaternion(random.rotation().to_array()),
        });
    }
    layout
}

fn measured_with(layouts: &[Layout], change: impl FnOnce(&mut MeasureOptions)) -> MeasureReport {
    let mut options = MeasureOptions::default();
    change(&mut options);
    measure(layouts, &options, &Unwatched).unwrap().unwrap()
}

fn measured(layout: Layout) -> MeasureReport {
    measured_with(&[layout], |_| {})
}

fn periodic(layout: Layout) -> MeasureReport {
    measured_with(&[layout], |options| options.periodic = true)
}

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, wanted: f64, within: f64) {
    let found = found.into().unwrap();
    assert!((found - wanted).abs() <= within, "{found} is not {wanted} ± {within}");
}
