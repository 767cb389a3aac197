//! The checks refuse what is wrong, and patches shrink as they should.

use glam::{DVec3, dvec3};

use super::build::{boxes, dice};
use crate::friction::check::Claim;
use crate::structure::{Patch, Twist};

#[test]
fn wrong_forces_are_refused() {
    let structure = &boxes(&[([0.0; 3], [1.0; 3], 2.0)]);
    let claim = Claim { structure, friction: Some(0.5), delta: 0.0, gravity: DVec3::NEG_Z };
    let (near, far, up) = (DVec3::ZERO, dvec3(1.0, 1.0, 0.0), DVec3::Z);
    let pinched = |by: f64| [vec![(near, up + far * by), (far, up - far * by)]];
    assert!(claim.is_held_by(&pinched(0.35)));
    assert!(!claim.is_held_by(&pinched(0.36)));
    assert!(!Claim { delta: 0.1, ..claim }.is_held_by(&pinched(0.0)));
    assert!(!claim.is_held_by(&[vec![(near, up * 1.000001), (far, up * 1.000001)]]));
    assert!(!claim.is_held_by(&[vec![(near, up * 1.000001), (far, up * 0.999999)]]));
    assert!(!claim.is_held_by(&[vec![(near, DVec3::NAN), (far, up)]]));
    let sticky = Claim { friction: None, ..claim };
    assert!(!Claim { gravity: up, ..sticky }.is_held_by(&[vec![(near, -up), (far, -up)]]));
    assert!(!sticky.is_held_by(&[vec![(near, far * 1e12), (far, far * -1e12)]]));
}

#[test]
fn wrong_motions_are_refused() {
    let structure = &boxes(&[([0.0; 3], [1.0; 3], 2.0)]);
    let claim =
        Claim { structure, friction: Some(0.5), delta: 0.0, gravity: dvec3(0.6, 0.0, -1.0) };
    let slide = |rise: f64| [Twist { velocity: dvec3(1.0, 0.0, rise), spin: DVec3::ZERO }];
    assert!(claim.is_felled_by(&slide(0.5)));
    assert!(!claim.is_felled_by(&slide(0.49999)));
    assert!(!claim.is_felled_by(&slide(0.6)));
    assert!(!claim.is_felled_by(&slide(f64::NAN)));
    assert!(!claim.is_felled_by(&[Twist::default()]));
    assert!(!Claim { friction: None, ..claim }.is_felled_by(&slide(0.5)));
}

#[test]
fn a_strip_shrinks_to_its_centre_line_and_then_its_centre() {
    for taper in [0.0, 1e-7] {
        let points = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0 + taper], [0.0, 1.0]];
        let strip = Patch::Outline(points.map(|[x, y]| dvec3(x, y, 7.0)).into());
        for (delta, count, x, y) in [(0.25, 4, 1.75, 0.25), (1.0, 2, 1.0, 0.0), (9.0, 1, 0.0, 0.0)]
        {
            let corners = strip.corners(delta);
            assert_eq!(corners.len(), count, "{corners:?}");
            let from_centre = |at: &DVec3| (at - dvec3(2.0, 0.5, 7.0)).abs();
            assert!(corners.iter().all(|at| from_centre(at).abs_diff_eq(dvec3(x, y, 0.0), 1e-6)));
        }
    }
    let line = Patch::Outline(vec![DVec3::ZERO, DVec3::Z]);
    assert_eq!(line.corners(0.25), [DVec3::Z * 0.25, DVec3::Z * 0.75]);
    assert_eq!(line.corners(3.0), [DVec3::Z * 0.5]);
}

#[test]
fn a_triangle_shrinks_about_its_incentre() {
    let points = [DVec3::ZERO, DVec3::X * 4.0, DVec3::Y * 3.0];
    let incentre = dvec3(1.0, 1.0, 0.0);
    for (delta, share) in [(0.5, 0.5), (2.0, 1.0)] {
        for corner in Patch::Outline(points.into()).corners(delta) {
            let is_expected = |point: &DVec3| point.lerp(incentre, share).distance(corner) < 1e-9;
            assert!(points.iter().any(is_expected), "{corner}");
        }
    }
}

#[test]
fn more_shrinking_leaves_less_but_never_nothing() {
    let mut roll = dice(1);
    for _ in 0..200 {
        let width = libm::pow(1e-6, roll() * roll());
        let mut angles: Vec<f64> = (0..3 + (roll() * 6.0) as usize).map(|_| roll() * 6.2).collect();
        angles.sort_by(f64::total_cmp);
        let point = |&angle: &f64| dvec3(libm::cos(angle), width * libm::sin(angle), 0.0);
        let patch = Patch::Outline(angles.iter().map(point).collect());
        for way in angles.iter().map(|angle| point(angle).normalize()).chain([DVec3::Y]) {
            let reach = |delta| patch.corners(delta).iter().map(|at| at.dot(way)).reduce(f64::max);
            let reaches = [0.0, 1e-5, 0.01, 0.1, 0.3, 0.6, 5.0].map(|delta| reach(delta).unwrap());
            assert!(reaches.is_sorted_by(|a, b| a + 1e-9 >= *b), "{patch:?}: {reaches:?}");
        }
    }
}
