//! Words, sizes and moments, against closed forms.

use std::f64::consts::PI;

use cairnpack_core::mass::Moments;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::repair::mend;
use cairnpack_core::{Geometry, Unit, boundary, words};
use cairnpack_geom::mesh::Mesh;
use cairnpack_geom::solids;
use glam::{DMat3, DVec3};

fn measure(word: &str) -> Metrics {
    let word = words::parse(word).unwrap();
    Metrics::of(&word.geometry, word.dimension)
}

fn geometry(word: &str) -> Geometry {
    words::parse(word).unwrap().geometry
}

#[test]
fn every_word_has_its_textbook_volume() {
    let (root2, root5) = (2f64.sqrt(), 5f64.sqrt());
    let cases = [
        ("square:2", 4.0),
        ("rect:2x3", 6.0),
        ("disc:2", PI),
        ("ngon:6x1", 1.5 * 3f64.sqrt()),
        ("cube:2", 8.0),
        ("box:1x2x3", 6.0),
        ("sphere:2", 4.0 / 3.0 * PI),
        ("cylinder:2x3", 3.0 * PI),
        ("ring:10x10x6", 160.0 * PI),
        ("capsule:2x5", 3.0 * PI + 4.0 / 3.0 * PI),
        ("tetrahedron:1", root2 / 12.0),
        ("octahedron:1", root2 / 3.0),
        ("dodecahedron:1", (15.0 + 7.0 * root5) / 4.0),
        ("icosahedron:1", 5.0 * (3.0 + root5) / 12.0),
    ];
    for (word, volume) in cases {
        assert!((measure(word).volume / volume - 1.0).abs() < 1e-12, "{word}");
    }
}

#[test]
fn a_thin_plate_is_gauged_by_its_thickness() {
    assert_eq!(measure("cube:3").gauge(), 3.0);
    assert!((measure("box:100x100x1").gauge() - 10.0 * 20_000.0 / 20_400.0).abs() < 1e-12);
}

#[test]
fn sizes_may_carry_units() {
    let sizes = |text| words::parse_sizes(text).unwrap();
    assert_eq!(sizes("12x8x6in"), (vec![12.0, 8.0, 6.0], Some(Unit::Inch)));
    assert_eq!(sizes("1in X 2 cm × 5mm"), (vec![25.4, 20.0, 5.0], Some(Unit::Millimetre)));
    assert_eq!(sizes("1e-3"), (vec![0.001], None));
}

#[test]
fn bad_words_name_their_fault() {
    let cases = [
        ("cube:0", "the size is 0"),
        ("cube:-1", "the size is -1"),
        ("cube:nan", "not a number"),
        ("cube:1e999", "the size is inf"),
        ("cube:1e-200", "out of range"),
        ("cube:1x2", "wrong number"),
        ("cube", "sizes are missing"),
        ("cube:1yd", "not a unit"),
        ("blob:1", "no such shape"),
        ("ring:5x5x5", "bore"),
        ("capsule:2x1", "shorter than its diameter"),
        ("ngon:2.5x1", "2.5 sides"),
    ];
    for (word, cause) in cases {
        let error = words::parse(word).unwrap_err().to_string();
        assert!(error.contains(word) && error.contains(cause), "{error}");
    }
}

#[test]
fn platonic_solids_have_their_textbook_inertia() {
    let phi = (1.0 + 5f64.sqrt()) / 2.0;
    let cases = [
        ("tetrahedron:1", 1.0 / 20.0),
        ("octahedron:1", 1.0 / 10.0),
        ("dodecahedron:1", (39.0 * phi + 28.0) / 150.0),
        ("icosahedron:1", phi * phi / 10.0),
    ];
    for (word, moment) in cases {
        let inertia = Moments::of(&geometry(word), 3).inertia();
        assert!(inertia.abs_diff_eq(DMat3::IDENTITY * moment, 1e-12), "{word}");
    }
}

#[test]
fn closed_form_moments_equal_those_of_a_fine_mesh_far_from_the_origin() {
    let shift = DVec3::new(1e5, -2e5, 3e5);
    for word in ["box:1x2x3", "sphere:2", "ring:4x3x2", "capsule:1x3"] {
        let mut mesh = boundary::surface(&geometry(word), 256);
        mesh.vertices.iter_mut().for_each(|p| *p += shift);
        let (exact, summed) = (Moments::of(&geometry(word), 3), Moments::of(&mesh.into(), 3));
        assert!(summed.centre.abs_diff_eq(shift, 1e-8), "{word}");
        assert!(summed.spread.abs_diff_eq(exact.spread, 5e-4), "{word}");
    }
}

fn square(low: f64, high: f64) -> Vec<[f64; 2]> {
    vec![[low, low], [high, low], [high, high], [low, high]]
}

#[test]
fn a_hole_is_taken_out_of_area_and_inertia_whichever_way_it_is_wound() {
    let frame = Geometry::Polygon { outline: square(0.0, 4.0), holes: vec![square(1.0, 3.0)] };
    assert_eq!(Metrics::of(&frame, 2).volume, 12.0);
    let moments = Moments::of(&frame, 2);
    assert!(moments.centre.abs_diff_eq(DVec3::new(2.0, 2.0, 0.0), 1e-12));
    assert!((moments.inertia().z_axis.z - (16.0 + 4.0) / 6.0).abs() < 1e-12);
}

#[test]
fn bad_polygons_name_the_place() {
    let error =
        |outline, holes| Geometry::Polygon { outline, holes }.validate(2).unwrap_err().to_string();
    let bow_tie = vec![[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]];
    assert!(error(bow_tie, vec![]).contains("touches itself at (1, 1)"));
    assert!(error(vec![[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], vec![]).contains("no area"));
    assert!(error(vec![], vec![]).contains("no area"));
    assert!(error(square(0.0, 1.0), vec![square(5.0, 6.0)]).contains("hole 0 lies outside"));
}

fn cube(side: f64) -> Mesh {
    boundary::surface(&Geometry::Box { size: vec![side; 3] }, 0)
}

fn flipped(mut mesh: Mesh) -> Mesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    mesh
}

fn together(meshes: &[Mesh]) -> Mesh {
    solids::from_convex_faces(meshes.iter().flat_map(Mesh::faces))
}

#[test]
fn meshes_are_mended_where_their_form_is_plain() {
    let mut mixed = cube(2.0);
    mixed.triangles[..5].iter_mut().for_each(|triangle| triangle.swap(0, 1));
    let mut doubled = cube(2.0);
    doubled.triangles.push(doubled.triangles[3]);
    let mut cracked = cube(2.0);
    cracked.vertices.push(cracked.face(0)[0] + 1e-5);
    cracked.triangles[0][0] = 8;
    let hollow = together(&[cube(2.0), flipped(cube(1.0))]);
    let cases = [
        (flipped(cube(2.0)), 8.0, "inside out"),
        (mixed, 8.0, "turned 5 triangles"),
        (doubled, 8.0, "dropped 1 repeated"),
        (together(&[cube(2.0), cube(2.0)]), 8.0, "dropped 12 repeated"),
        (together(&[cube(2.0), cube(1.6)]), 8.0, "united its 2 shells"),
        (cracked, 8.0, "joined 1 vertex across"),
        (flipped(hollow.clone()), 7.0, "inside out"),
        (hollow, 7.0, ""),
    ];
    for (mesh, volume, note) in cases {
        let (solid, notes) = mend(&mesh).unwrap();
        assert!((solid.volume() - volume).abs() < 1e-3, "{note}");
        assert!(notes.concat().contains(note) && notes.len() == note.len().min(1), "{notes:?}");
    }
}

#[test]
fn a_mesh_without_a_volume_is_refused() {
    let mut open = cube(2.0);
    open.triangles.truncate(10);
    let sheet = solids::from_convex_faces([
        [DVec3::ZERO, DVec3::X, DVec3::Y],
        [DVec3::ZERO, DVec3::Y, DVec3::X],
    ]);
    for (mesh, cause) in
        [(open, "not closed"), (sheet, "no volume"), (Mesh::default(), "no triangles")]
    {
        assert!(mend(&mesh).unwrap_err().cause().contains(cause), "{cause}");
    }
}
