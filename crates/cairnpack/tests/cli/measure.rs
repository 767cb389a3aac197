//! `cairnpack measure`.

use serde_json::Value;

use crate::Folder;

fn with_pile() -> Folder {
    let folder = Folder::new();
    folder.run("pour square:2mm --container box:30x30mm --runs 1 -o pile.json", 0);
    folder
}

#[test]
fn a_poured_pile_is_measured_and_saved() {
    let folder = Folder::new();
    let poured = folder.json("pour square:2 --container box:30x30 --runs 1 -o pile.json", 0);
    let report = folder.json("measure pile.json -o found --picture all.svg", 0);
    for key in ["count", "density", "bed_density", "bulk_density"] {
        assert_eq!(report[key], poured["runs"][0][key], "{key}");
    }
    assert!((2.0..6.0).contains(&report["contacts_per_body"].as_f64().unwrap()));
    assert!(report["entropy"]["total"].as_f64().unwrap() < -0.5);

    let table = String::from_utf8(folder.read("found/correlation.csv")).unwrap();
    let column = |line: &str| line.split(',').nth(1).unwrap().parse::<f64>().unwrap();
    let g: Value = table.lines().skip(1).map(column).collect();
    assert_eq!(g, report["correlation"]["g"]);
    for name in ["entropy", "orientations", "contacts", "voidage_height", "voidage_wall"] {
        assert!(folder.read(&format!("found/{name}.png")).starts_with(b"\x89PNG"));
        assert!(folder.read(&format!("found/{name}.csv")).split(|&b| b == b'\n').count() > 3);
    }
    assert!(String::from_utf8(folder.read("all.svg")).unwrap().contains("<svg"));

    let (summary, _) = folder.run("measure pile.json --threads 3 -o report.json", 0);
    assert!(summary.contains("4-fold, m = 4"), "{summary}");
    assert_eq!(serde_json::from_slice::<Value>(&folder.read("report.json")).unwrap(), report);
}

#[test]
fn a_length_may_carry_a_unit() {
    let report = with_pile().json("measure pile.json --range 0.5cm --kernel-width 0.25", 0);
    let r = report["correlation"]["r"].as_array().unwrap();
    assert_eq!((r.len(), r[39].as_f64()), (40, Some(5.0)));
}

#[test]
fn bad_input_names_its_file_and_a_way_out() {
    let folder = with_pile();
    let mut bare: Value = serde_json::from_slice(&folder.read("pile.json")).unwrap();
    (bare["units"], bare["container"]) = (Value::Null, Value::Null);
    folder.write("bare.json", bare.to_string());
    folder.run("pour cube:1 --container box:2x2x2 --runs 1 -o cubes.json", 0);
    for (arguments, message) in [
        ("pile.json cubes.json", "cubes.json: it is 3D, but the first layout is 2D"),
        ("pile.json bare.json", "bare.json: it has no units"),
        ("bare.json --periodic", "bare.json: container: only a box"),
        ("cubes.json --symmetry 3", "give one of [4, 6, 8, 9, 10, 12]"),
        ("pile.json --symmetry 0", "the symmetry is 0"),
        ("pile.json --range -1", "the range is -1"),
        ("bare.json --range 1cm", "bare.json: it has no units to convert"),
        ("pile.json --kernel-width 50", "doesn't suit the range"),
        ("pile.json -o pile.json", "would be overwritten"),
        ("pile.json -o out.pdf", "out.pdf: the extension names no format"),
        ("pile.json -o no/such.csv", "such.csv: it can't be written"),
        ("pile.json --picture out.csv", "end it in .png or .svg"),
    ] {
        let (_, error) = folder.run(&format!("measure {arguments}"), 2);
        assert!(error.contains(message), "{arguments}: {error}");
    }
}
