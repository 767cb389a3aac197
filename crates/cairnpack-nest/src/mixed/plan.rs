//! Parts at their places on the stock.

use std::sync::Arc;

use glam::DVec2;

use super::orientation::Orientation;
use super::workshop::Workshop;
use crate::pose::Pose;

/// Areas or lengths that differ by less than this share are the same.
const SAME: f64 = 1e-11;

#[derive(Clone)]
pub struct Spot {
    pub orientation: Arc<Orientation>,
    pub at: DVec2,
}

impl Spot {
    pub fn right(&self) -> f64 {
        self.at.x + self.orientation.bounds.high.x
    }

    pub fn shifted(&self, by: DVec2) -> Self {
        Self { orientation: self.orientation.clone(), at: self.at + by }
    }

    pub fn pose(&self) -> Pose {
        Pose::new(self.orientation.kind, self.at, self.orientation.angle)
    }
}

#[derive(Clone, Default)]
pub struct Plan {
    pub spots: Vec<Spot>,
    /// Where the last part ends.
    pub length: f64,
    /// Of all its parts.
    pub area: f64,
}

impl Plan {
    pub fn new(shop: &Workshop, spots: Vec<Spot>) -> Self {
        let mut plan = Self { spots, length: 0.0, area: 0.0 };
        plan.length = plan.spots.iter().map(Spot::right).fold(0.0, f64::max);
        // By item, so that the order of the parts can't change the sum.
        let counts = plan.counts(shop).into_iter().zip(&shop.problem.items);
        plan.area = counts.map(|(count, item)| count as f64 * item.area).sum();
        plan
    }

    /// How many of each item it holds.
    pub fn counts(&self, shop: &Workshop) -> Vec<usize> {
        let mut counts = vec![0; shop.problem.items.len()];
        self.spots.iter().for_each(|spot| counts[shop.item_of(&spot.orientation)] += 1);
        counts
    }

    /// Whether it places more, or as much on less stock.
    pub fn beats(&self, other: &Self) -> bool {
        if (self.area - other.area).abs() > SAME * self.area {
            return self.area > other.area;
        }
        self.length < other.length * (1.0 - SAME)
    }

    pub fn or_better(self, other: Self) -> Self {
        if other.beats(&self) { other } else { self }
    }
}
