//! 3MF files, as parts and as containers.

use std::io::{Cursor, Write};

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, Result, Unit};
use cairnpack_geom::mesh::Mesh;
use cairnpack_geom::solids;
use cairnpack_io::{ShapeFile, read_container, read_shape};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const ROOT: &str = "3D/3dmodel.model";

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn read(bytes: &[u8], as_container: bool) -> Result<ShapeFile> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.3mf");
    std::fs::write(&path, bytes).unwrap();
    if as_container { read_container(&path, None) } else { read_shape(&path) }
}

fn cells(id: usize, cells: &[[i32; 3]]) -> String {
    object(id, &solids::polycube(cells))
}

fn object(id: usize, mesh: &Mesh) -> String {
    let mut text = format!(r#"<object id="{id}" type="model"><mesh><vertices>"#);
    for [x, y, z] in mesh.vertices.iter().map(|corner| corner.to_array()) {
        text += &format!(r#"<vertex x="{x}" y="{y}" z="{z}"/>"#);
    }
    text += "</vertices><triangles>";
    for [a, b, c] in &mesh.triangles {
        text += &format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#);
    }
    text + "</triangles></mesh></object>"
}

fn group(id: usize, components: &[&str]) -> String {
    let components = components.join("/><component ");
    format!(r#"<object id="{id}"><components><component {components}/></components></object>"#)
}

fn model(attributes: &str, objects: &[String], item: &str) -> String {
    let build = if item.is_empty() { String::new() } else { format!("<item {item}/>") };
    let objects = objects.concat();
    format!("<model {attributes}><resources>{objects}</resources><build>{build}</build></model>")
}

fn cube_with(attributes: &str) -> String {
    model(attributes, &[cells(1, &[[0; 3]])], r#"objectid="1""#)
}

#[test]
fn the_unit_is_the_files_own_or_millimetres() {
    for (attributes, unit) in [
        ("", Unit::Millimetre),
        (r#"unit="micron""#, Unit::Micrometre),
        (r#"unit="centimeter""#, Unit::Centimetre),
        (r#"unit="meter""#, Unit::Metre),
        (r#"unit="inch""#, Unit::Inch),
        (r#"unit="foot""#, Unit::Foot),
    ] {
        let file = read(&zipped(&[(ROOT, &cube_with(attributes))]), false).unwrap();
        assert_eq!((file.unit, Metrics::of(&file.shape.geometry, 3).volume), (Some(unit), 1.0));
    }
}

#[test]
fn transforms_apply_from_the_inside_out_and_a_mirror_image_faces_outwards() {
    let mirrored = r#"objectid="1" transform="-2 0 0 0 1 0 0 0 1 -1 0 0""#;
    let objects = [cells(1, &[[0; 3]]), group(2, &[r#"objectid="1""#, mirrored])];
    // A quarter turn that takes x to y, then a lift.
    let text = model("", &objects, r#"objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 5""#);
    let file = read(&zipped(&[(ROOT, &text)]), false).unwrap();
    let Metrics { bounds, volume, .. } = Metrics::of(&file.shape.geometry, 3);
    assert_eq!([bounds.low, bounds.high].map(|p| p.to_array()), [[-1., -3., 5.], [0., 1., 6.]]);
    assert!(volume == 3.0 && file.notes.is_empty(), "{volume} {:?}", file.notes);
}

#[test]
fn objects_are_found_in_other_parts_and_modifiers_are_left_out() {
    let relationships = r#"<Relationships><Relationship Target="/a.png" Type="x/thumbnail"/>
        <Relationship Target="/3D/Main.model" Type="x/3dmodel"/></Relationships>"#;
    let uses = [1, 2].map(|id| format!(r#"p:path="/3D/Objects/a.model" objectid="{id}""#));
    let root = model("", &[group(1, &[&uses[0], &uses[1]])], r#"objectid="1""#);
    let modifier = cells(2, &[[5; 3]]).replace("model", "other");
    let other = model(r#"unit="centimeter""#, &[cells(1, &[[0; 3]]), modifier], "");
    let parts =
        [("_rels/.rels", relationships), ("3D/main.model", &root), ("3D/Objects/a.model", &other)];
    let file = read(&zipped(&parts), false).unwrap();
    assert_eq!(Metrics::of(&file.shape.geometry, 3).volume, 1000.0);
    assert!(file.notes[0].contains("modifiers (1)"), "{:?}", file.notes);
}

const BAR: [[i32; 3]; 3] = [[0, 0, 0], [1, 0, 0], [2, 0, 0]];
/// It shares one cell with the bar.
const POST: [[i32; 3]; 2] = [[2, 0, 0], [2, 0, 1]];

fn volume(parts: &[(&str, &str)]) -> Result<f64> {
    let file = read(&zipped(parts), false)?;
    Ok((Metrics::of(&file.shape.geometry, 3).volume * 1e6).round() / 1e6)
}

#[test]
fn prusaslicers_volumes_are_united_cut_or_left_out() {
    let (mut mesh, post) = (solids::polycube(&BAR), solids::polycube(&POST));
    let first = mesh.triangles.len();
    mesh.append(post.vertices, post.triangles);
    let text = model("", &[object(1, &mesh)], r#"objectid="1""#);
    let with = |key: &str, value: &str, last: usize| {
        let config = format!(
            r#"<config><object id="1"><volume firstid="0" lastid="{}"/>
            <volume firstid="{first}" lastid="{last}"><metadata key="{key}" value="{value}"/>
            </volume></object></config>"#,
            first - 1
        );
        volume(&[(ROOT, &text), ("Metadata/Slic3r_PE_model.config", &config)])
    };
    let last = mesh.triangles.len() - 1;
    for (kind, expected) in [
        ("ModelPart", 4.0),
        ("NegativeVolume", 2.0),
        ("ParameterModifier", 3.0),
        ("SupportBlocker", 3.0),
        ("SupportEnforcer", 3.0),
    ] {
        assert_eq!(with("volume_type", kind, last), Ok(expected), "{kind}");
    }
    assert_eq!(with("modifier", "1", last), Ok(3.0));
    assert!(with("modifier", "1", last + 1).unwrap_err().cause().contains("doesn't match"));
    assert!(with("volume_type", "Glue", last).unwrap_err().cause().contains("`Glue`"));
}

#[test]
fn bambu_studios_parts_are_united_cut_or_left_out() {
    let uses = [1, 2].map(|id| format!(r#"p:path="/3D/Objects/a.model" objectid="{id}""#));
    let root = model("", &[group(3, &[&uses[0], &uses[1]])], r#"objectid="3""#);
    for (subtype, kind, expected) in [
        ("normal_part", "model", 4.0),
        ("negative_part", "other", 2.0),
        ("negative_part", "model", 2.0),
        ("modifier_part", "model", 3.0),
        ("support_blocker", "model", 3.0),
        ("support_enforcer", "other", 3.0),
    ] {
        let meshes = model("", &[cells(1, &BAR), cells(2, &POST).replace("model", kind)], "");
        let config = format!(
            r#"<config><object id="3"><part id="1" subtype="normal_part"/>
            <part id="2" subtype="{subtype}"/></object></config>"#
        );
        let settings = ("Metadata/model_settings.config", &*config);
        let parts = [(ROOT, &*root), ("3D/Objects/a.model", &meshes), settings];
        assert_eq!(volume(&parts), Ok(expected), "{subtype}");
    }
}

#[test]
fn curas_modifiers_are_left_out() {
    for key in ["infill_mesh", "cutting_mesh", "support_mesh", "anti_overhang_mesh"] {
        for (value, expected) in [("True", 3.0), ("False", 4.0)] {
            let setting = format!(
                r#"<metadatagroup><metadata name="cura:{key}">{value}</metadata></metadatagroup><mesh>"#
            );
            let objects = [cells(1, &BAR), cells(2, &POST).replace("<mesh>", &setting)];
            let text = model("", &objects, r#"objectid="1"/><item objectid="2""#);
            assert_eq!(volume(&[(ROOT, &text)]), Ok(expected), "{key}");
        }
    }
}

#[test]
fn only_a_known_extension_may_be_required() {
    let requiring = |namespace: &str| {
        volume(&[(ROOT, &cube_with(&format!(r#"xmlns:p="{namespace}" requiredextensions="p""#)))])
    };
    let schemas = "http://schemas.microsoft.com/3dmanufacturing";
    assert_eq!(requiring(&format!("{schemas}/production/2015/06")), Ok(1.0));
    for unknown in ["urn:voxels".to_owned(), format!("{schemas}/securecontent/2019/04")] {
        assert!(requiring(&unknown).unwrap_err().cause().contains(&unknown));
    }
    assert_eq!(volume(&[(ROOT, &cube_with(r#"xmlns:v="urn:voxels""#))]), Ok(1.0));
}

#[test]
fn a_bin_gives_its_cavity() {
    let block = (0..48).map(|i| [i % 4, i / 4 % 4, i / 16]);
    let is_wall = |&[x, y, z]: &[i32; 3]| z == 0 || x % 3 == 0 || y % 3 == 0;
    let walls: Vec<_> = block.filter(is_wall).collect();
    let text = model(r#"unit="inch""#, &[cells(1, &walls)], r#"objectid="1""#);
    let file = read(&zipped(&[(ROOT, &text)]), true).unwrap();
    assert!(matches!(file.shape.geometry, Geometry::Mesh { .. }) && file.unit == Some(Unit::Inch));
    assert!((Metrics::of(&file.shape.geometry, 3).volume - 8.0).abs() < 1e-3);
}

#[test]
fn faults_and_excesses_are_refused() {
    let cube = cube_with("");
    let chain = |levels: usize, copies: usize| {
        let level = |id: usize| group(id, &vec![&*format!(r#"objectid="{}""#, id - 1); copies]);
        let objects: Vec<_> =
            [cells(1, &[[0; 3]])].into_iter().chain((2..=levels).map(level)).collect();
        model("", &objects, &format!(r#"objectid="{levels}""#))
    };
    let circle = [group(1, &[r#"objectid="2""#]), group(2, &[r#"objectid="1""#])];
    let texts = [
        (model("", &circle, r#"objectid="1""#), "a component of itself"),
        (chain(40, 10), "more than"),
        (chain(100, 1), "come to more than"),
        (cube.replace(r#"objectid="1""#, r#"objectid="7""#), "no object 7"),
        (cube.replace("<item ", r#"<item p:path="/../b.model" "#), "no part `../b.model`"),
        (cube.replace("<item ", r#"<item transform="1 0 0" "#), "not 12 numbers"),
        (cube.replace(r#"v1="0""#, r#"v1="8""#), "beyond the 8"),
        (cube.replace(r#"x="1""#, r#"x="1,5""#), "`x` is `1,5`"),
        (cube.replace(r#"x="1""#, r#"x="NaN""#), "not a finite number"),
        (cube.replace("</mesh>", "<b:beamlattice/></mesh>"), "lattice of beams"),
        (cube.replace("</model>", ""), "cut off"),
        (cube_with(r#"unit="cubit""#), "not a unit"),
        (model("", &[cells(1, &[[0; 3]])], ""), "builds nothing"),
        ("<a>".repeat(100), "nested too deeply"),
        (format!("<model>{}</model>", " ".repeat(17 << 20)), "longer than 16 MB"),
    ];
    let mut huge = zipped(&[(ROOT, &cube)]);
    let entry = huge.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 31).to_le_bytes());
    let others = [
        (huge, "more than 1024 MB"),
        (cube.clone().into_bytes(), "no ZIP archive"),
        (zipped(&[("a.txt", "")]), "no part"),
    ];
    let files = texts.map(|(text, cause)| (zipped(&[(ROOT, &text)]), cause));
    for (bytes, cause) in files.into_iter().chain(others) {
        let error = read(&bytes, false).unwrap_err().to_string();
        assert!(error.contains("part.3mf: ") && error.contains(cause), "{cause}: {error}");
    }
}
