//! `check`, on overlaps whose depths are known.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use cairnpack_check::{CheckOptions, CheckReport, ProblemKind, check};
use cairnpack_core::random::Random;
use cairnpack_core::{Geometry, Layout, Placement, Rotation, Shape, boundary, words};
use glam::{DQuat, DVec3};

fn word(text: &str) -> Geometry {
    words::parse(text).unwrap().geometry
}

fn solid(position: [f64; 3], turn: DQuat) -> Placement {
    Placement::new(0, position, Some(Rotation::Quaternion(turn.to_array())))
}

fn at(position: &[f64]) -> Placement {
    Placement::new(0, position, None)
}

/// A layout in which each body has a shape of its own.
fn layout(bodies: impl IntoIterator<Item = (Geometry, Placement)>) -> Layout {
    let mut layout = Layout::new(0, None, Vec::new());
    for (geometry, mut placement) in bodies {
        (layout.dimension, placement.shape) = (placement.position.len(), layout.shapes.len());
        layout.shapes.push(Shape::new("", geometry));
        layout.placements.push(placement);
    }
    layout
}

fn report(layout: &Layout) -> CheckReport {
    check(layout, &CheckOptions::default()).unwrap()
}

fn overlap(a: (Geometry, Placement), b: (Geometry, Placement)) -> f64 {
    report(&layout([a, b])).overlap
}

fn polygon(corners: &[[f64; 2]]) -> Geometry {
    Geometry::Polygon { outline: corners.into(), holes: Vec::new() }
}

#[test]
fn convex_pairs_have_their_exact_depth() {
    let (flat, lying) = (DQuat::IDENTITY, DQuat::from_rotation_x(FRAC_PI_2));
    let [ridge_x, ridge_y] =
        [DVec3::X, DVec3::Y].map(|axis| DQuat::from_axis_angle(axis, FRAC_PI_4));
    let cases = [
        ("sphere:1", flat, "sphere:1", flat, 0.98),
        ("sphere:1", flat, "cube:1", flat, 0.98),
        ("cube:1", flat, "cube:1", flat, 0.98),
        ("cube:1", ridge_x, "cube:1", ridge_y, SQRT_2 - 0.02),
        ("cylinder:1x1", flat, "cylinder:1x1", lying, 0.98),
        ("capsule:1x1", flat, "cube:1", ridge_x, 0.5 + SQRT_2 / 2.0 - 0.02),
        ("cube:1", flat, "octahedron:1", flat, 0.5 + SQRT_2 / 2.0 - 0.02),
    ];
    for (lower, lower_turn, upper, upper_turn, height) in cases {
        let found = overlap(
            (word(lower), solid([0.0; 3], lower_turn)),
            (word(upper), solid([0.0, 0.0, height], upper_turn)),
        );
        assert!((found - 0.02).abs() < 2e-5, "{lower} under {upper}: {found}");
    }
}

#[test]
fn triangles_give_the_depth_that_separating_axes_give() {
    // A far cell makes the polycube hollow in outline, so it is measured by its triangles.
    let cells = Geometry::Polycube { cells: vec![[0, 0, 0], [0, 0, 3]] };
    let mut random = Random::new(2);
    let mut compared = 0;
    for _ in 0..1500 {
        let place = DVec3::splat(0.5)
            + (random.rotation() * DVec3::X).with_z(-0.2) * random.between(1.0, 1.6);
        let mut other = solid(place.to_array(), random.rotation());
        other.mirror = random.unit() < 0.5;
        let exact = overlap((word("cube:1"), at(&[0.5; 3])), (word("cube:1"), other.clone()));
        let found = overlap((cells.clone(), at(&[0.0; 3])), (word("cube:1"), other));
        assert_eq!(found > 1e-9, exact > 1e-9);
        if (1e-9..0.05).contains(&exact) {
            assert!(found > 0.7 * exact && found < exact + 1e-9, "{found} against {exact}");
            compared += 1;
        }
    }
    assert!(compared > 50);
}

#[test]
fn faces_that_coincide_do_not_overlap_but_bodies_that_do_are_caught() {
    let l = || Geometry::Polycube { cells: vec![[0, 0, 0], [1, 0, 0], [0, 0, 1]] };
    assert!(overlap((l(), at(&[0.0; 3])), (l(), at(&[1.0, 0.0, 1.0]))) < 1e-10);
    assert!(overlap((l(), at(&[0.0; 3])), (l(), at(&[0.0; 3]))) > 0.4);
    assert!(overlap((l(), at(&[0.0; 3])), (word("cube:0.2"), at(&[0.5; 3]))) > 0.9);
}

#[test]
fn a_bent_film_counts_by_its_thickness_not_by_its_hull() {
    let l = || Geometry::Polycube { cells: vec![[0, 0, 0], [1, 0, 0], [0, 0, 1]] };
    let depth = 2.0 * overlap((l(), at(&[0.0; 3])), (l(), at(&[0.996, 0.1, 0.996])));
    assert!((0.004..0.0075).contains(&depth), "{depth}");
    let flat_l =
        || polygon(&[[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]]);
    let depth = 2.0 * overlap((flat_l(), at(&[0.0; 2])), (flat_l(), at(&[0.996; 2])));
    assert!((0.004..0.0075).contains(&depth), "{depth}");
}

#[test]
fn a_block_wedged_in_a_fork_counts_by_each_side() {
    let fork =
        Geometry::Polycube { cells: vec![[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 1], [2, 0, 1]] };
    let found = overlap((fork, at(&[0.0; 3])), (word("box:1.006x0.5x0.5"), at(&[1.5, 0.5, 1.5])));
    assert!((found * 1.006 - 0.003).abs() < 1e-6, "{found}");
}

#[test]
fn a_film_that_wraps_round_a_body_counts_by_its_thickness() {
    let ring = || (word("ring:10x10x7"), at(&[0.0; 3]));
    let depth = 10.0 * overlap(ring(), (word("cylinder:7.01x10"), at(&[0.0, 0.0, 1.0])));
    assert!((0.005..0.012).contains(&depth), "{depth}");
    let slot = [[0, 0], [10, 0], [10, 10], [8, 10], [8, 2], [2, 2], [2, 10], [0, 10]];
    let slot = (polygon(&slot.map(|corner| corner.map(f64::from))), at(&[0.0; 2]));
    let depth = 6.01 * overlap(slot, (word("square:6.01"), at(&[5.0, 5.0])));
    assert!((0.005..0.016).contains(&depth), "{depth}");
    // A wall 1.5 thick is no film.
    assert!(overlap(ring(), ring()) > 0.13);
}

#[test]
fn thin_sheets_that_cross_are_caught() {
    let sheet = || Geometry::from(boundary::surface(&word("ring:60x1x10"), 32));
    let crossing = solid([20.0, 0.0, 0.0], DQuat::from_rotation_y(1.0));
    assert!(overlap((sheet(), at(&[0.0; 3])), (sheet(), crossing)) > 0.09);
}

#[test]
fn a_hole_is_free_space() {
    let ring = || (word("ring:10x10x6"), at(&[0.0; 3]));
    assert_eq!(overlap(ring(), (word("cylinder:5.9x20"), at(&[0.0; 3]))), 0.0);
    assert!((overlap(ring(), (word("sphere:6.2"), at(&[0.0; 3]))) - 0.1 / 6.2).abs() < 1e-12);
    let cells = (0..9).filter(|&i| i != 4).map(|i| [i % 3, i / 3, 0]).collect();
    let pierced = (Geometry::Polycube { cells }, at(&[0.0; 3]));
    assert_eq!(overlap(pierced, (word("box:1x1x3"), at(&[1.5, 1.5, 0.5]))), 0.0);
    let hole = vec![[1.0, 1.0], [3.0, 1.0], [3.0, 3.0], [1.0, 3.0]];
    let frame = Geometry::Polygon {
        outline: vec![[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]],
        holes: vec![hole],
    };
    assert!(overlap((frame.clone(), at(&[0.0; 2])), (word("square:2"), at(&[2.0, 2.0]))) < 1e-10);
    assert!(
        (overlap((frame, at(&[0.0; 2])), (word("square:1"), at(&[2.6, 2.0]))) - 0.1).abs() < 1e-9
    );
}

#[test]
fn protrusion_is_measured_in_every_kind_of_container() {
    let cases: [(Geometry, &str, &[f64]); 7] = [
        (word("box:4x4x4"), "cube:1", &[2.0, 2.0, 3.6]),
        (word("cylinder:4x4"), "sphere:1", &[0.0, 1.6, 2.0]),
        (word("cylinder:4x4"), "cylinder:1x1", &[1.6, 0.0, 2.0]),
        (word("ring:9x4x2"), "cube:1", &[1.4, 0.0, 2.0]),
        (word("sphere:4"), "sphere:1", &[0.0, 0.0, -1.6]),
        (
            Geometry::Polycube { cells: vec![[0, 0, 0], [1, 0, 0]] }.scaled(4.0),
            "cube:1",
            &[0.4, 2.0, 2.0],
        ),
        (polygon(&[[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]]), "square:1", &[0.4, 2.0]),
    ];
    for (container, shape, position) in cases {
        let mut layout = layout([(word(shape), at(position))]);
        layout.container = Some(container);
        let found = report(&layout);
        assert!((found.protrusion - 0.1).abs() < 1e-3, "{shape} at {position:?}: {found:?}");
        assert_eq!((found.valid, found.problems[0].kind), (false, ProblemKind::Protrusion));
    }
}

#[test]
fn spacing_and_margin_are_enforced_and_sheets_are_apart() {
    let hollow = || Geometry::Polycube { cells: vec![[0, 0, 0], [0, 0, 2]] }.scaled(1.0 / 3.0);
    for (shape, first, second) in [
        (word("square:1"), vec![1.0, 1.0], vec![2.2, 1.0]),
        (word("cube:1"), vec![1.0; 3], vec![2.2, 1.0, 1.0]),
        (hollow(), vec![0.5; 3], vec![0.5, 0.5, 1.7]),
    ] {
        let mut layout = layout([(shape.clone(), at(&first)), (shape, at(&second))]);
        layout.container = Some(Geometry::Box { size: vec![9.0; first.len()] });
        (layout.spacing, layout.margin) = (Some(0.3), Some(0.55));
        let found = report(&layout);
        assert!(
            (found.overlap - 0.1).abs() < 1e-6 && (found.protrusion - 0.05).abs() < 1e-9,
            "{found:?}"
        );
        assert_eq!(
            (found.problems[0].kind, found.problems[1].kind),
            (ProblemKind::Spacing, ProblemKind::Margin)
        );

        layout.placements[1].sheet = 1;
        let apart = report(&layout);
        assert_eq!(
            (apart.overlap, apart.density),
            (0.0, found.density.map(|density| density / 2.0))
        );
    }
}

#[test]
fn clearances_hold_in_the_holes_of_parts_and_of_remnants() {
    let square = |r: f64| vec![[-r, -r], [r, -r], [r, r], [-r, r]];
    let frame =
        |outer, inner| Geometry::Polygon { outline: square(outer), holes: vec![square(inner)] };
    // A remnant with a hole in its middle, and beside that a frame whose hole is 6 wide.
    let kinds = |small: &str, position: [f64; 2], sheet: usize| {
        let mut layout =
            layout([(frame(5.0, 3.0), at(&[10.0, 0.0])), (word(small), at(&position))]);
        (layout.container, layout.spacing, layout.margin) =
            (Some(frame(20.0, 0.5)), Some(0.5), Some(1.0));
        layout.placements[1].sheet = sheet;
        report(&layout).problems.iter().map(|problem| problem.kind).collect::<Vec<_>>()
    };
    for small in ["square:4", "disc:4"] {
        assert_eq!(kinds(small, [10.5, 0.0], 0), []);
        assert_eq!(kinds(small, [10.7, 0.0], 0), [ProblemKind::Spacing]);
        assert_eq!(kinds(small, [11.5, 0.0], 0), [ProblemKind::Overlap]);
        assert_eq!(kinds(small, [11.5, 0.0], 1), []);
        assert_eq!(kinds(small, [-3.5, 0.0], 1), []);
        assert_eq!(kinds(small, [-3.0, 0.0], 1), [ProblemKind::Margin]);
        assert_eq!(kinds(small, [-17.5, 0.0], 1), [ProblemKind::Margin]);
        assert_eq!(kinds(small, [0.0, 0.0], 1), [ProblemKind::Protrusion], "it covers the hole");
        assert_eq!(kinds(small, [40.0, 0.0], 1), [ProblemKind::Protrusion]);
    }
}

#[test]
fn depths_do_not_depend_on_scale_or_on_distance_from_the_origin() {
    let l = Geometry::Polycube { cells: vec![[0, 0, 0], [1, 0, 0], [0, 0, 1]] };
    let depth = |scale: f64, far: f64| {
        let [mut a, mut b] =
            [[0.0; 3], [1.3, 0.2, 0.97]].map(|p| at(&p.map(|x| (x + far) * scale)));
        (a.scale, b.scale) = (scale, scale);
        overlap((l.clone(), a), (l.clone(), b))
    };
    for (scale, far) in [(1.0, 0.0), (1e-6, 0.0), (1e6, 0.0), (1.0, 1e6)] {
        assert!((depth(scale, far) - 0.015).abs() < 1e-8, "scale {scale}, {far} away");
    }
}

#[test]
fn malformed_layouts_are_errors_that_name_the_place() {
    type Damage = fn(&mut Layout);
    let cases: [(Damage, &str); 5] = [
        (|l| l.placements[0].shape = 7, "placements[0]: there is no shape 7"),
        (|l| l.placements[0].position[1] = f64::NAN, "placements[0]: the position"),
        (|l| l.placements[0].rotation = Some(Rotation::Quaternion([0.0; 4])), "no rotation in 3D"),
        (|l| l.placements[0].scale = -1.0, "the scale is -1"),
        (|l| l.dimension = 2, "shapes[0]: this is a 3D shape"),
    ];
    for (damage, message) in cases {
        let mut layout = layout([(word("cube:1"), at(&[0.0; 3]))]);
        damage(&mut layout);
        let error = check(&layout, &CheckOptions::default()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
