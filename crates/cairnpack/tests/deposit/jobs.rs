//! Random 2D jobs, with as many awkward cases as plain ones.

use std::f64::consts::TAU;

use cairnpack::{Geometry, Method, PourOptions, Scale, Shape, Stop};
use cairnpack_core::random::Random;

fn polygon(outline: &[[f64; 2]], size: f64) -> Geometry {
    Geometry::Polygon { outline: outline.to_vec(), holes: Vec::new() }.scaled(size)
}

fn star(corners: usize, mut radius: impl FnMut(usize) -> f64) -> Vec<[f64; 2]> {
    let corner = |i: usize| {
        let (radius, (sin, cos)) = (radius(i), (TAU * i as f64 / corners as f64).sin_cos());
        [radius * cos, radius * sin]
    };
    (0..corners).map(corner).collect()
}

/// Each is about 1 long, or less.
fn shape(random: &mut Random) -> Geometry {
    let thin = random.between(0.1, 0.4);
    match random.index(11) {
        0 => Geometry::Box { size: vec![1.0, 1.0] },
        1 => Geometry::Box { size: vec![1.0, 0.5] },
        2 => Geometry::Box { size: vec![1.0, random.between(0.04, 1.0)] },
        3 => Geometry::Ball { radius: 0.5 },
        4 => Geometry::Ball { radius: random.between(0.15, 0.5) },
        5 => polygon(&star(3 + random.index(6), |_| 0.5), 1.0),
        6 => polygon(&star(4 + random.index(20), |_| random.between(0.2, 0.5)), 1.0),
        7 => polygon(&[[0.0, 0.0], [1.0, 0.0], [random.unit(), thin]], 1.0),
        8 => polygon(
            &[[0., 0.], [0.5, 0.], [1., 0.], [1., thin], [thin, thin], [thin, 1.], [0., 1.]],
            1.0,
        ),
        9 => {
            let (near, far) = (thin / 2.0, 1.0 - thin / 2.0);
            polygon(
                &[
                    [0., 0.],
                    [1., 0.],
                    [1., 1.],
                    [far, 1.],
                    [far, near],
                    [near, near],
                    [near, 1.],
                    [0., 1.],
                ],
                1.0,
            )
        }
        _ => Geometry::Polygon { outline: star(6, |_| 0.5), holes: vec![star(4, |_| thin)] },
    }
}

fn container(random: &mut Random) -> Geometry {
    let (size, whole) = (random.between(3.0, 8.0), 1.0 + random.index(4) as f64);
    match random.index(10) {
        0 | 1 => Geometry::Box { size: vec![size, random.between(2.0, 8.0)] },
        2 => Geometry::Box { size: vec![whole, 6.0] },
        3 => Geometry::Box { size: vec![random.between(1.0, 1.6), 8.0] },
        4 => Geometry::Ball { radius: size / 2.0 },
        // A hopper, a bottle, a slot of a whole width under a ledge, a cave, and a bin with a peg.
        5 => polygon(
            &[[0.5, 0.0], [1.0, random.between(0.1, 0.9)], [1.0, 1.0], [0.0, 1.0], [0.0, 0.5]],
            size,
        ),
        6 => polygon(
            &[
                [0., 0.],
                [1., 0.],
                [1., 0.6],
                [0.7, 0.9],
                [0.7, 1.2],
                [0.3, 1.2],
                [0.3, 0.9],
                [0., 0.6],
            ],
            size,
        ),
        7 => polygon(&[[0., 0.], [whole, 0.], [whole, 3.], [6., 3.], [6., 6.], [0., 6.]], 1.0),
        8 => polygon(&star(5 + random.index(20), |_| random.between(0.4, 0.7)), size),
        _ => {
            let outline = vec![[-0.6, -0.6], [0.6, -0.6], [0.6, 0.6], [-0.6, 0.6]];
            Geometry::Polygon { outline, holes: vec![star(3 + random.index(4), |_| 0.12)] }
                .scaled(size)
        }
    }
}

pub fn random_job(seed: u64) -> PourOptions {
    let random = &mut Random::new(seed);
    let unit = [1.0, 1.0, 0.003, 25.4][random.index(4)];
    let kinds = [1, 1, 2, 3][random.index(4)];
    let shapes: Vec<Shape> =
        (0..kinds).map(|_| Shape::new("", shape(random).scaled(unit))).collect();
    let mut options = PourOptions::new(shapes[0].clone(), container(random).scaled(unit));
    (options.shapes, options.dimension, options.method) = (shapes, Some(2), Method::Deposit);
    (options.runs, options.threads, options.seed) = (1, Some(1), seed);
    if random.index(3) == 0 {
        options.scale = Some(Scale::Uniform { low: random.between(0.1, 1.0), high: 1.0 });
    }
    match random.index(8) {
        0 => options.count = Some(1 + random.index(80)),
        1 => options.stop = Stop::First,
        _ => {}
    }
    options
}
