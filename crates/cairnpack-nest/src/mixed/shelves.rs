//! A valid layout that takes no search: bounding boxes in columns, the widest first.

use std::sync::Arc;

use glam::DVec2;

use super::board::Board;
use super::orientation::Orientation;
use super::plan::{Plan, Spot};
use super::workshop::Workshop;

/// So many of an item's ways are compared.
const WAYS_TRIED: usize = 64;
/// On a remnant, a part that can't lie somewhere moves on by this share of its size.
const STEP: f64 = 0.25;
/// And so many places that aren't on the remnant are tried in all.
const MAX_MISSES: usize = 200_000;

/// The way in which a column of an item wastes the least.
fn thriftiest(shop: &Workshop, item: usize) -> Option<usize> {
    let spacing = shop.problem.spacing;
    let length_each = |&rank: &usize| {
        let pitch = shop.ways[item][rank].size + spacing;
        pitch.x
            / ((shop.sheets.size.y + spacing + shop.problem.touching) / pitch.y).floor().max(1.0)
    };
    (0..shop.ways[item].len().min(WAYS_TRIED))
        .min_by(|a, b| length_each(a).total_cmp(&length_each(b)))
}

/// Adds so many of each item beyond the end of a plan, as far as the stock goes.
pub fn shelve(shop: &Workshop, plan: Plan, counts: &[usize]) -> Plan {
    let wanted = counts.iter().enumerate().filter(|entry| *entry.1 > 0);
    let mut orientations: Vec<_> = wanted
        .filter_map(|(item, &count)| Some((shop.orientation(item, thriftiest(shop, item)?), count)))
        .collect();
    orientations.sort_by(|a, b| b.0.bounds.size().x.total_cmp(&a.0.bounds.size().x));
    let (wanted, widest_first) = (
        plan.spots.len() + counts.iter().sum::<usize>(),
        in_columns(shop, plan.clone(), &orientations),
    );
    if widest_first.spots.len() == wanted {
        return widest_first;
    }
    // Where not all fit, those that fill their boxes best go first.
    let fullness = |orientation: &Orientation| {
        shop.area_of(orientation)
            / (orientation.bounds.size() + shop.problem.spacing).element_product()
    };
    orientations.sort_by(|a, b| fullness(&b.0).total_cmp(&fullness(&a.0)));
    widest_first.or_better(in_columns(shop, plan, &orientations))
}

fn in_columns(shop: &Workshop, plan: Plan, orientations: &[(Arc<Orientation>, usize)]) -> Plan {
    let (sheets, spacing, touching) = (&shop.sheets, shop.problem.spacing, shop.problem.touching);
    let mut remnant = Board::new(shop);
    remnant.load(Vec::new(), 1.0, 0);
    let mut corner = DVec2::X * if plan.spots.is_empty() { 0.0 } else { plan.length + spacing };
    let (mut spots, mut next_column, mut misses) = (plan.spots, corner.x, 0);
    for &(ref orientation, count) in orientations {
        let (size, mut left, before) = (orientation.bounds.size(), count, (corner, next_column));
        while left > 0 && misses < MAX_MISSES {
            let sheet = sheets.at(corner.x + touching);
            if sheet >= sheets.most {
                break;
            } else if corner.x + size.x > sheets.end(sheet) + touching {
                corner = DVec2::X * sheets.start(sheet + 1);
                next_column = corner.x;
            } else if corner.y + size.y > sheets.size.y + touching {
                corner = DVec2::X
                    * if next_column > corner.x { next_column } else { corner.x + STEP * size.x };
            } else if remnant.cost(orientation, corner - orientation.bounds.low, f64::MAX, &mut ())
                > 0.0
            {
                corner.y += STEP * size.y;
                misses += 1;
            } else {
                spots.push(Spot {
                    orientation: orientation.clone(),
                    at: corner - orientation.bounds.low,
                });
                next_column = next_column.max(corner.x + size.x + spacing);
                corner.y += size.y + spacing;
                left -= 1;
            }
        }
        if left == count {
            (corner, next_column) = before;
        }
    }
    Plan::new(shop, spots)
}
