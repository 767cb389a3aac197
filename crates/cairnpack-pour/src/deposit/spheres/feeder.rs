//! Lets the spheres of a job into its container.

use cairnpack_core::Geometry;
use cairnpack_core::random::Random;
use glam::{DQuat, DVec2, DVec3};

use super::Bed;
use super::obstacle::Obstacle;
use crate::deposit::{Heap, Resting};
use crate::setup::{Pose, Setup};
use crate::supply::Item;
use crate::vessel::Section;

pub struct Feeder<'a> {
    setup: &'a Setup<'a>,
    bed: Bed,
    /// Of each part.
    radii: Vec<f64>,
}

impl<'a> Feeder<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let floor = Obstacle::Plane { normal: DVec3::Z, offset: 0.0 };
        let bed = match setup.vessel.section() {
            Some(Section::Rectangle(half)) => {
                let sides = [0, 1].into_iter().flat_map(|axis| {
                    let facing = [DVec3::AXES[axis], -DVec3::AXES[axis]];
                    facing.map(|normal| Obstacle::Plane { normal, offset: -half[axis] })
                });
                Bed::new(sides.chain([floor]).collect(), half)
            }
            Some(Section::Circle(radius)) => {
                Bed::new(vec![floor, Obstacle::Tube { radius }], DVec2::splat(radius))
            }
            None => {
                let radius = setup.vessel.height / 2.0;
                let bowl = Obstacle::Bowl { centre: DVec3::Z * radius, radius };
                Bed::new(vec![bowl], DVec2::splat(radius))
            }
        };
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
    fn start(&self, radius: f64, band: [f64; 2], random: &mut Random) -> Option<DVec3> {
        let above = self.bed.top().max(0.0) + 2.0 * radius;
        let room = |half: f64| (half - radius).max(0.0);
        match self.setup.vessel.section() {
            Some(Section::Rectangle(half)) => {
                Some(half.map(room).map(|room| random.between(-room, room)).extend(above))
            }
            Some(Section::Circle(tube)) => Some((in_disc(random) * room(tube)).extend(above)),
            None => {
                // Over the widest section in the band, from just under the dome.
                let middle = self.setup.vessel.height / 2.0;
                let leg =
                    |other: f64| (room(middle) * room(middle) - other * other).max(0.0).sqrt();
                let spot = in_disc(random) * leg(middle.clamp(band[0], band[1]) - middle);
                let start = spot.extend(middle + leg(spot.length()));
                self.bed.has_room(start, radius).then_some(start)
            }
        }
    }
}

/// A uniformly random point of the unit disc.
fn in_disc(random: &mut Random) -> DVec2 {
    DVec2::from_angle(std::f64::consts::TAU * random.unit()) * random.unit().sqrt()
}

impl Heap for Feeder<'_> {
    fn settle(&mut self, item: Item, band: [f64; 2], random: &mut Random) -> Option<Resting> {
        let radius = self.radius(item);
        let position = self.bed.settle(self.start(radius, band, random)?, radius);
        let pose = Pose { item, position, rotation: DQuat::IDENTITY };
        Some(Resting { pose, top: position.z + radius })
    }

    fn keep(&mut self, pose: &Pose) {
        self.bed.add(pose.position, self.radius(pose.item));
    }
}
