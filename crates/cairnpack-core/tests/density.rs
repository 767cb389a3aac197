//! Bed and bulk density, against lattices and against counting random points.

use std::f64::consts::PI;

use cairnpack_core::queries::densities;
use cairnpack_core::random::Random;
use cairnpack_core::{Geometry, Layout, Placement, Rotation, Shape, transform, words};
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
