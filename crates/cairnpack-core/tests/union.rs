//! Meshes of several shells, against the closed forms for boxes.

use cairnpack_core::mass::Moments;
use cairnpack_core::repair::{bodies, cavity, cut, mend};
use cairnpack_geom::mesh::Mesh;
use cairnpack_geom::solids;
use glam::{DMat3, DQuat, DVec3};

/// A box between two corners. It faces inwards if they are the wrong way round.
type Block = [[i32; 3]; 2];

const PANELS: [Block; 5] = [
    [[0, 0, 0], [24, 20, 1]],
    [[0, 0, 1], [1, 20, 12]],
    [[23, 0, 1], [24, 20, 12]],
    [[1, 0, 1], [23, 1, 12]],
    [[1, 19, 1], [23, 20, 12]],
];
const OVERLAPPING_PANELS: [Block; 5] = [
    [[0, 0, 0], [24, 20, 1]],
    [[0, 0, 0], [1, 20, 12]],
    [[23, 0, 0], [24, 20, 12]],
    [[0, 0, 0], [24, 1, 12]],
    [[0, 19, 0], [24, 20, 12]],
];

fn mesh(blocks: &[Block]) -> Mesh {
    let (cube, mut all) = (solids::polycube(&[[0; 3]]), Mesh::default());
    for block in blocks {
        let [from, to] = block.map(|corner| DVec3::from(corner.map(f64::from)));
        let corners = cube.vertices.iter().map(|&p| from + (p - cube.bounds().low) * (to - from));
        all.append(corners, cube.triangles.iter().copied());
    }
    all
}

/// As a binary STL holds it after a turn.
fn rounded(mut mesh: Mesh, turn: DQuat) -> Mesh {
    let single = |p: DVec3| DVec3::from(p.to_array().map(|x| f64::from(x as f32)));
    mesh.vertices.iter_mut().for_each(|p| *p = single(turn * *p + 31.7));
    mesh
}

fn turns(axis: DVec3) -> impl Iterator<Item = DQuat> {
    (0..12).map(move |i| DQuat::from_axis_angle(axis.normalize(), 0.37 * f64::from(i)))
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, name: &str) {
    assert!((found / wanted - 1.0).abs() < 1e-4, "{name}: {found} is not {wanted}");
}

#[test]
fn shells_that_meet_have_the_volume_and_the_surface_of_their_union() {
    let cube = [[0, 0, 0], [4, 4, 4]];
    let cases: [(&str, &[Block], f64, f64); 14] = [
        ("corner in corner", &[cube, [[2, 2, 2], [6, 6, 6]]], 120.0, 168.0),
        ("flush", &[cube, [[2, 0, 0], [6, 4, 4]]], 96.0, 128.0),
        ("the same floor", &[cube, [[0, 0, 0], [4, 4, 6]]], 96.0, 128.0),
        ("face to face", &[cube, [[4, 0, 0], [8, 4, 4]]], 128.0, 160.0),
        ("other diagonals", &[cube, [[8, 4, 0], [4, 0, 4]]], 128.0, 160.0),
        ("a stud", &[cube, [[1, 1, 4], [2, 2, 5]]], 65.0, 100.0),
        ("crossed bars", &[[[0, 2, 0], [5, 3, 1]], [[2, 0, 1], [3, 5, 2]]], 10.0, 42.0),
        ("edge to edge", &[cube, [[4, 4, 1], [6, 6, 3]]], 72.0, 120.0),
        ("wholly within", &[cube, [[1, 1, 1], [2, 2, 2]]], 64.0, 96.0),
        ("one inside out", &[cube, [[5, 5, 5], [3, 3, 3]]], 71.0, 114.0),
        ("inside out, and jutting", &[cube, [[3, 3, 5], [1, 1, 1]]], 68.0, 104.0),
        ("a cavity", &[cube, [[3, 3, 3], [1, 1, 1]], [[1, 1, 4], [2, 2, 5]]], 57.0, 124.0),
        ("half filled", &[cube, [[3, 3, 3], [1, 1, 1]], [[0, 0, -1], [4, 4, 2]]], 76.0, 128.0),
        ("panels", &PANELS, 1404.0, 2.0 * 480.0 + 88.0 * 12.0 + 80.0 * 11.0),
    ];
    for (name, blocks, volume, area) in cases {
        let turned = turns(DVec3::new(1.0, 2.0, 3.0)).map(|turn| rounded(mesh(blocks), turn));
        for raw in [mesh(blocks)].into_iter().chain(turned) {
            let solid = mend(&raw).unwrap().0;
            assert_near(solid.volume(), volume, name);
            assert_near(solid.area(), area, name);
            assert!(bodies(&solid).is_none(), "{name}");
        }
    }
}

#[test]
fn the_union_has_the_centre_and_the_inertia_of_one_box() {
    let blocks = [[[0, 0, 0], [5, 2, 4]], [[1, 0, 0], [6, 2, 4]], [[0, 0, 0], [2, 1, 1]]];
    let moments = Moments::of(&mend(&mesh(&blocks)).unwrap().0.into(), 3);
    assert!(moments.centre.abs_diff_eq(DVec3::new(3.0, 1.0, 2.0), 1e-12));
    let inertia = DMat3::from_diagonal(DVec3::new(20.0, 52.0, 40.0) / 12.0);
    assert!(moments.inertia().abs_diff_eq(inertia, 1e-12));
}

#[test]
fn the_order_of_the_triangles_changes_nothing() {
    let mut raw = mesh(&[[[0, 0, 0], [1, 1, 1]], [[1, 0, 0], [2, 1, 1]], [[1, 1, 0], [2, 2, 1]]]);
    for step in [5, 7, 11, 13] {
        raw.triangles = (0..36).map(|i| raw.triangles[i * step % 36]).collect();
        let solid = mend(&raw).unwrap().0;
        assert_near(solid.volume(), 3.0, "volume");
        assert_near(solid.area(), 14.0, "area");
    }
}

#[test]
fn bodies_keep_their_cavities_and_a_loose_core_is_a_body() {
    let rattle = [[[0; 3], [6; 3]], [[5; 3], [1; 3]], [[2; 3], [3; 3]]];
    let beside = [[[7, 0, 0], [9, 2, 2]], [[8, 0, 0], [10, 2, 2]]];
    let solid = mend(&mesh(&[&beside[..], &rattle].concat())).unwrap().0;
    let volumes = bodies(&solid).unwrap().into_iter().map(|body| body.volume().round());
    assert_eq!(volumes.collect::<Vec<_>>(), [152.0, 12.0, 1.0]);
}

#[test]
fn a_bin_of_panels_holds_its_inside_however_it_is_turned() {
    for panels in [PANELS, OVERLAPPING_PANELS] {
        for turn in turns(DVec3::Z) {
            let space = cavity(&rounded(mesh(&panels), turn), None).unwrap().0;
            assert_near(space.volume(), 22.0 * 18.0 * 11.0, "inside");
        }
    }
}

#[test]
fn a_loose_divider_takes_its_room_and_panels_with_gaps_are_refused() {
    let divided = mesh(&[&PANELS[..], &[[[10, 2, 2], [11, 18, 9]]]].concat());
    assert_near(cavity(&divided, None).unwrap().0.volume(), 4356.0 - 112.0, "divided");
    let mut gapped = mesh(&PANELS);
    gapped.vertices[..8].iter_mut().for_each(|corner| corner.z -= 10.0);
    assert!(cavity(&gapped, None).unwrap_err().cause().contains("2 bodies lie apart"));
}

#[test]
fn a_flush_cut_leaves_no_skin() {
    for turn in turns(DVec3::ONE) {
        let [solid, hole] =
            [[[0, 0, 0], [4, 4, 4]], [[1, 1, 0], [2, 2, 4]]].map(|own| rounded(mesh(&[own]), turn));
        let left = cut(&solid, &hole).unwrap();
        assert_near(left.volume(), 60.0, "volume");
        assert_near(left.area(), 110.0, "area");
    }
}

#[test]
fn a_shell_that_runs_through_itself_counts_nothing_twice() {
    // A C whose upper arm is bent down into the lower one.
    let cells = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 1], [0, 0, 2], [1, 0, 2], [2, 0, 2]];
    let mut bent = solids::polycube(&cells);
    let low = bent.bounds().low;
    let is_tip = |p: &&mut DVec3| p.x - low.x == 3.0 && p.z - low.z >= 2.0;
    bent.vertices.iter_mut().filter(is_tip).for_each(|p| p.z -= 2.0);
    assert_near(bent.volume(), 7.0, "as given");
    assert_near(mend(&bent).unwrap().0.volume(), 6.75, "united");
}
