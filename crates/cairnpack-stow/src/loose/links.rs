//! Finds parts that hang in each other like the links of a chain.

use glam::{DMat3, DQuat, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::board::Board;
use super::no_fit::Figures;
use crate::problem::Problem;
use crate::shape::{Lowering, Relief, Side};

pub struct Links<'a> {
    problem: &'a Problem<'a>,
    /// For each part, whether a hole goes through it.
    has_loop: Vec<bool>,
    /// The top and the bottom of a figure, with one of the axes up.
    reliefs: FxHashMap<(usize, usize), [Relief; 2]>,
}

impl<'a> Links<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        // By Euler's formula, a closed surface without a handle has half as many faces as corners, less 4.
        let has_loop = |mesh: &cairnpack_geom::mesh::Mesh| {
            2 * mesh.vertices.len() < mesh.triangles.len() + 4 * mesh.shells().len()
        };
        Self {
            problem,
            has_loop: problem.parts.iter().map(|part| has_loop(&part.solid.mesh)).collect(),
            reliefs: FxHashMap::default(),
        }
    }

    /// One of two parts with loops that no straight pull takes apart.
    pub fn find(&mut self, board: &Board, figures: &Figures) -> Option<usize> {
        let mut pairs = board.near_pairs(figures, 0.0);
        pairs.retain(|pair| {
            pair.iter().all(|&i| self.has_loop[figures.all[board.spots[i].figure].part])
        });
        let ways = [DVec3::Z, DVec3::X, DVec3::Y].into_iter();
        let slants = (0..3).flat_map(|axis| {
            [1.0, -1.0]
                .map(|sign| (DVec3::AXES[axis] + DVec3::AXES[(axis + 1) % 3] * sign).normalize())
        });
        let turns: Vec<DQuat> =
            ways.chain(slants).map(|way| DQuat::from_rotation_arc(way, DVec3::Z)).collect();
        let mut comes_apart = |pair: [usize; 2], way: usize| {
            let [a, b] = pair.map(|i| board.spots[i]);
            for figure in [a.figure, b.figure] {
                let (own, solid) =
                    (&figures.all[figure], &self.problem.parts[figures.all[figure].part].solid);
                let turn = DMat3::from_quat(turns[way] * own.turn);
                let relief = |side| {
                    Relief::new(
                        solid.mesh.faces().map(|face| face.map(|corner| turn * corner)),
                        side,
                        0.0,
                    )
                };
                self.reliefs
                    .entry((figure, way))
                    .or_insert_with(|| [Side::Top, Side::Bottom].map(relief));
            }
            [(a, b), (b, a)].into_iter().any(|(lower, upper)| {
                let (offset, slack) =
                    (turns[way] * (upper.at - lower.at), 2.0 * self.problem.slack);
                let (top, bottom) = (
                    &self.reliefs[&(lower.figure, way)][0],
                    &self.reliefs[&(upper.figure, way)][1],
                );
                Lowering { top, bottom, offset: offset.xy(), clearance: 0.0, slack }
                    .rise(offset.z + 100.0 * slack)
                    .is_none()
            })
        };
        pairs
            .into_iter()
            .find(|&pair| !(0..turns.len()).any(|way| comes_apart(pair, way)))
            .map(|pair| pair[0])
    }
}
