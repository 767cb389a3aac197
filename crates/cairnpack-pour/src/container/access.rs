//! Which places in a container a part can get to from the mouth.
//!
//! Bodies enter a shaped container from within, so a place behind a neck has to be ruled out. A
//! random tree of waypoints is grown from the mouth, by sliding the part's hull along the walls.

use std::f64::consts::FRAC_PI_2;

use cairnpack_collide::{Frame, Placed};
use cairnpack_core::random::Random;
use glam::{DQuat, DVec3};

use super::{Entry, Scaled, Shaped, random_rotation};
use crate::part::right_angle_turns;

/// The random places that the tree must reach. A chamber without one holds under 2% of the space.
const PROBES: usize = 200;
const MOUTH_TRIES: usize = 600;
const MOUTH_WAYS: usize = 8;
/// The tree stops growing after so many tries in a row have reached no probe.
const GROWTH_TRIES: usize = 300;
/// A body is slid towards this many of the nearest waypoints.
const NEAREST: usize = 5;
/// In lengths: the longest stride of a slide, how near it must come, and the least distance between
/// waypoints.
const STRIDE: f64 = 1.0;
const ARRIVED: f64 = 0.02;
const SPACING: f64 = 0.25;
/// A slide is given up after so many strides that brought it hardly nearer.
const STALLS: usize = 6;

/// Where a part can get to.
pub enum Access {
    Everywhere,
    /// Only to where it can rise out of the mouth, or slide to one of these points.
    Near(Vec<DVec3>),
    /// It doesn't pass the mouth.
    Nowhere,
}

#[derive(Clone, Copy)]
struct Waypoint {
    position: DVec3,
    rotation: DQuat,
}

impl Shaped {
    pub fn access(&self, part: Scaled) -> Access {
        let random = &mut Random::new(0);
        let mut probes: Vec<Waypoint> = (0..PROBES)
            .filter_map(|attempt| self.free_pose(part, attempt, [0.0, self.rim], random))
            .filter(|(_, entry)| !self.rises_out(part, entry))
            .map(|(probe, _)| probe)
            .collect();
        let mut tree = self.ways_through_mouth(part, random);
        if tree.is_empty() && !probes.is_empty() {
            return Access::Nowhere;
        }
        let mut fruitless = 0;
        while !probes.is_empty() && fruitless < GROWTH_TRIES {
            let target = random.index(probes.len());
            let goal = probes[target].position;
            // The nearest waypoint may be wedged where the part can't be turned.
            let mut from = match fruitless % 2 {
                0 => tree[nearest(tree.iter().map(|own| own.position), goal)[0]],
                _ => tree[random.index(tree.len())],
            };
            let turned = self.orientation(fruitless / 2, random);
            if fruitless > 0 && self.through(part, turned, from.position, 0).is_some() {
                from.rotation = turned;
            }
            let position = self.slide(part, from, goal);
            if tree.iter().all(|own| own.position.distance(position) > SPACING) {
                tree.push(Waypoint { position, ..from });
            }
            fruitless += 1;
            let mut ends = [position, from.position].into_iter();
            if position.distance(goal) < ARRIVED
                || ends.any(|end| self.gets_to(part, probes[target], end))
            {
                tree.push(probes.swap_remove(target));
                fruitless = 0;
            }
        }
        match probes.is_empty() {
            true => Access::Everywhere,
            false => Access::Near(tree.iter().map(|own| own.position).collect()),
        }
    }

    /// Whether a body that enters so, at `position`, could have come there from the mouth.
    pub(super) fn is_accessible(&self, part: Scaled, entry: &Entry, position: DVec3) -> bool {
        let Access::Near(waypoints) = part.access else { return true };
        let from = Waypoint { position, rotation: entry.fit.rotation };
        let nearest = || nearest(waypoints.iter().copied(), position).into_iter().take(NEAREST);
        self.rises_out(part, entry) || nearest().any(|i| self.gets_to(part, from, waypoints[i]))
    }

    fn rises_out(&self, part: Scaled, entry: &Entry) -> bool {
        entry.ceiling + part.bounds(entry.fit.rotation).low.z > self.rim
    }

    /// Two in three are square to the vertical, since those pass the narrowest openings.
    fn orientation(&self, attempt: usize, random: &mut Random) -> DQuat {
        let square = right_angle_turns(self.dimension);
        let square = square[attempt / 3 % square.len()];
        match attempt % 3 {
            0 => square,
            1 if self.dimension == 3 => DQuat::from_rotation_z(FRAC_PI_2 * random.unit()) * square,
            _ => random_rotation(self.dimension, random),
        }
    }

    fn free_pose(
        &self,
        part: Scaled,
        attempt: usize,
        band: [f64; 2],
        random: &mut Random,
    ) -> Option<(Waypoint, Entry)> {
        let rotation = self.orientation(attempt, random);
        let position =
            self.pushed_clear(part, rotation, self.point(band, random)?, super::shaped::PUSHES)?;
        Some((Waypoint { position, rotation }, self.through(part, rotation, position, 0)?))
    }

    /// Points on the lines along which the part drops straight through the mouth.
    fn ways_through_mouth(&self, part: Scaled, random: &mut Random) -> Vec<Waypoint> {
        let above = [self.rim + part.reach(); 2];
        let ways =
            (0..MOUTH_TRIES).filter_map(|attempt| self.free_pose(part, attempt, above, random));
        let along = |(top, entry): (Waypoint, Entry)| {
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
                let height = top.position.z + share * (entry.floor - top.position.z);
                Waypoint { position: top.position.with_z(height), ..top }
            })
        };
        let ways = ways.filter(|(_, entry)| self.rises_out(part, entry));
        ways.take(MOUTH_WAYS).flat_map(along).collect()
    }

    fn gets_to(&self, part: Scaled, from: Waypoint, goal: DVec3) -> bool {
        self.slide(part, from, goal).distance(goal) < ARRIVED
    }

    /// Where a body ends that is pulled towards a point, without turning, and slides along the walls.
    fn slide(&self, part: Scaled, from: Waypoint, goal: DVec3) -> DVec3 {
        let mut frame = Frame::new(from.position, from.rotation, part.scale);
        let (mut stalls, mut touched) = (0, None);
        while stalls < STALLS && frame.position.distance(goal) >= ARRIVED {
            let ahead = goal - frame.position;
            let stride = ahead.clamp_length_max(STRIDE);
            let mut stride = touched.map_or(stride, |wall| stride.reject_from_normalized(wall));
            stride.y *= (self.dimension - 2) as f64;
            let body = Placed { convex: &part.part.solid.envelope, frame: &frame };
            let (share, wall) = self.shell.sweep(&body, stride);
            frame.position += share * stride;
            touched = wall;
            stalls += usize::from(frame.position.distance(goal) > ahead.length() - ARRIVED / 2.0);
        }
        frame.position
    }
}

/// The indices of points, from the nearest to the farthest.
fn nearest(points: impl Iterator<Item = DVec3>, to: DVec3) -> Vec<usize> {
    let mut ranked: Vec<(usize, f64)> =
        points.map(|point| point.distance(to)).enumerate().collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    ranked.into_iter().map(|(index, _)| index).collect()
}
