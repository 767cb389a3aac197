//! One HTML file that shows a layout, offline. `layout` and `landscape` fill a `Stage`, whose data
//! `page` wraps in the program of the folder `web`.

mod blob;
mod landscape;
mod layout;
mod marks;
mod model;
mod page;
mod replay;
mod stage;

use std::path::Path;

use cairnpack_core::{Error, Layout, Result};
pub use replay::{Replay, Track};

use crate::landscape::Landscape;
use crate::{Overlay, files};

/// Whether a path names a viewer.
pub fn is_viewer(path: &Path) -> bool {
    files::extension(path) == "html"
}

pub(crate) fn encode(layout: &Layout) -> Result<Vec<u8>> {
    layout::stage(layout, None, None).map(page::encode)
}

pub(crate) fn export_overlaid(layout: &Layout, overlay: &Overlay, path: &Path) -> Result<()> {
    write(layout, Some(overlay), None, path)
}

pub(crate) fn encode_landscape(landscape: &Landscape) -> Vec<u8> {
    page::encode(landscape::stage(landscape))
}

/// Writes a viewer that replays how a layout came about, whole or not at all.
///
/// # Errors
/// If the layout is malformed, the replay is of another, the extension is not `.html`, or the file
/// can't be written.
pub fn export_replay(layout: &Layout, replay: &Replay, path: &Path) -> Result<()> {
    if !is_viewer(path) {
        let error = Error::new("only the viewer can replay a pour", "end it in .html");
        return Err(error.in_file(path.display()));
    }
    write(layout, None, Some(replay), path)
}

fn write(
    layout: &Layout,
    overlay: Option<&Overlay>,
    replay: Option<&Replay>,
    path: &Path,
) -> Result<()> {
    layout.validate()?;
    let stage = layout::stage(layout, overlay, replay)?;
    files::write(path, &page::encode(stage)).map_err(|error| error.in_file(path.display()))
}

#[cfg(test)]
mod tests;
