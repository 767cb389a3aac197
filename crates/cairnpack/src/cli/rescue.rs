//! Saving a layout somewhere else, when the file that was asked for can't be written.

use std::path::{Path, PathBuf};

use crate::{Error, Layout};

/// Tries the folder of the file that failed, the working folder, and the system's temporary one.
fn save(layout: &Layout, failed: &Path) -> Option<PathBuf> {
    let stem = failed.file_stem().unwrap_or_default().to_string_lossy();
    let folders = [failed.with_file_name(""), PathBuf::new(), std::env::temp_dir()];
    folders.into_iter().find_map(|folder| {
        let mut names = (1..).map(|number| folder.join(format!("{stem:.40}.rescued{number}.json")));
        let free = names.find(|path| path.symlink_metadata().is_err())?;
        crate::export(layout, &free).ok().map(|_| free)
    })
}

/// The error of the file that `failed`, with the place where the layout is now.
pub fn rescue(layout: &Layout, failed: &Path, error: &Error) -> Error {
    let remedy = match save(layout, failed) {
        Some(path) => format!(
            "{}; the layout is saved as {}, from which `export` writes any format",
            error.remedy(),
            path.display()
        ),
        None => return error.clone(),
    };
    let told = Error::new(error.cause(), remedy).of_kind(error.kind());
    told.in_file(error.file().map_or(failed.display().to_string(), Into::into))
}
