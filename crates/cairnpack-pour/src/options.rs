//! What to pour, into what, and how.

use cairnpack_core::{Error, Geometry, Result, Scale, Shape, Unit};
use serde::{Serialize, Serializer};

/// The most bodies that one run may hold.
pub const MAX_BODIES: usize = 10_000_000;
const MAX_RUNS: usize = 1_000_000;
const MAX_TAPS: usize = 100_000;

/// How bodies come to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Rigid-body dynamics: bodies fall, collide, slide and push each other about.
    #[default]
    Dynamics,
    /// One body at a time falls, pivots and rolls to its first stable place, and is fixed there.
    Deposit,
}

/// What is done about bodies that stick out above the rim. A fill and a given `count` keep the same
/// rule, so that N fit just when a fill reaches N.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Lid {
    /// As a packer does: they are taken off and thrown in again where the pile is low, until
    /// several tries in a row fail.
    #[default]
    Level,
    /// The container is heaped over, and they are removed.
    Skim,
    /// As in a filling machine: nothing, so the first that sticks out ends the fill.
    Untouched,
}

/// When a deposition ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// When the container is full; whatever sticks out is then removed.
    #[default]
    Full,
    /// At the first body that sticks out, which is not counted. Only for [`Method::Deposit`].
    First,
}

/// What the shares of a mixture are shares of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MixBy {
    /// The number of bodies.
    #[default]
    Number,
    /// Their volume; in 2D, their area.
    Volume,
    /// Their mass. It differs from volume if each shape has its own `part_mass`.
    Mass,
}

macro_rules! named {
    ($kind:ident, $what:literal, $($name:literal => $value:ident),+) => {
        impl std::str::FromStr for $kind {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text.trim().to_lowercase().as_str() {
                    $($name => Ok(Self::$value),)+
                    _ => Err(Error::new(
                        format!("there is no {} `{text}`", $what),
                        format!("use {}", [$($name),+].join(" or ")),
                    )),
                }
            }
        }
    };
}

named!(Method, "method", "dynamics" => Dynamics, "deposit" => Deposit);
named!(Lid, "lid rule", "level" => Level, "skim" => Skim, "untouched" => Untouched);
named!(Stop, "stopping rule", "full" => Full, "first" => First);
named!(MixBy, "way to mix by", "number" => Number, "volume" => Volume, "mass" => Mass);

/// The settings of [`pour`](crate::pour). Start from [`PourOptions::new`] and change fields.
///
/// Shapes and container share one unit of length, and the masses one unit of mass.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PourOptions {
    /// What is poured. Several shapes come in random order.
    #[serde(skip)]
    pub shapes: Vec<Shape>,
    /// The share of each shape, in any unit; by default they are equal.
    pub mix: Option<Vec<f64>>,
    /// What those are shares of.
    pub mix_by: MixBy,
    /// How the sizes vary; by default, each body has its shape's.
    pub scale: Option<Scale>,
    /// The space to fill, as a solid. Flat faces at its very top are its open mouth.
    #[serde(serialize_with = "briefly")]
    pub container: Geometry,
    /// 2 or 3. It is needed only for balls in a ball, which are otherwise spheres.
    #[serde(skip)]
    pub dimension: Option<usize>,
    /// The unit of length. It changes no result, and is recorded in the layout.
    #[serde(skip)]
    pub units: Option<Unit>,
    /// How many real pours are made. The default, 0, makes as many as `precision` takes, or
    /// estimates the answer from small samples where that is cheaper.
    pub runs: usize,
    /// Without `runs`: how near the mean must be to the truth, at 95%, as a share of it. Default
    /// 0.02.
    pub precision: f64,
    /// Whether an estimate comes with one real pour of the whole container, for the report's
    /// `layout`. That can take far longer than the estimate, and changes no figure. Default true.
    #[serde(skip)]
    pub layout: bool,
    /// Pour just this many, and see whether the lid closes. By default the container is filled.
    pub count: Option<usize>,
    /// What is done about bodies that stick out. [`Method::Deposit`] goes by `stop` instead.
    pub lid: Lid,
    /// How bodies come to rest.
    pub method: Method,
    /// When a deposition ends.
    pub stop: Stop,
    /// How many times the container is tapped, and then topped up. Default 0.
    pub shake: usize,
    /// How far a tap moves the container, in body lengths. Default 0.25.
    pub shake_amplitude: f64,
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
    /// The mass of one body of each shape, at scale 1. If only the first is given, the other
    /// shapes are of the same material.
    pub part_mass: Vec<f64>,
    /// The most that the contents may weigh; the pour stops there. Needs `part_mass`.
    pub max_mass: Option<f64>,
    /// The same seed gives the same result. Default 1.
    #[serde(skip)]
    pub seed: u64,
    /// How many threads work; by default one per core. It changes no result.
    #[serde(skip)]
    pub threads: Option<usize>,
    /// Keeps how the bodies of the first run moved, as the report's `recording`. It changes no
    /// result.
    #[serde(skip)]
    pub record: bool,
}

impl PourOptions {
    /// The default settings for pouring `shape` into `container`.
    pub fn new(shape: Shape, container: Geometry) -> Self {
        Self {
            shapes: vec![shape],
            mix: None,
            mix_by: MixBy::default(),
            scale: None,
            container,
            dimension: None,
            units: None,
            runs: 0,
            precision: 0.02,
            layout: true,
            count: None,
            lid: Lid::default(),
            method: Method::default(),
            stop: Stop::default(),
            shake: 0,
            shake_amplitude: 0.25,
            friction: 0.5,
            wall_friction: None,
            restitution: 0.0,
            overlap: 0.005,
            reference: false,
            part_mass: Vec::new(),
            max_mass: None,
            seed: 1,
            threads: None,
            record: false,
        }
    }

    /// The job's dimension: the container's, or else that of a shape.
    pub fn dimension(&self) -> usize {
        let of_shapes = || self.shapes.iter().find_map(|shape| shape.geometry.dimension());
        self.container.dimension().or(self.dimension).or_else(of_shapes).unwrap_or(3).clamp(2, 3)
    }

    /// Checks every setting, and returns the job's dimension.
    pub(crate) fn validate(&self) -> Result<usize> {
        let dimension = self.dimension();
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
            ("runs", whole(Some(self.runs.max(1))), 1.0, MAX_RUNS as f64),
            ("precision", Some(self.precision), 0.001, 0.5),
            ("count", whole(self.count), 1.0, MAX_BODIES as f64),
            ("shake", whole(Some(self.shake)), 0.0, MAX_TAPS as f64),
            ("shake amplitude", Some(self.shake_amplitude), 0.001, 1.0),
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
        let masses = self.part_mass.iter().map(|&mass| ("part mass", Some(mass)));
        let positives = [("overlap", Some(self.overlap)), ("max mass", self.max_mass)];
        for (name, value) in masses.chain(positives) {
            if let Some(value) = value.filter(|&value| !(value > 0.0 && value < 1e100)) {
                let remedy = "give a positive, finite number";
                return Err(Error::new(format!("{name} can't be {value}"), remedy));
            }
        }
        if self.max_mass.is_some() && self.part_mass.is_empty() {
            let cause = "there is a max mass, but no part mass to count it in";
            return Err(Error::new(cause, "give the mass of one part too"));
        }
        self.validate_mixture()?;
        match self.method {
            Method::Deposit if self.shake > 0 => Err(Error::new(
                "deposited bodies are fixed, so they can't be shaken",
                "use the method dynamics, or leave out the shake",
            )),
            Method::Deposit if self.lid != Lid::default() => Err(Error::new(
                "deposition has its own rule for the lid",
                "use the method dynamics, or leave out the lid rule and choose where to stop",
            )),
            Method::Dynamics if self.stop == Stop::First => Err(Error::new(
                "in a moving pile, no body is the first that sticks out",
                "stop at the first only with the method deposit",
            )),
            _ if self.stop == Stop::First && self.count.is_some() => Err(Error::new(
                "a pour of a given count has no lid to stop at",
                "leave out the count or the stopping rule",
            )),
            _ => Ok(dimension),
        }
    }

    fn validate_mixture(&self) -> Result<()> {
        let shapes = self.shapes.len();
        let masses = Some(self.part_mass.len()).filter(|&given| given > 1);
        for (name, given) in [("mix", self.mix.as_ref().map(Vec::len)), ("part mass", masses)] {
            if let Some(given) = given.filter(|&given| given != shapes) {
                let cause = format!("the {name} has {given} values, for {shapes} shapes");
                return Err(Error::new(cause, "give one for each shape, in their order"));
            }
        }
        let sound = |shares: &Vec<f64>| {
            shares.iter().all(|share| (0.0..1e30).contains(share))
                && shares.iter().any(|&share| share > 1e-30)
        };
        if !self.mix.as_ref().is_none_or(sound) {
            let cause = "a share of the mix is negative or not finite, or all are zero";
            return Err(Error::new(cause, "give shares such as 3,1"));
        }
        self.scale.as_ref().map_or(Ok(()), Scale::validate)
    }
}

/// A layout holds its container anyway, so its provenance doesn't repeat a long list of corners.
fn briefly<S: Serializer>(container: &Geometry, out: S) -> std::result::Result<S::Ok, S::Error> {
    match container {
        Geometry::Mesh { .. } | Geometry::Polygon { .. } => out.serialize_none(),
        _ => container.serialize(out),
    }
}
