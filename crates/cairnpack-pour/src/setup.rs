//! What all runs of a job share, and the way from its inner coordinates back to the user's.

use cairnpack_core::metrics::Metrics;
use cairnpack_core::{Error, Layout, Placement, Provenance, Result, Rotation};
use glam::DVec3;

use crate::PourOptions;
use crate::options::MAX_BODIES;
use crate::part::{Part, STANDING};
use crate::pile::Body;
use crate::protocol::Protocol;
use crate::vessel::{Fit, Vessel};

/// About the share of a container that the hulls of poured bodies fill, by dimension.
const TYPICAL_DENSITY: [f64; 2] = [0.8, 0.6];
/// Beyond this many lengths across, 32-bit positions get too coarse for the contacts.
const MAX_WIDTH: f64 = 4000.0;

pub struct Setup<'a> {
    pub options: &'a PourOptions,
    pub dimension: usize,
    /// The user's length that is 1 inside: that of the longest shape.
    pub unit: f64,
    pub parts: Vec<Part>,
    /// For each part, a way that it fits.
    pub fits: Vec<Fit>,
    pub vessel: Vessel,
    pub protocol: Protocol,
}

impl<'a> Setup<'a> {
    pub fn new(options: &'a PourOptions, dimension: usize) -> Result<Self> {
        let lengths = options.shapes.iter().map(|s| Metrics::of(&s.geometry, dimension).length());
        let unit = lengths.fold(0.0, f64::max);
        let vessel = Vessel::new(&options.container, dimension, unit)?;
        let (mut parts, mut fits) = (Vec::new(), Vec::new());
        for shape in &options.shapes {
            let named = |error: Error| error.at(format!("`{}`", shape.name));
            let part = Part::new(shape, dimension, unit, options.overlap).map_err(named)?;
            fits.push(
                vessel.fit(&part).ok_or_else(|| named(cannot_fit(&part, options, dimension)))?,
            );
            parts.push(part);
        }
        let setup = Self {
            options,
            dimension,
            unit,
            parts,
            fits,
            vessel,
            protocol: Protocol::of(dimension),
        };
        if setup.expected_count() > MAX_BODIES as f64 {
            return Err(Error::new(
                format!(
                    "the container would hold about {:.2e} bodies, more than the limit of 10 million",
                    setup.expected_count()
                ),
                "check the units, or pour into a smaller container and scale up from its bulk density",
            ));
        }
        if setup.vessel.width() > MAX_WIDTH {
            let cause = format!("the container is more than {MAX_WIDTH} body lengths wide");
            return Err(Error::new(cause, "check the units, or pour into a narrower container"));
        }
        Ok(setup)
    }

    fn mean(&self, value: impl Fn(&Part) -> f64) -> f64 {
        self.parts.iter().map(value).sum::<f64>() / self.parts.len() as f64
    }

    /// How many bodies it takes for their shadows to add up to the floor.
    pub fn bodies_per_layer(&self) -> f64 {
        self.vessel.floor_area() / self.mean(|part| part.shadow)
    }

    /// Roughly how many bodies a run will hold.
    fn expected_count(&self) -> f64 {
        let room =
            self.vessel.floor_area() * self.vessel.height * TYPICAL_DENSITY[self.dimension - 2];
        self.options.count.map_or(room / self.mean(|part| part.hull_volume), |count| count as f64)
    }

    /// The layout of the bodies, with the container raised to `height` if that is above its rim.
    pub fn layout<'b>(
        &self,
        bodies: impl Iterator<Item = &'b Body>,
        height: f64,
        seed: u64,
    ) -> Layout {
        let options = self.options;
        let container = self.vessel.raised(&options.container, height, self.unit);
        let mut layout = Layout::new(self.dimension, Some(container), options.shapes.clone());
        layout.units = options.units;
        layout.placements = bodies.map(|body| self.placement(body)).collect();
        let recorded = serde_json::to_value(options).unwrap_or_default();
        layout.provenance = Some(Provenance::new("pour", seed, recorded));
        layout
    }

    fn placement(&self, body: &Body) -> Placement {
        let part = &self.parts[body.part];
        let to_user = if self.dimension == 2 { STANDING.inverse() } else { glam::DQuat::IDENTITY };
        let turn = (to_user * body.rotation * part.turn).normalize();
        let centre = to_user * (body.position + self.vessel.middle) * self.unit;
        let position = (centre - turn * part.centre).to_array();
        let rotation = match self.dimension {
            2 => Rotation::Angle(libm::atan2((turn * DVec3::X).y, (turn * DVec3::X).x)),
            _ => Rotation::Quaternion(turn.to_array()),
        };
        let mut placement = Placement::new(body.part, &position[..self.dimension], Some(rotation));
        placement.mass =
            self.options.part_mass.first().map(|mass| mass * (part.volume / self.parts[0].volume));
        placement
    }
}

fn cannot_fit(part: &Part, options: &PourOptions, dimension: usize) -> Error {
    let room = Metrics::of(&options.container, dimension).bounds.size().to_array();
    let show = |sides: &[f64]| {
        let sides: Vec<String> = sides.iter().map(|&side| (side as f32).to_string()).collect();
        sides.join(" x ") + &options.units.map(|unit| format!(" {unit}")).unwrap_or_default()
    };
    Error::new(
        format!(
            "the part, {}, does not fit the container, {}, however it is turned",
            show(&part.report.size),
            show(&room[..dimension])
        ),
        "check the units, or use a larger container",
    )
}
