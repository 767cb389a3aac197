//! A layout as triangles, made ready for a CFD mesher.

mod bridge;
mod contacts;

use std::path::Path;

use cairnpack_core::mass::Moments;
use cairnpack_core::tolerance::BRIDGED_GAP;
use cairnpack_core::{Shape, transform};
use cairnpack_io::surfaces;

use crate::{Layout, Result};
use contacts::Bed;

pub use cairnpack_io::surfaces::{MeshOptions, MeshReport};

/// Each body made smaller about its centre of mass.
fn shrunk(layout: &Layout, fraction: f64) -> Layout {
    let centre = |shape: &Shape| Moments::of(&shape.geometry, layout.dimension).centre;
    let centres: Vec<_> = layout.shapes.iter().map(centre).collect();
    let mut shrunk = layout.clone();
    for body in &mut shrunk.placements {
        let shift = transform::to_world(body).transform_vector3(centres[body.shape]) * fraction;
        body.position.iter_mut().zip(shift.to_array()).for_each(|(own, shift)| *own += shift);
        body.scale *= 1.0 - fraction;
    }
    shrunk
}

/// Writes a layout as an `.stl`, `.obj`, `.3mf`, `.glb` or `.vtp` file, whole or not at all.
///
/// ```
/// use cairnpack::{Geometry, Layout, MeshOptions, Placement, Shape};
///
/// let tube = Geometry::Cylinder { radius: 2.0, height: 4.0, bore_radius: None };
/// let pellet = Shape::new("pellet", Geometry::Ball { radius: 1.0 });
/// let mut bed = Layout::new(3, Some(tube), vec![pellet]);
/// bed.placements.push(Placement::new(0, [1.0, 0.0, 1.0], None));
///
/// let mut options = MeshOptions::default();
/// (options.shrink, options.inlet) = (Some(0.01), Some(6.0));
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("bed.stl");
/// let report = cairnpack::export_mesh(&bed, path, &options)?;
/// assert_eq!(report.surfaces, ["bodies", "wall", "inlet", "outlet"]);
/// assert!((report.volume_change + 0.0297).abs() < 1e-4);
/// # Ok::<(), cairnpack::Error>(())
/// ```
///
/// # Errors
/// If the layout is malformed, an option doesn't suit it, the extension names no mesh, the
/// triangles would be too many, or the file can't be written.
pub fn export_mesh(
    layout: &Layout,
    path: impl AsRef<Path>,
    options: &MeshOptions,
) -> Result<MeshReport> {
    layout.validate()?;
    options.validate(layout)?;
    let smaller = options.shrink.map(|fraction| shrunk(layout, fraction));
    let (layout, mut missed) = (smaller.as_ref().unwrap_or(layout), 0);
    let bridges = || {
        let Some(width) = options.bridge else { return Vec::new() };
        // Bodies that touched before they shrank are still joined.
        let kept = 1.0 - options.shrink.unwrap_or(0.0);
        let gap = (options.contact_gap.unwrap_or(BRIDGED_GAP) + 1.0 - kept) / kept;
        let bridges;
        (bridges, missed) = Bed::new(layout).bridges(width, gap);
        bridges
    };
    let mut report = surfaces::write(layout, bridges, options, path.as_ref())?;
    if missed > 0 {
        report.notes.push(format!("pairs that are near, and whose contact wasn't found: {missed}"));
    }
    if options.shrink.is_some() {
        let touching = Bed::new(layout).touching(report.facet_error);
        report.touching = Some(touching);
        if touching > 0 && options.bridge.is_none() {
            let remedy = "shrink more, give a smaller facet size, or bridge them";
            report.notes.push(format!("contacts that may still be closed: {touching}; {remedy}"));
        }
    }
    Ok(report)
}
