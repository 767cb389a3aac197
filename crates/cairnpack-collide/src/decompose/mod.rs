//! Convex pieces that together enclose a mesh.
//!
//! The solid is cut by planes, the worst piece first, and each piece is replaced by its hull.
//! Pieces therefore only ever add to the part: bodies whose pieces are apart can't overlap. The
//! error is the greatest distance from the pieces' surface to the true solid, so a bore that is
//! wider than twice the error stays open.

mod cell;
mod cut;
mod proud;
#[cfg(test)]
mod tests;
mod volume;

use std::collections::BTreeSet;

use cairnpack_geom::MeshTree;
use cairnpack_geom::hull::hull;
use cairnpack_geom::mesh::Mesh;
use glam::DVec3;
use rayon::prelude::*;

use cell::Cell;

pub use volume::union_volume;

/// Contacts cost up to the square of this.
const MAX_PIECES: usize = 96;
/// Cuts are undone if all of them together lower the error by less than this factor. That happens
/// on fine, even detail, such as a thread.
const WORTHWHILE_GAIN: f64 = 1.25;

/// An error this many times the target is accepted if it needs under half as many cuts.
const FRUGAL_EXCESS: f64 = 1.5;
/// After this many cuts that hardly lowered a piece's error, the next goes through its worst point.
const MAX_STALLS: usize = 2;
/// Two pieces are joined only if that adds less than this share to them, so that pieces don't grow
/// through each other.
const MAX_MERGE_WASTE: f64 = 0.15;

/// The hulls that stand in for a solid.
pub struct Decomposition {
    pub hulls: Vec<Mesh>,
    /// The greatest distance found from a hull's surface to the solid.
    pub error: f64,
}

#[derive(Clone)]
struct Piece {
    hull: Mesh,
    error: f64,
    /// Where the error is greatest.
    worst: DVec3,
}

/// Aims for an error of `target`. Each hull may fall short of its points by `tolerance`.
pub fn decompose(mesh: &Mesh, target: f64, tolerance: f64) -> Decomposition {
    let solid = MeshTree::new(mesh.clone());
    let piece_of = |points: &[DVec3], give_up: f64| {
        let hull = hull(points, tolerance)?;
        let (error, worst) = proud::farthest_outside(&solid, &hull, target, give_up);
        Some(Piece { hull, error, worst })
    };
    let fill = |cell: Cell| Some((piece_of(&cell.points(&solid), f64::MAX)?, cell));

    let mut parts: Vec<(Piece, Cell)> = fill(Cell::whole(mesh)).into_iter().collect();
    let mut stages: Vec<(f64, Vec<Piece>)> = Vec::new();
    loop {
        parts.sort_by(|a, b| a.0.error.total_cmp(&b.0.error));
        let pieces = parts.iter().map(|part| part.0.clone()).collect();
        let Some((piece, cell)) = parts.pop() else { break };
        stages.push((piece.error, pieces));
        if piece.error <= target || stages.len() >= MAX_PIECES {
            break;
        }
        let stalled = cell.stalls >= MAX_STALLS;
        let Some(plane) = cut::best(&cell, piece.worst, solid.nearest_point(piece.worst), stalled)
        else {
            break;
        };
        parts.par_extend(cell.split(plane).into_par_iter().filter_map(fill).map(
            |(half, mut side)| {
                side.stalls = if half.error > 0.9 * piece.error { cell.stalls + 1 } else { 0 };
                (half, side)
            },
        ));
    }

    let least = stages.iter().map(|stage| stage.0).fold(f64::MAX, f64::min);
    let first_within = |error: f64| stages.iter().position(|stage| stage.0 <= error).unwrap_or(0);
    let thorough = first_within(if least <= target { target } else { least * WORTHWHILE_GAIN });
    let frugal = first_within(FRUGAL_EXCESS * target);
    let nearly = stages.get(frugal).is_some_and(|stage| stage.0 <= FRUGAL_EXCESS * target);
    let chosen = if nearly && 2 * frugal < thorough { frugal } else { thorough };
    let (error, pieces) = stages.into_iter().nth(chosen).unwrap_or_default();
    let allowed = error.max(target);
    let pieces = merge(pieces, |points| piece_of(points, allowed).filter(|p| p.error <= allowed));
    Decomposition {
        error: pieces.iter().map(|piece| piece.error).fold(0.0, f64::max),
        hulls: pieces.into_iter().map(|piece| piece.hull).collect(),
    }
}

/// Joins touching pieces wherever `joined` accepts their points as one, the least waste first.
fn merge(pieces: Vec<Piece>, joined: impl Fn(&[DVec3]) -> Option<Piece> + Sync) -> Vec<Piece> {
    let mut alive: BTreeSet<usize> = (0..pieces.len()).collect();
    let mut all = pieces;
    let mut offers: Vec<(f64, [usize; 2], Piece)> = Vec::new();
    let mut untried = 0..all.len();
    loop {
        let pairs = untried.flat_map(|j| alive.range(..j).map(move |&i| [i, j]));
        offers.par_extend(pairs.collect::<Vec<_>>().into_par_iter().filter_map(|pair| {
            let [a, b] = pair.map(|i| &all[i].hull);
            let touching = a.bounds().padded(1e-3).meets(b.bounds());
            let both = touching.then(|| joined(&[&a.vertices[..], &b.vertices].concat()))??;
            let apart = a.volume() + b.volume();
            let waste = both.hull.volume() - apart;
            (waste <= MAX_MERGE_WASTE * apart).then_some((waste, pair, both))
        }));
        offers.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((_, pair, both)) = offers.pop() else { break };
        offers.retain(|offer| !offer.1.iter().any(|i| pair.contains(i)));
        alive.retain(|i| !pair.contains(i));
        alive.insert(all.len());
        untried = all.len()..all.len() + 1;
        all.push(both);
    }
    alive.into_iter().map(|i| all[i].clone()).collect()
}
