//! Passes loads down from the top, which settles most stacks in one pass.

use std::collections::BTreeMap;

use cairnpack_geom::polygon;
use glam::{DMat3, DVec2, DVec3};

use crate::upright::check::Forces;
use crate::upright::exact::simplest_near;
use crate::upright::stack::{Push, Rise, Shrunk, push};

/// As shares of the reach: how near to an edge a load is taken to be on it, and how far from the edges
/// shared loads are kept, so that rounding can't push them off.
const ON_EDGE: f64 = 1e-13;
const INSET: f64 = 1e-8;
/// How readily a corner takes a load if the block below has no support under it.
const OVERHANGING: f64 = 0.02;
const MAX_TRIES: usize = 8;

pub enum Descent {
    Held(Forces),
    Falls(Vec<Rise>),
    /// Some load was shared badly, or blocks interlock.
    Stuck,
}

#[derive(Clone, Copy)]
struct Load {
    push: Push,
    /// Whether no choice went into it.
    is_sure: bool,
}

struct Descender<'a> {
    shrunk: Shrunk<'a>,
    forces: Forces,
    /// Of the present block: each corner, its arm about the load, and how readily it takes a share.
    springs: Vec<(usize, DVec3, f64)>,
}

/// How far a point lies inside the edge that it is most outside of, and the rise that hinges there.
fn worst_edge(edges: impl Iterator<Item = (DVec2, DVec2)>, point: DVec2) -> (f64, Rise) {
    edges.fold((f64::MAX, Rise::ZERO), |worst, (corner, normal)| {
        let normal = normal / normal.abs().max_element();
        let inside = normal.dot(point - corner);
        if inside < worst.0 { (inside, normal.extend(-normal.dot(corner))) } else { worst }
    })
}

impl Descender<'_> {
    /// A block and all that rests on it, moving as one.
    fn toppling(&self, block: usize, rise: Rise) -> Descent {
        let (Shrunk { stack, links, .. }, mut pending) = (self.shrunk, vec![block]);
        let mut rises = vec![Rise::ZERO; stack.weights.len()];
        while let Some(block) = pending.pop() {
            rises[block] = rise;
            pending.extend(links.above(block).map(|i| stack.supports[i].upper));
        }
        Descent::Falls(rises)
    }

    /// Shares a load among the corners below a block as springs would that can't pull.
    fn share(&mut self, block: usize, load: Push) -> bool {
        let (Shrunk { stack, links, steps, .. }, at) = (self.shrunk, load.truncate() / load.z);
        self.springs.clear();
        for support in links.below(block).map(|i| &stack.supports[i]) {
            let (mut low, mut high) = (DVec2::MAX, DVec2::MIN);
            if support.lower < stack.weights.len() {
                let corners =
                    links.below(support.lower).flat_map(|i| stack.supports[i].corners.clone());
                corners
                    .map(|c| stack.corners[c].at)
                    .for_each(|p| (low, high) = (low.min(p), high.max(p)));
            } else {
                (low, high) = (high, low);
            }
            self.springs.extend(support.corners.clone().map(|corner| {
                let point = stack.corners[corner].shrunk(steps + INSET * stack.reach);
                let stiffness = if point.cmpge(low).all() && point.cmple(high).all() {
                    1.0
                } else {
                    OVERHANGING
                };
                (corner, ((point - at) / stack.weights[block].size).extend(1.0), stiffness)
            }));
        }
        let mut sinking = DVec3::Z;
        for _ in 0..MAX_TRIES {
            let pressed = self.springs.iter().filter(|spring| spring.1.dot(sinking) > 0.0);
            let matrix = pressed.fold(DMat3::ZERO, |sum, &(_, arm, stiffness)| {
                sum + DMat3::from_cols(arm * arm.x, arm * arm.y, arm) * stiffness
            });
            let normal = matrix.x_axis.cross(matrix.y_axis);
            let next = normal / normal.dot(matrix.z_axis);
            if !(next.is_finite() && next.z > 0.0 && next.z < 1e6) {
                return false;
            }
            let is_settled = self
                .springs
                .iter()
                .all(|spring| (spring.1.dot(next) > 0.0) == (spring.1.dot(sinking) > 0.0));
            sinking = next;
            if is_settled {
                for &(corner, arm, stiffness) in &self.springs {
                    self.forces.sizes[corner] = load.z * stiffness * arm.dot(sinking).max(0.0);
                }
                return true;
            }
        }
        false
    }

    /// Shares a load that is on a hinge between the nearest corners on either side of it.
    fn share_on_edge(&mut self, load: Push, hinge: Rise) -> Option<()> {
        let (shrunk, near) = (self.shrunk, ON_EDGE * self.shrunk.stack.reach);
        let along = |corner: usize| {
            hinge.truncate().perp_dot(shrunk.point(corner) - load.truncate() / load.z)
        };
        let corners = self.springs.iter().map(|spring| spring.0);
        let on_hinge =
            corners.filter(|&corner| hinge.dot(shrunk.point(corner).extend(1.0)).abs() <= near);
        let [before, after] = [-1.0, 1.0].map(|side: f64| {
            let distances = on_hinge.clone().map(|corner| (side * along(corner), corner));
            distances.filter(|entry| entry.0 >= -near).min_by(|a, b| a.0.total_cmp(&b.0))
        });
        let (before, after) = (before?, after?);
        if before.0.min(after.0) <= near {
            self.forces.sizes[if before.0 < after.0 { before.1 } else { after.1 }] = load.z;
            return Some(());
        }
        for (corner, arm) in [(before.1, after.0), (after.1, before.0)] {
            let size = load.z * arm / (before.0 + after.0);
            self.forces.sizes[corner] = size;
            // Such a share is usually a simple fraction, and the check will tell if it isn't.
            self.forces.fractions.insert(corner, simplest_near(size, 40.0 * f64::EPSILON));
        }
        Some(())
    }
}

pub fn descend(shrunk: Shrunk) -> Descent {
    let (Shrunk { stack, links, .. }, near) = (shrunk, ON_EDGE * shrunk.stack.reach);
    let mut loads: Vec<Load> =
        stack.weights.iter().map(|weight| Load { push: weight.push(), is_sure: true }).collect();
    let (sizes, tree) = (vec![0.0; stack.corners.len()], Vec::with_capacity(loads.len()));
    let mut own = Descender {
        shrunk,
        forces: Forces { sizes, fractions: BTreeMap::new(), tree },
        springs: Vec::new(),
    };
    let mut is_stuck = links.interlock();
    for &block in &links.downwards[..links.ordered] {
        let (load, mut supports) = (loads[block], links.below(block));
        let at = load.push.truncate() / load.push.z;
        let Some(first) = supports.next() else {
            let mut rises = vec![Rise::ZERO; loads.len()];
            rises[block] = Rise::NEG_Z;
            return Descent::Falls(rises);
        };
        let is_shared = supports.next().is_some();
        let (inside, hinge) = if !is_shared {
            let edges = stack.supports[first].edges(&stack.corners);
            worst_edge(edges.map(|(corner, normal)| (shrunk.point(corner), normal)), at)
        } else if (is_stuck && !load.is_sure) || own.share(block, load.push) {
            (f64::MAX, Rise::ZERO)
        } else {
            let hull =
                polygon::convex_hull(own.springs.iter().map(|spring| shrunk.point(spring.0)));
            let edges =
                polygon::edges(&hull).filter(|_| hull.len() > 1).map(|(a, b)| (a, (b - a).perp()));
            let (inside, hinge) = worst_edge(edges, at);
            is_stuck |= inside > near || own.share_on_edge(load.push, hinge).is_none();
            (inside, hinge)
        };
        if inside < -near && load.is_sure {
            return own.toppling(block, hinge);
        }
        is_stuck |= inside < -near;
        let mut strongest = (0.0, first);
        for i in links.below(block) {
            let corners = stack.supports[i].corners.clone();
            let shares = corners.map(|corner| push(own.forces.sizes[corner], shrunk.point(corner)));
            let carried = if is_shared { shares.sum() } else { load.push };
            strongest = if carried.z > strongest.0 { (carried.z, i) } else { strongest };
            if let Some(lower) = loads.get_mut(stack.supports[i].lower) {
                lower.push += carried;
                lower.is_sure &= load.is_sure && !is_shared;
            }
        }
        own.forces.tree.push((block, strongest.1));
    }
    if is_stuck { Descent::Stuck } else { Descent::Held(own.forces) }
}
