//! Parallel sums that report their progress, can be stopped, and don't depend on the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use cairnpack_core::Monitor;
use rayon::prelude::*;

/// Items between two looks at the monitor.
const CHUNK: usize = 256;

/// A stretch of the whole job's progress. Once stopped, its sums are partial and worthless.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    monitor: &'a dyn Monitor,
    stopped: &'a AtomicBool,
    from: f64,
    span: f64,
}

impl<'a> Work<'a> {
    pub fn new(monitor: &'a dyn Monitor, stopped: &'a AtomicBool) -> Self {
        Self { monitor, stopped, from: 0.0, span: 1.0 }
    }

    /// The stretch between two fractions of this one.
    pub fn part(self, from: f64, to: f64) -> Self {
        Self { from: self.from + from * self.span, span: (to - from) * self.span, ..self }
    }

    /// Each item with an equal part.
    pub fn shared<T>(
        self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> impl Iterator<Item = (Self, T)> {
        let items = items.into_iter();
        let count = items.len() as f64;
        let part = move |i: usize| self.part(i as f64 / count, (i + 1) as f64 / count);
        items.enumerate().map(move |(i, item)| (part(i), item))
    }

    pub fn is_stopped(self) -> bool {
        self.stopped.load(Relaxed)
    }

    fn chunks(self, count: usize) -> impl ParallelIterator<Item = Range<usize>> {
        let done = AtomicUsize::new(0);
        (0..count.div_ceil(CHUNK)).into_par_iter().filter_map(move |chunk| {
            let fraction = done.fetch_add(CHUNK, Relaxed) as f64 / count as f64;
            if self.monitor.report(self.from + self.span * fraction).is_break() {
                self.stopped.store(true, Relaxed);
            }
            (!self.is_stopped()).then(|| chunk * CHUNK..count.min((chunk + 1) * CHUNK))
        })
    }

    /// The results for fixed chunks of `0..count`, in order; for sums that round.
    pub fn map<T: Send>(self, count: usize, each: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
        self.chunks(count).map(&each).collect()
    }

    /// Adds every index of `0..count` to a tally. Threads merge in any order, so the tally must
    /// hold whole numbers.
    pub fn tally<T: Tally>(self, count: usize, empty: &T, add: impl Fn(&mut T, usize) + Sync) -> T {
        let add_chunk = |mut tally: T, chunk: Range<usize>| {
            chunk.for_each(|index| add(&mut tally, index));
            tally
        };
        let parts = self.chunks(count).fold(|| empty.clone(), add_chunk);
        let merged = parts.reduce_with(|mut sum, part| {
            sum.merge(&part);
            sum
        });
        merged.unwrap_or_else(|| empty.clone())
    }
}

/// Counts that can be added exactly.
pub trait Tally: Clone + Default + Send + Sync {
    fn merge(&mut self, other: &Self);
}

impl Tally for u64 {
    fn merge(&mut self, other: &Self) {
        *self += other;
    }
}

impl Tally for i64 {
    fn merge(&mut self, other: &Self) {
        *self += other;
    }
}

impl<A: Tally, B: Tally> Tally for (A, B) {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
        self.1.merge(&other.1);
    }
}

impl<T: Tally> Tally for Vec<T> {
    fn merge(&mut self, other: &Self) {
        self.resize(self.len().max(other.len()), T::default());
        self.iter_mut().zip(other).for_each(|(own, other)| own.merge(other));
    }
}
