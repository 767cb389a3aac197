//! Reading files, and writing them whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cairnpack_core::{Error, Result};
use tempfile::NamedTempFile;

/// The extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| {
        Error::new(
            format!("it can't be read: {error}"),
            "check the path and the file's permissions",
        )
    })
}

fn cannot_write(error: impl std::fmt::Display) -> Error {
    Error::new(
        format!("it can't be written: {error}"),
        "choose a folder that exists, has room and allows writing",
    )
}

/// The file that a path leads to, so that writing through a link leaves the link in place.
fn target(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// An empty file that can be renamed to `path`, with the permissions that `path` has or would get.
fn draft_for(path: &Path) -> Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return Err(Error::new("it exists, and is not a plain file", "name a file"));
    }
    let create = |draft: &Path| std::fs::File::create_new(draft);
    let draft = tempfile::Builder::new().prefix(".cairnpack-").make_in(folder, create);
    let draft = draft.map_err(|error| cannot_write(error.kind()))?;
    if let Some(found) = existing {
        draft.as_file().set_permissions(found.permissions()).map_err(cannot_write)?;
    }
    Ok(draft)
}

pub fn check_writable(path: &Path) -> Result<()> {
    draft_for(&target(path)).map(drop)
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = target(path);
    let draft = draft_for(&path)?;
    let finish = || -> io::Result<()> {
        draft.as_file().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&path).map(drop).map_err(|failure| failure.error)
    };
    finish().map_err(cannot_write)
}
