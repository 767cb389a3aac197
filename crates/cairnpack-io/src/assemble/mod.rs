//! From the loose curves of a drawing to parts.

mod axes;
mod border;
mod chain;
mod clip;
mod dimensions;
mod enclose;
mod figure;
mod graph;
mod group;
mod index;
mod lobes;
mod loops;
mod missing;
mod notes;
mod purpose;
mod reading;
mod region;
mod sketch;
mod sorting;
mod untangle;
mod walks;

use cairnpack_core::drawing::Curve;
use cairnpack_core::{Error, Result};

pub use clip::Clip;
pub use notes::{listed, shown};
pub use purpose::{holds_border, holds_dimensions};
pub use reading::{DrawnIn, LayerRule, Reading};
pub use sketch::{Label, Sketch, Source, Within, require_few_curves, weight};

use crate::PartsFile;

/// On which side of the true curves a polygon lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It covers all the material, as a part's must.
    Around,
    /// It covers nothing but material, as the stock's must. Such a shape has no drawing.
    Within,
}

/// Chains strokes into outlines, holes and engravings, and makes a part of each outline. Parts are
/// called `name`, with a number if there are several, and keep the sketch's coordinates.
///
/// # Errors
/// If a curve is malformed, an outline is broken or missing, or the drawing can be read in two ways.
pub fn assemble(sketch: Sketch, name: &str, fit: Fit, reading: &Reading) -> Result<PartsFile> {
    let Sketch { mut strokes, texts, areas, unread, page, unit, mut notes } = sketch;
    strokes.retain(|own| !own.0.curves.is_empty());
    require_few_curves(strokes.iter().map(|own| weight(&own.0.curves)).sum())?;
    strokes.iter().flat_map(|own| &own.0.curves).try_for_each(Curve::validate)?;

    let mut found = notes::Findings::default();
    let assumed = unit.or(reading.units);
    let join = reading.join.map(|join| join.in_unit(assumed).unwrap_or(join.0));
    let gaps = chain::Gaps { unit: assumed, join };
    let mut sorted = sorting::sorted(strokes, texts, reading, gaps, &mut found);
    axes::leave_out(&mut sorted, &mut found);
    if fit == Fit::Around {
        border::leave_out(&mut sorted, page, assumed, &mut found)?;
    }
    let (groups, strays) = group::groups(sorted.cuts, sorted.marks, fit, &mut found)?;
    missing::refuse_broken_outlines(&strays, &groups, unit)?;
    let left_out =
        missing::LeftOut { lines: strays, annotations: sorted.annotations, areas, unread };
    missing::refuse_orphaned_holes(left_out, &groups, gaps)?;
    if groups.is_empty() {
        notes.extend(found.notes(unit));
        let hints =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
        return Err(Error::new(
            format!("it holds no closed outline{hints}"),
            "draw each part as a closed line on a visible layer, and turn text into outlines",
        ));
    }
    let (several, mut parts) = (groups.len() > 1, Vec::new());
    for (number, group) in (1..).zip(groups) {
        let name = if several { format!("{name}-{number}") } else { name.into() };
        parts.push(enclose::shape(group, name, fit, &mut found)?.into());
    }
    notes.extend(found.notes(unit));
    Ok(PartsFile { parts, unit, strip: None, spacing: None, notes })
}
