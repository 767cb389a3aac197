//! Bed and bulk density, against lattices and against counting random points.

#![allow(clippy::disallowed_methods, reason = "expected values may come from the system")]

use std::f64::consts::PI;

use cairnpack_check::{Probe, densities};
use cairnpack_core::random::Random;
use cairnpack_core::{Geometry, Layout, Placement, Rotation, Shape, transform, words};
use cairnpack_geom::solids;
use glam::{DQuat, DVec3};

fn layout(shape: &str, container: &str, placements: Vec<Placement>) -> Layout {
    let [shape, container] = [shape, container].map(|word| words::parse(word).unwrap());
    let mut layout = Layout::new(
        shape.dimension,
        Some(container.geometry),
        vec![Shape::new("", shape.geometry)],
    );
    layout.placements = placements;
    layout
}

/// Bodies in the middles of the unit cells of a block of 9 along each axis.
fn lattice(dimension: usize) -> Vec<Placement> {
    let position = |i: usize| [i % 9, i / 9 % 9, i / 81].map(|cell| cell as f64 + 0.5);
    (0..9usize.pow(dimension as u32))
        .map(|i| Placement::new(0, &position(i)[..dimension], None))
        .collect()
}

#[test]
fn a_lattice_has_the_density_of_its_cell() {
    let cases = [
        ("sphere:1", "box:9x9x20", PI / 6.0),
        ("cylinder:1x1", "box:9x9x20", PI / 4.0),
        ("disc:1", "box:9x20", PI / 4.0),
        ("rect:1x1", "box:9x20", 1.0),
    ];
    for (shape, container, density) in cases {
        let dimension = words::parse(container).unwrap().dimension;
        let found = densities(&layout(shape, container, lattice(dimension)));
        assert_eq!(found.height, Some(9.0));
        for (found, share) in [(found.overall, 9.0 / 20.0), (found.bed, 1.0), (found.bulk, 1.0)] {
            assert!((found.unwrap() - density * share).abs() < 1e-9, "{shape}");
        }
    }
}

#[test]
fn a_shallow_or_narrow_pile_has_no_bulk() {
    let column =
        |count: usize| (0..count).map(|i| Placement::new(0, [0.5, i as f64 + 0.5], None)).collect();
    let low = densities(&layout("square:1", "box:9x9", column(4)));
    assert_eq!((low.bed, low.bulk), (None, None));
    let narrow = densities(&layout("square:1", "box:4x9", column(5)));
    assert_eq!((narrow.bed, narrow.bulk), (Some(0.25), None));
}

#[test]
fn clipped_volumes_agree_with_random_points() {
    type Inside = fn(DVec3) -> bool;
    let shapes: [(&str, Inside); 3] = [
        ("sphere:1", |p| p.length() < 0.5),
        ("box:1x0.6x0.8", |p| p.abs().cmplt(DVec3::new(0.5, 0.3, 0.4)).all()),
        ("ring:1x1x0.5", |p| p.z.abs() < 0.5 && (0.25..0.5).contains(&p.truncate().length())),
    ];
    let mut random = Random::new(5);
    for (shape, inside) in shapes {
        for (container, middle) in [("box:5.5x5.5x9", 2.75), ("cylinder:5.5x9", 0.0)] {
            // The bulk is 1.5 across, so every body is cut. Bodies may overlap, and count twice.
            let mut place = |z: f64, turn: DQuat| {
                let [x, y] = [0; 2].map(|_| middle + random.between(-0.9, 0.9));
                Placement::new(0, [x, y, z], Some(Rotation::Quaternion(turn.to_array())))
            };
            let mut turns = Random::new(6);
            let mut bodies: Vec<_> =
                (0..8).map(|i| place(1.9 + 0.2 * f64::from(i), turns.rotation())).collect();
            bodies.push(place(5.0, DQuat::IDENTITY));
            let layout = layout(shape, container, bodies);
            let found = densities(&layout);

            let to_local: Vec<_> =
                layout.placements.iter().map(|p| transform::to_world(p).inverse()).collect();
            let round = matches!(layout.container, Some(Geometry::Cylinder { .. }));
            let (mut points, mut hits) = (0, 0);
            for _ in 0..200_000 {
                let [x, y] = [0; 2].map(|_| random.between(-0.75, 0.75));
                let point = DVec3::new(
                    middle + x,
                    middle + y,
                    random.between(2.0, found.height.unwrap() - 2.0),
                );
                if !round || x.hypot(y) < 0.75 {
                    points += 1;
                    hits +=
                        to_local.iter().filter(|map| inside(map.transform_point3(point))).count();
                }
            }
            let counted = hits as f64 / f64::from(points);
            assert!(
                (found.bulk.unwrap() - counted).abs() < 0.008,
                "{shape} in {container}: {found:?}, {counted}"
            );
        }
    }
}

/// Bodies strewn through a block of 9 along each axis, from `low`; they may overlap.
fn strewn(dimension: usize, low: f64, count: usize) -> Vec<Placement> {
    let mut random = Random::new(3);
    let mut place = |_| {
        let position: Vec<f64> = (0..dimension).map(|_| low + random.between(0.0, 9.0)).collect();
        let turn = match dimension {
            2 => Rotation::Angle(random.between(0.0, 7.0)),
            _ => Rotation::Quaternion(random.rotation().to_array()),
        };
        Placement::new(0, position, Some(turn))
    };
    (0..count).map(&mut place).collect()
}

#[test]
fn a_box_given_by_its_corners_has_the_bulk_of_the_box() {
    let mut block = solids::polycube(&[[0; 3]]);
    block.vertices.iter_mut().for_each(|p| *p *= DVec3::new(9.0, 9.0, 20.0));
    let outline = vec![[0.0, 0.0], [9.0, 0.0], [9.0, 20.0], [0.0, 20.0]];
    let cases = [
        ("sphere:1", "box:9x9x20", Geometry::from(block.clone()), 800),
        ("tetrahedron:1", "box:9x9x20", Geometry::from(block), 2000),
        ("rect:1x0.5", "box:9x20", Geometry::Polygon { outline, holes: vec![] }, 100),
    ];
    for (shape, container, corners, count) in cases {
        let dimension = corners.dimension().unwrap();
        let mut layout = layout(shape, container, strewn(dimension, 0.0, count));
        let exact = densities(&layout).bulk.unwrap();
        layout.container = Some(corners);
        let found = densities(&layout).bulk.unwrap();
        assert!((found - exact).abs() < 0.001, "{shape}: {found}, {exact}");
    }
}

#[test]
fn a_tiling_fills_the_bulk_of_a_round_container() {
    // The tiling ends at a height of 4, so the bulk is a ball of radius 5 less a cap.
    for (shape, container, dimension) in [("cube:1", "sphere:14", 3), ("square:1", "disc:14", 2)] {
        let cell = |i: usize| [i % 14, i / 14 % 14, i / 196].map(|k| k as f64 - 6.5);
        let tiles = (0..14usize.pow(dimension as u32)).map(cell);
        let tiles = tiles.filter(|p| p[dimension - 1] < 4.0);
        let tiles = tiles.map(|p| Placement::new(0, &p[..dimension], None)).collect();
        let found = densities(&layout(shape, container, tiles)).bulk.unwrap();
        assert!((found - 1.0).abs() < 0.001, "{shape}: {found}");
    }
    assert_eq!(densities(&layout("sphere:1", "sphere:4.9", strewn(3, -4.5, 99))).bulk, None);
}

#[test]
fn bodies_touch_up_to_the_gap() {
    for shape in ["sphere:1", "cube:1", "cylinder:1x1", "ring:1x1x0.6", "square:1", "disc:1"] {
        let dimension = words::parse(shape).unwrap().dimension;
        let container = if dimension == 2 { "box:9x9" } else { "box:9x9x9" };
        for (apart, touching) in [(-0.1, true), (0.0, true), (0.008, true), (0.012, false)] {
            let at = |x: f64| Placement::new(0, &[x, 4.0, 4.0][..dimension], None);
            let pair = layout(shape, container, vec![at(0.5 + apart), at(1.5 + 2.0 * apart)]);
            let probe = Probe::new(&pair);
            assert_eq!(probe.touch([0, 1], DVec3::ZERO, 0.01), touching, "{shape}, {apart}");
            assert_eq!(probe.touches_container(0, 0.01), touching, "{shape}, {apart}");
        }
    }
}
