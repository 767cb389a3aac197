//! `cairnpack sweep`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::Folder;

const SMALL: &str = r#"container = "box:8x8"
runs = 2
[vary]
shape = ["square:2", "square:3"]
wall_friction = [0.2, 0.6]
"#;

/// Long enough to be caught under way.
const LONGER: &str = r#"container = "box:30x30"
runs = 12
[vary]
shape = ["square:2", "square:3"]
"#;

fn with_study(study: &str) -> Folder {
    let folder = Folder::new();
    folder.write("study.toml", study);
    folder
}

/// Sweeps `study.toml` into `out`, and gives how many runs were computed, reused and failed.
fn sweep(folder: &Folder, flags: &str, status: i32) -> [u64; 3] {
    let report = folder.json(&format!("sweep study.toml -o out {flags}"), status);
    let counts = ["computed", "reused", "failed"].map(|key| report[key].as_u64().unwrap());
    assert_eq!(report["total"], counts.iter().sum::<u64>());
    counts
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

fn rows(folder: &Folder, name: &str) -> Vec<BTreeMap<String, String>> {
    let bytes = folder.read(name);
    csv::Reader::from_reader(&bytes[..]).deserialize().map(Result::unwrap).collect()
}

/// The JSON files in the subfolders of `name`.
fn saved(folder: &Folder, name: &str) -> Vec<PathBuf> {
    let inside = |path: &Path| path.read_dir().into_iter().flatten().flatten().map(|e| e.path());
    let files = inside(&folder.0.path().join(name)).flat_map(|path| inside(&path));
    files.filter(|path| path.extension().is_some_and(|e| e == "json")).collect()
}

/// Starts a sweep into `out`, and waits until it holds `count` saved runs.
fn under_way(folder: &Folder, threads: usize, count: usize) -> Child {
    let mut command =
        folder.command(&format!("sweep study.toml -o out --json --threads {threads}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while saved(folder, "out/records").len() < count {
        assert!(child.try_wait().unwrap().is_none(), "the sweep ended too soon");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child
}

#[test]
fn the_tables_agree_with_pour() {
    let folder = with_study(SMALL);
    assert_eq!(sweep(&folder, "--seed 7 --picture out/density.svg", 0), [8, 0, 0]);
    assert!(text(&folder, "out/runs.csv").starts_with("shape,wall_friction,seed,count,density,"));
    let (runs, summary) = (rows(&folder, "out/runs.csv"), rows(&folder, "out/summary.csv"));
    assert_eq!((runs.len(), summary.len()), (8, 4));
    let number = |text: &String| text.parse::<f64>().ok();
    for (runs, summary) in runs.chunks(2).zip(&summary) {
        let (shape, friction) = (&summary["shape"], &summary["wall_friction"]);
        let flags = format!("--container box:8x8 --wall-friction {friction} --runs 2 --seed 7");
        let poured = folder.json(&format!("pour {shape} {flags}"), 0);
        for (i, key) in (0..2).flat_map(|i| ["seed", "count", "height"].map(|key| (i, key))) {
            assert_eq!(number(&runs[i][key]), poured["runs"][i][key].as_f64());
        }
        assert_eq!(number(&summary["density_mean"]), poured["density"]["mean"].as_f64());
        assert_eq!(number(&summary["count_ci95_low"]), poured["count"]["ci95"][0].as_f64());
        assert_eq!(number(&summary["safe_count"]), poured["safe_count"].as_f64());
    }
    assert!(folder.read("out/plot_shape.png").starts_with(b"\x89PNG"));
    let (by_size, by_friction) = ("out/plot_shape.svg", "out/plot_wall_friction.svg");
    assert!(text(&folder, by_size).contains("equal count"));
    assert!(!text(&folder, by_friction).contains("equal count"));
    let picture = text(&folder, "out/density.svg");
    assert!(picture.contains("edge of the square") && picture.contains("wall friction"));
}

#[test]
fn a_killed_sweep_goes_on_to_the_same_bytes() {
    let folder = with_study(LONGER);
    folder.run("sweep study.toml -o alone --threads 1", 0);
    for (threads, count) in [(2, 1), (1, 6)] {
        let mut child = under_way(&folder, threads, count);
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    let kept = saved(&folder, "out/records").len() as u64;
    assert!(kept < 24);
    assert_eq!(sweep(&folder, "--threads 3", 0), [24 - kept, kept, 0]);
    for name in ["runs.csv", "summary.csv", "plot_shape.png"] {
        assert!(folder.read(&format!("out/{name}")) == folder.read(&format!("alone/{name}")));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_writes_the_finished_runs_and_those_of_earlier_sweeps() {
    let folder = with_study(&LONGER.replace("\"square:2\", ", ""));
    sweep(&folder, "--runs 2", 0);
    folder.write("study.toml", LONGER.replace("12", "1000"));
    let child = under_way(&folder, 1, 3);
    let signal =
        std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status();
    assert!(signal.unwrap().success());
    let (out, _) = crate::finished(child.wait_with_output().unwrap(), 130);
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((&report["interrupted"], &report["reused"]), (&true.into(), &2.into()));
    assert_eq!(rows(&folder, "out/runs.csv").len(), saved(&folder, "out/records").len());
}

#[test]
fn only_what_is_new_or_damaged_is_computed() {
    let folder = with_study(SMALL);
    sweep(&folder, "", 0);
    let (first, records) = (folder.read("out/runs.csv"), saved(&folder, "out/records"));
    std::fs::write(&records[0], "{").unwrap();
    let altered = std::fs::read_to_string(&records[1]).unwrap().replace("count\":", "count\":1");
    std::fs::write(&records[1], altered).unwrap();
    folder.write("out/notes.txt", "mine");
    assert_eq!(sweep(&folder, "", 0), [2, 6, 0]);
    assert!(folder.read("out/runs.csv") == first && folder.read("out/notes.txt") == b"mine");

    folder.write("study.toml", SMALL.replace("[0.2, 0.6]", "[0.4, 0.20, 0.6]"));
    assert_eq!(sweep(&folder, "--runs 3", 0), [10, 8, 0]);
    folder.write("study.toml", format!("friction = 0.9\n{SMALL}"));
    assert_eq!(sweep(&folder, "--runs 1", 0), [4, 0, 0]);
}

#[test]
fn a_part_is_found_beside_the_study_and_known_by_its_contents() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("in")).unwrap();
    folder.write("in/s.toml", "\u{feff}shape = 'p.json'\r\ncontainer = 'box:8x8'\r\nruns = 1\r\n");
    for (width, computed) in [(3, 1), (3, 0), (4, 1), (3, 0)] {
        let part = format!(r#"{{"name": "p", "polygon": [[0, 0], [{width}, 0], [0, 3]]}}"#);
        folder.write("in/p.json", part);
        assert_eq!(folder.json("sweep in/s.toml -o out", 0)["computed"], computed);
    }
}

#[test]
fn failures_are_listed_and_stop_nothing() {
    let folder = with_study(&SMALL.replace("\"square:2\"", "\"square:50\", \"=missing.stl\""));
    assert_eq!(sweep(&folder, "", 1), [4, 0, 8]);
    assert_eq!(rows(&folder, "out/runs.csv").len(), 4);
    let failures = rows(&folder, "out/failures.csv");
    let shapes: Vec<_> = failures.iter().map(|row| row["shape"].as_str()).collect();
    assert_eq!(shapes, ["square:50", "square:50", "'=missing.stl", "'=missing.stl"]);
    let (_, messages) = folder.run("sweep study.toml -o out --quiet", 1);
    assert!(messages.contains(&failures[0]["error"]) && messages.contains("missing.stl"));
}

#[test]
fn mixtures_are_counted_by_kind_and_layouts_are_kept() {
    let folder = with_study(
        "container = 'box:8x8'\nruns = 1\n[vary]\nshape = [['square:2', 'disc:2']]\n\
         mix = [[1, 0], [0, 1]]\ncount = [5]",
    );
    sweep(&folder, "", 0);
    assert_eq!(sweep(&folder, "--layouts", 0), [2, 0, 0]);
    assert_eq!(sweep(&folder, "--layouts", 0), [0, 2, 0]);
    let runs = rows(&folder, "out/runs.csv");
    let cells = |i: usize| ["mix", "count_setting", "count_1", "count_2"].map(|key| &runs[i][key]);
    assert_eq!([cells(0), cells(1)], [["1,0", "5", "5", "0"], ["0,1", "5", "0", "5"]]);

    assert!(text(&folder, "out/plot_mix.svg").contains("probability that all fit"));

    let layouts = &rows(&folder, "out/summary.csv")[1]["layouts"];
    folder
        .run("pour square:2 disc:2 --container box:8x8 --mix 0,1 --count 5 --runs 1 -o p.json", 0);
    assert_eq!(text(&folder, &format!("out/{layouts}/1.json")), text(&folder, "p.json"));
}

#[test]
fn a_wrong_study_is_refused_before_any_work() {
    let many = |count: usize| format!("{:?}", (0..count).collect::<Vec<_>>());
    let sound = "shape = 'square:2'\ncontainer = 'box:8x8'\n";
    for (more, message) in [
        ("frition = 1".into(), "line 3: there is no setting `frition`; did you mean `friction`?"),
        ("[very]\nfriction = [1]".into(), "did you mean `vary`?"),
        ("new = 1\nversion = 2".into(), "line 4: the study is of version 2"),
        ("method = deposit".into(), "line 3: "),
        ("friction = [1, 2]".into(), "below a line [vary]"),
        ("[vary]\nruns = 3".into(), "line 4: `runs` has no list"),
        ("[vary]\nfriction = [1, 1]".into(), "the value 1 twice"),
        ("mix-by = 'mass'\nmix_by = 'mass'".into(), "line 4: `mix_by` is set twice"),
        (format!("scale = '{}'", "9".repeat(5000)), "limit of 4096 characters"),
        ("#".repeat(2 << 20), "limit of 1 MB"),
        ("runs = 0".into(), "runs can't be 0"),
        ("friction = -1\n[vary]\nseed = [1, 2]".into(), "friction can't be -1"),
        ("runs = 1000000\n[vary]\nseed = [1, 2]".into(), "limit of 1000000 runs"),
        (format!("[vary]\nseed = {0}\nshake = {0}", many(101)), "limit of 10000 combinations"),
    ] {
        let folder = with_study(&(String::from(sound) + &more));
        let (_, error) = folder.run("sweep study.toml -o out", 2);
        assert!(error.starts_with("error: study.toml: ") && error.contains(message), "{error}");
        assert!(!folder.0.path().join("out").exists());
    }
}

#[test]
fn a_foreign_or_newer_folder_is_left_alone() {
    let folder = with_study(SMALL);
    folder.write("summary.csv", "mine");
    assert!(folder.run("sweep study.toml -o .", 2).1.contains("no sweep wrote it"));
    folder.write("cairnpack-sweep.json", r#"{"version": 2}"#);
    assert!(folder.run("sweep study.toml -o .", 2).1.contains("version 2"));
    assert_eq!(folder.read("summary.csv"), b"mine");
}

#[test]
fn a_run_that_cannot_be_saved_ends_the_sweep() {
    let folder = with_study(SMALL);
    folder.write("records", "mine");
    assert!(folder.run("sweep study.toml -o . --threads 1", 2).1.contains("records"));
    assert_eq!((rows(&folder, "runs.csv").len(), text(&folder, "records")), (1, "mine".into()));
}

#[test]
fn the_examples_are_studies() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for name in ["squares.toml", "cubes.toml", "rings.toml"] {
        let mut study = cairnpack::Study::read(examples.join(name)).unwrap();
        study.set("runs", "1").unwrap();
        study.set("count", "1").unwrap();
        let folder = Folder::new();
        let options = cairnpack::SweepOptions::new(folder.0.path());
        let report = cairnpack::sweep(&study, &options, &cairnpack::Unwatched).unwrap();
        assert!(report.total > 1 && report.computed == report.total, "{name}");
    }
}
