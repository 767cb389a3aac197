//! SIGINT, SIGTERM and SIGHUP, sent to a command under way.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::{Folder, finished};

const STUDY: &str = "shape = 'square:2'\ncontainer = 'box:12x12'\nruns = 100000";

/// `env` sets how SIGHUP is met, which would otherwise depend on how the tests were started.
fn start(folder: &Folder, hangup: &str, arguments: &str) -> Child {
    let mut command = Command::new("env");
    command.args([&format!("--{hangup}-signal=HUP"), env!("CARGO_BIN_EXE_cairnpack")]);
    command.args(arguments.split(' ')).current_dir(folder.0.path());
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn send(child: &Child, signal: &str) {
    let line = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

fn wait_until(child: &mut Child, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        assert!(child.try_wait().unwrap().is_none(), "it ended too soon");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// The names and sizes of the files in a folder and below it.
fn files(folder: &Path) -> Vec<(String, u64)> {
    let each = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(found) if found.is_file() => {
            vec![(entry.file_name().into_string().unwrap(), found.len())]
        }
        _ => files(&entry.path()),
    };
    folder.read_dir().into_iter().flatten().flatten().flat_map(each).collect()
}

fn runs(folder: &Folder) -> usize {
    files(&folder.0.path().join("out/records"))
        .iter()
        .filter(|own| own.0.ends_with(".json"))
        .count()
}

fn drafts(folder: &Folder) -> Vec<(String, u64)> {
    files(folder.0.path()).into_iter().filter(|own| own.0.starts_with(".cairnpack-")).collect()
}

#[test]
fn each_signal_saves_the_work_even_if_it_comes_twice() {
    for signals in [&["INT"][..], &["TERM", "TERM"], &["HUP", "HUP"]] {
        let folder = Folder::new();
        folder.write("study.toml", STUDY);
        let mut child = start(&folder, "default", "sweep study.toml -o out --json");
        wait_until(&mut child, || runs(&folder) > 1);
        signals.iter().for_each(|signal| send(&child, signal));
        let (printed, _) = finished(child.wait_with_output().unwrap(), 130);
        let report: Value = serde_json::from_str(&printed).unwrap();
        let lines = folder.read("out/runs.csv").iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!((&report["computed"], lines - 1), (&runs(&folder).into(), runs(&folder)));
        assert_eq!(drafts(&folder), []);
    }
}

#[test]
fn a_hangup_does_not_stop_a_job_under_nohup() {
    let folder = Folder::new();
    folder.write("study.toml", STUDY);
    let mut child = start(&folder, "ignore", "sweep study.toml -o out --threads 1");
    wait_until(&mut child, || runs(&folder) > 0);
    send(&child, "HUP");
    let before = runs(&folder);
    wait_until(&mut child, || runs(&folder) > before + 20);
    send(&child, "TERM");
    assert!(finished(child.wait_with_output().unwrap(), 130).1.contains("interrupted"));
}

#[test]
fn a_signal_in_the_midst_of_a_file_leaves_the_old_one_and_no_draft() {
    let folder = Folder::new();
    folder.run("pour sphere:1 --container box:6x6x6 --method deposit --runs 1 -o pile.json", 0);
    folder.write("old.obj", "old");
    for (signal, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let mut child = start(&folder, "default", "export pile.json -o old.obj --facet-size 0.008");
        wait_until(&mut child, || drafts(&folder).iter().any(|own| own.1 > 0));
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(drafts(&folder).is_empty() && folder.read("old.obj") == b"old");
    }
}
