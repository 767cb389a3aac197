//! Moves overlapping parts, one at a time, to where they overlap least. Overlaps that persist weigh ever more.

use cairnpack_core::budget::Budget;
use cairnpack_core::random::Random;
use cairnpack_geom::Bounds;
use glam::DVec3;

use super::board::{Board, Spot};
use super::links::Links;
use super::no_fit::Figures;
use crate::problem::Problem;

/// Places that are sampled for a part anywhere in the room, and how many of the best are followed up.
const SAMPLES: usize = 48;
const FOLLOWED: usize = 2;
/// So many rounds without less overlap end an attempt.
const PATIENCE: usize = 120;
/// The share of the effort in which the lid comes down in large steps.
const EXPLORING: f64 = 0.85;
/// So many samples count as an iteration.
const SAMPLES_PER_ITERATION: u64 = 1000;

pub struct Separator<'a> {
    problem: &'a Problem<'a>,
    budget: Budget<'a>,
    pub random: Random,
    pub iterations: u64,
    samples: u64,
    /// For each pair, row by row.
    weights: Vec<f64>,
    links: Links<'a>,
    /// Of a usual part.
    length: f64,
}

impl<'a> Separator<'a> {
    pub fn new(problem: &'a Problem<'a>, budget: Budget<'a>, random: Random) -> Self {
        let length = problem.parts.iter().map(|part| part.solid.length).sum::<f64>()
            / problem.parts.len() as f64;
        Self {
            problem,
            budget,
            random,
            iterations: 0,
            samples: 0,
            weights: Vec::new(),
            links: Links::new(problem),
            length,
        }
    }

    fn spent(&self) -> f64 {
        self.budget.spent(
            (self.iterations + self.samples / SAMPLES_PER_ITERATION) * self.budget.lanes() as u64,
        )
    }

    pub fn is_spent(&self) -> bool {
        self.spent() >= 1.0
    }

    /// The lowest board that is found, if any is lower than this one.
    pub fn lower(&mut self, start: Board, figures: &mut Figures, least: f64) -> Option<Board> {
        let (floor, mut best, mut is_better) = (start.floor(), start, false);
        let (mut share, mut stuck): (f64, Option<(f64, Board)>) = (0.03, None);
        while !self.is_spent() && best.height - floor > least * (1.0 + 1e-6) {
            let is_exploring = self.spent() < EXPLORING;
            let mut board = match &stuck {
                Some((_, board)) if is_exploring && self.random.unit() < 0.9 => {
                    self.shaken(board.clone(), figures)
                }
                _ => {
                    stuck = None;
                    let share = if is_exploring {
                        share
                    } else {
                        0.004 * self.random.unit().powi(3) + 1e-5
                    };
                    self.squeezed(
                        &best,
                        figures,
                        floor + least.max((best.height - floor) * (1.0 - share)),
                    )
                }
            };
            match self.separate(&mut board, figures) {
                Ok(()) => {
                    board.height = board
                        .boxes(figures, 0.0)
                        .iter()
                        .map(|own| own.high.z)
                        .fold(floor, f64::max);
                    self.budget.tell(board.height);
                    (best, is_better, stuck) = (board, true, None);
                }
                Err(_) if share > 0.006 => share /= 2.0,
                Err(energy) if stuck.as_ref().is_none_or(|own| energy < 2.0 * own.0) => {
                    stuck = Some((energy, board))
                }
                Err(_) => {}
            }
        }
        is_better.then_some(best)
    }

    /// The board with one more part, if room is found for it.
    pub fn insert(
        &mut self,
        mut board: Board,
        part: usize,
        figures: &mut Figures,
    ) -> Option<Board> {
        self.iterations += 1;
        let spot = self.anywhere(&board, figures, part)?;
        board.spots.push(spot);
        self.separate(&mut board, figures).ok().map(|()| board)
    }

    /// With the lid at a height, and all that is above a random level moved down with it.
    fn squeezed(&mut self, board: &Board, figures: &Figures, height: f64) -> Board {
        let (level, mut lower) = (self.random.between(board.floor(), board.height), board.clone());
        lower.height = height;
        for i in 0..lower.spots.len() {
            let Spot { figure, at } = lower.spots[i];
            let at = at - DVec3::Z * if at.z > level { board.height - height } else { 0.0 };
            lower.spots[i] = self
                .held(&lower, figures, Spot { figure, at })
                .or_else(|| self.anywhere(&lower, figures, figures.all[figure].part))
                .unwrap_or(lower.spots[i]);
        }
        lower
    }

    /// With two unlike parts swapped, which leaves the hollow that the search was in.
    fn shaken(&mut self, mut board: Board, figures: &Figures) -> Board {
        let count = board.spots.len();
        let pairs = (0..20).map(|_| [0; 2].map(|_| self.random.index(count))).collect::<Vec<_>>();
        let size =
            |i: usize| self.problem.parts[figures.all[board.spots[i].figure].part].solid.volume;
        let unlike = pairs
            .into_iter()
            .filter(|&[i, j]| board.spots[i].figure != board.spots[j].figure)
            .take(3);
        if let Some([i, j]) =
            unlike.max_by(|a, b| size(a[0]).min(size(a[1])).total_cmp(&size(b[0]).min(size(b[1]))))
        {
            let [a, b] = [board.spots[i], board.spots[j]];
            for (own, spot) in [(i, Spot { at: b.at, ..a }), (j, Spot { at: a.at, ..b })] {
                board.spots[own] = self.held(&board, figures, spot).unwrap_or(board.spots[own]);
            }
        }
        board
    }

    /// The nearest spot within the room, if the figure fits that.
    fn held(&self, board: &Board, figures: &Figures, spot: Spot) -> Option<Spot> {
        let range = board.range(figures, spot.figure);
        (range.size().min_element() >= -self.problem.slack)
            .then(|| Spot { at: spot.at.min(range.high).max(range.low), ..spot })
    }

    fn anywhere(&mut self, board: &Board, figures: &Figures, part: usize) -> Option<Spot> {
        let (choices, first) =
            (&figures.choices[part], self.random.index(figures.choices[part].len()));
        let shares = DVec3::new(self.random.unit(), self.random.unit(), self.random.unit());
        (0..choices.len()).map(|k| choices[(first + k) % choices.len()]).find_map(|figure| {
            // Some samples land beyond a wall, and so against it, where good places often are.
            let range = board.range(figures, figure).padded(0.1 * self.length);
            self.held(board, figures, Spot { figure, at: range.low + shares * range.size() })
        })
    }

    /// Ends with no overlap, or with the least that was found.
    fn separate(&mut self, board: &mut Board, figures: &mut Figures) -> Result<(), f64> {
        let (count, &Problem { clearance, slack, .. }) = (board.spots.len(), self.problem);
        if board
            .spots
            .iter()
            .any(|&spot| self.held(board, figures, spot).is_none_or(|own| own.at != spot.at))
        {
            self.iterations += 1;
            return Err(f64::MAX);
        }
        let limits = [clearance, 0.05 * self.length, slack];
        let (mut best, mut idle) = ((f64::MAX, board.clone()), 0);
        self.weights = vec![1.0; count * count];
        while idle < PATIENCE && !self.is_spent() {
            let steps = board.relax(figures, |[i, j]| self.weights[i * count + j], 6, limits);
            let mut clashes = board.clashes(figures, clearance);
            let mut energy: f64 = clashes.iter().map(|own| own.energy).sum();
            self.samples += (steps * count) as u64;
            idle += 1;
            if energy < 3.0 * best.0 {
                let mut eased = board.clone();
                self.samples += (eased.relax(figures, |_| 1.0, 600, limits) * count) as u64;
                let left = eased.clashes(figures, clearance);
                let eased_energy = left.iter().map(|own| own.energy).sum();
                if left.iter().all(|own| own.depth <= slack) {
                    *board = eased;
                    let Some(linked) = self.links.find(board, figures) else { return Ok(()) };
                    let part = figures.all[board.spots[linked].figure].part;
                    board.spots[linked] =
                        self.anywhere(board, figures, part).unwrap_or(board.spots[linked]);
                    continue;
                } else if eased_energy < best.0 {
                    idle = if eased_energy < 0.98 * best.0 { 0 } else { idle };
                    (best, clashes, energy) = ((eased_energy, eased.clone()), left, eased_energy);
                    *board = eased;
                }
            }
            self.weights.iter_mut().for_each(|own| *own = (*own * 0.95).max(1.0));
            let deepest = clashes.iter().map(|own| own.depth).fold(0.0, f64::max);
            let mut moving = Vec::new();
            for clash in clashes.iter().filter(|own| own.depth > slack && energy > 0.0) {
                let [i, j] = clash.pair;
                let weight = (self.weights[i * count + j] * (1.2 + 0.8 * clash.depth / deepest)
                    / 0.95)
                    .min(1e12);
                (self.weights[i * count + j], self.weights[j * count + i]) = (weight, weight);
                moving.extend(clash.pair.into_iter().filter(|_| clash.depth > 0.05 * deepest));
            }
            moving.sort_unstable();
            moving.dedup();
            let mut boxes = board.boxes(figures, clearance);
            while !moving.is_empty() {
                let own = moving.swap_remove(self.random.index(moving.len()));
                board.spots[own] = self.best_spot(board, figures, &boxes, own);
                boxes[own] = board.spots[own].bounds(figures, clearance);
            }
        }
        *board = best.1;
        Err(best.0)
    }

    /// The weighted overlap of a part in a spot, unless it is above `most`; and the push on it.
    fn cost(
        &mut self,
        board: &Board,
        figures: &mut Figures,
        boxes: &[Bounds],
        own: usize,
        spot: Spot,
        most: f64,
    ) -> (f64, DVec3) {
        let (bounds, weights) =
            (spot.bounds(figures, self.problem.clearance), &self.weights[own * boxes.len()..]);
        let (mut cost, mut push, mut stiffness) = (0.0, DVec3::ZERO, 1e-9);
        self.samples += 1;
        for (i, other) in
            board.spots.iter().enumerate().filter(|&(i, _)| boxes[i].meets(bounds) && i != own)
        {
            figures.overlaps(other.figure, spot.figure, spot.at - other.at, |depth, way| {
                cost += weights[i] * depth * (depth + 0.1 * self.length);
                (push, stiffness) = (push + way * weights[i] * depth, stiffness + weights[i]);
            });
            if cost > most {
                break;
            }
        }
        (cost, push / stiffness)
    }

    fn best_spot(
        &mut self,
        board: &Board,
        figures: &mut Figures,
        boxes: &[Bounds],
        own: usize,
    ) -> Spot {
        let (here, part) = (board.spots[own], figures.all[board.spots[own].figure].part);
        let (cost, push) = self.cost(board, figures, boxes, own, here, f64::MAX);
        if cost == 0.0 {
            return here;
        }
        let mut leads = [(f64::MAX, DVec3::ZERO, here); FOLLOWED];
        for k in 0..SAMPLES {
            let Some(mut spot) = self.anywhere(board, figures, part) else { continue };
            if k % 3 == 0 {
                let jitter =
                    DVec3::new(self.random.unit(), self.random.unit(), self.random.unit()) - 0.5;
                let near = Spot {
                    at: here.at
                        + jitter * figures.all[here.figure].bounds.size() * self.random.unit(),
                    ..spot
                };
                spot = self.held(board, figures, near).unwrap_or(spot);
            }
            let (cost, push) = self.cost(board, figures, boxes, own, spot, leads[FOLLOWED - 1].0);
            if cost < leads[FOLLOWED - 1].0 {
                leads[FOLLOWED - 1] = (cost, push, spot);
                leads.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let mut best = (cost, here);
        for (mut cost, mut push, mut spot) in [(cost, push, here)].into_iter().chain(leads) {
            let mut stride = 2.0;
            for _ in 0..10 {
                let Some(next) = self
                    .held(board, figures, Spot { at: spot.at + push * stride, ..spot })
                    .filter(|_| cost > 0.0 && stride > 0.4)
                else {
                    break;
                };
                let found = self.cost(board, figures, boxes, own, next, cost);
                if found.0 < cost {
                    stride *= if found.0 < 0.98 * cost { 1.3 } else { 0.5 };
                    (cost, push, spot) = (found.0, found.1, next);
                } else {
                    stride /= 2.5;
                }
            }
            if cost < best.0 {
                best = (cost, spot);
            }
        }
        best.1
    }
}
