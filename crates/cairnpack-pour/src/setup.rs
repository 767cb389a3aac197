//! What all runs of a job share, and the way from its inner coordinates back to the user's.

use cairnpack_collide::Accuracy;
use cairnpack_core::metrics::Metrics;
use cairnpack_core::{
    Error, ErrorKind, Geometry, Layout, Placement, Provenance, Result, Rotation, Shape,
};
use glam::{DQuat, DVec3};

use crate::PourOptions;
use crate::container::{self, Access, Container, Entry, Fineness, Form, Scaled};
use crate::options::MAX_BODIES;
use crate::part::{Part, STANDING};
use crate::protocol::DropHeight;
use crate::supply::{Item, Recipe};

/// About the share of a container that the hulls of poured bodies fill, by dimension.
const TYPICAL_DENSITY: [f64; 2] = [0.8, 0.6];
/// No pile of hulls is looser than this.
const LEAST_DENSITY: f64 = 0.1;
/// Beyond this many lengths across, 32-bit positions get too coarse for the contacts.
const MAX_WIDTH: f64 = 4000.0;
/// The greatest scale may be this many times the least.
const MAX_SCALE_RATIO: f64 = 100.0;
/// How far the facets of a round wall may stand inside it, in gauges.
const WALL_SAGITTA: f64 = 1e-3;

pub struct Setup<'a> {
    pub options: &'a PourOptions,
    pub dimension: usize,
    /// The user's length that is 1 inside: that of the longest shape, at its typical size.
    pub unit: f64,
    pub parts: Vec<Part>,
    pub recipe: Recipe<'a>,
    /// No point of any body is farther than this from its centre.
    pub reach: f64,
    /// For each part, a way that it fits at its largest.
    pub fits: Vec<Entry>,
    /// For each part, where it can get to at its largest.
    pub access: Vec<Access>,
    pub container: Container,
    pub drop: DropHeight,
}

/// A body in its place.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub item: Item,
    /// Of the centre of mass.
    pub position: DVec3,
    pub rotation: DQuat,
}

impl<'a> Setup<'a> {
    pub fn new(options: &'a PourOptions, dimension: usize) -> Result<Self> {
        let recipe = Recipe::new(options, dimension);
        let [smallest, largest] = recipe.scales;
        if largest > MAX_SCALE_RATIO * smallest {
            let cause =
                format!("the largest body would be over {MAX_SCALE_RATIO} times the smallest");
            return Err(Error::new(
                cause,
                "narrow the distribution; fines that fill gaps can be left out",
            ));
        }
        let shapes = || options.shapes.iter().zip(&recipe.typical);
        let sizes: Vec<[f64; 2]> = shapes()
            .map(|(shape, typical)| (Metrics::of(&shape.geometry, dimension), typical))
            .map(|(metrics, typical)| [metrics.length() * typical, metrics.gauge() * typical])
            .collect();
        let unit = sizes.iter().map(|size| size[0]).fold(0.0, f64::max);
        let own = |[length, gauge]: &[f64; 2]| {
            Accuracy::new(length / unit, gauge / unit, options.overlap)
        };
        let parts = shapes().zip(&sizes).map(|((shape, typical), size)| {
            let accuracy = sizes
                .iter()
                .fold(own(size), |all, other| all.meeting(own(other), smallest / largest));
            Part::new(shape, dimension, unit / typical, options.overlap, accuracy)
                .map_err(|e| named(shape, e))
        });
        let parts = parts.collect::<Result<Vec<Part>>>()?;
        let mut setup = Self::of_parts(options, dimension, unit, parts)?;
        setup.require_within_limits()?;
        setup.find_access()?;
        Ok(setup)
    }

    /// The same bodies in another container, into all of which they may enter.
    pub fn for_sample<'b>(&self, options: &'b PourOptions) -> Result<Setup<'b>> {
        Setup::of_parts(options, self.dimension, self.unit, self.parts.clone())
    }

    fn of_parts(
        options: &'a PourOptions,
        dimension: usize,
        unit: f64,
        parts: Vec<Part>,
    ) -> Result<Self> {
        let recipe = Recipe::new(options, dimension);
        let (shapes, largest) = (options.shapes.iter().zip(&recipe.typical), recipe.scales[1]);
        let most = |value: fn(&Part) -> f64| parts.iter().map(value).fold(0.0, f64::max);
        let reach = most(|part| part.solid.reach) * largest;

        let headroom = |mouth: f64| {
            let room =
                most(|part| part.hull_volume) * recipe.mean_powers[dimension] / LEAST_DENSITY;
            let count = options.count.unwrap_or(0) as f64;
            8.0 * (reach + 1.0) + count * (room / mouth).min(2.0 * reach)
        };
        let gauge = 1.0 / most(|part| 1.0 / part.gauge);
        let accuracy = Accuracy::new(recipe.scales[0], gauge * recipe.scales[0], options.overlap);
        let fineness = Fineness { sagitta: WALL_SAGITTA * gauge, accuracy };
        let container = Container::new(&options.container, dimension, unit, fineness, headroom)?;
        let fits = parts.iter().zip(shapes).map(|(part, (shape, typical))| {
            let fit = container.fit(Scaled::new(part, largest));
            fit.ok_or_else(|| named(shape, cannot_fit(part, typical * largest, options, dimension)))
        });
        let fits = fits.collect::<Result<_>>()?;
        let drop = DropHeight::new(options.drop.map(|drop| drop / unit), dimension)?;
        let access = parts.iter().map(|_| Access::Everywhere).collect();
        Ok(Self { options, dimension, unit, parts, recipe, reach, fits, access, container, drop })
    }

    /// Keeps each part out of what it can't get to from the mouth.
    fn find_access(&mut self) -> Result<()> {
        let Form::Shaped(shaped) = &self.container.form else { return Ok(()) };
        let container = &self.options.container;
        let is_word = !matches!(container, Geometry::Mesh { .. } | Geometry::Polygon { .. });
        if is_word || !self.container.has_mouth() || container::is_facet(container, self.dimension)
        {
            return Ok(());
        }
        for (index, (part, shape)) in self.parts.iter().zip(&self.options.shapes).enumerate() {
            let largest = Scaled::new(part, self.recipe.scales[1]);
            let access = shaped.access(largest);
            let fit = match access {
                Access::Everywhere => continue,
                Access::Near(_) => shaped.fit(Scaled { access: &access, ..largest }),
                Access::Nowhere => None,
            };
            let size = size_of(part, self.recipe.typical[index] * largest.scale, self.options);
            let refusal = Error::new(
                format!("the part, {size}, does not pass the container's mouth or neck"),
                "check the units, and that the container's opening is at the top",
            )
            .of_kind(ErrorKind::DoesNotFit);
            (self.fits[index], self.access[index]) = (fit.ok_or(named(shape, refusal))?, access);
        }
        Ok(())
    }

    fn require_within_limits(&self) -> Result<()> {
        if self.expected_count() > MAX_BODIES as f64 {
            return Err(Error::beyond_limit(
                format!(
                    "the container would hold about {:.2e} bodies, more than the limit of 10 million",
                    self.expected_count()
                ),
                "check the units, or pour into a smaller container and scale up from its bulk density",
            ));
        }
        if self.container.width > MAX_WIDTH {
            let cause = format!("the container is more than {MAX_WIDTH} body lengths wide");
            return Err(Error::beyond_limit(
                cause,
                "check the units, or pour into a narrower container",
            ));
        }
        Ok(())
    }

    /// The sides of a flat box that covers the floor.
    pub fn floor_extent(&self) -> DVec3 {
        DVec3::new(1.0, (self.dimension - 2) as f64, 0.0) * self.container.width
    }

    pub fn is_mixture(&self) -> bool {
        self.parts.len() > 1 || self.options.scale.is_some()
    }

    pub fn scaled(&self, item: Item) -> Scaled<'_> {
        Scaled { part: &self.parts[item.part], scale: item.scale, access: &self.access[item.part] }
    }

    /// The mean over the bodies of something that grows with a `power` of their size.
    pub fn mean(&self, value: impl Fn(&Part) -> f64, power: usize) -> f64 {
        let each =
            self.parts.iter().zip(&self.recipe.shares).map(|(part, share)| value(part) * share);
        each.sum::<f64>() * self.recipe.mean_powers[power]
    }

    /// The least of some length over the bodies.
    pub fn least(&self, length: impl Fn(&Part) -> f64) -> f64 {
        self.parts.iter().map(length).fold(f64::MAX, f64::min) * self.recipe.scales[0]
    }

    /// How many bodies it takes for their shadows to add up to the cross-section at a height.
    pub fn bodies_per_layer(&self, height: f64) -> f64 {
        self.container.area(height) / self.mean(|part| part.shadow, self.dimension - 1)
    }

    /// Roughly how many bodies fill the container.
    pub fn capacity(&self) -> f64 {
        let room = self.container.volume * TYPICAL_DENSITY[self.dimension - 2];
        room / self.mean(|part| part.hull_volume, self.dimension)
    }

    /// Roughly how many bodies a run will hold.
    pub fn expected_count(&self) -> f64 {
        let wanted = self.options.count.map_or(self.capacity(), |count| count as f64);
        self.allowed_by_mass().map_or(wanted, |allowed| allowed.ceil().min(wanted))
    }

    /// How many bodies of the mean mass the limit allows.
    pub fn allowed_by_mass(&self) -> Option<f64> {
        Some(self.options.max_mass? / self.mean_mass()?)
    }

    /// The mean mass of the bodies that are poured, if masses are given.
    pub fn mean_mass(&self) -> Option<f64> {
        let shares = self.recipe.shares.iter().enumerate();
        let each = shares.map(|(part, share)| Some(share * self.mass(Item { part, scale: 1.0 })?));
        Some(each.sum::<Option<f64>>()? * self.recipe.mean_powers[self.dimension])
    }

    /// The height up to which bodies are deposited: the rim, or for a given count the walls' end.
    pub fn top(&self) -> f64 {
        if self.options.count.is_some() { self.container.top() } else { self.container.height }
    }

    /// The height of a body's highest point, which the true shape's may exceed by a hair.
    pub fn top_of(&self, pose: &Pose) -> f64 {
        pose.position.z + self.scaled(pose.item).bounds(pose.rotation).high.z
    }

    /// The mass of a body of one of the user's shapes, at its own size.
    pub fn mass_of(&self, shape: usize) -> Option<f64> {
        let masses = &self.options.part_mass;
        let alike = self.parts[shape].report.volume / self.parts[0].report.volume;
        masses.get(shape).copied().or(masses.first().map(|first| first * alike))
    }

    pub fn volume(&self, item: Item) -> f64 {
        self.parts[item.part].volume * libm::pow(item.scale, self.dimension as f64)
    }

    /// The mass of a body, if masses are given.
    pub fn mass(&self, item: Item) -> Option<f64> {
        let scale = item.scale * self.recipe.typical[item.part];
        self.mass_of(item.part).map(|mass| mass * libm::pow(scale, self.dimension as f64))
    }

    /// The layout of the bodies, with the container raised to `height` if that is above its rim.
    pub fn layout(&self, bodies: &[Pose], height: f64, seed: u64) -> Layout {
        let options = self.options;
        let by = (height - self.container.height) * self.unit;
        let container = container::raised(&options.container, self.dimension, by);
        let mut layout = Layout::new(self.dimension, Some(container), options.shapes.clone());
        (layout.units, layout.allowed_overlap) = (options.units, Some(options.overlap));
        layout.mass_units = options.mass_units;
        layout.friction = Some(options.friction.max(options.wall_friction.unwrap_or(0.0)));
        layout.placements = bodies.iter().map(|body| self.placement(body)).collect();
        let recorded = serde_json::to_value(options).unwrap_or_default();
        layout.provenance = Some(Provenance::new("pour", seed, recorded));
        layout
    }

    pub fn placement(&self, body: &Pose) -> Placement {
        let Item { part: shape, scale } = body.item;
        let (part, scale) = (&self.parts[shape], scale * self.recipe.typical[shape]);
        let to_user = if self.dimension == 2 { STANDING.inverse() } else { DQuat::IDENTITY };
        let turn = (to_user * body.rotation * part.turn).normalize();
        let centre = to_user * (body.position + self.container.middle) * self.unit;
        let position = (centre - turn * part.centre * scale).to_array();
        let rotation = match self.dimension {
            2 => Rotation::Angle(libm::atan2((turn * DVec3::X).y, (turn * DVec3::X).x)),
            _ => Rotation::Quaternion(turn.to_array()),
        };
        let mut placement = Placement::new(shape, &position[..self.dimension], Some(rotation));
        placement.scale = scale;
        placement.mass = self.mass(body.item);
        placement
    }
}

fn named(shape: &Shape, error: Error) -> Error {
    error.at(format!("`{}`", shape.name))
}

fn shown(sides: impl Iterator<Item = f64>, options: &PourOptions) -> String {
    let sides: Vec<String> = sides.map(|side| (side as f32).to_string()).collect();
    sides.join(" x ") + &options.units.map(|unit| format!(" {unit}")).unwrap_or_default()
}

fn size_of(part: &Part, scale: f64, options: &PourOptions) -> String {
    shown(part.report.size.iter().map(|side| side * scale), options)
}

fn cannot_fit(part: &Part, scale: f64, options: &PourOptions, dimension: usize) -> Error {
    let room = Metrics::of(&options.container, dimension).bounds.size().to_array();
    Error::new(
        format!(
            "the part, {}, does not fit the container, {}, however it is turned",
            size_of(part, scale, options),
            shown(room.into_iter().take(dimension), options)
        ),
        "check the units, or use a larger container",
    )
    .of_kind(ErrorKind::DoesNotFit)
}
