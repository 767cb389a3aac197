//! The arrangements that a search is still improving.

use crate::arrangement::Arrangement;

/// Scores that agree to this share are taken for the same arrangement.
const SAME: f64 = 2e-4;

/// A relaxed arrangement, and which member of the pool it was made from.
pub struct Child {
    pub arrangement: Arrangement,
    pub parent: Option<usize>,
}

/// The best come first.
#[derive(Default)]
pub struct Pool {
    pub members: Vec<Arrangement>,
    capacity: usize,
}

impl Pool {
    /// The score that a newcomer must beat.
    pub fn cutoff(&self) -> f64 {
        self.members
            .last()
            .filter(|_| self.members.len() >= self.capacity)
            .map_or(f64::MAX, |worst| worst.score)
    }

    /// A child only ever replaces its own parent, so that one family can't crowd out the others.
    pub fn take(&mut self, children: impl IntoIterator<Item = Child>, capacity: usize) {
        for Child { arrangement, parent } in children {
            match parent.map(|parent| &mut self.members[parent]) {
                Some(parent) if arrangement.score < parent.score => *parent = arrangement,
                Some(_) => {}
                None => self.members.push(arrangement),
            }
        }
        self.members.sort_by(|a, b| a.score.total_cmp(&b.score));
        self.members.dedup_by(|worse, better| {
            let scale = if better.periodic { better.score } else { better.length() };
            worse.score - better.score < SAME * scale
        });
        self.capacity = capacity;
        self.members.truncate(capacity);
    }
}
