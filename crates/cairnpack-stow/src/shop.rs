//! The turned parts of one search, and what it has found out about pairs of them.

use std::cell::RefCell;
use std::rc::Rc;

use cairnpack_geom::Bounds;
use cairnpack_geom::polygon::{self, Ring};
use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::problem::Problem;
use crate::room::Silhouette;
use crate::shape::{Contact, Lowering, Relief, Side};
use crate::support;

/// What is remembered is dropped when it has grown to so many pairs, or faces of poses.
const MOST_PAIRS: usize = 1 << 20;
const MOST_FACES: usize = 1 << 20;

/// A part with its turn, about its centre of mass.
pub struct Pose {
    pub id: u32,
    pub part: usize,
    pub turn: DQuat,
    pub bounds: Bounds,
    pub top: Relief,
    pub bottom: Relief,
    /// Where it bears on a level floor.
    pub base: Rc<[Contact]>,
    hull: Ring,
    radius: f64,
}

impl Pose {
    pub fn silhouette(&self) -> Silhouette<'_> {
        Silhouette {
            top: &self.top,
            bottom: &self.bottom,
            bounds: self.bounds,
            hull: &self.hull,
            radius: self.radius,
        }
    }
}

type Pair = (u32, u32, [i64; 2]);

pub struct Shop<'a> {
    pub problem: &'a Problem<'a>,
    poses: RefCell<Poses>,
    rises: RefCell<FxHashMap<Pair, f64>>,
    bearings: RefCell<FxHashMap<Pair, Rc<[Contact]>>>,
}

#[derive(Default)]
struct Poses {
    known: FxHashMap<(usize, [i64; 4]), Rc<Pose>>,
    faces: usize,
    made: u32,
}

impl<'a> Shop<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Self {
            problem,
            poses: RefCell::default(),
            rises: RefCell::default(),
            bearings: RefCell::default(),
        }
    }

    pub fn pose(&self, part: usize, turn: DQuat) -> Rc<Pose> {
        let solid = &self.problem.parts[part].solid;
        let turn = if solid.is_ball() { DQuat::IDENTITY } else { turn.normalize() };
        let steps = turn.to_array().map(|own| (own * 1e11).round() as i64);
        let key = (part, steps.max(steps.map(|own| -own)));
        let poses = &mut *self.poses.borrow_mut();
        if let Some(known) = poses.known.get(&key) {
            return known.clone();
        }
        if poses.faces > MOST_FACES {
            (poses.known, poses.faces) = (FxHashMap::default(), 0);
        }
        (poses.faces, poses.made) = (poses.faces + solid.mesh.triangles.len() + 20, poses.made + 1);
        let matrix = DMat3::from_quat(turn);
        let relief = |side| {
            Relief::new(
                solid.mesh.faces().map(|face| face.map(|own| matrix * own)),
                side,
                solid.radius,
            )
        };
        let corners: Vec<DVec3> = solid.hull.vertices.iter().map(|&own| matrix * own).collect();
        let bounds = Bounds::of(corners.iter().copied()).padded(solid.radius);
        let feet =
            corners.iter().filter(|own| own.z - solid.radius <= bounds.low.z + self.problem.gap);
        let base = feet.map(|own| Contact { at: own.with_z(bounds.low.z), normal: DVec3::Z });
        let upright = solid.cylinder.filter(|_| matrix.z_axis.z.abs() > 1.0 - 1e-14);
        let hull = match upright.is_some() || solid.is_ball() {
            true => vec![DVec2::ZERO],
            false if solid.radius > 0.0 => corners.iter().map(|own| own.xy()).collect(),
            false => polygon::convex_hull(corners.iter().map(|own| own.xy())),
        };
        let pose = Rc::new(Pose {
            id: poses.made,
            top: relief(Side::Top),
            bottom: relief(Side::Bottom),
            base: support::telling(base.collect(), self.problem.friction).into(),
            radius: upright.unwrap_or(solid.radius),
            part,
            turn,
            bounds,
            hull,
        });
        poses.known.insert(key, pose.clone());
        pose
    }

    pub fn lowering<'b>(&self, lower: &'b Pose, upper: &'b Pose, offset: DVec2) -> Lowering<'b> {
        let Problem { clearance, slack, .. } = *self.problem;
        Lowering { top: &lower.top, bottom: &upper.bottom, offset, clearance, slack }
    }

    fn key(&self, lower: &Pose, upper: &Pose, offset: DVec2) -> Pair {
        (lower.id, upper.id, (offset * (1e3 / self.problem.slack)).round().as_i64vec2().to_array())
    }

    /// Whether the boxes of two poses are too far apart, from above, for them to meet.
    pub fn are_apart(&self, lower: &Pose, upper: &Pose, offset: DVec2) -> bool {
        let apart = (upper.bounds.low.xy() + offset - lower.bounds.high.xy())
            .max(lower.bounds.low.xy() - upper.bounds.high.xy() - offset);
        apart.max_element() >= self.problem.clearance - self.problem.slack
    }

    /// How far above the lower's origin the upper's lands; −∞ if it passes by.
    pub fn rise(&self, lower: &Pose, upper: &Pose, offset: DVec2) -> f64 {
        if self.are_apart(lower, upper, offset) {
            return f64::NEG_INFINITY;
        }
        let mut rises = self.rises.borrow_mut();
        if rises.len() > MOST_PAIRS {
            rises.clear();
        }
        *rises.entry(self.key(lower, upper, offset)).or_insert_with(|| {
            self.lowering(lower, upper, offset)
                .rise(f64::MIN)
                .map_or(f64::NEG_INFINITY, |own| own.0)
        })
    }

    /// Where the upper bears on the lower once it has landed.
    pub fn bearing(&self, lower: &Pose, upper: &Pose, offset: DVec2) -> Rc<[Contact]> {
        let (height, mut bearings) = (self.rise(lower, upper, offset), self.bearings.borrow_mut());
        if bearings.len() > MOST_PAIRS / 16 {
            bearings.clear();
        }
        let find = || {
            let contacts =
                self.lowering(lower, upper, offset).contacts(height, self.problem.gap / 2.0);
            support::telling(contacts, self.problem.friction).into()
        };
        bearings.entry(self.key(lower, upper, offset)).or_insert_with(find).clone()
    }
}
