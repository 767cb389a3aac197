//! Counting the pairs of a window by their distance and their relative orientation.

use glam::{DVec3, DVec4};

use crate::grid::Grid;
use crate::symmetry::{ANGLE_BINS, Kind};
use crate::window::Window;
use crate::work::{Tally, Work};

/// Bins of distance in one kernel width: so many that binning doesn't show in g(r).
pub const BINS_PER_WIDTH: usize = 100;
/// Orientations are counted in shells of this many bins.
pub const BINS_PER_SHELL: usize = 25;
/// The invariant is summed in whole multiples of one over this, so that the order doesn't matter.
pub const INVARIANT_STEPS: f64 = (1u64 << 24) as f64;
const CELLS_PER_REACH: f64 = 4.0;

#[derive(Clone, Default)]
pub struct Pairs {
    /// The number in each bin of distance.
    pub counts: Vec<u64>,
    /// For each shell, the sum of the invariant over the pairs of a kind.
    pub invariants: Vec<i64>,
    /// For each kind, the number in each shell and each bin of angle; empty if it has no pairs.
    pub angles: Vec<Vec<u64>>,
}

impl Tally for Pairs {
    fn merge(&mut self, other: &Self) {
        self.counts.merge(&other.counts);
        self.invariants.merge(&other.invariants);
        self.angles.merge(&other.angles);
    }
}

impl Pairs {
    /// Counts each pair of a window that is less than `shells` shells apart, once.
    pub fn count(window: &Window, kinds: &[Kind], bin: f64, shells: usize, work: Work) -> Self {
        let (sample, bins) = (window.sample, shells * BINS_PER_SHELL);
        let (reach, up) = (bin * bins as f64, sample.up());
        let grid =
            Grid::new(sample, window.members.iter().copied(), reach / CELLS_PER_REACH, reach);
        let marks: Vec<Option<(usize, DVec4)>> = grid
            .members
            .iter()
            .map(|&member| sample.members[member as usize].pose)
            .map(|pose| pose.map(|pose| (pose.kind, kinds[pose.kind].mark(pose.turn))))
            .collect();
        let empty = Self {
            counts: vec![0; bins],
            invariants: vec![0; shells],
            angles: vec![Vec::new(); kinds.len()],
        };
        work.tally(grid.originals.len(), &empty, |pairs, index| {
            let own = grid.originals[index] as usize;
            let centre = grid.points[own];
            let mut floor = DVec3::MIN;
            floor[up] = centre[up];
            // Which points of a row count is too random for a branch, so they are gathered first.
            let mut found = [(0, 0.0); 64];
            grid.rows(centre, reach, floor, |row| {
                for start in row.clone().step_by(found.len()) {
                    let mut kept = 0;
                    for other in start..row.end.min(start + found.len()) {
                        let offset = grid.points[other] - centre;
                        let (squared, rise) = (offset.length_squared(), offset.to_array()[up]);
                        let is_later = grid.members[other] > grid.members[own];
                        let is_above = (rise > 0.0) | ((rise == 0.0) & is_later);
                        found[kept] = (other, squared);
                        kept += usize::from(is_above & (squared < reach * reach));
                    }
                    for &(other, squared) in &found[..kept] {
                        let at = ((squared.sqrt() / bin) as u32 as usize).min(bins - 1);
                        pairs.counts[at] += 1;
                        if let Some((kind, mark)) = marks[own]
                            && let Some((other_kind, other_mark)) = marks[other]
                            && kind == other_kind
                        {
                            let relation = kinds[kind].compare(mark, other_mark);
                            pairs.add_relation(kind, at / BINS_PER_SHELL, relation);
                        }
                    }
                }
            });
        })
    }

    fn add_relation(&mut self, kind: usize, shell: usize, (invariant, angle): (f64, usize)) {
        self.invariants[shell] += (invariant * INVARIANT_STEPS + 0.5f64.copysign(invariant)) as i64;
        let angles = &mut self.angles[kind];
        if angles.is_empty() {
            angles.resize(self.invariants.len() * ANGLE_BINS, 0);
        }
        angles[shell * ANGLE_BINS + angle] += 1;
    }

    /// The number of pairs in a shell whose bodies are of one kind.
    pub fn alike(&self, shell: usize) -> u64 {
        let kinds = self.angles.iter().filter_map(|own| own.chunks(ANGLE_BINS).nth(shell));
        kinds.flatten().sum()
    }
}
