//! The sweep's folder. Nothing in it is ever deleted.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::marker::SWEEP_MARKER;
use crate::{Error, Result};

const VERSION: u64 = 1;

pub struct Folder(PathBuf);

impl Folder {
    /// Makes the folder, or takes it over if none of the `outputs` in it is someone else's file.
    pub fn open(path: &Path, outputs: impl Iterator<Item = String>) -> Result<Self> {
        let folder = Self(path.into());
        let outputs: Vec<PathBuf> = outputs.map(|name| folder.join(name)).collect();
        // Looked for before the marker, which a sweep that starts alongside writes first.
        let present = outputs.iter().find(|path| path.symlink_metadata().is_ok());
        let marker = folder.join(SWEEP_MARKER);
        if marker.exists() {
            check_version(&marker)?;
        } else if let Some(foreign) = present {
            let cause = "it would be overwritten, and no sweep wrote it";
            let error = Error::new(cause, "move it away, or choose another folder");
            return Err(error.in_file(foreign.display()));
        }
        if let Some(blocked) = outputs.iter().find(|path| path.is_dir()) {
            let error = Error::new("it is a folder, where a file must go", "move it away");
            return Err(error.in_file(blocked.display()));
        }
        make(path)?;
        // Written every time, which shows before the long work that the folder can be written to.
        let contents = json!({ "format": "cairnpack-sweep", "version": VERSION });
        cairnpack_io::write_file(marker, format!("{contents}\n").as_bytes())?;
        Ok(folder)
    }

    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }
}

/// A damaged marker passes: each record is verified on its own.
fn check_version(marker: &Path) -> Result<()> {
    let contents: Value =
        serde_json::from_str(&cairnpack_io::read_text(marker)?).unwrap_or_default();
    match contents["version"].as_u64() {
        Some(newer) if newer > VERSION => Err(Error::new(
            format!("the folder is of version {newer}, and this program reads version {VERSION}"),
            "use a newer cairnpack, or another folder",
        )
        .in_file(marker.display())),
        _ => Ok(()),
    }
}

pub fn make(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| {
        let remedy = "name a folder, in a place that has room and allows writing";
        Error::new(format!("the folder can't be made: {error}"), remedy).in_file(path.display())
    })
}
