//! Spheres, after Visscher and Bolsterli: each takes the steepest way down that is open to it.
//!
//! It falls, rolls on one support, or rolls on two, from one event to the next: it meets something,
//! or a support no longer carries it. Every move lowers it, and it rests when none does.

mod arc;
mod feeder;
mod obstacle;
mod search;
mod walls;

use glam::{DVec2, DVec3};

use super::columns::{Columns, Entry};
use super::turn::{FLAT, touching_distance};
use arc::Arc;
pub use feeder::Feeder;
use obstacle::{Contact, Obstacle};
pub use walls::walls;

/// A support is left when its load is this far below zero, so that the next move clearly parts
/// from it whatever the rounding.
const RELEASE: f64 = 1e-7;

/// The walls, and the spheres that have come to rest.
struct Bed {
    walls: Vec<Obstacle>,
    spheres: Columns<()>,
}

/// What a sphere can meet in one roll.
#[derive(Default)]
struct Surroundings {
    obstacles: Vec<Obstacle>,
    contacts: Vec<Contact>,
    /// The longest roll.
    stride: f64,
    touching: f64,
}

impl Bed {
    /// `half` is half the container's sides, as seen from above.
    fn new(walls: Vec<Obstacle>, half: DVec2) -> Self {
        Self { walls, spheres: Columns::new(-half, half) }
    }

    fn top(&self) -> f64 {
        self.spheres.top()
    }

    fn add(&mut self, centre: DVec3, radius: f64) {
        self.spheres.insert(Entry { centre, radius, item: () });
    }

    /// Whether a sphere there is clear of those at rest.
    fn has_room(&self, centre: DVec3, radius: f64) -> bool {
        let mut clear = true;
        self.spheres.visit(centre, radius, 0.0, |_| clear = false);
        clear
    }

    /// Where a sphere comes to rest that is let go at a free place.
    fn settle(&self, start: DVec3, radius: f64) -> DVec3 {
        let mut around = Surroundings { stride: 2.0 * radius, ..Surroundings::default() };
        let mut centre = self.fall(start, radius);
        loop {
            self.survey(centre, radius, &mut around);
            let is_held = around.contacts.iter().any(|contact| contact.normal.z > FLAT);
            let fallen = (!is_held).then(|| self.fall(centre, radius)).filter(|to| to.z < centre.z);
            match fallen.or_else(|| around.roll(centre)) {
                Some(lower) => centre = lower,
                None => return centre,
            }
        }
    }

    fn fall(&self, start: DVec3, radius: f64) -> DVec3 {
        let slack = touching_distance(radius, 0.0) / 2.0;
        let drop_onto = |obstacle: Obstacle| {
            obstacle.thickened(radius).drop_from(start, slack).unwrap_or(f64::MAX)
        };
        let mut drop = self.walls.iter().copied().map(drop_onto).fold(f64::MAX, f64::min);
        // Looks down in ever longer stages, so that the depth of the pile costs nothing.
        let (mut seen, mut stage) =
            ((start.z - radius - self.spheres.top()).max(0.0), 4.0 * radius);
        while seen < drop {
            self.spheres.visit(start - DVec3::Z * seen, radius, stage, |sphere| {
                drop = drop.min(drop_onto(ball(sphere)));
            });
            seen += stage;
            stage *= 2.0;
        }
        start - DVec3::Z * drop.max(0.0)
    }

    fn survey(&self, centre: DVec3, radius: f64, around: &mut Surroundings) {
        let Surroundings { obstacles, contacts, stride, touching } = around;
        *touching = touching_distance(radius, centre.abs().max_element());
        obstacles.clear();
        let walls = self.walls.iter().map(|wall| wall.thickened(radius));
        obstacles.extend(walls.filter(|wall| wall.gap(centre) <= *stride));
        self.spheres.visit(centre, radius + *stride, 0.0, |sphere| {
            obstacles.push(ball(sphere).thickened(radius));
        });
        let touched = obstacles.iter().filter(|obstacle| obstacle.gap(centre) <= *touching);
        contacts.clear();
        contacts
            .extend(touched.map(|&obstacle| Contact { obstacle, normal: obstacle.normal(centre) }));
    }
}

fn ball(sphere: &Entry<()>) -> Obstacle {
    Obstacle::Ball { centre: sphere.centre, radius: sphere.radius }
}

impl Surroundings {
    /// Down a sloping plane, or the groove between two.
    fn straight_on(&self, centre: DVec3, way: DVec3) -> Option<DVec3> {
        let runs = self.obstacles.iter().filter_map(|o| o.run_from(centre, way, self.touching));
        (way.z < -FLAT).then(|| centre + way * runs.fold(self.stride, f64::min))
    }

    /// Where the steepest roll ends, if one is open and leads down.
    fn roll(&self, centre: DVec3) -> Option<DVec3> {
        let contacts = &self.contacts;
        let fills_the_width = |contact: &Contact| match contact.obstacle {
            Obstacle::Tube { radius } | Obstacle::Bowl { radius, .. } => radius <= self.touching,
            _ => false,
        };
        if contacts.iter().any(fills_the_width) {
            return None;
        }
        let is_open = |way: &DVec3| {
            way.z <= FLAT && contacts.iter().all(|contact| contact.normal.dot(*way) >= -FLAT)
        };
        // No event is so near, so a shorter roll is only the rounding of a place of rest.
        let is_lower = |to: &DVec3| to.z < centre.z && to.distance(centre) > self.touching / 2.0;
        let on_one = |support: &Contact| {
            let normal = support.normal;
            // On the very top of a ball, any way is down.
            let ways = match normal.with_z(0.0).try_normalize() {
                Some(out) if normal.truncate().length() > FLAT => {
                    [out * normal.z - DVec3::Z * normal.truncate().length(); 4]
                }
                _ => [DVec3::X, -DVec3::X, DVec3::Y, -DVec3::Y],
            };
            let way = ways.into_iter().find(is_open)?;
            let end = match support.obstacle {
                Obstacle::Plane { .. } => self.straight_on(centre, way)?,
                _ => Arc::on_one(centre, support, way)?.follow(self),
            };
            Some(end).filter(is_lower)
        };
        let on_two = |[one, other]: [&Contact; 2]| {
            let (a, b) = (one.normal, other.normal);
            let (groove, cosine) = (a.cross(b), a.dot(b));
            let least_load = (a.z - cosine * b.z).min(b.z - cosine * a.z);
            if least_load < -RELEASE / 2.0 || groove.length() <= FLAT {
                return None;
            }
            let way = [groove.normalize(), -groove.normalize()].into_iter().find(is_open)?;
            let end = match (one.obstacle, other.obstacle) {
                // Walls are listed first.
                (Obstacle::Tube { .. }, Obstacle::Ball { centre: ball, .. }) => {
                    search::along_tube(centre, ball, way, self)
                }
                (Obstacle::Plane { .. }, Obstacle::Plane { .. }) => {
                    self.straight_on(centre, way)?
                }
                _ => Arc::on_two(centre, [one, other], way)?.follow(self),
            };
            Some(end).filter(is_lower)
        };
        let mut pairs = (0..contacts.len())
            .flat_map(|i| contacts[i + 1..].iter().map(move |other| [&contacts[i], other]));
        let mut bearing = contacts.iter().filter(|contact| contact.normal.z > FLAT);
        bearing.find_map(on_one).or_else(|| pairs.find_map(on_two))
    }
}
