//! What to pour, into what, and how.

use cairnpack_core::{Error, Geometry, Result, Shape, Unit};
use serde::Serialize;

/// The most bodies that one run may hold.
pub const MAX_BODIES: usize = 10_000_000;
const MAX_RUNS: usize = 1_000_000;
const MAX_THREADS: usize = 1024;

/// How bodies come to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Rigid-body dynamics: bodies fall, collide, slide and push each other about.
    #[default]
    Dynamics,
}

impl std::str::FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_lowercase().as_str() {
            "dynamics" => Ok(Self::Dynamics),
            _ => Err(Error::new(format!("there is no method `{text}`"), "use dynamics")),
        }
    }
}

/// The settings of [`pour`](crate::pour). Start from [`PourOptions::new`] and change fields.
///
/// Shapes and container share one unit of length, and the masses one unit of mass.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PourOptions {
    /// What is poured. Several shapes come in equal numbers, in random order.
    #[serde(skip)]
    pub shapes: Vec<Shape>,
    /// A box or a cylinder.
    pub container: Geometry,
    /// The unit of length. It changes no result, and is recorded in the layout.
    #[serde(skip)]
    pub units: Option<Unit>,
    /// How many times the experiment is made. More runs give a tighter `safe_count`. Default 10.
    pub runs: usize,
    /// Pour just this many, with no lid, and see whether they stay below the rim. By default the
    /// container is filled.
    pub count: Option<usize>,
    /// How bodies come to rest.
    pub method: Method,
    /// Coulomb's coefficient between two bodies. More gives a looser pile. Default 0.5.
    pub friction: f64,
    /// The same between a body and the container; by default equal to `friction`.
    pub wall_friction: Option<f64>,
    /// The share of its speed that a body keeps in a bounce, from 0 to 1. Default 0.
    pub restitution: f64,
    /// The greatest overlap or protrusion allowed in the result, as a fraction of the smaller
    /// gauge. Less takes longer. Default 0.005.
    pub overlap: f64,
    /// Turns off every shortcut, for validation. Many times slower.
    pub reference: bool,
    /// The mass of one body of the first shape. Other shapes are of the same material.
    pub part_mass: Option<f64>,
    /// The most that the contents may weigh. Needs `part_mass`.
    pub max_mass: Option<f64>,
    /// The same seed gives the same result. Default 1.
    #[serde(skip)]
    pub seed: u64,
    /// How many threads work; by default one per core. It changes no result.
    #[serde(skip)]
    pub threads: Option<usize>,
}

impl PourOptions {
    /// The default settings for pouring `shape` into `container`.
    pub fn new(shape: Shape, container: Geometry) -> Self {
        Self {
            shapes: vec![shape],
            container,
            units: None,
            runs: 10,
            count: None,
            method: Method::default(),
            friction: 0.5,
            wall_friction: None,
            restitution: 0.0,
            overlap: 0.005,
            reference: false,
            part_mass: None,
            max_mass: None,
            seed: 1,
            threads: None,
        }
    }

    /// Checks every setting, and returns the job's dimension.
    pub(crate) fn validate(&self) -> Result<usize> {
        let dimension = self.container.dimension().unwrap_or(3).clamp(2, 3);
        self.container.validate(dimension).map_err(|e| e.at("the container"))?;
        if self.shapes.is_empty() {
            return Err(Error::new("there is nothing to pour", "give at least one shape"));
        }
        for shape in &self.shapes {
            shape.geometry.validate(dimension).map_err(|e| e.at(format!("`{}`", shape.name)))?;
        }
        if let Some(count) = self.count.filter(|&count| count > MAX_BODIES) {
            let cause = format!("a count of {count} is more than the limit of 10 million bodies");
            return Err(Error::new(cause, "pour fewer, and scale up from their bulk density"));
        }
        let whole = |value: Option<usize>| value.map(|value| value as f64);
        let ranges = [
            ("runs", whole(Some(self.runs)), 1.0, MAX_RUNS as f64),
            ("count", whole(self.count), 1.0, MAX_BODIES as f64),
            ("threads", whole(self.threads), 1.0, MAX_THREADS as f64),
            ("friction", Some(self.friction), 0.0, 10.0),
            ("wall friction", self.wall_friction, 0.0, 10.0),
            ("restitution", Some(self.restitution), 0.0, 1.0),
        ];
        for (name, value, low, high) in ranges {
            if let Some(value) = value.filter(|value| !(low..=high).contains(value)) {
                let remedy = format!("give a number from {low} to {high}");
                return Err(Error::new(format!("{name} can't be {value}"), remedy));
            }
        }
        let positives = [
            ("overlap", Some(self.overlap)),
            ("part mass", self.part_mass),
            ("max mass", self.max_mass),
        ];
        for (name, value) in positives {
            if let Some(value) = value.filter(|&value| !(value > 0.0 && value < 1e100)) {
                let remedy = "give a positive, finite number";
                return Err(Error::new(format!("{name} can't be {value}"), remedy));
            }
        }
        if self.max_mass.is_some() && self.part_mass.is_none() {
            let cause = "there is a max mass, but no part mass to count it in";
            return Err(Error::new(cause, "give the mass of one part too"));
        }
        Ok(dimension)
    }
}
