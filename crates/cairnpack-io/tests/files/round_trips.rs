//! Random shapes and layouts, written and read again.

use std::f64::consts::TAU;

use cairnpack_core::metrics::Metrics;
use cairnpack_core::random::Random;
use cairnpack_core::{Geometry, Layout, Placement, Rotation, Shape, Unit};
use cairnpack_io::{read_layout, read_parts};

use crate::{exported, volume, with_file};

const UNITS: [Unit; 4] = [Unit::Millimetre, Unit::Metre, Unit::Inch, Unit::Micrometre];

fn star(random: &mut Random, radius: f64) -> Vec<[f64; 2]> {
    let count = 5 + random.index(30);
    let corner = |i: usize| {
        let (sin, cos) = (TAU * i as f64 / count as f64).sin_cos();
        let reach = radius * random.between(0.6, 1.0);
        [reach * cos, reach * sin]
    };
    (0..count).map(corner).collect()
}

fn geometry(random: &mut Random, dimension: usize) -> Geometry {
    let size = 10f64.powf(random.between(-2.0, 3.0));
    let [radius, length, width] = [(); 3].map(|()| size * random.between(0.3, 1.0));
    match (random.index(5), dimension) {
        (0, _) => Geometry::Box { size: [radius, length, width][..dimension].into() },
        (1, _) => Geometry::Ball { radius },
        (_, 2) => {
            Geometry::Polygon { outline: star(random, size), holes: vec![star(random, size / 3.0)] }
        }
        (2, _) => Geometry::Cylinder { radius, height: length, bore_radius: Some(radius / 2.0) },
        (3, _) => Geometry::Capsule { radius, length },
        _ => {
            Geometry::Polycube { cells: (0..=random.index(5) as i32).map(|i| [i, 0, 0]).collect() }
        }
    }
}

/// One body of a random shape, with its volume or area.
fn layout(random: &mut Random, dimension: usize) -> (Layout, f64) {
    let letters = ['a', ' ', 'é', '"', '\\', '<', '\n', '切', '😀', '\0'];
    let name: String = (0..6).map(|_| letters[random.index(letters.len())]).collect();
    let shape = Shape::new(name, geometry(random, dimension));
    let metrics = Metrics::of(&shape.geometry, dimension);
    let position: Vec<f64> =
        (0..dimension).map(|_| random.between(-9.0, 9.0) * metrics.length()).collect();
    let rotation = match dimension {
        2 => Rotation::Angle(random.between(-TAU, TAU)),
        _ => Rotation::Quaternion(random.rotation().to_array()),
    };
    let mut body = Placement::new(0, position, Some(rotation));
    (body.scale, body.mirror) = (random.between(0.5, 2.0), random.index(2) == 0);
    (body.mass, body.id) = (Some(random.unit() + 1e-9), Some(random.index(1 << 30) as u64));
    let size = metrics.volume * body.scale.powi(dimension as i32);
    let mut layout = Layout::new(dimension, None, vec![shape]);
    (layout.placements, layout.units) = (vec![body], Some(UNITS[random.index(UNITS.len())]));
    (layout, size)
}

#[test]
fn a_layout_comes_back_bit_for_bit() {
    let mut random = Random::new(1);
    for case in 0..200 {
        let (layout, _) = layout(&mut random, 2 + case % 2);
        let read = with_file("a.json", &exported(&layout, "a.json"), |path| read_layout(path));
        assert_eq!(read.unwrap(), layout);
    }
}

#[test]
fn a_solid_keeps_its_volume_through_a_mesh_file() {
    let mut random = Random::new(2);
    for name in ["a.stl", "a.obj"].repeat(40) {
        let (layout, expected) = layout(&mut random, 3);
        let found = volume(name, exported(&layout, name)).unwrap();
        assert!((found / expected - 1.0).abs() < 1e-4, "{name}: {found} for {layout:?}");
    }
}

#[test]
fn an_outline_keeps_its_true_area_through_a_drawing() {
    let mut random = Random::new(3);
    for name in ["a.svg", "a.dxf"].repeat(60) {
        let (layout, expected) = layout(&mut random, 2);
        let file = with_file(name, &exported(&layout, name), read_parts).unwrap();
        let factor = file.unit.unwrap().in_units_of(layout.units.unwrap());
        let [part] = &file.parts[..] else { panic!("{name}: {layout:?}") };
        let found = part.shape.area() * factor * factor;
        assert!((found / expected - 1.0).abs() < 1e-6, "{name}: {found} for {layout:?}");
    }
}
