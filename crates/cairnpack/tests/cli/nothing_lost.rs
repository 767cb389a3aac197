//! Failed writes, outputs that are inputs, and sweeps that share a folder.

use std::process::Stdio;

use crate::{Folder, finished};

const POUR: &str = "pour sphere:1 --container box:6x6x6 --method deposit --runs 1";

fn with_pile() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("{POUR} -o pile.json"), 0);
    folder
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_whole_and_no_draft() {
    let folder = with_pile();
    let formats = ["json", "stl", "obj", "glb", "vtp", "xyz", "lmp", "csv", "png", "svg", "html"];
    for name in formats.map(|format| format!("old.{format}")) {
        folder.write(&name, "old");
        // A limit on the size of files fails a write as a full disk does.
        let line = format!("trap '' XFSZ; ulimit -f 1; cairnpack export pile.json -o {name}");
        let (_, message) = finished(folder.shell(&line), 2);
        assert!(message.contains(&format!("{name}: it can't be written")), "{message}");
        assert_eq!(folder.read(&name), b"old");
    }
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 1 + formats.len());
}

#[test]
fn no_command_writes_over_its_input_or_a_read_only_file() {
    let folder = with_pile();
    folder.write("part.json", r#"{"polygon": [[0, 0], [1, 0], [0, 1]]}"#);
    folder.write("sieve.csv", "size,passing\n1,0\n2,100\n");
    folder.write("boxes.csv", "x,y,z,dx,dy,dz\n0,0,0,1,1,1\n");
    folder.write("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
    folder.write("scene.toml", "[[kind]]\nname = 'a'\nradius = 1\nmesh = 'rock.obj'");
    folder.write("kept.json", "kept");
    let kept = folder.0.path().join("kept.json");
    let mut permissions = kept.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(kept, permissions).unwrap();
    for (command, file) in [
        ("pour square:0.1 --container part.json", "part.json"),
        ("pour sphere:1 --container box:9x9x9 --scale sieve.csv", "sieve.csv"),
        ("nest part.json:3@0 --strip 9", "part.json"),
        ("nest square:0.1 --sheet part.json", "part.json"),
        ("scatter scene.toml", "rock.obj"),
        ("stand boxes.csv", "boxes.csv"),
        ("check pile.json", "pile.json"),
        ("measure pile.json", "pile.json"),
        ("export boxes.csv", "boxes.csv"),
        ("pour --runs 1000000", "kept.json"),
    ] {
        let before = folder.read(file);
        let (_, message) = folder.run(&format!("{command} -o ./{file}"), 2);
        assert!(message.contains("overwritten") || message.contains("read-only"), "{message}");
        assert_eq!(folder.read(file), before);
    }
}

#[test]
fn an_output_is_checked_before_the_long_work() {
    let folder = Folder::new();
    folder.write("study.toml", "shape = 'cube:1'\ncontainer = 'box:90x90x90'\nruns = 1000");
    folder.write("file", "");
    for command in [
        "pour cube:1 --container box:90x90x90 --runs 1000",
        "nest ngon:7x1:99 --strip 9 --time 9999",
        "scatter --region=0,0,9000,9000",
        "sweep study.toml",
    ] {
        let (_, message) = folder.run(&format!("{command} -o file/out.json"), 2);
        assert!(message.contains("file/out.json"), "{message}");
    }
    for output in ["new.json/".to_owned(), "gone/out.json".to_owned(), "n".repeat(300) + ".json"] {
        folder.run(&format!("pour cube:1 --container box:90x90x90 --runs 1000 -o {output}"), 2);
    }
}

#[test]
fn a_sweep_does_not_write_over_an_input_in_its_folder() {
    let (folder, sieve) = (Folder::new(), "size,passing\n1,0\n2,100\n");
    let study = "shape = 'disc:1'\ncontainer = 'box:9x9'\nruns = 1\nmethod = 'deposit'";
    folder.write("study.toml", study);
    folder.run("sweep study.toml -o out", 0);
    folder.write("out/summary.csv", sieve);
    folder.write("study.toml", format!("{study}\nscale = 'out/summary.csv'"));
    assert!(folder.run("sweep study.toml -o out", 2).1.contains("it is an input"));
    assert_eq!(folder.read("out/summary.csv"), sieve.as_bytes());
}

#[test]
fn sweeps_that_share_a_folder_keep_each_others_runs() {
    let folder = Folder::new();
    for (name, frictions) in [("a", "0.5, 0.6"), ("b", "0.6, 0.7, 0.8")] {
        let study =
            format!("shape = 'square:2'\ncontainer = 'box:12x12'\nvary.friction = [{frictions}]");
        folder.write(&format!("{name}.toml"), study);
    }
    let start = |name| {
        let mut command = folder.command(&format!("sweep {name}.toml -o both --layouts"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in ["a", "b", "a"].map(start) {
        finished(child.wait_with_output().unwrap(), 0);
    }
    let rows = |name| folder.read(name).iter().filter(|&&byte| byte == b'\n').count() - 1;
    assert_eq!(rows("both/runs.csv"), 10 * rows("both/summary.csv"));
    for name in ["a", "b"] {
        assert_eq!(folder.json(&format!("sweep {name}.toml -o both --layouts"), 0)["computed"], 0);
    }
    folder.run("sweep b.toml -o alone", 0);
    assert_eq!(folder.read("both/runs.csv"), folder.read("alone/runs.csv"));
}

#[test]
fn the_tables_of_another_version_are_kept() {
    let folder = Folder::new();
    folder.write("study.toml", "shape = 'disc:2'\ncontainer = 'box:5x5'\nruns = 1");
    folder.run("sweep study.toml -o out", 0);
    folder.write("out/cairnpack-sweep.json", r#"{"version": 1, "program": "../0.0.1"}"#);
    folder.write("out/runs.csv", "in print");
    for _ in 0..2 {
        folder.run("sweep study.toml -o out", 0);
        assert_eq!(folder.read("out/version-..-0.0.1/runs.csv"), b"in print");
    }
}
