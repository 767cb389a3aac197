//! Symmetry, g_m, the order parameter and the orientational entropy.

use std::f64::consts::{FRAC_PI_2, PI};

use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::solids;
use glam::{DMat3, DQuat, DVec2, DVec3};

use super::*;

/// A geometry as a mesh, away from its origin and its axes.
fn askew(geometry: &Geometry) -> Geometry {
    let (mut mesh, turn) = (boundary::surface(geometry, 48), Random::new(8).rotation());
    mesh.vertices.iter_mut().for_each(|p| *p = turn * *p + DVec3::new(5.0, -3.0, 2.0));
    mesh.into()
}

fn word(text: &str) -> Geometry {
    words::parse(text).unwrap().geometry
}

fn of_geometry(geometry: Geometry, count: usize) -> Layout {
    let flat = geometry.dimension() == Some(2);
    let (shape, container) =
        if flat { ("disc:1", "box:99x99") } else { ("sphere:1", "box:99x99x99") };
    let mut own = layout(shape, container, strewn(1, 0.0, 99.0).take(count));
    own.shapes[0].geometry = geometry;
    own
}

#[test]
fn symmetry_is_found_from_the_geometry() {
    let cone = solids::revolve(&[DVec2::ZERO, DVec2::X, DVec2::Y * 2.0], 40).into();
    let cells = |cells: &[[i32; 3]]| Geometry::Polycube { cells: cells.into() };
    let polygon =
        |outline: &[[f64; 2]]| Geometry::Polygon { outline: outline.into(), holes: vec![] };
    let cases = [
        (word("square:1"), "4-fold", 4),
        (word("rect:1x1.02"), "2-fold", 2),
        (word("ngon:7x1"), "7-fold", 7),
        (polygon(&[[3.0, 3.0], [3.3, 3.0], [4.0, 3.0], [4.0, 4.0], [3.0, 4.0]]), "4-fold", 4),
        (polygon(&[[0.0, 0.0], [3.0, 0.0], [0.0, 1.0]]), "1-fold", 1),
        (word("capsule:1x2"), "axial", 2),
        (askew(&word("ring:10x10x7")), "axial", 2),
        (askew(&cone), "polar", 1),
        (askew(&word("cube:1")), "cubic", 4),
        (word("octahedron:1"), "cubic", 4),
        (askew(&word("tetrahedron:1")), "tetrahedral", 3),
        (word("dodecahedron:1"), "icosahedral", 6),
        (askew(&word("icosahedron:1")), "icosahedral", 6),
        (word("box:1x2x3"), "box", 2),
        (word("box:50x1x1"), "4-fold dihedral", 2),
        (cells(&[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]), "3-fold cyclic", 1),
        (cells(&[[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0]]), "none", 1),
    ];
    for (geometry, symmetry, m) in cases {
        let aligned = of_geometry(geometry, 400);
        let report = periodic(aligned.clone());
        assert_eq!((&*report.orientations[0].symmetry, report.orientations[0].m), (symmetry, m));
        assert_near(report.order, 1.0, 1e-6);
        report.correlation.g_m.iter().flatten().for_each(|&own| assert_near(own, 1.0, 1e-6));

        // A wrong chance of any angle would show as entropy.
        let report = periodic(turned_at_random(aligned, 5));
        assert_near(report.order, 0.0, 0.15);
        assert_near(report.entropy.orientational, 0.0, 0.3);
        let kind = &report.orientations[0];
        kind.share.iter().zip(&kind.random_share).for_each(|(&a, &b)| assert_near(a, b, 0.06));
    }
    assert!(periodic(of_geometry(askew(&word("sphere:1")), 9)).orientations.is_empty());
}

#[test]
fn g_m_and_order_follow_the_textbook_invariants() {
    type Invariant = fn(DMat3) -> f64;
    let cases: [(&str, Invariant); 4] = [
        ("cylinder:1x2", |r| 1.5 * r.z_axis.z.powi(2) - 0.5),
        ("cube:1", |r| {
            (5.0 * r.to_cols_array().map(|x| x.powi(4)).iter().sum::<f64>() - 9.0) / 6.0
        }),
        ("box:1x2x3", |r| (r.diagonal().length_squared() - 1.0) / 2.0),
        ("tetrahedron:1", |r| {
            let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
            orders.map(|[i, j, k]| r.x_axis[i] * r.y_axis[j] * r.z_axis[k]).iter().sum()
        }),
    ];
    let mut random = Random::new(2);
    for (shape, invariant) in cases {
        let (first, relative) = (random.rotation(), DQuat::IDENTITY.slerp(random.rotation(), 0.2));
        let mut pair = layout(shape, "box:9x9x9", [[1.0; 3], [4.0, 1.0, 1.0]]);
        for (placement, turn) in pair.placements.iter_mut().zip([first, first * relative]) {
            placement.rotation = Some(Rotation::Quaternion(turn.to_array()));
        }
        let (report, wanted) = (periodic(pair), invariant(DMat3::from_quat(relative)));
        assert_near(report.correlation.g_m.iter().find_map(|own| *own), wanted, 1e-6);
        assert_near(report.order, wanted.sqrt(), 1e-9);
    }
}

#[test]
fn turning_a_lattice_changes_only_the_orientational_part() {
    let mut aligned = layout("square:1", "box:60x60", lattice(40, 2, 1.5));
    for (quarters, placement) in (0..).zip(&mut aligned.placements) {
        placement.rotation = Some(Rotation::Angle(0.3 + FRAC_PI_2 * f64::from(quarters)));
    }
    let (turned, aligned) = (measured(turned_at_random(aligned.clone(), 1)), measured(aligned));
    aligned.correlation.g_m.iter().flatten().for_each(|&own| assert_near(own, 1.0, 1e-6));
    assert_eq!(aligned.correlation.g, turned.correlation.g);
    assert_eq!(aligned.entropy.translational, turned.entropy.translational);
    assert!(aligned.entropy.translational.unwrap() < -5.0);
    assert_near(turned.entropy.orientational, 0.0, 0.1);
}

#[test]
fn two_orientations_have_the_entropy_of_two_bins_in_eighteen() {
    let mut squares = layout("square:1e-3", "box:1x1", strewn(3, 0.0, 1.0).take(5000));
    for placement in squares.placements.iter_mut().step_by(2) {
        placement.rotation = Some(Rotation::Angle(PI / 4.0));
    }
    let report = periodic(squares.clone());
    assert_near(report.entropy.orientational, -25.0 * PI / 2.0 * 9f64.ln(), 0.4);
    assert_near(report.order, 0.0, 1e-6);
    let eightfold = measured_with(&[squares], |own| (own.periodic, own.symmetry) = (true, Some(8)));
    assert_near(eightfold.order, 1.0, 1e-9);
}

#[test]
fn a_mirror_image_counts_as_the_turned_shape_if_it_is_one() {
    // Mirrored, this triangle is itself turned by half a turn; this L, by half a turn about y.
    let outline = vec![[0.0, -1.0], [5.0, 0.0], [0.0, 1.0]];
    let cells = vec![[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0]];
    for (geometry, undone) in [
        (Geometry::Polygon { outline, holes: vec![] }, Rotation::Angle(PI)),
        (Geometry::Polycube { cells }, Rotation::Quaternion([0.0, 1.0, 0.0, 0.0])),
    ] {
        let mut own = of_geometry(geometry, 20);
        for placement in own.placements.iter_mut().step_by(2) {
            (placement.mirror, placement.rotation) = (true, Some(undone));
        }
        let report = periodic(own);
        assert_eq!(report.orientations.len(), 1);
        assert_near(report.order, 1.0, 1e-6);
    }
    let screw = Geometry::Polycube { cells: vec![[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]] };
    let mut own = of_geometry(screw, 20);
    own.placements[0].mirror = true;
    assert_eq!(periodic(own).orientations.iter().map(|own| own.count).collect::<Vec<_>>(), [19, 1]);
}

#[test]
fn distances_are_between_centres_of_mass() {
    let centred = turned_at_random(layout("square:1", "box:30x30", lattice(15, 2, 2.0)), 4);
    let mut shifted = centred.clone();
    let outline = vec![[7.0, 0.0], [8.0, 0.0], [8.0, 1.0], [7.0, 1.0]];
    shifted.shapes[0].geometry = Geometry::Polygon { outline, holes: vec![] };
    for placement in &mut shifted.placements {
        let Some(Rotation::Angle(angle)) = placement.rotation else { unreachable!() };
        let offset = DVec2::from_angle(angle).rotate(DVec2::new(7.5, 0.5));
        placement.position = (DVec2::from_slice(&placement.position) - offset).to_array().into();
    }
    assert_near(periodic(shifted).entropy.total, periodic(centred).entropy.total.unwrap(), 0.1);
}
