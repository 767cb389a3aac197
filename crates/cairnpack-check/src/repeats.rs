//! Pairs of bodies that lie to each other as an earlier pair did, which in a pattern are nearly all.

use cairnpack_core::{Geometry, Layout, Placement};
use rustc_hash::FxHashMap;

use crate::body::Body;

/// Offsets that differ by less than this share of the gauge are the same.
const FINENESS: f64 = 1e-11;
/// In a pile no pair repeats, so the memory is bounded.
const MOST_PAIRS: usize = 1 << 18;

pub struct Repeats {
    /// For each body, a number that it shares with those of its shape, size and turn; none for a
    /// shape whose depths cost less than looking them up.
    poses: Vec<Option<u32>>,
    depths: FxHashMap<([u32; 2], [i64; 3]), f64>,
}

impl Repeats {
    pub fn new(layout: &Layout) -> Self {
        let mut numbers = FxHashMap::default();
        let mut pose = |body: &Placement| {
            let is_ball = matches!(layout.shapes[body.shape].geometry, Geometry::Ball { .. });
            let key = body.pose_key().filter(|_| layout.dimension == 3 && !is_ball)?;
            let next = numbers.len() as u32;
            Some(*numbers.entry(key).or_insert(next))
        };
        Self {
            poses: layout.placements.iter().map(&mut pose).collect(),
            depths: FxHashMap::default(),
        }
    }

    /// What `measure` gives for two bodies, or gave for two like them.
    pub fn depth(
        &mut self,
        [i, j]: [usize; 2],
        [a, b]: [&Body; 2],
        measure: impl FnOnce() -> f64,
    ) -> f64 {
        let steps = (b.origin() - a.origin()) / (FINENESS * a.gauge().min(b.gauge()));
        let Some(poses) =
            self.poses[i].zip(self.poses[j]).filter(|_| steps.abs().max_element() < 1e18)
        else {
            return measure();
        };
        if self.depths.len() >= MOST_PAIRS {
            self.depths.clear();
        }
        *self
            .depths
            .entry((poses.into(), steps.round().as_i64vec3().to_array()))
            .or_insert_with(measure)
    }
}
