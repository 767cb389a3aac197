//! Parts in a box that may overlap, with a weight on each pair's overlap.

use cairnpack_geom::Bounds;
use glam::DVec3;

use super::no_fit::Figures;

#[derive(Clone, Copy)]
pub struct Spot {
    pub figure: usize,
    pub at: DVec3,
}

#[derive(Clone)]
pub struct Board {
    room: Bounds,
    /// Of the lid.
    pub height: f64,
    pub spots: Vec<Spot>,
}

/// Two parts that overlap.
pub struct Clash {
    pub pair: [usize; 2],
    /// The sum of the squares of the depths.
    pub energy: f64,
    pub depth: f64,
}

impl Board {
    pub fn new(room: Bounds, height: f64, spots: Vec<Spot>) -> Self {
        Self { room, height, spots }
    }

    pub fn floor(&self) -> f64 {
        self.room.low.z
    }

    /// Where a figure's origin can be.
    pub fn range(&self, figures: &Figures, figure: usize) -> Bounds {
        let own = figures.all[figure].bounds;
        Bounds { low: self.room.low - own.low, high: self.room.high.with_z(self.height) - own.high }
    }

    pub fn boxes(&self, figures: &Figures, clearance: f64) -> Vec<Bounds> {
        self.spots.iter().map(|spot| spot.bounds(figures, clearance)).collect()
    }

    /// The pairs whose boxes are within a reach of each other.
    pub fn near_pairs(&self, figures: &Figures, reach: f64) -> Vec<[usize; 2]> {
        let boxes = self.boxes(figures, reach);
        let pairs = (0..boxes.len()).flat_map(|j| (0..j).map(move |i| [i, j]));
        pairs.filter(|&[i, j]| boxes[i].meets(boxes[j])).collect()
    }

    pub fn clashes(&self, figures: &mut Figures, clearance: f64) -> Vec<Clash> {
        let mut clashes = Vec::new();
        for pair in self.near_pairs(figures, clearance) {
            let ([a, b], mut clash) =
                (pair.map(|i| self.spots[i]), Clash { pair, energy: 0.0, depth: 0.0 });
            figures.overlaps(a.figure, b.figure, b.at - a.at, |depth, _| {
                (clash.energy, clash.depth) =
                    (clash.energy + depth * depth, clash.depth.max(depth));
            });
            clashes.extend((clash.depth > 0.0).then_some(clash));
        }
        clashes
    }

    /// Moves all parts together down the slope of their weighted overlap, by Nesterov's method, until
    /// none is deeper than `tolerance` or it has stalled. Returns the steps that it took.
    pub fn relax(
        &mut self,
        figures: &mut Figures,
        weight: impl Fn([usize; 2]) -> f64,
        steps: usize,
        [clearance, skin, tolerance]: [f64; 3],
    ) -> usize {
        let count = self.spots.len();
        let ranges: Vec<Bounds> =
            self.spots.iter().map(|spot| self.range(figures, spot.figure)).collect();
        let within = |i: usize, at: DVec3| at.min(ranges[i].high).max(ranges[i].low);
        let mut before: Vec<DVec3> = self.spots.iter().map(|spot| spot.at).collect();
        let (mut listed, mut pairs) =
            (before.clone(), self.near_pairs(figures, clearance + 2.0 * skin));
        let (mut stiffness, mut run, mut last, mut mark) =
            (vec![0.0; count], 0.0, f64::MAX, f64::MAX);
        for step in 0..steps {
            if self
                .spots
                .iter()
                .zip(&listed)
                .any(|(spot, at)| (spot.at - at).abs().max_element() > skin)
            {
                listed = self.spots.iter().map(|spot| spot.at).collect();
                pairs = self.near_pairs(figures, clearance + 2.0 * skin);
            }
            let (mut forces, mut energy, mut deepest) =
                (vec![(DVec3::ZERO, 0.0); count], 0.0, 0.0f64);
            for &[i, j] in &pairs {
                let (a, b, weight) = (self.spots[i], self.spots[j], weight([i, j]));
                figures.overlaps(a.figure, b.figure, b.at - a.at, |depth, way| {
                    forces[i] = (forces[i].0 - way * depth * weight, forces[i].1 + weight);
                    forces[j] = (forces[j].0 + way * depth * weight, forces[j].1 + weight);
                    (energy, deepest) = (energy + weight * depth * depth, deepest.max(depth));
                });
            }
            let has_stalled =
                step % 16 == 15 && energy > 0.8 * std::mem::replace(&mut mark, energy);
            if deepest <= tolerance || has_stalled || step + 1 == steps {
                return step + 1;
            }
            run = if energy > last { 0.0 } else { run + 1.0 };
            last = energy;
            for (i, spot) in self.spots.iter_mut().enumerate() {
                stiffness[i] = f64::max(forces[i].1, 0.9 * stiffness[i]);
                let next = within(i, spot.at + forces[i].0 / (stiffness[i] + 0.5));
                spot.at = within(i, next + (next - before[i]) * (run / (run + 3.0)));
                before[i] = next;
            }
        }
        steps
    }
}

impl Spot {
    pub fn bounds(&self, figures: &Figures, clearance: f64) -> Bounds {
        let Bounds { low, high } = figures.all[self.figure].bounds.padded(clearance / 2.0);
        Bounds { low: low + self.at, high: high + self.at }
    }
}
