//! The two ways in which a body moves, and how far each goes before something is met.

use glam::DVec2;

use super::contacts::{TIP, Touch, inset, is_on_line};
use super::outline::{Corner, Pose};
use crate::deposit::turn::{FLAT, Wave, cos_sin, falling_root};

#[derive(Clone, Copy, Debug)]
pub enum Motion {
    /// Along a unit vector; measured as a distance.
    Shift(DVec2),
    /// Anticlockwise if `sense` is 1, clockwise if it is −1; measured as a turn.
    Turn { hinge: DVec2, sense: f64 },
}

impl Motion {
    pub fn velocity(self, point: DVec2) -> DVec2 {
        match self {
            Self::Shift(direction) => direction,
            Self::Turn { hinge, sense } => (point - hinge).perp() * sense,
        }
    }

    pub fn turns_about(self, point: DVec2, touching: f64) -> bool {
        let near = 2.0 * TIP * touching;
        matches!(self, Self::Turn { hinge, .. } if hinge.distance_squared(point) <= near * near)
    }

    /// How the fixed bodies move, as the moving one sees it.
    fn reversed(self) -> Self {
        match self {
            Self::Shift(direction) => Self::Shift(-direction),
            Self::Turn { hinge, sense } => Self::Turn { hinge, sense: -sense },
        }
    }

    pub fn displacement(self, point: DVec2, amount: f64) -> DVec2 {
        match self {
            Self::Shift(direction) => direction * amount,
            Self::Turn { hinge, .. } => {
                (self.velocity(point) - (point - hinge) * amount) * cos_sin(amount).1
            }
        }
    }

    pub fn apply(self, pose: Pose, amount: f64) -> Pose {
        let rotation = match self {
            Self::Shift(_) => pose.rotation,
            Self::Turn { sense, .. } => {
                DVec2::from(cos_sin(sense * amount)).rotate(pose.rotation).normalize()
            }
        };
        Pose { centre: pose.centre + self.displacement(pose.centre, amount), rotation }
    }

    /// The amount after which a corner of the body, with its edge, meets a fixed one; at most `most`.
    pub fn meeting(self, own: &Corner, fixed: &Corner, touching: f64, mut most: f64) -> f64 {
        for (motion, corner, edge) in [(self, own, fixed), (self.reversed(), fixed, own)] {
            if corner.juts[0] && !edge.is_disc() {
                most = motion.onto_edge(corner, edge, touching, most).unwrap_or(most);
            }
        }
        let radii = own.radius + fixed.radius;
        if radii > 0.0 && own.juts[0] && fixed.juts[0] {
            let met = self.onto_circle(own.point, fixed.point, radii, touching);
            most = most.min(met.unwrap_or(most));
        }
        most
    }

    /// The same for a point and a circle. A negative `radius` keeps the point inside.
    pub fn onto_circle(
        self,
        point: DVec2,
        centre: DVec2,
        radius: f64,
        touching: f64,
    ) -> Option<f64> {
        let offset = point - centre;
        // Near the circle, this is the gap.
        let start = (offset.length_squared() - radius * radius) / (2.0 * radius);
        let touches = (offset.length() - radius.abs()) * radius.signum() <= touching;
        let rate = offset.dot(self.velocity(point)) / radius;
        match self {
            Self::Shift(_) if touches => (radius < 0.0).then(|| (2.0 * radius * -rate).max(0.0)),
            Self::Shift(direction) => {
                let grazes =
                    radius > 0.0 && offset.perp_dot(direction).abs() >= radius - touching / 2.0;
                falling_root(0.5 / radius, rate / 2.0, start).filter(|_| !grazes)
            }
            Self::Turn { .. } if self.turns_about(point, touching) => None,
            Self::Turn { hinge, .. } => {
                let wave = Wave { start, rate, bend: (centre - hinge).dot(point - hinge) / radius };
                if touches {
                    wave.return_to_zero(point.distance(hinge))
                } else {
                    wave.closing(touching)
                }
            }
        }
    }

    fn onto_edge(self, corner: &Corner, edge: &Corner, touching: f64, most: f64) -> Option<f64> {
        let (offset, normal) = (corner.point - edge.point, edge.normal());
        let (gap, along) = (offset.dot(normal) - corner.radius, offset.dot(edge.ahead));
        let velocity = self.velocity(corner.point);
        let rate = velocity.dot(normal);
        let amount = match self {
            Self::Shift(_) if gap <= touching || rate >= -FLAT => None,
            Self::Shift(_) => Some(gap / -rate),
            Self::Turn { .. } if self.turns_about(corner.point, touching) => None,
            Self::Turn { hinge, .. } => {
                if let Some(turn) = self.round_onto_edge(corner, edge, touching) {
                    return (turn < most).then_some(turn);
                }
                let wave = Wave { start: gap, rate, bend: (hinge - corner.point).dot(normal) };
                if is_on_line(gap, inset(edge, along), touching) {
                    return self.back_onto_edge(wave, corner, edge, touching).filter(|&t| t < most);
                }
                wave.closing(touching)
            }
        };
        amount.filter(|&amount| amount < most && self.lands_on(corner, edge, amount, touching))
    }

    fn lands_on(self, corner: &Corner, edge: &Corner, amount: f64, touching: f64) -> bool {
        let there = corner.point - edge.point + self.displacement(corner.point, amount);
        (-touching..=edge.length + touching).contains(&there.dot(edge.ahead))
    }

    /// For a corner that is on the edge's line already.
    fn back_onto_edge(
        self,
        gap: Wave,
        corner: &Corner,
        edge: &Corner,
        touching: f64,
    ) -> Option<f64> {
        let velocity = self.velocity(corner.point);
        let turn = gap.return_to_zero(velocity.length())?;
        let along = (corner.point - edge.point).dot(edge.ahead);
        let left = if velocity.dot(edge.ahead) > 0.0 { edge.length - along } else { along };
        (left > TIP * touching && self.lands_on(corner, edge, turn, touching)).then_some(turn)
    }

    /// A disc that goes round an end of the edge comes onto it without ever crossing its line.
    fn round_onto_edge(self, disc: &Corner, edge: &Corner, touching: f64) -> Option<f64> {
        if !disc.is_disc() {
            return None;
        }
        let ends = [(edge.point, -edge.ahead), (edge.point + edge.ahead * edge.length, edge.ahead)];
        let (end, beyond) = ends.into_iter().find(|end| self.turns_about(end.0, touching))?;
        let start = (disc.point - end).dot(beyond);
        let rate = self.velocity(disc.point).dot(beyond);
        let touches = disc.point.distance(end) <= disc.radius + touching;
        Wave { start, rate, bend: -start }.zero().filter(|_| touches)
    }
}

impl Touch {
    pub fn blocks(&self, motion: Motion, touching: f64) -> bool {
        let velocity = motion.velocity(self.point);
        let speed = velocity.length();
        !motion.turns_about(self.point, touching)
            && self.faces.iter().all(|face| face.normal.dot(velocity) < -FLAT * speed)
    }
}
