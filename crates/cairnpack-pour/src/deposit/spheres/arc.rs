//! Rolling on one support or on two, where the centre's path is a circle.

use glam::DVec3;

use super::obstacle::{Contact, Obstacle};
use super::search::first_meeting;
use super::{RELEASE, Surroundings};
use crate::deposit::turn::{FLAT, QUARTER, Wave, cos_sin};

pub struct Arc {
    start: DVec3,
    /// From the circle's centre to the start.
    arm: DVec3,
    /// The direction at the start, as long as the arm.
    heading: DVec3,
    /// The turn at which a support is lost or the path is at its lowest.
    end: f64,
}

impl Arc {
    fn new(start: DVec3, arm: DVec3, direction: DVec3) -> Self {
        let heading = direction * arm.length();
        let sinking = Wave { start: (-heading.z).max(0.0), rate: arm.z, bend: heading.z };
        let level = heading.z >= 0.0 && arm.z <= 0.0;
        let end = if level { 0.0 } else { sinking.zero().map_or(QUARTER, |t| t.min(QUARTER)) };
        Self { start, arm, heading, end }
    }

    /// Down a great circle of a ball or a bowl.
    pub fn on_one(start: DVec3, support: &Contact, direction: DVec3) -> Option<Self> {
        let mut arc = Self::new(start, start - centre_of(support)?, direction);
        arc.end_when_unloaded(support.normal.z, DVec3::Z * support.obstacle.curvature());
        Some(arc)
    }

    /// Along the groove between a ball or a bowl and another, or a plane.
    pub fn on_two(start: DVec3, supports: [&Contact; 2], direction: DVec3) -> Option<Self> {
        let [round, other] =
            if centre_of(supports[0]).is_some() { supports } else { [supports[1], supports[0]] };
        let centre = centre_of(round)?;
        let axis = centre_of(other).map_or(Some(other.normal), |c| (c - centre).try_normalize())?;
        let mut arc = Self::new(start, (start - centre).reject_from_normalized(axis), direction);
        // The angle between the normals stays the same, so each load is linear in the position.
        let cosine = round.normal.dot(other.normal);
        for (one, other) in [(round, other), (other, round)] {
            let change = one.obstacle.curvature() - cosine * other.obstacle.curvature();
            arc.end_when_unloaded(one.normal.z - cosine * other.normal.z, DVec3::Z * change);
        }
        Some(arc)
    }

    fn wave(&self, start: f64, gradient: DVec3) -> Wave {
        Wave { start, rate: gradient.dot(self.heading), bend: -gradient.dot(self.arm) }
    }

    fn end_when_unloaded(&mut self, load: f64, gradient: DVec3) {
        if let Some(turn) = self.wave(load + RELEASE, gradient).zero() {
            self.end = self.end.min(turn);
        }
    }

    fn at(&self, turn: f64) -> DVec3 {
        let (_, sin) = cos_sin(turn);
        self.start + (self.heading - self.arm * turn) * sin
    }

    /// Where the next event happens.
    pub fn follow(&self, around: &Surroundings) -> DVec3 {
        let radius = self.arm.length();
        let mut end = self.end.min(around.stride / (2.0 * radius));
        let mut tube = None;
        for obstacle in &around.obstacles {
            let gap = obstacle.gap(self.start);
            let wave = match *obstacle {
                _ if gap > 2.0 * radius * end => continue,
                Obstacle::Tube { .. } => {
                    tube = Some(*obstacle);
                    continue;
                }
                Obstacle::Plane { normal, .. } => self.wave(gap, normal),
                Obstacle::Ball { centre, .. } | Obstacle::Bowl { centre, .. } => {
                    let curvature = obstacle.curvature();
                    let gradient = (self.start - self.arm - centre) * curvature;
                    self.wave(gap * (1.0 + gap * curvature / 2.0), gradient)
                }
            };
            let meeting = if gap <= around.touching {
                wave.return_to_zero(radius)
            } else {
                wave.closing(around.touching)
            };
            end = end.min(meeting.unwrap_or(end));
        }
        match tube {
            Some(tube) if end > FLAT => {
                first_meeting(|share| self.at(share * end), &[tube], around)
            }
            _ => self.at(end),
        }
    }
}

fn centre_of(contact: &Contact) -> Option<DVec3> {
    match contact.obstacle {
        Obstacle::Ball { centre, .. } | Obstacle::Bowl { centre, .. } => Some(centre),
        _ => None,
    }
}
