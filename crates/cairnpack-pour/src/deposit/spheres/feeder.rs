//! Lets the spheres of a job into its container.

use cairnpack_core::Geometry;
use cairnpack_core::random::Random;
use glam::{DQuat, DVec2, DVec3};

use super::{Bed, walls};
use crate::container::Section;
use crate::deposit::turn::touching_distance;
use crate::deposit::{Heap, PUSHES, Resting};
use crate::setup::{Pose, Setup};
use crate::supply::Item;

pub struct Feeder<'a> {
    setup: &'a Setup<'a>,
    bed: Bed,
    /// Of each part.
    radii: Vec<f64>,
}

impl<'a> Feeder<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let walls = walls(setup).unwrap_or_default();
        let half = match setup.container.section() {
            Some(Section::Rectangle(half)) => half,
            _ => DVec2::splat(setup.container.width / 2.0),
        };
        let bed = Bed::new(walls, half);
        let shapes = setup.options.shapes.iter().zip(&setup.recipe.typical);
        let radii = shapes.map(|(shape, typical)| match shape.geometry {
            Geometry::Ball { radius } => radius * typical / setup.unit,
            _ => 0.0,
        });
        Self { setup, bed, radii: radii.collect() }
    }

    fn radius(&self, item: Item) -> f64 {
        self.radii[item.part] * item.scale
    }

    /// A free place above the pile, uniformly random as seen from above.
    fn start(&self, item: Item, band: [f64; 2], random: &mut Random) -> Option<DVec3> {
        let radius = self.radius(item);
        let above = self.bed.top().max(0.0) + 2.0 * radius;
        let room = |half: f64| (half - radius).max(0.0);
        match self.setup.container.section() {
            Some(Section::Rectangle(half)) => {
                Some(half.map(room).map(|room| random.between(-room, room)).extend(above))
            }
            Some(Section::Circle(tube)) => Some((in_disc(random) * room(tube)).extend(above)),
            None if matches!(self.setup.options.container, Geometry::Ball { .. }) => {
                // Over the widest section in the band, from just under the dome.
                let middle = self.setup.container.height / 2.0;
                let leg =
                    |other: f64| (room(middle) * room(middle) - other * other).max(0.0).sqrt();
                let spot = in_disc(random) * leg(middle.clamp(band[0], band[1]) - middle);
                let start = spot.extend(middle + leg(spot.length()));
                self.bed.has_room(start, radius).then_some(start)
            }
            None => self.start_in_mesh(item, band, random),
        }
    }

    /// As high over a random place in the band as the walls allow, if the pile leaves room there.
    fn start_in_mesh(&self, item: Item, band: [f64; 2], random: &mut Random) -> Option<DVec3> {
        let (setup, radius) = (self.setup, self.radius(item));
        let entry = setup.container.entry(setup.scaled(item), setup.fits[item.part], band, random);
        let above = self.bed.top().max(entry.floor) + 2.0 * radius;
        let mut start = entry.fit.spot.extend(above.min(entry.ceiling));
        // The container lets in a body that is a hair into a wall.
        let slack = touching_distance(radius, start.z) / 2.0;
        (0..PUSHES).find(|_| {
            let gaps = self.bed.walls.iter().map(|wall| (wall.gap(start) - radius, wall));
            let deepest = gaps.filter(|gap| gap.0 < -slack).min_by(|a, b| a.0.total_cmp(&b.0));
            deepest.map(|(gap, wall)| start -= wall.normal(start) * gap).is_none()
        })?;
        self.bed.has_room(start, radius).then_some(start)
    }
}

/// A uniformly random point of the unit disc.
fn in_disc(random: &mut Random) -> DVec2 {
    DVec2::from_angle(std::f64::consts::TAU * random.unit()) * random.unit().sqrt()
}

impl Heap for Feeder<'_> {
    fn settle(&mut self, item: Item, band: [f64; 2], random: &mut Random) -> Option<Resting> {
        let radius = self.radius(item);
        let position = self.bed.settle(self.start(item, band, random)?, radius);
        let pose = Pose { item, position, rotation: DQuat::IDENTITY };
        Some(Resting { pose, top: position.z + radius })
    }

    fn keep(&mut self, pose: &Pose) {
        self.bed.add(pose.position, self.radius(pose.item));
    }
}
