//! The files that are being written, so that a program that is ended leaves none of them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file, which is deleted when this is dropped unless it was put in place.
pub struct Draft(PathBuf);

impl Draft {
    pub fn new(folder: &Path) -> io::Result<(File, Self)> {
        let mut drafts = drafts();
        let create = |draft: &Path| File::create_new(draft);
        let made = tempfile::Builder::new().prefix(".cairnpack-").make_in(folder, create)?;
        let (file, path) = made.keep()?;
        drafts.insert(path.clone());
        Ok((file, Self(path)))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        if drafts.remove(&self.0) {
            let _ = std::fs::remove_file(&self.0);
        }
    }
}

/// Renames drafts, with no ending of the program between them. An error comes with the index of its own.
pub fn put_in_place(moves: &[(Draft, PathBuf)]) -> Result<(), (usize, io::Error)> {
    let mut drafts = drafts();
    for (index, (Draft(draft), path)) in moves.iter().enumerate() {
        std::fs::rename(draft, path).map_err(|error| (index, error))?;
        drafts.remove(draft);
    }
    Ok(())
}

/// Deletes every unfinished file, and calls `end`, which is to end the program. Until it returns, no
/// thread can begin or finish another.
pub fn discard_drafts(end: impl FnOnce()) {
    let drafts = drafts();
    for draft in drafts.iter() {
        let _ = std::fs::remove_file(draft);
    }
    end();
}
