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

use cairnpack_core::landscape::Landscape;
use cairnpack_core::{Layout, Result};
pub use replay::{Replay, Track};

use crate::picture::Overlay;

/// The page of a well-formed layout, perhaps with marks on it, or a replay of how it came about. A
/// stowed load is replayed part by part.
///
/// # Errors
/// If the replay is of another layout.
pub fn html(
    layout: &Layout,
    overlay: Option<&Overlay>,
    replay: Option<&Replay>,
) -> Result<Vec<u8>> {
    if replay.is_none() && overlay.is_none() && layout.is_stowed() {
        let keys = replay::loading_keys(layout);
        return layout::stage(layout, None, Some(&Replay::of_loading(layout, &keys)))
            .map(page::encode);
    }
    layout::stage(layout, overlay, replay).map(page::encode)
}

/// The page of scattered objects.
pub fn landscape_html(landscape: &Landscape) -> Vec<u8> {
    page::encode(landscape::stage(landscape))
}

#[cfg(test)]
mod tests;
