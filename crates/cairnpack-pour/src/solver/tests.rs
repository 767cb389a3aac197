use cairnpack_core::random::Random;
use glam::Vec3A;

use super::*;

const PACE: Pace = Pace { substeps: 5, seconds: 0.002, slop: 1e-3, lift: 4e-3, restitution: 0.3 };
const MOBILITY: [f32; 10] = [1.0, 2.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 2.0];

/// The velocities and shifts of bodies that press on each other at random, after a few steps.
fn tangle<const D: usize, const N: usize>(zones: usize, vectors: bool) -> Vec<[[f32; N]; 2]> {
    let mut random = Random::new(4);
    let mut number = move || random.unit() as f32 * 2.0 - 1.0;
    let (mut solver, mut bodies) = (Solver::<D, N> { vectors, ..Solver::new(zones) }, Vec::new());
    for i in 0..60 {
        bodies.push(solver.add_body(i / 7 % zones));
        solver.restart(bodies[i], std::array::from_fn(|_| number()), MOBILITY);
        for other in i.saturating_sub(3)..i {
            let mut vector = || Vec3A::new(number(), number(), number() * (D - 2) as f32);
            let (levers, normal) = ([vector(), vector()], vector().normalize());
            let (mut chain, contact) =
                (Chain::EMPTY, Contact::new(levers, normal, 0.01 * number(), 0.5));
            solver.rewrite(&mut chain, [bodies[other], bodies[i]], &[contact]);
        }
    }
    (0..10).for_each(|_| solver.step(&PACE));
    bodies.iter().map(|&body| solver.motion(body).map(|numbers| *numbers)).collect()
}

#[test]
fn vector_instructions_change_no_bit() {
    assert_eq!(tangle::<3, 6>(3, true), tangle::<3, 6>(3, false));
    assert_eq!(tangle::<2, 3>(1, true), tangle::<2, 3>(1, false));
}

#[test]
fn contacts_keep_the_momentum_within_and_between_zones() {
    let momentum = |zones: usize| {
        let all = tangle::<3, 6>(zones, true);
        all.iter().map(|[velocity, _]| Vec3A::from_slice(velocity)).sum::<Vec3A>()
    };
    assert!(momentum(1).length() > 1.0 && momentum(1).abs_diff_eq(momentum(4), 1e-3));
}
