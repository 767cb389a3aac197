//! The result of a nesting, in the user's terms.

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Geometry, Layout, Provenance};
use glam::DVec2;
use serde::Serialize;

use crate::mixed::{Plan, Workshop};
use crate::{NestOptions, Stock};

/// What became of one of the parts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NestTally {
    /// That of its shape.
    pub name: String,
    /// How many are in the layout.
    pub placed: usize,
    /// How many of the copies that were asked for are not.
    pub unplaced: usize,
    /// Whether it exceeds the stock's bounding box in every allowed rotation.
    pub too_large: bool,
}

/// The result of a nesting. It serialises to what `cairnpack nest --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NestReport {
    /// The number of parts in the layout.
    pub placed: usize,
    /// The number that were asked for and are not.
    pub unplaced: usize,
    /// Of the strip, or of the used part of the last sheet, with the margins.
    pub length: f64,
    /// What `length` would be on as many sheets if nothing within their margins were wasted.
    pub length_bound: f64,
    /// How many are used. A strip counts as one.
    pub sheets: usize,
    /// The area of the placed parts over that of the strip, or of all sheets used.
    pub density: f64,
    /// The area of all parts, placed or not, within their true curves and less their holes.
    pub part_area: f64,
    /// Each part, in the order of the options.
    pub parts: Vec<NestTally>,
    /// Whether the search was stopped; the layout is then the best so far.
    pub interrupted: bool,
    /// The parts, sheet by sheet and from left to right. A strip is a box from the origin.
    #[serde(skip)]
    pub layout: Layout,
}

/// How much of its last sheet a length takes, in the user's unit and with both margins.
pub fn used_length(options: &NestOptions, shop: &Workshop, length: f64) -> f64 {
    let own = length - shop.sheets.start(shop.sheets.at(length));
    own * shop.problem.unit + 2.0 * options.margin
}

fn layout(options: &NestOptions, shop: &Workshop, mut plan: Plan, container: Geometry) -> Layout {
    let shapes = options.parts.iter().map(|part| part.shape.clone()).collect();
    let mut layout = Layout::new(2, Some(container), shapes);
    plan.spots.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    // A sheet that the search has emptied gets no number.
    let mut previous = None;
    for spot in &plan.spots {
        let sheet = shop.sheets.at(spot.at.x);
        let pose = spot.shifted(DVec2::NEG_X * shop.sheets.start(sheet)).pose();
        let mut placement = shop.problem.placement(&pose, shop.sheets.origin);
        let is_new = previous.replace(sheet) != Some(sheet);
        placement.sheet =
            layout.placements.last().map_or(0, |last| last.sheet + usize::from(is_new));
        layout.placements.push(placement);
    }
    layout.units = options.units;
    [layout.spacing, layout.margin] =
        [options.spacing, options.margin].map(|gap| (gap > 0.0).then_some(gap));
    let recorded = serde_json::to_value(options).unwrap_or_default();
    layout.provenance = Some(Provenance::new("nest", options.seed, recorded));
    layout
}

impl NestReport {
    pub(crate) fn new(
        options: &NestOptions,
        shop: &Workshop,
        plan: Plan,
        interrupted: bool,
    ) -> Self {
        let (mut parts, mut areas) = (Vec::new(), [0.0; 2]);
        for ((part, placed), ways) in options.parts.iter().zip(plan.counts(shop)).zip(&shop.ways) {
            let (name, unplaced) = (part.shape.name.clone(), part.copies.saturating_sub(placed));
            parts.push(NestTally { name, placed, unplaced, too_large: ways.is_empty() });
            let area = part.shape.area();
            areas = [areas[0] + area * placed as f64, areas[1] + area * unplaced as f64];
        }
        let length = used_length(options, shop, plan.length);
        let container = match options.stock {
            Stock::Strip(height) => Geometry::Box { size: vec![length, height] },
            _ => options.stock.geometry(),
        };
        let sheet_area = Metrics::of(&container, 2).volume;
        let layout = layout(options, shop, plan, container);
        let full = layout.placements.last().map_or(0, |last| last.sheet);
        let unit = shop.problem.unit;
        let rest = (areas[0] / (unit * unit) - full as f64 * shop.sheets.area).max(0.0);
        Self {
            placed: layout.placements.len(),
            unplaced: parts.iter().map(|part| part.unplaced).sum(),
            length,
            length_bound: rest / shop.sheets.size.y * unit + 2.0 * options.margin,
            sheets: full + 1,
            density: areas[0] / (sheet_area * (full + 1) as f64),
            part_area: areas[0] + areas[1],
            parts,
            interrupted,
            layout,
        }
    }
}
