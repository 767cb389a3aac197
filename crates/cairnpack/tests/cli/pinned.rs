//! Seeded results of every command, pinned by their digests, so that none changes unnoticed.
//!
//! Each line of `pinned.txt` has a digest and a command. If a change is meant to alter results,
//! show in its commit that they are as good, and run the test with `PIN=anew` to rewrite the file.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::{Folder, checkout};

/// What a command printed and wrote.
fn digest(command: &str) -> String {
    let folder = Folder::new();
    for (name, target) in [("examples", "examples"), ("stored", "compatibility/0.1")] {
        std::os::unix::fs::symlink(checkout().join(target), folder.0.path().join(name)).unwrap();
    }
    let mut digest = Sha256::new();
    digest.update(folder.command(command).output().unwrap().stdout);
    for file in written(folder.0.path()) {
        let bytes = std::fs::read(file).unwrap();
        let version = concat!("\"", env!("CARGO_PKG_VERSION"), "\"");
        digest.update(
            String::from_utf8(bytes.clone()).map_or(bytes, |own| own.replace(version, "").into()),
        );
    }
    format!("{:.16x}", digest.finalize())
}

/// But for a sweep's own records, whose names change with the program's source.
fn written(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|own| own.unwrap().path()).collect();
    paths.retain(|path| {
        !path.is_symlink() && !path.ends_with("records") && !path.ends_with("cairnpack-sweep.json")
    });
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { written(&path) } else { vec![path] })
        .collect()
}

#[test]
fn every_command_gives_its_pinned_bytes() {
    let path = checkout().join("crates/cairnpack/tests/cli/pinned.txt");
    let pinned = std::fs::read_to_string(&path).unwrap();
    let commands = pinned.lines().map(|line| line.split_once(' ').unwrap().1);
    let found: Vec<String> = commands.map(|own| format!("{} {own}", digest(own))).collect();
    if std::env::var("PIN").is_ok_and(|wish| wish == "anew") {
        return std::fs::write(path, found.join("\n") + "\n").unwrap();
    }
    let changed: Vec<_> = pinned.lines().zip(&found).filter(|(old, new)| old != new).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}
