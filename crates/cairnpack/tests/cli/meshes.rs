//! Meshes, read back by our own readers and held to closed forms.

use std::f64::consts::PI;

use cairnpack_core::boundary;
use cairnpack_core::random::Random;
use cairnpack_geom::mesh::{Mesh, sides};
use serde_json::{Value, json};

use crate::Folder;

fn folder_with(dimension: usize, container: Value, shapes: Value, placements: Value) -> Folder {
    let layout = json!({
        "format": "cairnpack-layout", "version": 1, "dimension": dimension, "units": "mm",
        "container": container, "shapes": shapes, "placements": placements,
    });
    let folder = Folder::new();
    folder.write("a.json", layout.to_string());
    folder
}

/// Two balls of radius 1 on the floor of a tube, which touch each other and its wall.
fn two_balls() -> Folder {
    let placements = [-1.0, 1.0].map(|x| json!({"shape": 0, "position": [0.6 * x, 0.8 * x, 1]}));
    let tube = json!({"type": "cylinder", "radius": 2, "height": 3});
    folder_with(3, tube, json!([{"type": "ball", "radius": 1}]), json!(placements))
}

/// The solid of a file that needs no mending, and has two faces at every edge.
fn solid(folder: &Folder, name: &str) -> Mesh {
    let file = cairnpack_io::read_shape(&folder.0.path().join(name)).unwrap();
    assert!(file.notes.is_empty(), "{name}: {:?}", file.notes);
    let mesh = boundary::surface(&file.shape.geometry, 0);
    let edges: std::collections::BTreeSet<_> =
        mesh.triangles.iter().flat_map(|&t| sides(t)).collect();
    assert_eq!(edges.len(), 3 * mesh.triangles.len(), "{name}");
    mesh
}

#[track_caller]
fn assert_near(found: impl Into<Value>, wanted: f64, tolerance: f64) {
    let found = found.into().as_f64().unwrap();
    assert!((found / wanted - 1.0).abs() <= tolerance, "{found} is not {wanted}");
}

#[test]
fn every_solid_keeps_its_volume_when_turned_scaled_and_mirrored() {
    let mut random = Random::new(1);
    for (shape, volume) in [
        (json!({"type": "box", "size": [1, 2, 3]}), 6.0),
        (json!({"type": "ball", "radius": 1.5}), 4.5 * PI),
        (json!({"type": "cylinder", "radius": 1, "height": 3}), 3.0 * PI),
        (json!({"type": "cylinder", "radius": 2, "height": 1, "bore_radius": 1}), 3.0 * PI),
        (json!({"type": "capsule", "radius": 1, "length": 2}), 10.0 / 3.0 * PI),
        (json!({"type": "polycube", "cells": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}), 3.0),
    ] {
        let placements = [(1, false), (2, true)].map(|(scale, mirror)| {
            let rotation = random.rotation().to_array();
            json!({"shape": 0, "position": [20 * scale, 0, 0], "rotation": rotation, "scale": scale, "mirror": mirror})
        });
        let folder = folder_with(3, Value::Null, json!([shape]), json!(placements));
        for (name, flags) in [("a.stl", ""), ("a.obj", ""), ("b.stl", "--facet-size 9")] {
            let mut report = folder.json(&format!("export a.json -o {name} {flags}"), 0);
            assert_near(solid(&folder, name).volume(), 9.0 * volume, 1e-5);
            assert_near(report["mesh"]["solid_volume"].take(), 9.0 * volume, 1e-12);
        }
    }
}

#[test]
fn plates_with_holes_in_line_are_extruded_without_cracks_and_sheets_lie_apart() {
    let hole = |i: usize| {
        let (x, y) = (1 + 2 * (i % 3), 1 + 2 * (i / 3));
        json!([[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]])
    };
    let outline = json!([[0, 0], [3, 0], [7, 0], [7, 7], [0, 7], [0, 2], [0, 1]]);
    let holes: Vec<_> = (0..9).map(hole).collect();
    let shapes = json!([{"type": "polygon", "outline": outline, "holes": holes}, {"type": "ball", "radius": 1}]);
    let placements = json!([
        {"shape": 0, "position": [8, 1], "mirror": true},
        {"shape": 1, "position": [4, 4], "scale": 2, "sheet": 1},
    ]);
    let folder = folder_with(2, json!({"type": "box", "size": [9, 9]}), shapes, placements);
    folder.run("export a.json -o a.stl --thickness 0.3cm", 0);
    assert_near(solid(&folder, "a.stl").volume(), 3.0 * (40.0 + 4.0 * PI), 1e-5);
    assert_near(
        folder.json("export a.json -o a.vtp", 0)["mesh"]["solid_volume"].take(),
        40.0 + 4.0 * PI,
        1e-12,
    );
    assert_eq!(folder.json("export a.json -o a.xyz", 0)["files"], json!(["a-1.xyz", "a-2.xyz"]));
}

#[test]
fn no_edge_of_a_ball_is_longer_than_the_facet_size() {
    let body = json!([{"shape": 0, "position": [0, 0, 0], "scale": 2}]);
    let folder = folder_with(3, Value::Null, json!([{"type": "ball", "radius": 1}]), body);
    for size in [1.5, 0.7, 0.2] {
        let mut report = folder.json(&format!("export a.json -o a.obj --facet-size {size}"), 0);
        let mesh = solid(&folder, "a.obj");
        let edges = mesh.faces().flat_map(|[a, b, c]| [a - b, b - c, c - a]);
        let longest = edges.map(|edge| edge.length()).fold(0.0, f64::max);
        assert!((0.55 * size..=size).contains(&longest), "{longest} for {size}");
        assert_near(report["mesh"]["facet_error"].take(), mesh.vertices[0].length() - 2.0, 1e-3);
    }
}

#[test]
fn wall_inlet_and_outlet_close_around_the_extended_container() {
    let flags = "--inlet 1cm --outlet 2";
    for (dimension, container, thickness, volume) in [
        (3, json!({"type": "box", "size": [2, 3, 4]}), "", 6.0 * 16.0),
        (3, json!({"type": "cylinder", "radius": 2, "height": 3, "bore_radius": 1}), "", 45.0 * PI),
        (2, json!({"type": "box", "size": [2, 3]}), "--thickness 5", 150.0),
    ] {
        let folder = folder_with(dimension, container, json!([]), json!([]));
        for name in ["a.stl", "a.obj"] {
            let mut report =
                folder.json(&format!("export a.json -o {name} {flags} {thickness}"), 0);
            let names = &["wall", "inlet", "outlet", "sides"][..6 - dimension];
            assert_eq!(report["mesh"]["surfaces"], json!(names));
            assert_near(report["mesh"]["enclosed_volume"].take(), volume, 1e-12);
            let mesh = solid(&folder, name);
            assert_near(mesh.volume(), volume, 1e-5);
            assert_eq!(mesh.bounds().low[dimension - 1], -10.0);
        }
    }
}

#[test]
fn shrinking_opens_contacts_and_keeps_the_centres() {
    let folder = two_balls();
    let mut report = folder.json("export a.json -o a.stl --shrink 0.02", 0)["mesh"].take();
    assert_near(solid(&folder, "a.stl").volume(), 8.0 / 3.0 * PI * 0.98_f64.powi(3), 1e-5);
    assert_near(report["volume_change"].take(), 0.98_f64.powi(3) - 1.0, 1e-9);
    assert_eq!(report["touching"], 0);
    assert_eq!(folder.json("export a.json -o a.stl --shrink 0.001", 0)["mesh"]["touching"], 3);

    folder.write("tower.json", r#"{"blocks": [{"name": "a", "cells": [[4, 0, 0], [5, 0, 0]]}]}"#);
    folder.run("export tower.json -o b.stl --shrink 0.5", 0);
    assert_eq!(solid(&folder, "b.stl").bounds().low.to_array(), [4.5, 0.25, 0.25]);
}

#[test]
fn bridges_fill_what_a_cylinder_leaves_between_a_ball_and_its_neighbour() {
    // Between a ball of radius 1 and a plane, within a cylinder of radius 0.3.
    let wedge = PI * 0.09 - 2.0 / 3.0 * PI * (1.0 - 0.91_f64.powf(1.5));
    let shapes = json!([{"type": "ball", "radius": 1}, {"type": "box", "size": [2, 3, 4]}]);
    let at = |shape, x| json!({"shape": shape, "position": [x, 1, 1]});
    let room = json!({"type": "box", "size": [20, 9, 9]});
    for (container, placements, bridges, wedges) in [
        (Value::Null, json!([at(0, 0), at(0, 2), at(0, 5)]), 1, 2.0),
        (Value::Null, json!([at(0, 0), {"shape": 1, "position": [2, 1.3, 0.4]}]), 1, 1.0),
        // In a corner it meets two walls, and the floor, which is the inlet.
        (room, json!([at(0, 1)]), 2, 2.0),
    ] {
        let folder = folder_with(3, container, shapes.clone(), placements);
        let mut report = folder.json("export a.json -o a.stl --bridge 0.3", 0)["mesh"].take();
        assert_eq!(report["bridges"], bridges);
        assert_near(report["bridge_volume"].take(), wedges * wedge, 0.002);
    }
    assert_eq!(two_balls().json("export a.json -o a.vtp --bridge 0.2", 0)["mesh"]["bridges"], 3);
}

#[test]
fn an_obj_is_read_back_as_the_same_assembly() {
    let bodies = json!([
        {"shape": 0, "position": [0, 0, 0.5], "name": "base\nv 1 2 3", "fixed": true},
        {"shape": 0, "position": [0, 0, 1.5], "name": "supported"},
    ]);
    let folder = folder_with(3, Value::Null, json!([{"type": "box", "size": [1, 1, 1]}]), bodies);
    folder.run("export a.json -o a.obj", 0);
    let stack = cairnpack::read_stack(folder.0.path().join("a.obj")).unwrap();
    let fixed: Vec<bool> = stack.layout.placements.iter().map(|body| body.fixed).collect();
    assert_eq!(fixed, [true, false]);
}

#[test]
fn a_body_far_from_the_origin_keeps_its_digits() {
    let body = json!([{"shape": 0, "position": [1e8, 0, 0]}]);
    let folder = folder_with(3, Value::Null, json!([{"type": "ball", "radius": 1}]), body);
    assert!(folder.run("export a.json -o a.stl", 0).1.contains("the STL is text"));
    assert_near(solid(&folder, "a.stl").volume(), 4.0 / 3.0 * PI, 1e-6);
}

#[test]
fn a_table_keeps_names_as_text() {
    let body =
        json!([{"shape": 0, "position": [1, 2], "rotation": PI, "name": "=1+1", "scale": 2}]);
    let shapes = json!([{"name": "a,b", "type": "box", "size": [1, 3]}]);
    let folder = folder_with(2, Value::Null, shapes, body);
    folder.run("export a.json -o a.csv", 0);
    let table = String::from_utf8(folder.read("a.csv")).unwrap();
    assert!(table.contains("\n0,'=1+1,0,\"a,b\",1,2,180,1,2,12,"), "{table}");
}

#[test]
fn what_cannot_be_written_is_refused_at_once() {
    let folder = two_balls();
    folder.write("tower.json", r#"{"blocks": [{"cells": [[0, 0, 0]]}]}"#);
    for (command, cause) in [
        ("export a.json -o b.stl --facet-size 1e-9", "million triangles"),
        ("export a.json -o b.stl --facet-size -1", "the facet size is -1"),
        ("export a.json -o b.stl --shrink 5", "give a fraction"),
        ("export a.json -o b.stl --bridge nan", "give a fraction"),
        ("export a.json -o b.stl --contact-gap 0.1", "only to bridges"),
        ("export a.json -o b.stl --thickness 1", "only to a 2D layout"),
        ("export a.json -o b.xyz --walls", "only to a mesh"),
        ("export a.json -o b.glb --instanced", "only to what `scatter` made"),
        ("export tower.json -o b.stl --inlet 1", "no container"),
        ("export tower.json -o b.stl --facet-size 1mm", "no `units`"),
        ("stand tower.json -o b.lmp", "holds spheres and discs"),
        ("pour --runs 1000000 -o b.lmp", "holds spheres and discs"),
        ("pour --runs 1000000 -o b.dxf", "this one is 3D"),
    ] {
        let (_, error) = folder.run(command, 2);
        assert!(error.contains(cause), "{command}: {error}");
    }
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
}
