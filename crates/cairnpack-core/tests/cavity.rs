//! The space inside containers whose volume is known by counting cubes.

use cairnpack_core::reading::ContainerIs;
use cairnpack_core::repair::cavity;
use cairnpack_geom::mesh::Mesh;
use cairnpack_geom::solids;
use glam::{DVec2, DVec3};

/// A bin with 10 x 8 x 9 inside and walls of 1, with some cells changed.
fn bin(changed: impl Fn([i32; 3]) -> bool) -> Mesh {
    let cells = (0..1200).map(|i| [i % 12, i / 12 % 10, i / 120]);
    let is_wall = |[x, y, z]: [i32; 3]| x == 0 || x == 11 || y == 0 || y == 9 || z == 0;
    solids::polycube(&cells.filter(|&cell| is_wall(cell) != changed(cell)).collect::<Vec<_>>())
}

fn volume(mesh: &Mesh, is: Option<ContainerIs>) -> f64 {
    let (space, _) = cavity(mesh, is).unwrap();
    cairnpack_core::Geometry::from(space.clone()).validate(3).unwrap();
    (space.volume() * 1e6).round() / 1e6
}

#[test]
fn a_bin_gives_the_space_inside() {
    type Change = fn([i32; 3]) -> bool;
    let cases: [(&str, Change, f64); 7] = [
        ("plain", |_| false, 720.0),
        ("low divider", |[x, y, z]| x == 5 && (1..9).contains(&y) && (1..5).contains(&z), 688.0),
        ("full divider", |[x, y, z]| x == 5 && (1..9).contains(&y) && z > 0, 648.0),
        ("post", |[x, y, z]| x == 3 && y == 3 && z > 0, 711.0),
        ("scoop", |[x, y, z]| x == 0 && (3..6).contains(&y) && z > 6, 480.0),
        ("hand holes", |[x, y, z]| x % 11 == 0 && (3..6).contains(&y) && z == 6, 720.0),
        ("drain", |cell| cell == [4, 4, 0], 720.0),
    ];
    for (name, changed, expected) in cases {
        assert_eq!(volume(&bin(changed), None), expected, "{name}");
    }
}

#[test]
fn a_bin_on_its_side_is_set_upright() {
    let mut mesh = bin(|_| false);
    mesh.vertices.iter_mut().for_each(|p| *p = DVec3::new(p.x, p.z, -p.y));
    let (space, notes) = cavity(&mesh, None).unwrap();
    assert_eq!(space.bounds().size(), DVec3::new(10.0, 8.0, 9.0));
    assert!(notes[0].contains("+y"), "{notes:?}");
}

#[test]
fn a_bottle_holds_more_than_is_seen_from_above() {
    let turned = |profile: &[[f64; 2]]| {
        solids::revolve(&profile.iter().map(|&p| DVec2::from(p)).collect::<Vec<_>>(), 32)
    };
    let inside = [[0.0, 1.0], [9.0, 1.0], [9.0, 9.0], [2.0, 12.0], [2.0, 20.0], [0.0, 20.0]];
    let outside = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [3.0, 13.0], [3.0, 20.0]];
    let wall: Vec<[f64; 2]> =
        outside.into_iter().chain(inside[..5].iter().rev().copied()).collect();
    assert_eq!(volume(&turned(&wall), None), volume(&turned(&inside), None));
}

#[test]
fn a_surface_without_a_lid_gets_one() {
    let mut open = solids::polycube(&[[0, 0, 0], [1, 0, 0], [0, 1, 0]]);
    open.triangles.retain(|triangle| triangle.iter().any(|&i| open.vertices[i as usize].z < 1.0));
    assert_eq!(volume(&open, None), 3.0);
    open.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    assert_eq!(volume(&open, Some(ContainerIs::Shell)), 3.0);
}

#[test]
fn the_user_has_the_last_word() {
    assert_eq!(volume(&bin(|_| false), Some(ContainerIs::Cavity)), 480.0);
    let dented =
        bin(|[x, y, z]| (1..11).contains(&x) && (1..9).contains(&y) && (1..9).contains(&z));
    assert_eq!(volume(&dented, None), 1120.0);
    assert_eq!(volume(&dented, Some(ContainerIs::Shell)), 80.0);
    assert!(cavity(&solids::polycube(&[[0; 3]]), Some(ContainerIs::Shell)).is_err());
}
