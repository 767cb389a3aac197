//! How far gravity can turn before a structure falls.
//!
//! The gravities that a structure bears form a convex cone. Forces put a gravity inside it, and a
//! motion cuts off all those that would drive it.

use glam::DVec3;

use super::model::Model;
use super::{Equilibrium, ROUNDS, Wanted, fall};
use crate::structure::{Finding, Structure, Twist};

/// In degrees, as are all angles here.
const PRECISION: f64 = 0.01;
/// Where all headings are alike, as when a stack slides, it takes 128 of them to show that none is
/// worse by [`PRECISION`]. A large structure is spared those that would show less than this.
const ROUGH_PRECISION: f64 = 0.5;
/// The headings tried, times the contacts, from which a structure counts as large.
const EFFORT: usize = 10_000;
const MOST_HEADINGS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tilt {
    /// From straight down.
    pub degrees: f64,
    /// Anticlockwise from +x; `None` if it falls upright, or never.
    pub heading: Option<f64>,
}

const NEVER: Tilt = Tilt { degrees: 180.0, heading: None };

/// The last angle that is borne towards a heading, and the motion just beyond it, if any.
type Limit = (f64, Option<Vec<Twist>>);

impl Equilibrium<'_> {
    /// Where the unshrunk structure first falls, towards a heading or else the worst one. `None` if
    /// that is undecided.
    pub fn tilt(&self, heading: Option<f64>) -> Option<Tilt> {
        let mut is_decided = true;
        for group in &self.groups {
            match self.bears(&group.structure, DVec3::NEG_Z) {
                Finding::Stands(_) => {}
                Finding::Falls(_) => return Some(Tilt { degrees: 0.0, heading: None }),
                Finding::Undecided => is_decided = false,
            }
        }
        let start = is_decided.then_some(NEVER)?;
        let worst = self.groups.iter().map(|it| &it.structure).try_fold(
            start,
            |worst, group| match heading {
                Some(heading) => self.worse_towards(group, heading, worst),
                None if group.is_planar => {
                    self.worse_towards(group, 180.0, self.worse_towards(group, 0.0, worst)?)
                }
                None => self.worse_anywhere(group, worst),
            },
        )?;
        let round = |angle: f64| (angle * 1000.0).round() / 1000.0;
        let heading = worst.heading.map(|heading| round(heading + 360.0) % 360.0).map(round);
        Some(Tilt { degrees: round(worst.degrees), heading })
    }

    fn bears(&self, group: &Structure, gravity: DVec3) -> Finding {
        self.settle(self.claim(group, 0.0, gravity), Wanted::AnyForces).0
    }

    fn worse_towards(&self, group: &Structure, heading: f64, worst: Tilt) -> Option<Tilt> {
        let mut limit = self.limit(group, heading, 0.0)?;
        if limit.1.is_none() && worst.degrees > 90.0 {
            limit = self.limit(group, heading, 90.0)?;
        }
        let is_worse = limit.1.is_some() && limit.0 < worst.degrees;
        Some(if is_worse { Tilt { degrees: limit.0, heading: Some(heading) } } else { worst })
    }

    /// Tries the heading in which the hull of the gravities known to be borne is nearest, until it
    /// is no nearer than the nearest cut.
    fn worse_anywhere(&self, group: &Structure, mut worst: Tilt) -> Option<Tilt> {
        let mut borne: Vec<(f64, f64)> = Vec::new();
        let mut pending = vec![270.0, 180.0, 90.0, 0.0];
        while let Some(heading) = pending.pop() {
            let (degrees, twists) = self.limit(group, heading, 0.0)?;
            borne.insert(borne.partition_point(|it| it.0 < heading), (heading, degrees));
            if let Some(twists) = twists {
                let masses = group.blocks.iter().map(|block| block.mass);
                let cut = nearest_on(masses.zip(twists).map(|(mass, it)| it.velocity * mass).sum());
                // Of headings that are as bad as each other, the first is kept.
                if cut.0 < worst.degrees - PRECISION / 10.0 {
                    worst = Tilt { degrees: cut.0.max(0.0), heading: Some(cut.1) };
                }
            }
            if worst.degrees < PRECISION / 2.0 || borne.len() > MOST_HEADINGS {
                return (borne.len() <= MOST_HEADINGS).then_some(worst);
            }
            if pending.is_empty() {
                let is_large = borne.len() >= 16 && borne.len() * group.contacts.len() > EFFORT;
                let slack = worst.degrees.min(90.0) - if is_large { ROUGH_PRECISION } else { 0.0 };
                let weakest = weakest_between(&borne);
                let is_open = |bound: f64| weakest.is_some_and(|it| it.0 < bound - 0.9 * PRECISION);
                let is_new = |heading: &f64| borne.iter().all(|it| (it.0 - heading).abs() > 0.5);
                if is_open(slack) {
                    pending.extend(weakest.map(|it| it.1));
                } else if is_open(worst.degrees.min(90.0)) {
                    pending.extend(worst.heading.filter(is_new));
                }
            }
        }
        // A convex cone that holds more than half of all directions holds them all.
        if worst.degrees > 90.0 { self.worse_towards(group, 0.0, worst) } else { Some(worst) }
    }

    /// Searches the quarter turn after `start`, which is known to be borne.
    fn limit(&self, group: &Structure, heading: f64, start: f64) -> Option<Limit> {
        let claim = |gravity| self.claim(group, 0.0, gravity);
        let (from, to) = (gravity(heading, start), gravity(heading, start + 90.0));
        let mut model = Model::new(group, self.friction, 0.0, self.should_stop);
        let mut guess = start;
        for _ in 0..ROUNDS {
            let found = model.furthest(from, to)?;
            let share = found.value.clamp(0.0, 1.0);
            guess = start + libm::atan2(share, 1.0 - share).to_degrees();
            if claim(to).is_held_by(&found.forces) {
                return Some((start + 90.0, None));
            }
            let beyond = gravity(heading, guess + PRECISION / 2.0);
            if (share == 0.0 || claim(from.lerp(to, share)).is_held_by(&found.forces))
                && let Some(twists) = fall(claim(beyond), found.twists)
            {
                return Some((guess, Some(twists)));
            }
            model.rescale(&found.forces);
        }
        self.limit_by_halving(group, heading, start, guess)
    }

    fn limit_by_halving(
        &self,
        group: &Structure,
        heading: f64,
        start: f64,
        guess: f64,
    ) -> Option<Limit> {
        let (mut low, mut high, mut motion) = (start, start + 90.0, None);
        let mut hints = [guess - 0.2 * PRECISION, guess + 0.2 * PRECISION, high].into_iter();
        while high - low > PRECISION / 2.0 {
            let hint = hints.find(|&angle| {
                low < angle && angle <= high && !(angle == high && motion.is_some())
            });
            let angle = hint.unwrap_or(f64::midpoint(low, high));
            match self.bears(group, gravity(heading, angle)) {
                Finding::Stands(_) => low = angle,
                Finding::Falls(twists) => (high, motion) = (angle, Some(twists)),
                Finding::Undecided if hint.is_some() => {}
                Finding::Undecided => return None,
            }
        }
        Some((f64::midpoint(low, high), motion))
    }
}

fn gravity(heading: f64, degrees: f64) -> DVec3 {
    let (y, x) = libm::sincos(heading.to_radians());
    let (level, down) = libm::sincos(degrees.to_radians());
    DVec3::new(x * level, y * level, -down)
}

/// The least tilt, and its heading, at which gravity crosses the plane with this outward normal.
fn nearest_on(normal: DVec3) -> (f64, f64) {
    let degrees = libm::atan2(normal.z, normal.truncate().length()).to_degrees();
    (degrees, libm::atan2(normal.y, normal.x).to_degrees().rem_euclid(360.0))
}

/// The least tilt, and its heading, that leaves the hull between two neighbours of `borne`, which
/// holds headings, in order, with their tilts.
fn weakest_between(borne: &[(f64, f64)]) -> Option<(f64, f64)> {
    let pairs = borne.iter().zip(borne.iter().cycle().skip(1));
    let gaps = pairs.filter_map(|(a, b)| {
        let nearest = nearest_on(gravity(a.0, a.1).cross(gravity(b.0, b.1)));
        let turn = |heading: f64| (heading - a.0).rem_euclid(360.0);
        (0.0 < turn(nearest.1) && turn(nearest.1) < turn(b.0)).then_some(nearest)
    });
    gaps.min_by(|a, b| a.0.total_cmp(&b.0))
}
