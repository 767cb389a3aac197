//! Polygons and discs in the plane, y up. A body makes the first of these moves that is open:
//!
//! 1. It falls, if no touch bears it.
//! 2. It pivots about a touch that bears it, towards its centre of mass.
//! 3. It slides down a face that bears it, unless friction holds it. A disc always does.
//!
//! On a face that is all but upright, the slide comes before the pivot.
//!
//! Each move ends where the body meets something or the touch ends, and lowers the centre of mass.
//! The body rests when no move does.

mod contacts;
mod feeder;
mod friction;
mod hull;
mod motion;
mod outline;
mod scene;

use contacts::Touch;
use glam::DVec2;

use super::turn::{FLAT, QUARTER, Wave, touching_distance};
use motion::Motion;
use outline::{Outline, Pose};
use scene::Scene;

pub use feeder::Feeder;

/// The longest slide or roll of one move, in reaches of the body, so that few neighbours matter.
const STRIDE: f64 = 2.0;

/// A body on its way down. One serves for all bodies in turn, so that its lists are reused.
#[derive(Default)]
struct Mover {
    /// The body in its present place.
    body: Outline,
    touches: Vec<Touch>,
    touching: f64,
}

impl Mover {
    /// Where a shape comes to rest that is let go at a free place; `None` if it is stuck there
    /// with nothing under it.
    fn settle(&mut self, scene: &Scene, shape: &Outline, scale: f64, start: Pose) -> Option<Pose> {
        let mut pose = start;
        loop {
            self.body.place(shape, scale, pose);
            self.touching = touching_distance(self.body.reach, pose.centre.abs().max_element());
            scene.touches(&self.body, self.touching, &mut self.touches);
            let is_borne = self.touches.iter().any(Touch::bears);
            let lower = if is_borne {
                self.slide(scene, pose, Touch::is_sheer)
                    .or_else(|| self.pivot(scene, pose))
                    .or_else(|| self.slide(scene, pose, Touch::bears))
            } else {
                self.fall(scene, pose)
            };
            match lower {
                Some(lower) => pose = lower,
                None => return is_borne.then_some(pose),
            }
        }
    }

    /// Makes a `share` of what is free of a motion, up to `most`, if no touch is in its way and it lowers the body.
    fn advance(
        &self,
        scene: &Scene,
        pose: Pose,
        motion: Motion,
        most: f64,
        share: f64,
    ) -> Option<Pose> {
        if most <= 0.0 || self.touches.iter().any(|touch| touch.blocks(motion, self.touching)) {
            return None;
        }
        let amount = scene.clearance(&self.body, motion, self.touching, most);
        Some(motion.apply(pose, share * amount)).filter(|to| to.centre.y < pose.centre.y)
    }

    fn fall(&self, scene: &Scene, pose: Pose) -> Option<Pose> {
        let (down, reach) = (Motion::Shift(-DVec2::Y), self.body.reach);
        // Looks down in ever longer stages, so that the depth of the pile costs nothing.
        let mut most = (pose.centre.y - reach - scene.top()).max(0.0) + STRIDE * reach;
        loop {
            let drop = scene.clearance(&self.body, down, self.touching, most);
            if drop < most {
                return Some(down.apply(pose, drop)).filter(|to| to.centre.y < pose.centre.y);
            }
            if pose.centre.y - most < scene.floor() {
                return None;
            }
            most += (most - (pose.centre.y - reach - scene.top()).max(0.0)).max(reach);
        }
    }

    /// Of several pivots that are open, the body takes that in which it starts down most steeply.
    fn pivot(&self, scene: &Scene, pose: Pose) -> Option<Pose> {
        let steepness = |touch: &Touch| (pose.centre - touch.hinge).normalize_or_zero().x.abs();
        let rolls =
            |touch: &Touch| self.body.is_disc() && (touch.on_bowl || touch.hinge == pose.centre);
        let pivots = self.touches.iter().filter(|touch| touch.bears() && !rolls(touch));
        let open = pivots.filter_map(|touch| {
            Some((steepness(touch), self.turn(scene, pose, touch.hinge, touch)?))
        });
        open.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1)
    }

    /// Turns downhill about a hinge, while the touch bears. A body in balance may go either way.
    fn turn(&self, scene: &Scene, pose: Pose, hinge: DVec2, touch: &Touch) -> Option<Pose> {
        let arm = pose.centre - hinge;
        let senses: &[f64] = match arm.x {
            x if x.abs() > self.touching => &[-x.signum()],
            _ if arm.y > 0.0 => &[-1.0, 1.0],
            _ => &[],
        };
        senses.iter().find_map(|&sense| {
            // The turn at which a direction that goes round with the body ceases to point up.
            let level = |v: DVec2| Wave { start: v.y, rate: v.x * sense, bend: -v.y }.zero();
            let lowest = level(-arm.perp() * sense);
            let turning = touch.faces.iter().filter(|face| face.turns);
            let ends = turning.filter_map(|face| level(face.normal)).chain(lowest);
            let longest = STRIDE * self.body.reach / (2.0 * arm.length());
            let most = ends.fold(QUARTER.min(longest), f64::min);
            // Half a pivot leaves room to slide. Whole ones would walk down a slot in tiny steps.
            let share = if touch.is_sheer() && !self.body.is_disc() { 0.5 } else { 1.0 };
            self.advance(scene, pose, Motion::Turn { hinge, sense }, most, share)
        })
    }

    fn slide(&self, scene: &Scene, pose: Pose, on: fn(&Touch) -> bool) -> Option<Pose> {
        let along = |touch: &Touch| {
            if touch.on_bowl {
                return self.turn(scene, pose, DVec2::ZERO, touch);
            }
            touch.faces.iter().filter(|face| face.normal.x.abs() > FLAT).find_map(|face| {
                let direction = face.normal.perp() * -face.normal.x.signum();
                let run = face.runs[usize::from(face.normal.x > 0.0)];
                let most = run.min(STRIDE * self.body.reach);
                self.advance(scene, pose, Motion::Shift(direction), most, 1.0)
            })
        };
        let slid = self.touches.iter().filter(|touch| on(touch)).find_map(along)?;
        let held =
            !self.body.is_disc() && friction::holds(&self.touches, pose.centre, self.body.reach);
        (!held).then_some(slid)
    }
}
