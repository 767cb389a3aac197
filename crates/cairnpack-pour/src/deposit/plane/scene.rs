//! All that is fixed in the plane, and what of it a moving body touches or will meet.

use std::ops::Range;

use cairnpack_geom::polygon::Ring;
use glam::{DVec2, DVec3};

use super::contacts::{self, Touch};
use super::motion::Motion;
use super::outline::{Corner, Outline};
use crate::deposit::columns::{Columns, Entry};

/// The deepest that an entering body can be in a wall, in its reaches.
const HAIR: f64 = 0.01;

pub enum Walls {
    /// A floor at y = 0 about the origin, and sides that have no end.
    Box { half: f64 },
    /// With the solid on their left.
    Rings(Vec<Ring>),
    /// A circle about the origin.
    Bowl { radius: f64 },
}

pub struct Scene {
    bowl: Option<f64>,
    walls: Outline,
    /// Of the bodies at rest.
    corners: Vec<Corner>,
    stretches: Columns<[usize; 2]>,
    floor: f64,
}

pub fn stood_up(point: DVec2) -> DVec3 {
    DVec3::new(point.x, 0.0, point.y)
}

impl Scene {
    pub fn new(walls: &Walls) -> Self {
        let (bowl, walls, low, high) = match walls {
            &Walls::Box { half } => {
                (None, Outline::trough(half), DVec2::new(-half, 0.0), DVec2::new(half, 0.0))
            }
            &Walls::Bowl { radius } => {
                (Some(radius), Outline::default(), DVec2::splat(-radius), DVec2::splat(radius))
            }
            Walls::Rings(rings) => {
                let points = || rings.iter().flatten().copied();
                let (low, high) =
                    (points().fold(DVec2::MAX, DVec2::min), points().fold(DVec2::MIN, DVec2::max));
                (None, Outline::polygon(rings), low, high)
            }
        };
        let stretches = Columns::new(low.with_y(0.0), high.with_y(0.0));
        Self { bowl, walls, corners: Vec::new(), stretches, floor: low.y }
    }

    pub fn add(&mut self, body: &Outline) {
        let first = self.corners.len();
        self.corners.extend(&body.corners);
        for stretch in &body.stretches {
            let Range { start, end } = stretch.corners;
            let item = [first + start, first + end];
            self.stretches.insert(Entry {
                centre: stood_up(stretch.centre),
                radius: stretch.radius,
                item,
            });
        }
    }

    /// No body at rest reaches higher.
    pub fn top(&self) -> f64 {
        self.stretches.top().max(self.floor)
    }

    pub fn floor(&self) -> f64 {
        self.floor
    }

    /// Visits the fixed corners whose edges come within `reach` of `centre` as it sinks by `depth`.
    fn near(&self, centre: DVec2, reach: f64, depth: f64, mut visit: impl FnMut(&Corner)) {
        let (middle, far) = (centre - DVec2::Y * depth / 2.0, reach + depth / 2.0);
        self.walls_near(middle, far, &mut visit);
        self.stretches.visit(stood_up(centre), reach, depth, |entry| {
            let corners = self.corners[entry.item[0]..entry.item[1]].iter();
            corners.filter(|corner| corner.is_within(far, middle)).for_each(&mut visit);
        });
    }

    fn walls_near(&self, centre: DVec2, reach: f64, mut visit: impl FnMut(&Corner)) {
        for stretch in &self.walls.stretches {
            let range = reach + stretch.radius;
            if stretch.centre.distance_squared(centre) <= range * range {
                let corners = self.walls.corners[stretch.corners.clone()].iter();
                corners.filter(|corner| corner.is_within(reach, centre)).for_each(&mut visit);
            }
        }
    }

    pub fn touches(&self, body: &Outline, touching: f64, touches: &mut Vec<Touch>) {
        touches.clear();
        for stretch in &body.stretches {
            let corners = &body.corners[stretch.corners.clone()];
            self.near(stretch.centre, stretch.radius + contacts::TIP * touching, 0.0, |fixed| {
                corners.iter().for_each(|own| contacts::between(own, fixed, touching, touches));
            });
        }
        if let Some(radius) = self.bowl {
            touches
                .extend(body.corners.iter().filter_map(|c| contacts::on_bowl(c, radius, touching)));
        }
    }

    /// The move that takes the body out of the wall that it is deepest in, if only by a hair.
    pub fn push_from_walls(&self, body: &Outline) -> DVec2 {
        let mut push = DVec2::ZERO;
        let mut note = |found: Option<DVec2>| {
            push = found.filter(|found| found.length() > push.length()).unwrap_or(push);
        };
        for stretch in &body.stretches {
            let corners = &body.corners[stretch.corners.clone()];
            self.walls_near(stretch.centre, stretch.radius, |wall| {
                for own in corners {
                    note(contacts::way_out(own, wall, HAIR * body.reach));
                    note(contacts::way_out(wall, own, HAIR * body.reach).map(|way| -way));
                    if own.is_disc() && own.point.distance(wall.point) < own.radius {
                        let apart = own.point - wall.point;
                        note(Some(apart.normalize_or(DVec2::Y) * own.radius - apart));
                    }
                }
            });
        }
        if let Some(radius) = self.bowl {
            for own in &body.corners {
                note(Some(own.point.clamp_length_max((radius - own.radius).max(0.0)) - own.point));
            }
        }
        push
    }

    /// How much of a motion the body can make, up to `most`, before it meets something.
    pub fn clearance(&self, body: &Outline, motion: Motion, touching: f64, mut most: f64) -> f64 {
        if let Some(radius) = self.bowl {
            for own in body.corners.iter().filter(|corner| corner.juts[0]) {
                let inside = -(radius - own.radius).max(touching);
                let met = motion.onto_circle(own.point, DVec2::ZERO, inside, touching);
                most = most.min(met.unwrap_or(most));
            }
        }
        // What is near the hinge is often met first, and that narrows the search for the rest.
        let distance = |i: usize| motion.velocity(body.stretches[i].centre).length_squared();
        let nearest =
            (0..body.stretches.len()).min_by(|&i, &j| distance(i).total_cmp(&distance(j)));
        let (before, after) = body.stretches.split_at(nearest.unwrap_or(0));
        for stretch in after.iter().take(2).chain(before.iter().rev()).chain(after.iter().skip(2)) {
            let corners = &body.corners[stretch.corners.clone()];
            let (radius, way) = (
                stretch.radius + contacts::TIP * touching,
                motion.displacement(stretch.centre, most),
            );
            // An arc of less than half a turn lies within the circle on its chord.
            let (centre, reach, depth) = match motion {
                Motion::Shift(direction) if direction.x == 0.0 => (stretch.centre, radius, -way.y),
                _ => (stretch.centre + way / 2.0, radius + way.length() / 2.0, 0.0),
            };
            self.near(centre, reach, depth, |fixed| {
                corners.iter().for_each(|own| most = motion.meeting(own, fixed, touching, most));
            });
        }
        most
    }
}
