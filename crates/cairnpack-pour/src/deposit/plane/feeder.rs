//! Lets the polygons and discs of a job into its container.

use std::f64::consts::TAU;

use cairnpack_core::random::Random;
use cairnpack_core::{Geometry, boundary};
use cairnpack_geom::polygon::Ring;
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::Mover;
use super::hull::Hull;
use super::outline::{Outline, Pose};
use super::scene::{Scene, Walls, stood_up};
use crate::container::Form;
use crate::deposit::columns::{Columns, Entry};
use crate::deposit::turn::touching_distance;
use crate::deposit::{Heap, PUSHES, Resting};
use crate::setup::{self, Setup};
use crate::supply::Item;

/// Uniform angles tried before a body is steered into a box that is narrow for it.
const UNIFORM_TRIES: usize = 200;
const STEERED_TRIES: usize = 40;

pub struct Feeder<'a> {
    setup: &'a Setup<'a>,
    /// Each part's true shape, about its centre of mass.
    shapes: Vec<(Hull, Outline)>,
    scene: Scene,
    mover: Mover,
    /// Half the width, if the container is a box.
    half: Option<f64>,
    /// The height of the scene's origin over the floor.
    lift: f64,
    /// In other containers, the hulls of the bodies at rest, by their index in the list.
    hulls: (Columns<usize>, Vec<Hull>),
    /// Where the last body came to rest.
    last: Pose,
}

fn true_shape(setup: &Setup, index: usize) -> Outline {
    let (part, factor) = (&setup.parts[index], setup.recipe.typical[index] / setup.unit);
    match &setup.options.shapes[index].geometry {
        Geometry::Ball { radius } => Outline::disc(radius * factor),
        geometry => {
            let mut rings = boundary::rings(geometry, 0);
            for point in rings.iter_mut().flatten() {
                *point = (part.turn * (point.extend(0.0) - part.centre)).xz() * factor;
            }
            Outline::polygon(&rings)
        }
    }
}

fn in_plane(rotation: DQuat) -> DVec2 {
    (rotation * DVec3::X).xz().normalize()
}

impl<'a> Feeder<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let outlines = (0..setup.parts.len()).map(|index| true_shape(setup, index));
        let shapes: Vec<_> = outlines.map(|outline| (Hull::of(&outline), outline)).collect();
        let (mut half, mut lift) = (None, 0.0);
        let walls = match &setup.container.form {
            Form::Prism(prism) => {
                // A part that fits only but for the rounding of its file gets that much more room.
                let needs = shapes.iter().zip(&setup.fits).map(|((hull, _), known)| {
                    let [low, high] = hull.width(in_plane(known.fit.rotation));
                    (high - low) * setup.recipe.scales[1] / 2.0
                });
                let x = *half.insert(needs.fold(prism.half_sides().x, f64::max));
                Walls::Box { half: x }
            }
            Form::Shaped(shaped) => match shaped.radius {
                Some(radius) => {
                    lift = radius;
                    Walls::Bowl { radius }
                }
                None => {
                    let reversed = |ring: &Ring| ring.iter().rev().copied().collect();
                    Walls::Rings(shaped.outline.iter().map(reversed).collect())
                }
            },
        };
        let side = DVec2::X * setup.container.width / 2.0;
        Self {
            setup,
            shapes,
            scene: Scene::new(&walls),
            mover: Mover::default(),
            half,
            lift,
            hulls: (Columns::new(-side, side), Vec::new()),
            last: Pose { centre: DVec2::ZERO, rotation: DVec2::X },
        }
    }

    /// A uniformly random angle and place above the pile. If hardly any angle goes between the
    /// walls, one near that which is known to.
    fn start_in_box(&self, item: Item, half: f64, random: &mut Random) -> Pose {
        let (hull, shape) = &self.shapes[item.part];
        let known = in_plane(self.setup.fits[item.part].fit.rotation);
        let range = |rotation: DVec2| {
            let [low, high] = hull.width(rotation);
            [-half - low * item.scale, half - high * item.scale]
        };
        let mut angles = (0..UNIFORM_TRIES + STEERED_TRIES).map(|attempt| {
            let spread =
                attempt.checked_sub(UNIFORM_TRIES).map_or(TAU, |k| libm::exp2(k as f64 / -4.0));
            DVec2::from_angle(spread * (random.unit() - 0.5)).rotate(known)
        });
        let passes = |rotation: &DVec2| range(*rotation).is_sorted();
        let rotation = angles.find(passes).unwrap_or(known);
        let [left, right] = range(rotation);
        let above = self.scene.top() + 1.5 * shape.reach * item.scale;
        Pose { centre: DVec2::new(random.between(left, right), above), rotation }
    }

    /// As high over a random place in the band as the walls allow, if the pile leaves room there.
    fn start_within(&mut self, item: Item, band: [f64; 2], random: &mut Random) -> Option<Pose> {
        let (setup, (hull, shape)) = (self.setup, &self.shapes[item.part]);
        let entry = setup.container.entry(setup.scaled(item), setup.fits[item.part], band, random);
        let reach = shape.reach * item.scale;
        let height = (self.scene.top() + self.lift).max(entry.floor) + 1.5 * reach;
        let centre = DVec2::new(entry.fit.spot.x, height.min(entry.ceiling) - self.lift);
        let mut pose = Pose { centre, rotation: in_plane(entry.fit.rotation) };
        // The container finds its ways in for simplified shapes, so the true one may be a hair out.
        let slack = touching_distance(reach, centre.abs().max_element()) / 2.0;
        (0..PUSHES).find(|_| {
            self.mover.body.place(shape, item.scale, pose);
            let push = self.scene.push_from_walls(&self.mover.body);
            pose.centre += push;
            push.length() <= slack
        })?;
        let (own, mut clear) = (hull.placed(item.scale, pose), true);
        self.hulls.0.visit(stood_up(pose.centre), reach, 0.0, |other| {
            clear = clear && own.is_clear_of(&self.hulls.1[other.item]);
        });
        clear.then_some(pose)
    }
}

impl Heap for Feeder<'_> {
    fn settle(&mut self, item: Item, band: [f64; 2], random: &mut Random) -> Option<Resting> {
        let start = match self.half {
            Some(half) => self.start_in_box(item, half, random),
            None => self.start_within(item, band, random)?,
        };
        self.last = self.mover.settle(&self.scene, &self.shapes[item.part].1, item.scale, start)?;
        let Pose { centre, rotation } = self.last;
        let pose = setup::Pose {
            item,
            position: stood_up(centre + DVec2::Y * self.lift),
            rotation: DQuat::from_rotation_y(-libm::atan2(rotation.y, rotation.x)),
        };
        let tops = self.mover.body.corners.iter().map(|corner| corner.point.y + corner.radius);
        Some(Resting { pose, top: tops.fold(f64::MIN, f64::max) + self.lift })
    }

    fn keep(&mut self, pose: &setup::Pose) {
        self.scene.add(&self.mover.body);
        if self.half.is_none() {
            let (columns, hulls) = &mut self.hulls;
            let (centre, radius) = (stood_up(self.last.centre), self.mover.body.reach);
            columns.insert(Entry { centre, radius, item: hulls.len() });
            hulls.push(self.shapes[pose.item.part].0.placed(pose.item.scale, self.last));
        }
    }
}
