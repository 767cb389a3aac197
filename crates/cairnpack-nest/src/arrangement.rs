//! Parts on a strip, or in a cell that repeats along it.

use std::sync::Arc;

use crate::pose::Pose;
use crate::problem::Problem;

/// The cells that are left out of the middle of a long strip while its ends are worked on.
#[derive(Debug)]
pub struct Middle {
    /// The first cell that is left out.
    pub cell: Vec<Pose>,
    pub period: f64,
    pub repeats: usize,
    /// The parts to the right of this make way.
    pub cut: f64,
}

#[derive(Clone, Debug)]
pub struct Arrangement {
    pub poses: Vec<Pose>,
    /// Where the strip starts and ends; for a cell, 0 and its period.
    pub ends: [f64; 2],
    pub periodic: bool,
    pub middle: Option<Arc<Middle>>,
    /// The length that it is expected to have without overlap; for a cell, per part.
    pub score: f64,
}

impl Arrangement {
    pub fn new(poses: Vec<Pose>, ends: [f64; 2], periodic: bool) -> Self {
        let mut new = Self { poses, ends, periodic, middle: None, score: 0.0 };
        new.score = new.score_of(new.length());
        new
    }

    /// A strip that ends where its parts do.
    pub fn tight(problem: &Problem, poses: Vec<Pose>) -> Self {
        let [left, right] = [-1.0, 1.0].map(|side: f64| {
            let outermost = poses.iter().map(|pose| side * pose.at.x).fold(f64::MIN, f64::max);
            let near = poses.iter().filter(|pose| side * pose.at.x > outermost - problem.radius);
            let reach = |pose: &Pose| {
                side * (pose.at.x
                    + problem.parts[pose.kind].bounds(pose.angle)[usize::from(side > 0.0)].x)
            };
            side * near.map(reach).fold(f64::MIN, f64::max)
        });
        Self::new(poses, [left, right], false)
    }

    /// Without what is left out of its middle.
    pub fn length(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }

    /// The score that goes with a length between the ends.
    pub fn score_of(&self, length: f64) -> f64 {
        match &self.middle {
            _ if self.periodic => length / self.poses.len() as f64,
            Some(middle) => length + middle.period * middle.repeats as f64,
            None => length,
        }
    }

    /// The strip with up to `most` of the cells that were left out.
    pub fn filled_in(&self, most: usize) -> Self {
        let Some(middle) = &self.middle else { return self.clone() };
        let repeats = middle.repeats.min(most);
        let more = middle.period * repeats as f64;
        let (left, right): (Vec<Pose>, Vec<Pose>) =
            self.poses.iter().partition(|pose| pose.at.x < middle.cut);
        let cells = (0..repeats).flat_map(|i| {
            middle.cell.iter().map(move |pose| pose.shifted(i as f64 * middle.period))
        });
        let poses =
            left.into_iter().chain(cells).chain(right.into_iter().map(|pose| pose.shifted(more)));
        Self::new(poses.collect(), [self.ends[0], self.ends[1] + more], false)
    }
}
