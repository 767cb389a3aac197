//! Spheres.

use std::f64::consts::{PI, TAU};

use cairnpack::{Geometry, Layout, Scale};
use cairnpack_core::random::Random;

use crate::{deposit, options, pile};

type Vector = [f64; 3];

fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn cross(a: Vector, b: Vector) -> Vector {
    [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i])
}

fn from(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|i| b[i] - a[i])
}

fn unit(a: Vector) -> Vector {
    a.map(|x| x / dot(a, a).sqrt())
}

/// For each sphere, the normals of its contacts with the walls and with the spheres before it.
fn supports(layout: &Layout) -> Vec<Vec<Vector>> {
    let sphere = |placement: &cairnpack::Placement| {
        let Geometry::Ball { radius } = layout.shapes[placement.shape].geometry else { panic!() };
        ([0, 1, 2].map(|axis| placement.position[axis]), radius * placement.scale)
    };
    let spheres: Vec<(Vector, f64)> = layout.placements.iter().map(sphere).collect();
    let of = |(i, &(centre, radius)): (usize, &(Vector, f64))| {
        let [x, y, z] = centre;
        let floor = (z, [0.0, 0.0, 1.0]);
        let mut near = match layout.container.as_ref().unwrap() {
            Geometry::Box { size } => vec![
                floor,
                (x, [1.0, 0.0, 0.0]),
                (y, [0.0, 1.0, 0.0]),
                (size[0] - x, [-1.0, 0.0, 0.0]),
                (size[1] - y, [0.0, -1.0, 0.0]),
            ],
            // On the axis, the wall is equally near all round.
            &Geometry::Cylinder { radius, .. } if x.hypot(y) < 1e-12 => {
                let ways = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
                ways.map(|[x, y]| (radius, [x, y, 0.0])).into_iter().chain([floor]).collect()
            }
            Geometry::Cylinder { radius, .. } => vec![floor, (radius - x.hypot(y), [-x, -y, 0.0])],
            Geometry::Ball { radius } => vec![(radius - dot(centre, centre).sqrt(), [-x, -y, -z])],
            Geometry::Mesh { vertices, triangles } => {
                let plane = |triangle: &[u32; 3]| {
                    let [a, b, c] = triangle.map(|i| vertices[i as usize]);
                    let inwards = unit(cross(from(a, c), from(a, b)));
                    (dot(from(a, centre), inwards), inwards)
                };
                triangles.iter().map(plane).collect()
            }
            other => panic!("{other:?}"),
        };
        near.extend(spheres[..i].iter().map(|&(other, size)| {
            let apart = from(other, centre);
            (dot(apart, apart).sqrt() - size, apart)
        }));
        near.iter().filter(|near| near.0 < radius * (1.0 + 1e-8)).map(|near| unit(near.1)).collect()
    };
    spheres.iter().enumerate().map(of).collect()
}

/// Whether up is a sum of the normals with no negative share, as near as rounding allows.
fn carries(normals: &[Vector]) -> bool {
    let all = || normals.iter().copied();
    let one = |a: Vector| a[2] > 1.0 - 1e-12;
    let three = |a, b, c| {
        let volume = dot(cross(a, b), c);
        volume > 1e-9
            && [cross(b, c), cross(c, a), cross(a, b)].iter().all(|n| n[2] / volume > -1e-6)
    };
    let two = |a, b| {
        let side = cross(a, b);
        let plumb = dot(side, side) > 1e-18 && unit(side)[2].abs() < 1e-6;
        plumb && three(a, b, unit(side))
    };
    all().any(|a| one(a) || all().any(|b| two(a, b) || all().any(|c| three(a, b, c))))
}

#[test]
fn spheres_pack_as_visscher_and_bolsterli_found() {
    for container in ["box:15x15x15", "box:20x20x30"] {
        let mut options = options(&["sphere:1"], container);
        options.runs = 3;
        let bulk = deposit(&options).bulk_density.unwrap().mean;
        assert!((bulk - 0.582).abs() < 0.01, "{container}: {bulk}");
    }
}

#[test]
fn a_sphere_off_the_floor_rests_on_three_supports() {
    let layout = pile(&options(&["sphere:1"], "cylinder:10x12"));
    let raised =
        layout.placements.iter().zip(supports(&layout)).filter(|(p, _)| p.position[2] > 3.0);
    let counts: Vec<usize> = raised.map(|(_, normals)| normals.len()).collect();
    assert!(counts.len() > 500 && counts.iter().all(|&count| count == 3), "{counts:?}");
}

#[test]
fn each_sphere_of_any_size_is_carried_by_the_earlier_ones_in_any_container() {
    let random = &mut Random::new(1);
    for seed in 0..240 {
        let mut side = || match random.index(3) {
            0 => 1.0 + random.index(3) as f64,
            _ => random.between(1.0, 4.5),
        };
        let container = match seed % 3 {
            0 => format!("box:{}x{}x6", side(), side()),
            1 => format!("cylinder:{}x6", side()),
            _ => format!("sphere:{}", side() + 1.0),
        };
        let shapes = [&["sphere:1"][..], &["sphere:1", "sphere:0.5"]][usize::from(seed % 5 == 0)];
        let mut options = options(shapes, &container);
        options.seed = seed;
        options.scale = (seed % 4 == 0).then_some(Scale::Uniform { low: 0.1, high: 1.0 });
        let supports = supports(&pile(&options));
        assert!(!supports.is_empty(), "{container}");
        let loose = supports.iter().position(|normals| !carries(normals));
        assert_eq!(loose.map(|i| (i, &supports[i])), None, "{container}, seed {seed}");
    }
}

/// A prism on an upturned pyramid with as many sides, whose tip is at the origin.
fn hopper(sides: u32, radius: f64, cone: f64, height: f64) -> Geometry {
    let mut vertices = vec![[0.0; 3], [0.0, 0.0, height]];
    let mut triangles = Vec::new();
    for side in 0..sides {
        let (sin, cos) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
        vertices.extend([cone, height].map(|z| [radius * cos, radius * sin, z]));
        let [a, b] = [side, (side + 1) % sides].map(|side| 2 + 2 * side);
        triangles.extend([[0, b, a], [a, b, b + 1], [a, b + 1, a + 1], [1, a + 1, b + 1]]);
    }
    Geometry::Mesh { vertices, triangles }
}

#[test]
fn spheres_roll_to_the_tip_of_a_hopper_and_are_carried_there() {
    let random = &mut Random::new(2);
    for (seed, sides) in (0..).zip([3, 4, 4, 5, 6, 8, 17, 64].repeat(2)) {
        let (radius, cone) = (random.between(2.0, 3.5), random.between(0.1, 4.0));
        let mut options = options(&["sphere:1"], "box:1x1x1");
        (options.container, options.seed) = (hopper(sides, radius, cone, 6.0), seed);
        let layout = pile(&options);
        assert_eq!(supports(&layout).iter().find(|normals| !carries(normals)), None, "seed {seed}");
        // The first touches every face, so its height is its radius over the slope's cosine.
        let slope = cone.atan2(radius * (PI / f64::from(sides)).cos());
        let first = &layout.placements[0].position;
        assert!((first[2] - 0.5 / slope.cos()).abs() < 1e-8, "seed {seed}: {first:?}");
        // Were none higher than this, any further sphere would come to rest under the lid.
        assert!(layout.placements.iter().any(|p| p.position[2] > 4.5), "seed {seed}");
    }
}

#[test]
fn spheres_stop_on_the_far_side_of_a_narrow_tube() {
    // There the groove is level, and rounding alone must not count as a way down.
    for step in 1..400 {
        let mut options =
            options(&["sphere:1"], &format!("cylinder:{}x5", 2.0 - 1e-4 * f64::from(step)));
        options.seed = step as u64;
        assert!(supports(&pile(&options)).iter().all(|normals| carries(normals)), "step {step}");
    }
}
