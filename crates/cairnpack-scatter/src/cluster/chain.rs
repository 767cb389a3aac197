//! Packs circles outwards along a front chain, after Wang, Wang, Dai and Wang (2006).
//!
//! The outermost circles form a ring. Each new one touches two neighbours of that ring, where it is
//! nearest to the middle.

use glam::DVec2;

use super::Circle;

/// Circles are laid this share further apart than touching, so that rounding can't make them overlap.
const APART: f64 = 1.0 + 1e-9;

#[derive(Clone, Copy)]
struct Link {
    circle: usize,
    /// How far from the middle the place between it and the next is.
    distance: f64,
}

#[derive(Default)]
pub struct Chain {
    /// Anticlockwise.
    links: Vec<Link>,
}

#[inline]
pub fn overlaps_any(circles: &[Circle], new: &Circle) -> bool {
    // Without a branch for each, which would cost more than it saves.
    circles.iter().fold(false, |any, other| any | other.overlaps(new))
}

/// Moves a circle straight away from the middle until it is clear.
pub fn pushed_clear(circles: &[Circle], mut new: Circle) -> Circle {
    let length = new.at.length_squared().sqrt();
    let way = if length > 0.0 { new.at / length } else { DVec2::X };
    while let Some(other) = circles.iter().find(|other| other.overlaps(&new)) {
        let (apart, least) = (other.at - new.at, (other.radius + new.radius) * APART);
        let aside = way.perp_dot(apart);
        // A step must not be lost in the rounding of the place.
        let shortest = (least * 1e-6).max(4.0 * f64::EPSILON * new.at.abs().max_element());
        new.at +=
            way * (way.dot(apart) + (least * least - aside * aside).max(0.0).sqrt()).max(shortest);
    }
    new
}

/// The circle that touches two, on the right of the way from the first to the second.
#[inline]
fn touching(a: &Circle, b: &Circle, radius: f64) -> Circle {
    let (apart, [to_a, to_b]) = (b.at - a.at, [a, b].map(|own| (own.radius + radius) * APART));
    let inverse = 1.0 / apart.length_squared();
    let along = 0.5 + 0.5 * (to_a * to_a - to_b * to_b) * inverse;
    let aside = (to_a * to_a * inverse - along * along).max(0.0).sqrt();
    Circle { at: a.at + apart * along - apart.perp() * aside, radius }
}

impl Chain {
    pub fn with_capacity(circles: usize) -> Self {
        Self { links: Vec::with_capacity(circles) }
    }

    /// The first link in a circle's way, looking both ways from a place, as the steps to it.
    fn obstacle(&self, circles: &[Circle], place: usize, new: &Circle) -> Option<(bool, usize)> {
        let count = self.links.len();
        let circle = |i: usize| &circles[self.links[if i < count { i } else { i - count }].circle];
        let (mut steps, mut lengths) = ([0; 2], [circle(place + 1).radius, circle(place).radius]);
        while steps[0] + steps[1] + 2 < count {
            let side = usize::from(lengths[1] < lengths[0]);
            steps[side] += 1;
            let other =
                circle(if side == 0 { place + 1 + steps[0] } else { place + count - steps[1] });
            if other.overlaps(new) {
                return Some((side == 0, steps[side]));
            }
            lengths[side] += other.radius;
        }
        None
    }

    /// Gives each circle its place, in their order. `distance` says how far a point is from the middle.
    pub fn pack(&mut self, circles: &mut [Circle], mut distance: impl FnMut(DVec2) -> f64) {
        let [first, second, ..] = circles else {
            return circles.iter_mut().for_each(|only| only.at = DVec2::ZERO);
        };
        // Their centre of area is the middle.
        let (apart, areas) = (
            (first.radius + second.radius) * APART,
            [&first, &second].map(|own| own.radius * own.radius),
        );
        first.at = DVec2::X * (-apart * areas[1] / (areas[0] + areas[1]));
        second.at = first.at + DVec2::X * apart;
        self.links.clear();
        self.links.extend([0, 1].map(|circle| Link { circle, distance: 0.0 }));
        for next in 2..circles.len() {
            let (placed, radius) = (&circles[..next], circles[next].radius);
            let nearest = self.links.iter().enumerate().fold((0, f64::MAX), |best, (i, link)| {
                if link.distance < best.1 { (i, link.distance) } else { best }
            });
            let mut place = nearest.0;
            let (new, [a, b]) = loop {
                let after = if place + 1 == self.links.len() { 0 } else { place + 1 };
                let ends = [place, after].map(|i| placed[self.links[i].circle]);
                let new = touching(&ends[0], &ends[1], radius);
                if !overlaps_any(placed, &new) {
                    break (new, ends);
                }
                let Some((is_ahead, steps)) = self.obstacle(placed, place, &new) else {
                    break (pushed_clear(placed, new), ends);
                };
                // The links that the new circle bridges are inside from now on.
                let count = self.links.len();
                self.links.rotate_left((if is_ahead { after + steps } else { after }) % count);
                self.links.truncate(count - steps);
                place = count - steps - 1;
            };
            let mut between = |a: &Circle, b: &Circle| {
                distance((a.at * b.radius + b.at * a.radius) / (a.radius + b.radius))
            };
            self.links[place].distance = between(&a, &new);
            self.links.insert(place + 1, Link { circle: next, distance: between(&new, &b) });
            circles[next] = new;
        }
    }
}
