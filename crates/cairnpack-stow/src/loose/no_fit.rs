//! How deep two turned parts overlap. For each pair of convex pieces, the offsets at which they do are
//! a convex polytope, which is made once.

use cairnpack_geom::Bounds;
use glam::{DMat3, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::pieces::Piece;
use crate::problem::Problem;

/// Any of the true planes enclose a polytope, so for fine pieces some are left out.
const MOST_NORMALS: usize = 48;
const MOST_EDGES: usize = 60;
/// All polytopes are dropped when they have so many planes.
const MOST_PLANES: usize = 1 << 22;

/// A part with its turn.
pub struct Figure {
    pub part: usize,
    pub turn: DQuat,
    pub bounds: Bounds,
    /// Of all figures' pieces.
    pieces: std::ops::Range<usize>,
}

pub struct Figures<'a> {
    pub all: Vec<Figure>,
    /// For each part, the figures that it may take.
    pub choices: Vec<Vec<usize>>,
    problem: &'a Problem<'a>,
    covers: Vec<&'a [Piece]>,
    pieces: Vec<Piece>,
    boxes: Vec<Bounds>,
    /// Where in `planes` the polytope of a pair of pieces is.
    polytopes: FxHashMap<u64, [u32; 2]>,
    planes: Vec<(DVec3, f64)>,
}

impl<'a> Figures<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        parts: impl Iterator<Item = (&'a [Piece], &'a [DQuat])>,
    ) -> Self {
        let (covers, turns): (Vec<_>, Vec<_>) = parts.unzip();
        let (all, choices, pieces, boxes, polytopes, planes) = Default::default();
        let mut figures = Self { all, choices, problem, covers, pieces, boxes, polytopes, planes };
        for (part, turns) in turns.into_iter().enumerate() {
            let choices = turns.iter().map(|&turn| figures.of(part, turn)).collect();
            figures.choices.push(choices);
        }
        figures
    }

    /// The number of a turned part's figure.
    pub fn of(&mut self, part: usize, turn: DQuat) -> usize {
        if let Some(known) = self
            .all
            .iter()
            .position(|own| own.part == part && own.turn.dot(turn).abs() > 1.0 - 1e-15)
        {
            return known;
        }
        let (first, matrix) = (self.pieces.len(), DMat3::from_quat(turn));
        for Piece { corners, normals, edges } in self.covers[part] {
            let corners: Vec<DVec3> = corners.iter().map(|&own| matrix * own).collect();
            self.boxes
                .push(Bounds::of(corners.iter().copied()).padded(self.problem.clearance / 2.0));
            self.pieces.push(Piece {
                normals: normals.iter().take(MOST_NORMALS).map(|&own| matrix * own).collect(),
                edges: edges
                    .iter()
                    .filter(|_| edges.len() <= MOST_EDGES)
                    .map(|pair| pair.map(|own| matrix * own))
                    .collect(),
                corners,
            });
        }
        let bounds = self.problem.parts[part].solid.bounds(turn);
        self.all.push(Figure { part, turn, bounds, pieces: first..self.pieces.len() });
        self.all.len() - 1
    }

    fn polytope(&mut self, i: usize, j: usize) -> &[(DVec3, f64)] {
        let key = (i as u64) << 32 | j as u64;
        let [from, to] = self.polytopes.get(&key).copied().unwrap_or_else(|| self.make(key, i, j));
        &self.planes[from as usize..to as usize]
    }

    #[cold]
    fn make(&mut self, key: u64, i: usize, j: usize) -> [u32; 2] {
        if self.planes.len() > MOST_PLANES {
            self.planes.clear();
            self.polytopes.clear();
        }
        let (one, other, from) = (&self.pieces[i], &self.pieces[j], self.planes.len());
        let mut normals: Vec<DVec3> =
            one.normals.iter().copied().chain(other.normals.iter().map(|own| -own)).collect();
        // Two edges make a face where their arcs of normals cross.
        for &[a, b] in &one.edges {
            let across = b.cross(a);
            for [c, d] in other.edges.iter().map(|pair| pair.map(|own| -own)) {
                let (sides, along) = ([c.dot(across), d.dot(across)], d.cross(c));
                if sides[0] * sides[1] < 0.0
                    && a.dot(along) * b.dot(along) < 0.0
                    && sides[0] * b.dot(along) > 0.0
                {
                    normals.extend(
                        across
                            .cross(along)
                            .try_normalize()
                            .map(|own| own * own.dot(a + b).signum()),
                    );
                }
            }
        }
        normals.extend(
            DVec3::AXES
                .iter()
                .flat_map(|&axis| [axis, -axis])
                .filter(|_| one.edges.is_empty() || other.edges.is_empty()),
        );
        let reach = |piece: &Piece, way: DVec3| {
            piece.corners.iter().map(|own| own.dot(way)).fold(f64::MIN, f64::max)
        };
        for normal in normals {
            if self.planes[from..].iter().all(|known| known.0.distance_squared(normal) > 1e-16) {
                self.planes.push((
                    normal,
                    reach(one, normal) + reach(other, -normal) + self.problem.clearance,
                ));
            }
        }
        // The nearest planes are the likeliest to show that the two are apart.
        let middle = self.boxes[i].centre() - self.boxes[j].centre();
        self.planes[from..]
            .sort_by(|a, b| (a.1 - a.0.dot(middle)).total_cmp(&(b.1 - b.0.dot(middle))));
        let range = [from as u32, self.planes.len() as u32];
        self.polytopes.insert(key, range);
        range
    }

    /// Tells of each overlap of pieces, if the second figure is at an offset from the first: its
    /// depth, and the way that the second must go.
    #[inline]
    pub fn overlaps(
        &mut self,
        first: usize,
        second: usize,
        offset: DVec3,
        mut tell: impl FnMut(f64, DVec3),
    ) {
        let (first, second, offset, sign) = if first <= second {
            (first, second, offset, 1.0)
        } else {
            (second, first, -offset, -1.0)
        };
        let whole = self.all[second].bounds.padded(self.problem.clearance / 2.0);
        let are_apart = |a: &Bounds, b: &Bounds| {
            (b.low + offset).cmpge(a.high).any() || (b.high + offset).cmple(a.low).any()
        };
        for i in self.all[first].pieces.clone() {
            if are_apart(&self.boxes[i], &whole) {
                continue;
            }
            for j in self.all[second].pieces.clone() {
                if are_apart(&self.boxes[i], &self.boxes[j]) {
                    continue;
                }
                let mut least = (f64::MAX, DVec3::ZERO);
                for &(normal, reach) in self.polytope(i, j) {
                    let depth = reach - normal.dot(offset);
                    if depth < least.0 {
                        least = (depth, normal);
                        if depth <= 0.0 {
                            break;
                        }
                    }
                }
                if least.0 > 0.0 {
                    tell(least.0, least.1 * sign);
                }
            }
        }
    }
}
