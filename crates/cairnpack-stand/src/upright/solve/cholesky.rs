//! Solves sparse, positive definite systems of 3 x 3 blocks.
//!
//! General sparse solvers spend most of a small stack's time in setting up, and can't use the blocks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat3, DVec3};

use crate::structure::Stop;

/// A pivot that has cancelled to this share of its start is only rounding; its unknown is left at 0.
const LOST: f64 = 1e-15;
/// More entries than this would take gigabytes.
const MAX_ENTRIES: usize = 12_000_000;

pub struct Cholesky {
    /// The nodes in the order in which they are eliminated, and each node's place in it.
    order: Vec<usize>,
    rank: Vec<usize>,
    /// For each place, where its entries start; their rows are later places, in order.
    starts: Vec<usize>,
    rows: Vec<u32>,
    entries: Vec<DMat3>,
    /// Once factorised, the inverses of the factor's own.
    diagonal: Vec<DMat3>,
}

/// The sorted union, without two of its members.
fn merge(a: &[u32], b: &[u32], but: [u32; 2], into: &mut Vec<u32>) {
    into.clear();
    let (mut i, mut j) = (0, 0);
    while i < a.len() || j < b.len() {
        let [x, y] = [a.get(i), b.get(j)].map(|next| next.copied().unwrap_or(u32::MAX));
        (i, j) = (i + usize::from(x <= y), j + usize::from(y <= x));
        if !but.contains(&x.min(y)) {
            into.push(x.min(y));
        }
    }
}

/// The inverse of a matrix's lower triangular root.
fn inverse_root(matrix: DMat3, start: DVec3) -> DMat3 {
    let inverse =
        |pivot: f64, start: f64| if pivot > LOST * start { 1.0 / pivot.sqrt() } else { 0.0 };
    let a = inverse(matrix.x_axis.x, start.x);
    let (yx, zx) = (matrix.x_axis.y * a, matrix.x_axis.z * a);
    let b = inverse(matrix.y_axis.y - yx * yx, start.y);
    let zy = (matrix.y_axis.z - zx * yx) * b;
    let c = inverse(matrix.z_axis.z - zx * zx - zy * zy, start.z);
    let first = DVec3::new(a, -yx * a * b, (zy * yx * b - zx) * a * c);
    DMat3::from_cols(first, DVec3::new(0.0, b, -zy * b * c), DVec3::Z * c)
}

impl Cholesky {
    /// Orders the nodes by least degree. `None` if the factor would be too large.
    pub fn new(count: usize, pairs: impl Iterator<Item = [usize; 2]>, stop: Stop) -> Option<Self> {
        let mut near = vec![Vec::<u32>::new(); count];
        for [a, b] in pairs {
            near[a].push(b as u32);
            near[b].push(a as u32);
        }
        for list in &mut near {
            list.sort_unstable();
            list.dedup();
        }
        let mut pending: BinaryHeap<_> =
            (0..count).map(|node| Reverse((near[node].len(), node))).collect();
        let (mut order, mut rank) = (Vec::with_capacity(count), vec![usize::MAX; count]);
        let (mut starts, mut rows, mut merged) = (vec![0], Vec::new(), Vec::new());
        while let Some(Reverse((degree, node))) = pending.pop() {
            if rank[node] != usize::MAX || degree != near[node].len() {
                continue;
            } else if rows.len() > MAX_ENTRIES || (degree > 100 && stop()) {
                return None;
            }
            rank[node] = order.len();
            order.push(node);
            let own = std::mem::take(&mut near[node]);
            for &other in &own {
                merge(&near[other as usize], &own, [other, node as u32], &mut merged);
                std::mem::swap(&mut near[other as usize], &mut merged);
                pending.push(Reverse((near[other as usize].len(), other as usize)));
            }
            rows.extend(own);
            starts.push(rows.len());
        }
        rows.iter_mut().for_each(|row| *row = rank[*row as usize] as u32);
        starts.windows(2).for_each(|span| rows[span[0]..span[1]].sort_unstable());
        let (entries, diagonal) = (vec![DMat3::ZERO; rows.len()], vec![DMat3::ZERO; count]);
        Some(Self { order, rank, starts, rows, entries, diagonal })
    }

    /// Starts a matrix with a multiple of the identity for each node.
    pub fn reset(&mut self, diagonal: impl Iterator<Item = f64>) {
        self.entries.fill(DMat3::ZERO);
        self.rank
            .iter()
            .zip(diagonal)
            .for_each(|(&place, own)| self.diagonal[place] = DMat3::IDENTITY * own);
    }

    /// Adds a block at the rows of one node and the columns of another, and its mirror image.
    pub fn add(&mut self, nodes: [usize; 2], block: DMat3) {
        let [row, column] = nodes.map(|node| self.rank[node]);
        if row == column {
            return self.diagonal[row] += block;
        }
        let (start, end) = (self.starts[row.min(column)], self.starts[row.min(column) + 1]);
        let place =
            start + self.rows[start..end].partition_point(|&own| (own as usize) < row.max(column));
        self.entries[place] += if row > column { block } else { block.transpose() };
    }

    /// `false` if it was stopped.
    pub fn factorise(&mut self, stop: Stop) -> bool {
        let own = |block: &DMat3| DVec3::new(block.x_axis.x, block.y_axis.y, block.z_axis.z);
        let before: Vec<DVec3> = self.diagonal.iter().map(own).collect();
        for (place, before) in before.into_iter().enumerate() {
            let (start, end) = (self.starts[place], self.starts[place + 1]);
            if end - start > 100 && stop() {
                return false;
            }
            self.diagonal[place] = inverse_root(self.diagonal[place], before);
            let (done, later) = self.entries.split_at_mut(end);
            let (column, rows, root) =
                (&mut done[start..], &self.rows[start..end], self.diagonal[place].transpose());
            column.iter_mut().for_each(|entry| *entry *= root);
            for (i, (&target, entry)) in rows.iter().zip(&*column).enumerate() {
                let (turned, mut at) = (entry.transpose(), self.starts[target as usize]);
                self.diagonal[target as usize] -= *entry * turned;
                for (&row, other) in rows[i + 1..].iter().zip(&column[i + 1..]) {
                    while self.rows[at] != row {
                        at += 1;
                    }
                    later[at - end] -= *other * turned;
                }
            }
        }
        true
    }

    pub fn solve(&self, values: &mut [DVec3]) {
        let column = |place: usize| {
            let span = self.starts[place]..self.starts[place + 1];
            self.rows[span.clone()]
                .iter()
                .map(|&row| self.order[row as usize])
                .zip(&self.entries[span])
        };
        for (place, &node) in self.order.iter().enumerate() {
            let own = self.diagonal[place] * values[node];
            values[node] = own;
            column(place).for_each(|(row, entry)| values[row] -= *entry * own);
        }
        for (place, &node) in self.order.iter().enumerate().rev() {
            let later: DVec3 =
                column(place).map(|(row, entry)| entry.transpose() * values[row]).sum();
            values[node] = self.diagonal[place].transpose() * (values[node] - later);
        }
    }
}
