//! Checks of forces and of motions, straight from mechanics and with nothing of the solver's.

use glam::DVec3;

use crate::structure::{Block, Structure, Twist, WORLD};

/// What may be left unbalanced on a block, as a share of its weight and the forces on it.
const IMBALANCE: f64 = 1e-8;
/// Forces widen that tolerance only up to this many times the whole weight, or a hard enough
/// squeeze would excuse anything.
const MOST_CREDIT: f64 = 100.0;
/// How far a force may leave its cone, as a share of its size.
const ROUNDING: f64 = 1e-12;
/// How fast a contact may close, as a share of the greatest speed.
const CLOSING: f64 = 1e-7;
/// Gravity must do this many times the work of all the moving weight on the worst such contact.
const CLEARLY: f64 = 10.0;

/// What a finding is a finding about.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub structure: &'a Structure,
    pub friction: Option<f64>,
    pub delta: f64,
    pub gravity: DVec3,
}

impl Claim<'_> {
    /// Whether the forces act at corners of their patches, lie in their cones and balance every block.
    pub fn is_held_by(&self, forces: &[Vec<(DVec3, DVec3)>]) -> bool {
        let Structure { blocks, contacts, is_planar, .. } = self.structure;
        let mut sums = vec![(DVec3::ZERO, DVec3::ZERO, 0.0); blocks.len()];
        for (contact, forces) in contacts.iter().zip(forces) {
            let corners = contact.patch.corners(self.delta);
            for &(at, force) in forces {
                if !corners.contains(&at) || !self.is_in_cone(force, contact.normal) {
                    return false;
                }
                for (block, force) in contact.blocks.into_iter().zip([force, -force]) {
                    if block != WORLD {
                        sums[block].0 += force;
                        sums[block].1 += (at - blocks[block].centre).cross(force);
                        sums[block].2 += force.length();
                    }
                }
            }
        }
        let weight = |block: &Block| block.mass * self.gravity.length();
        let whole: f64 = blocks.iter().filter(|block| !block.is_fixed).map(weight).sum();
        let is_balanced = |(block, (force, torque, load)): (&Block, (DVec3, DVec3, f64))| {
            let (mut force, mut torque) = (force + self.gravity * block.mass, torque / block.size);
            if *is_planar {
                (force.y, torque.x, torque.z) = (0.0, 0.0, 0.0);
            }
            let allowed = IMBALANCE * (weight(block) + load.min(MOST_CREDIT * whole));
            block.is_fixed || (force.length() <= allowed && torque.length() <= allowed)
        };
        forces.len() == contacts.len() && blocks.iter().zip(sums).all(is_balanced)
    }

    fn is_in_cone(&self, force: DVec3, normal: DVec3) -> bool {
        let push = force.dot(normal) + ROUNDING * force.length();
        let shear = force.reject_from_normalized(normal).length() - ROUNDING * force.length();
        push >= 0.0 && self.friction.is_none_or(|friction| shear <= friction * push)
    }

    /// Whether no contact can resist the motion, while gravity drives it. A contact that slides
    /// must open by friction times as much, since only then does no force in its cone do negative
    /// work.
    pub fn is_felled_by(&self, twists: &[Twist]) -> bool {
        let Structure { blocks, contacts, is_planar, .. } = self.structure;
        let (mut work, mut moving_weight, mut fastest, mut most_work) = (0.0, 0.0, 0.0_f64, 0.0);
        for (block, Twist { velocity, spin }) in blocks.iter().zip(twists) {
            let speed = velocity.length() + spin.length() * block.size;
            if speed == 0.0 {
                continue;
            }
            let leaves_plane = *is_planar && [velocity.y, spin.x, spin.z] != [0.0; 3];
            if block.is_fixed || leaves_plane || !speed.is_finite() {
                return false;
            }
            let weight = block.mass * self.gravity.length();
            work += block.mass * self.gravity.dot(*velocity);
            moving_weight += weight;
            most_work += weight * speed;
            fastest = fastest.max(speed);
        }
        if twists.len() != blocks.len() {
            return false;
        }
        let velocity = |block: usize, at: DVec3| match block {
            WORLD => DVec3::ZERO,
            _ => twists[block].velocity + twists[block].spin.cross(at - blocks[block].centre),
        };
        let mut closing = 0.0_f64;
        for contact in contacts {
            for at in contact.patch.corners(self.delta) {
                let relative = velocity(contact.blocks[0], at) - velocity(contact.blocks[1], at);
                let opening = relative.dot(contact.normal);
                let sliding = relative.reject_from_normalized(contact.normal).length();
                closing = closing.max(match self.friction {
                    Some(friction) => (friction * sliding - opening) / friction.max(1.0),
                    None => sliding.max(-opening),
                });
            }
        }
        closing <= CLOSING * fastest
            && work > CLEARLY * moving_weight * closing + ROUNDING * most_work
    }
}
