//! The same files and words, as other programs save them and other people type them.

use crate::{Folder, checkout, finished};

/// A Latin-1 text in each encoding, with the line ends that go with it.
fn savings(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{FEFF}{}", text.replace('\n', "\r"))
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
        marked.into_bytes(),
        windows.trim_end().chars().map(|letter| u8::try_from(letter).unwrap()).collect(),
    ]
}

#[test]
fn every_text_file_gives_the_same_answer_in_any_encoding() {
    let example =
        |name: &str| std::fs::read_to_string(checkout().join("examples").join(name)).unwrap();
    let pour = "pour a.* --container box:9x9x9 --count 3 --runs 1";
    let nest = "nest a.* --strip 400 --iterations 1";
    let tetrahedron =
        "# für\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";
    let layout = r#"{"format": "cairnpack-layout", "version": 1, "dimension": 2,
        "shapes": [{"name": "é", "type": "ball", "radius": 1}],
        "placements": [{"shape": 0, "position": [0, 1], "rotation": 0}]}"#;
    let cases = [
        ("obj", tetrahedron.into(), pour),
        ("svg", example("lid.svg"), nest),
        ("dxf", example("case.dxf"), nest),
        ("json", "{\"name\": \"Käse\",\n\"polygon\": [[0, 0], [9, 0], [0, 9]]}".into(), nest),
        ("json", layout.into(), "check a.*"),
        ("json", example("tower.json"), "stand a.*"),
        ("csv", example("pallet.csv"), "stand a.*"),
        (
            "csv",
            "Maße\nsize,passing\n1,0\n2,100\n".into(),
            "pour sphere:1 --container box:9x9x9 --count 3 --runs 1 --scale a.*",
        ),
        (
            "toml",
            "patch = 99\n[[kind]]\nname = 'Föhre'\nradius = [1, 2]\nweight = 1\n".into(),
            "scatter a.*",
        ),
        (
            "toml",
            "shape = 'disc:2' # é\ncontainer = 'box:5x5'\nruns = 1\nfriction = 1\n".into(),
            "sweep a.* -o out",
        ),
    ];
    for (extension, text, command) in cases {
        let answer = |extension: &str, bytes: &[u8]| {
            let (folder, name) = (Folder::new(), format!("a.{extension}"));
            folder.write(&name, bytes);
            folder.json(&command.replace("a.*", &name), 0).to_string().replace(&name, "")
        };
        let clean = answer(extension, text.as_bytes());
        for (i, bytes) in savings(&text).iter().enumerate() {
            assert_eq!(answer(&extension.to_uppercase(), bytes), clean, "{command}, saving {i}");
        }
    }
}

#[test]
fn sizes_may_be_typed_in_any_of_the_usual_ways() {
    let folder = Folder::new();
    folder.write("boxes.csv", "x,y,z,dx,dy,dz\n0,0,0,16,4,4\n");
    for (command, key, expected) in [
        ("pour square:4 --runs 1 --container box:", "/grid_count", 10.0),
        ("nest square:5 --iterations 1 --sheet ", "/density", 0.125),
        ("stand boxes.csv --base ", "/results/0/margin", 2.0),
    ] {
        for sizes in ["10x20", "10X20", "10×20", "10 x 20 mm", "1 cm × 20 MM"] {
            let (start, word) = command.rsplit_once(' ').unwrap();
            let output = folder.command(start).args([&format!("{word}{sizes}"), "--json"]).output();
            let report: serde_json::Value =
                serde_json::from_str(&finished(output.unwrap(), 0).0).unwrap();
            let found = report.pointer(key).unwrap().as_f64().unwrap();
            assert!((found - expected).abs() < 1e-5, "{command}{sizes}: {found}");
        }
    }
}

#[test]
fn paths_may_have_spaces_accents_and_capitals() {
    let folder = Folder::with_bracket();
    std::fs::create_dir(folder.0.path().join("Mes pièces")).unwrap();
    folder.write("Mes pièces/Équerre n° 2.STL", folder.read("bracket.stl"));
    let files =
        ["Mes pièces/Équerre n° 2.STL", "-o", "Mes pièces/été 1.JSON", "--picture", "ß 2.PNG"];
    let mut pour = folder.command("pour --container box:99x99x99 --count 2 --runs 1");
    assert!(finished(pour.args(files).output().unwrap(), 0).0.contains("Équerre n° 2"));
    finished(folder.command("check").arg(files[2]).output().unwrap(), 0);
    assert!(folder.read(files[4]).starts_with(b"\x89PNG"));
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_files() {
    let folder = Folder::new();
    for (command, status) in [
        ("pour cube:1 --container box:3x3x3 --runs 1 -o pile.json", 0),
        ("check pile.json --json", 0),
        ("check missing.json", 2),
        ("scatter --print-scene", 0),
        ("schema layout", 0),
        ("completions bash", 0),
        ("pour --help", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(command);
        let ended = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{command:?}");
    }
}

#[test]
fn a_name_stays_text_in_every_format_and_is_never_a_path() {
    let name = "=1+1</script><script>alert(\"x\")</script>\n0\nEOF\nv 1 1 1/../../escaped";
    let folder = Folder::new();
    let layout = serde_json::json!({
        "format": "cairnpack-layout", "version": 1, "dimension": 2,
        "container": {"type": "box", "size": [9, 9]},
        "shapes": [{"name": name, "type": "ball", "radius": 1}],
        "placements": [{"shape": 0, "position": [1, 1], "name": name}],
    });
    folder.write("a.json", layout.to_string());
    let formats = ["html", "svg", "dxf", "csv", "obj", "vtp", "xyz", "lmp"];
    for format in formats {
        folder.run(&format!("export a.json -o b.{format}"), 0);
        let text = String::from_utf8_lossy(&folder.read(&format!("b.{format}"))).into_owned();
        match format {
            "csv" => assert_eq!(text.matches("\"'=1+1").count(), 2),
            "html" | "svg" | "vtp" => assert!(!text.contains("<script>alert"), "{format}"),
            _ => assert!(!text.contains("\nv 1 1 1/"), "{format}"),
        }
    }
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1 + formats.len());

    let part = serde_json::json!({"name": name, "polygon": [[0, 0], [2, 0], [0, 2]]});
    std::fs::create_dir(folder.0.path().join("studies")).unwrap();
    folder.write("=part.json", part.to_string());
    folder
        .write("studies/a.toml", "container = 'box:5x5'\nruns = 1\nvary.shape = ['../=part.json']");
    folder.run("sweep studies/a.toml -o out --layouts", 0);
    let kept = folder.0.path().join("out/layouts").read_dir().unwrap().next().unwrap().unwrap();
    assert!(kept.file_name().to_string_lossy().starts_with("part.json_"));
}
