//! STL as exporters write it.

use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::mesh::Mesh;
use cairnpack_io::read_shape;
use glam::DVec3;

use crate::{brick, volume, with_file};

pub fn binary_stl(mesh: &Mesh, header: &str, count: u32) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &count.to_le_bytes()].concat();
    for face in mesh.faces() {
        let corners = face.iter().flat_map(|p| p.as_vec3().to_array());
        bytes.extend(
            [f32::NAN; 3].into_iter().chain(corners).flat_map(f32::to_le_bytes).chain([0, 0]),
        );
    }
    bytes
}

pub fn text_stl(mesh: &Mesh) -> String {
    let facet = |face: [DVec3; 3]| {
        let corners = face.map(|p| format!("  vertex {:e} {} {}\n", p.x, p.y, p.z)).concat();
        format!("facet normal 0 0 0\n outer loop\n{corners} endloop\nendfacet\n")
    };
    let facets: String = mesh.faces().map(facet).collect();
    format!("solid my vertex part\n{facets}endsolid my vertex part\n")
}

fn notes(bytes: impl AsRef<[u8]>) -> String {
    with_file("a.stl", bytes.as_ref(), read_shape).unwrap().notes.concat()
}

/// The brick with each triangle on its own vertices, after a change to the triangles.
fn altered(change: impl FnOnce(&mut Vec<[DVec3; 3]>)) -> Mesh {
    let mut faces: Vec<_> = brick().faces().collect();
    change(&mut faces);
    let triangles = (0..faces.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    Mesh { vertices: faces.concat(), triangles }
}

#[test]
fn every_way_of_saving_gives_the_same_solid() {
    let (text, binary) = (text_stl(&brick()), |header, count| binary_stl(&brick(), header, count));
    let forms = [
        binary("a part", 12),
        binary("solid, though binary", 12),
        binary("no count", 0),
        binary("solid, and no count", 0),
        [binary("solid with a tail", 12), vec![7; 33]].concat(),
        [binary("padded", 12), vec![0; 340]].concat(),
        format!("\u{FEFF}{}", text.to_uppercase().replace('\n', "\r\n")).into(),
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace("endsolid", "end solid").into(),
        text.replace("my vertex", "endloop").into(),
        text.replace("normal 0 0 0", "normal nan -1.#IND NaN").into(),
        text.replace("part", "part\0\0").into(),
        text.replace('.', ",").into(),
        text.replace('\n', "\r").into(),
        text.replace("my vertex ", "").replace('\n', " ").into(),
        text.replacen("endfacet\n", "endfacet\nendsolid a\nsolid b\n", 1).into(),
    ];
    for (i, bytes) in forms.iter().enumerate() {
        assert_eq!((volume("Brick.STL", bytes), notes(bytes)), (Ok(6.0), String::new()), "{i}");
    }
}

#[test]
fn several_solids_make_one_part_and_a_void_stays_one() {
    let moved = |by: DVec3| altered(|faces| faces.iter_mut().flatten().for_each(|p| *p += by));
    for (other, expected) in [(moved(DVec3::X * 5.0), 12.0), (moved(DVec3::X), 12.0)] {
        assert_eq!(volume("a.stl", text_stl(&brick()) + &text_stl(&other)), Ok(expected));
    }
    let turned = |mut mesh: Mesh| {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
        text_stl(&mesh)
    };
    let small = boundary::surface(&Geometry::Box { size: vec![0.5; 3] }, 0);
    assert_eq!(volume("a.stl", text_stl(&brick()) + &turned(small.clone())), Ok(5.875));
    assert_eq!(volume("a.stl", turned(brick()) + &text_stl(&small)), Ok(5.875));
}

#[test]
fn faults_of_the_surface_are_mended_with_a_note() {
    let [a, b, c] = brick().face(0);
    let [m, n] = [0.25, 0.75].map(|share| a.lerp(b, share));
    let whole = brick();
    let backs = || whole.faces().map(|[a, b, c]| [a, c, b]);
    let cases = [
        (altered(|faces| faces.iter_mut().step_by(3).for_each(|face| face.swap(0, 1))), "turned 4"),
        (altered(|faces| faces.extend_from_within(..2)), "2 repeated"),
        (altered(|faces| faces.push([a, c, b])), "back of another"),
        (altered(|faces| faces.extend(backs().take(2))), "backs of others"),
        (altered(|faces| faces.extend(backs())), "backs of others"),
        (altered(|faces| faces.push([a, m, b])), "empty or doubled"),
        (altered(|faces| faces.extend([[a, a, b], [c, c, c]])), ""),
        (altered(|faces| faces[3][1] += 2e-5), "1 vertex across a small crack"),
        (altered(|faces| drop(faces.splice(..1, [[a, m, c], [m, n, c], [n, b, c]]))), "split 1"),
        (altered(|faces| faces.iter_mut().flatten().for_each(|p| *p += 1e6)), ""),
    ];
    for (mesh, note) in cases {
        for bytes in [text_stl(&mesh).into_bytes(), binary_stl(&mesh, "", 0)] {
            assert!((volume("a.stl", &bytes).unwrap() - 6.0).abs() < 1e-4, "{note}");
            assert!(notes(&bytes).contains(note), "{}", notes(&bytes));
            assert_eq!(notes(&bytes).is_empty(), note.is_empty());
        }
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_named_as_such() {
    let text = text_stl(&brick());
    let files = [
        (text.clone().into_bytes(), text.rfind("endsolid").unwrap()),
        (binary_stl(&brick(), "solid", 12), 684),
    ];
    for (bytes, whole) in files {
        for length in 0..whole {
            let said = match with_file("a.stl", &bytes[..length], read_shape) {
                Ok(file) => file.notes.concat(),
                Err(error) => error.to_string(),
            };
            assert!(said.contains("cut off"), "{length}: {said}");
        }
    }
}

#[test]
fn triangles_beyond_the_declared_count_are_pointed_out() {
    let two = altered(|faces| faces.extend(faces.clone().into_iter().map(|f| f.map(|p| p + 9.0))));
    assert!(notes(binary_stl(&two, "", 12)).contains("600 bytes after the 12 triangles"));
}
