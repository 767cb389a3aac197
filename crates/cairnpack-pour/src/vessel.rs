//! The container as the solver sees it, and where a body can enter it.

use std::f64::consts::{PI, TAU};

use cairnpack_core::random::Random;
use cairnpack_core::{Error, Geometry, Result};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::contact::{Frame, Placed, Wall, outermost};
use crate::part::Part;

/// By how much a body may exceed the container and still count as an exact fit, in lengths. It
/// covers the 32-bit coordinates of an STL file.
pub const SNUG: f64 = 4e-6;
/// Uniform orientations tried before a body is steered into a container that is narrow for it.
const ENTRY_TRIES: usize = 200;
const SPOT_TRIES: usize = 20;
const FIT_STARTS: usize = 60;
const FIT_STEPS: usize = 600;

#[derive(Clone, Copy, Debug)]
pub enum Section {
    /// Half the sides; in 2D, the second is zero.
    Rectangle(DVec2),
    Circle(f64),
}

pub struct Vessel {
    pub dimension: usize,
    pub section: Section,
    pub height: f64,
    /// Where the middle of the floor lies in the user's coordinates, scaled and stood up as ours.
    pub middle: DVec3,
}

/// An orientation and a place over the floor.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub rotation: DQuat,
    pub spot: DVec2,
}

impl Vessel {
    pub fn new(container: &Geometry, dimension: usize, unit: f64) -> Result<Self> {
        let (section, height, middle) = match *container {
            Geometry::Box { ref size } => {
                let half =
                    DVec2::new(size[0], if dimension == 2 { 0.0 } else { size[1] }) / (2.0 * unit);
                (Section::Rectangle(half), size[dimension - 1], half)
            }
            Geometry::Cylinder { radius, height, bore_radius: None } => {
                (Section::Circle(radius / unit), height, DVec2::ZERO)
            }
            _ => {
                let remedy = "use one like box:40x40, box:10x10x10 or cylinder:10x30";
                return Err(Error::new("the container is neither a box nor a cylinder", remedy));
            }
        };
        Ok(Self { dimension, section, height: height / unit, middle: middle.extend(0.0) })
    }

    /// The user's container, made `height` high if that is more than it is.
    pub fn raised(&self, container: &Geometry, height: f64, unit: f64) -> Geometry {
        let mut raised = container.clone();
        match &mut raised {
            _ if height <= self.height => {}
            Geometry::Box { size } => size[self.dimension - 1] = height * unit,
            Geometry::Cylinder { height: own, .. } => *own = height * unit,
            _ => {}
        }
        raised
    }

    /// In 2D, the floor's length.
    pub fn floor_area(&self) -> f64 {
        match self.section {
            Section::Rectangle(half) if self.dimension == 2 => 2.0 * half.x,
            Section::Rectangle(half) => 4.0 * half.x * half.y,
            Section::Circle(radius) => PI * radius * radius,
        }
    }

    pub fn half_sides(&self) -> DVec2 {
        match self.section {
            Section::Rectangle(half) => half,
            Section::Circle(radius) => DVec2::splat(radius),
        }
    }

    pub fn width(&self) -> f64 {
        2.0 * self.half_sides().max_element()
    }

    /// The floor, at the given height, and the walls, which go on above the rim.
    pub fn walls(&self, floor: f64) -> Vec<Wall> {
        let mut walls = vec![Wall::Plane { point: DVec3::Z * floor, normal: DVec3::Z }];
        match self.section {
            Section::Circle(radius) => walls.push(Wall::Tube { radius }),
            Section::Rectangle(half) => {
                for axis in 0..self.dimension - 1 {
                    let facing = [DVec3::AXES[axis], -DVec3::AXES[axis]];
                    walls.extend(
                        facing.map(|normal| Wall::Plane { point: -normal * half[axis], normal }),
                    );
                }
            }
        }
        walls
    }

    /// How far a body reaches beyond the walls; negative if it is clear of them.
    pub fn overhang(&self, part: &Part, fit: Fit) -> f64 {
        let frame = Frame::new(fit.spot.extend(0.0), fit.rotation, 1.0);
        let body = Placed { convex: &part.envelope, frame: &frame };
        let core = match self.section {
            Section::Circle(radius) => {
                outermost(&body).iter().map(|p| p.xy().length()).fold(0.0, f64::max) - radius
            }
            Section::Rectangle(half) => {
                let reach =
                    |axis: usize, side: f64| side * body.support(DVec3::AXES[axis] * side)[axis];
                let beyond = |axis: usize| reach(axis, 1.0).max(reach(axis, -1.0)) - half[axis];
                (0..self.dimension - 1).map(beyond).fold(f64::MIN, f64::max)
            }
        };
        core + body.padding()
    }

    /// A rotation that is uniform over all that the job's dimension allows.
    fn random_rotation(&self, random: &mut Random) -> DQuat {
        match self.dimension {
            2 => DQuat::from_rotation_y(TAU * random.unit()),
            _ => random.rotation(),
        }
    }

    /// A fit moved and turned at random, by up to about `reach`.
    fn jostled(&self, part: &Part, fit: Fit, reach: f64, random: &mut Random) -> Fit {
        let nudge = DQuat::IDENTITY.slerp(self.random_rotation(random), reach * random.unit());
        let rotation = (nudge * fit.rotation).normalize();
        let spot = match self.section {
            Section::Rectangle(_) => -part.bounds(rotation).centre().xy(),
            Section::Circle(_) => {
                fit.spot + (random.rotation() * DVec3::X).xy() * reach * random.unit()
            }
        };
        Fit { rotation, spot }
    }

    /// A way for the part to lie wholly inside, if a search finds one.
    pub fn fit(&self, part: &Part) -> Option<Fit> {
        let excess = |fit: Fit| {
            self.overhang(part, fit).max(part.bounds(fit.rotation).size().z - self.height)
        };
        let mut random = Random::new(0);
        let mut starts = crate::part::right_angle_turns(self.dimension);
        starts.extend((0..FIT_STARTS).map(|_| self.random_rotation(&mut random)));
        let centred =
            |rotation: DQuat| Fit { rotation, spot: -part.bounds(rotation).centre().xy() };
        let starts: Vec<Fit> = starts.into_iter().map(centred).collect();
        let improved = starts.iter().map(|&start| {
            let (mut best, mut least) = (start, excess(start));
            let mut reach = 0.3;
            for _ in 0..FIT_STEPS {
                let next = self.jostled(part, best, reach, &mut random);
                let found = excess(next);
                reach *= if found < least { 1.2 } else { 0.98 };
                reach = reach.min(0.5);
                if found < least {
                    (best, least) = (next, found);
                }
            }
            best
        });
        starts.iter().copied().chain(improved).find(|&fit| excess(fit) <= SNUG)
    }

    /// A uniformly random orientation and place between the walls. If hardly any orientation goes
    /// between them, one near the `known` fit.
    pub fn entry(&self, part: &Part, known: Fit, random: &mut Random) -> Fit {
        let tries = ENTRY_TRIES + 40;
        for attempt in 0..tries {
            let rotation = match attempt.checked_sub(ENTRY_TRIES) {
                None => self.random_rotation(random),
                Some(extra) => {
                    self.jostled(part, known, 0.1 * libm::exp2(extra as f64 / -4.0), random)
                        .rotation
                }
            };
            if let Some(fit) = self.place(part, rotation, random) {
                return fit;
            }
        }
        known
    }

    /// A uniformly random place between the walls for a body that is turned so, if one is found.
    pub fn place(&self, part: &Part, rotation: DQuat, random: &mut Random) -> Option<Fit> {
        let (bounds, half) = (part.bounds(rotation), self.half_sides());
        let (low, high) = (-half - bounds.low.xy(), half - bounds.high.xy());
        let axes = 0..self.dimension - 1;
        if axes.clone().any(|axis| low[axis] > high[axis]) {
            return None;
        }
        let mut anywhere = || {
            let mut spot = DVec2::ZERO;
            axes.clone().for_each(|axis| spot[axis] = random.between(low[axis], high[axis]));
            Fit { rotation, spot }
        };
        (0..SPOT_TRIES).map(|_| anywhere()).find(|&fit| self.overhang(part, fit) <= SNUG)
    }
}
