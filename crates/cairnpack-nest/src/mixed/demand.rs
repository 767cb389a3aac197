//! Which parts a layout still lacks.

use super::plan::Plan;
use super::workshop::Workshop;

#[derive(Clone)]
pub struct Demand {
    /// Of each item.
    pub copies: Vec<usize>,
    /// Whether all of that is wanted again as soon as it is met.
    pub fills: bool,
}

impl Demand {
    /// The copies of an item, unless it is too large.
    fn possible(&self, shop: &Workshop, item: usize) -> usize {
        if shop.ways[item].is_empty() { 0 } else { self.copies[item] }
    }

    /// How many times some counts of the items meet it.
    pub fn whole_sets(&self, shop: &Workshop, counts: &[usize]) -> usize {
        let sets = (0..counts.len()).filter_map(|i| counts[i].checked_div(self.possible(shop, i)));
        sets.min().unwrap_or(0)
    }

    /// How many of each item are wanted next.
    pub fn missing(&self, shop: &Workshop, plan: &Plan) -> Vec<usize> {
        let counts = plan.counts(shop);
        let sets = 1 + if self.fills { self.whole_sets(shop, &counts) } else { 0 };
        (0..counts.len())
            .map(|i| (sets * self.possible(shop, i)).saturating_sub(counts[i]))
            .collect()
    }

    /// Whether no plan can be better.
    pub fn is_met_by(&self, shop: &Workshop, plan: &Plan) -> bool {
        let missing = self.missing(shop, plan).into_iter().zip(&shop.problem.items);
        let smallest =
            missing.filter(|entry| entry.0 > 0).map(|entry| entry.1.area).reduce(f64::min);
        let room = shop.sheets.area * shop.sheets.most as f64;
        match smallest {
            None => plan.length <= shop.sheets.least_length(plan.area) * (1.0 + 1e-10),
            Some(area) => plan.area + if self.fills { area } else { 1e-9 } > room * (1.0 + 1e-10),
        }
    }
}
