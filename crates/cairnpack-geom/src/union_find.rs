//! Groups of things that are linked, directly or through others.

/// Disjoint sets over `0..count`.
#[derive(Clone, Debug, Default)]
pub struct UnionFind(Vec<usize>);

impl UnionFind {
    /// Every item in a group of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// Adds an item in a group of its own, and returns it.
    pub fn push(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    /// The lowest item in the group of `item`.
    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Puts two items in one group.
    pub fn link(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// The items of each group, in order of their lowest.
    pub fn groups(mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.0.len()];
        for item in 0..self.0.len() {
            groups[self.find(item)].push(item);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}
