//! Meshes of several bodies, and the unit of masses.

use std::f64::consts::PI;

use serde_json::{Value, json};

use crate::{Folder, checkout};

const ONCE: &str = "--container box:200x200x200mm --count 1 --runs 1";

fn with(name: &str) -> Folder {
    let folder = Folder::new();
    let path = checkout().join("crates/cairnpack/tests/cli/solids").join(name);
    folder.write(name, std::fs::read(path).unwrap());
    folder
}

fn volumes(report: &Value) -> Vec<f64> {
    let parts = report["parts"].as_array().unwrap().iter();
    parts.map(|part| part["volume"].as_f64().unwrap().round()).collect()
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

/// A column of the first row of a table.
fn cell(folder: &Folder, name: &str, column: &str) -> String {
    let bytes = folder.read(name);
    let mut table = csv::Reader::from_reader(&bytes[..]);
    let index = table.headers().unwrap().iter().position(|own| own == column).unwrap();
    table.records().next().unwrap().unwrap()[index].to_owned()
}

#[test]
fn cubes_that_overlap_are_one_solid() {
    let report = with("twobody.stl").json(&format!("pour twobody.stl {ONCE}"), 0);
    assert_eq!(volumes(&report), [2.0 * 8000.0 - 18.0 * 18.0 * 18.0]);
}

#[test]
fn bodies_that_lie_apart_are_refused_or_poured_as_the_user_says() {
    let folder = with("two-bodies.stl");
    let pour = format!("pour two-bodies.stl {ONCE}");
    let said = folder.run(&pour, 2).1;
    for words in ["two-bodies.stl: ", "2 bodies that lie apart", "--bodies mixture", "--bodies one"]
    {
        assert!(said.contains(words), "{said}");
    }
    let each = volumes(&folder.json(&format!("{pour} --bodies mixture --mix 1,3"), 0));
    let whole = volumes(&folder.json(&format!("{pour} --bodies one -o one.json"), 0));
    assert!(each.len() == 2 && whole == [each[0] + each[1]], "{each:?} {whole:?}");
    folder.run("check one.json", 0);

    let study =
        "shape = \"two-bodies.stl\"\ncontainer = \"box:200x200x200mm\"\ncount = 4\nruns = 1\n";
    folder.write("study.toml", format!("{study}bodies = \"mixture\""));
    folder.run("sweep study.toml -o out", 0);
    assert_eq!(cell(&folder, "out/runs.csv", "count_2"), "2");
}

#[test]
fn a_bin_of_panels_holds_what_its_inside_holds() {
    let folder = with("panels_touch.stl");
    let report = folder.json("pour cube:16mm --container panels_touch.stl --runs 2", 0);
    let [count, density] = ["count", "density"].map(|key| report[key]["mean"].as_f64().unwrap());
    assert!((40.0..=80.0).contains(&count), "{count}");
    assert!((count * 4096.0 / density / 600_000.0 - 1.0).abs() < 1e-6, "{density}");
}

#[test]
fn a_ball_does_not_pass_a_narrower_neck() {
    let said = with("bottle.stl").run("pour sphere:12mm --container bottle.stl --runs 1", 2).1;
    assert!(said.contains("neck"), "{said}");
}

#[test]
fn a_slicers_modifier_is_no_part_of_the_solid() {
    let report = with("prusa-modifier.3mf").json(&format!("pour prusa-modifier.3mf {ONCE}"), 0);
    assert_eq!(volumes(&report), [8000.0]);
}

#[test]
fn masses_keep_their_unit() {
    let folder = Folder::new();
    for (flags, unit, kilograms) in [
        ("--part-mass 118g", json!("g"), 0.118),
        ("--part-mass 2lb", json!("lb"), 0.907_184_74),
        ("--part-mass 3", Value::Null, 3.0),
    ] {
        folder.run(&format!("pour sphere:30mm {ONCE} {flags} -o a.json"), 0);
        let layout: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
        assert_eq!(layout["mass_units"], unit);
        folder.run("export a.json -o a.lmp", 0);
        folder.run("export a.json -o a.csv", 0);
        assert_eq!(cell(&folder, "a.csv", "mass_units"), unit.as_str().unwrap_or(""));
        let data = text(&folder, "a.lmp");
        let atom = data.lines().last().unwrap().split(' ');
        let atom: Vec<f64> = atom.map(|number| number.parse().unwrap()).collect();
        assert!((atom[3] * PI / 6.0 * atom[2].powi(3) / kilograms - 1.0).abs() < 1e-9, "{data}");
    }

    let study = "shape = \"sphere:30mm\"\ncontainer = \"box:90x90x90mm\"\ncount = 1\nruns = 1\n";
    folder.write("study.toml", format!("{study}material = \"steel\""));
    folder.run("sweep study.toml -o out", 0);
    assert_eq!(cell(&folder, "out/summary.csv", "mass_units"), "g");
}

#[test]
fn the_porosity_leaves_out_the_inlet_and_the_outlet() {
    let folder = Folder::new();
    let pour = "pour sphere:4 --container box:20x10x12 --method deposit --runs 1 -o a.json";
    let density = folder.json(pour, 0)["density"]["mean"].as_f64().unwrap();
    let report = folder.json("export a.json -o a.stl --inlet 5 --outlet 9", 0);
    let [solid, enclosed] =
        ["solid_volume", "enclosed_volume"].map(|key| report["mesh"][key].as_f64().unwrap());
    assert!((solid / (enclosed - 200.0 * (5.0 + 9.0)) - density).abs() < 1e-9);
}
