//! What every stage of a mixed search shares: the parts, their orientations and the stock.

use std::f64::consts::TAU;
use std::sync::{Arc, OnceLock};

use cairnpack_core::random::Random;
use glam::DVec2;
use rayon::prelude::*;

use super::orientation::{Orientation, Rect};
use crate::problem::Problem;
use crate::stock::Sheets;

/// A part that fits at no aligned angle is tried at so many in a whole turn.
const SLANTS: usize = 7200;
/// The orientations that are kept for each item: no more than its share of the first, if that is over
/// the second.
const KEPT_STANCES: [usize; 2] = [8000, 4];
/// The share of the angles of a freely turning part that are drawn at random.
const UNALIGNED: f64 = 0.25;

/// A way for an item to lie within a sheet's bounds.
pub struct Way {
    pub kind: usize,
    pub angle: f64,
    pub size: DVec2,
    orientation: OnceLock<Arc<Orientation>>,
}

pub struct Workshop<'a> {
    pub problem: &'a Problem,
    pub sheets: Sheets,
    /// For each item, the likeliest first; none if it is too large.
    pub ways: Vec<Vec<Way>>,
    /// What a remnant lacks.
    pub gaps: Vec<Orientation>,
    vectors: pulp::Arch,
}

fn ways_of(problem: &Problem, item: usize, room: DVec2) -> Vec<Way> {
    let way = |kind: usize, angle: f64| {
        let size = problem.parts[kind].size(angle);
        let fits = size.cmple(room + problem.touching).all();
        fits.then(|| Way { kind, angle, size, orientation: OnceLock::new() })
    };
    let kinds = problem.items[item].kinds.clone();
    let ranks = 0..kinds.clone().map(|kind| problem.kinds[kind].aligned.len()).max().unwrap_or(0);
    let aligned = ranks.flat_map(|rank| {
        kinds.clone().filter_map(move |kind| way(kind, *problem.kinds[kind].aligned.get(rank)?))
    });
    let mut ways: Vec<Way> = aligned.collect();
    if ways.is_empty() && problem.turns_freely(kinds.start) {
        let slants = (0..SLANTS).map(|step| TAU * step as f64 / SLANTS as f64);
        ways.extend(
            slants.flat_map(|angle| kinds.clone().filter_map(move |kind| way(kind, angle))),
        );
    }
    ways
}

impl<'a> Workshop<'a> {
    pub fn new(problem: &'a Problem, sheets: Sheets) -> Self {
        let items = (0..problem.items.len()).into_par_iter();
        Self {
            problem,
            ways: items.map(|item| ways_of(problem, item, sheets.size)).collect(),
            gaps: sheets
                .gaps
                .iter()
                .map(|gap| Orientation::new(gap, usize::MAX, 0.0, 1.0))
                .collect(),
            sheets,
            vectors: pulp::Arch::new(),
        }
    }

    /// Runs what is inlined into `work` with the widest vectors of this CPU, which change no result.
    #[inline(always)]
    pub fn vectorised<T>(&self, work: impl FnMut() -> T) -> T {
        // pulp's own way to call a closure goes through a function that isn't inlined.
        struct Inlined<F>(F);
        impl<T, F: FnMut() -> T> pulp::WithSimd for Inlined<F> {
            type Output = T;

            #[inline(always)]
            fn with_simd<S: pulp::Simd>(mut self, _: S) -> T {
                (self.0)()
            }
        }
        self.vectors.dispatch(Inlined(work))
    }

    pub fn item_of(&self, orientation: &Orientation) -> usize {
        self.problem.kinds[orientation.kind].item
    }

    pub fn area_of(&self, orientation: &Orientation) -> f64 {
        self.problem.items[self.item_of(orientation)].area
    }

    pub fn turned(&self, kind: usize, angle: f64) -> Arc<Orientation> {
        let item = &self.problem.items[self.problem.kinds[kind].item];
        Arc::new(Orientation::new(
            &self.problem.parts[kind],
            kind,
            angle,
            item.hull_area.sqrt().sqrt(),
        ))
    }

    /// The orientation of one of an item's ways.
    pub fn orientation(&self, item: usize, rank: usize) -> Arc<Orientation> {
        let way = &self.ways[item][rank];
        let new = || self.turned(way.kind, way.angle);
        let kept = (KEPT_STANCES[0] / self.ways.len()).max(KEPT_STANCES[1]);
        if rank < kept { way.orientation.get_or_init(new).clone() } else { new() }
    }

    /// An allowed orientation of an item that has a way to lie.
    pub fn any_stance(&self, item: usize, random: &mut Random) -> Arc<Orientation> {
        let (ways, rank) = (&self.ways[item], random.unit());
        if !self.problem.turns_freely(ways[0].kind) {
            self.orientation(item, (rank * ways.len() as f64) as usize)
        } else if random.unit() < UNALIGNED {
            self.turned(ways[random.index(ways.len())].kind, TAU * rank)
        } else {
            self.orientation(item, (rank * rank * ways.len() as f64) as usize)
        }
    }

    /// Where an orientation's centre may be on a sheet of which nothing beyond `length` is used.
    #[inline]
    pub fn room(&self, orientation: &Orientation, sheet: usize, length: f64) -> Option<Rect> {
        let low = DVec2::X * self.sheets.start(sheet) - orientation.bounds.low;
        let far = DVec2::new(self.sheets.end(sheet).min(length), self.sheets.size.y);
        let high = far - orientation.bounds.high;
        (high - low)
            .cmpge(DVec2::splat(-self.problem.touching))
            .all()
            .then(|| Rect { low, high: high.max(low) })
    }
}
