//! What to pour, into what, and how.

use cairnpack_core::request;
use cairnpack_core::request::Request;
use cairnpack_core::threads::MAX_THREADS;
use cairnpack_core::tolerance::POURED_OVERLAP;
use cairnpack_core::{Error, Geometry, MassUnit, Result, Scale, Shape, Unit, choices};
use serde::{Deserialize, Serialize, Serializer};

use crate::Counted;

/// The most bodies that one run may hold.
pub const MAX_BODIES: usize = 10_000_000;

/// How bodies come to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

choices!(Method, "method", "dynamics" => Dynamics, "deposit" => Deposit);
choices!(Lid, "lid rule", "level" => Level, "skim" => Skim, "untouched" => Untouched);
choices!(Stop, "stopping rule", "full" => Full, "first" => First);
choices!(MixBy, "way to mix by", "number" => Number, "volume" => Volume, "mass" => Mass);

const MIXTURES: &str = "Mixtures";
const PHYSICS: &str = "Physics";

request! {
    /// The settings of [`pour`](crate::pour). Start from [`PourOptions::new`] and change fields.
    ///
    /// Shapes and container share one unit of length, and the masses one unit of mass.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default = "Request::blank")]
    #[non_exhaustive]
    pub struct PourOptions {
        /// What is poured. Several shapes come in random order.
        #[serde(skip)]
        pub shapes: Vec<Shape>,
        /// The share of each shape, such as 3,1. By default they are equal.
        pub mix: Option<Vec<f64>> => shown_as("SHARES").under(MIXTURES).not_negative(),
        /// What the shares of a mix are shares of.
        pub mix_by: MixBy => under(MIXTURES),
        /// How the sizes vary; by default, each body has its shape's.
        pub scale: Option<Scale>,
        /// The space to fill, as a solid. Flat faces at its very top are its open mouth.
        #[serde(serialize_with = "briefly", skip_deserializing)]
        pub container: Geometry = Geometry::Ball { radius: 1.0 },
        /// 2 or 3. It is needed only for balls in a ball, which are otherwise spheres.
        #[serde(skip)]
        pub dimension: Option<usize>,
        /// The unit of length. It changes no result, and is recorded in the layout.
        #[serde(skip)]
        pub units: Option<Unit>,
        /// Make just so many real pours. By default, a study makes 10, and `pour` as many as its
        /// precision takes.
        pub runs: usize => shown_as("N").within(1.0, 1e6),
        /// How near the mean must be to the truth, at 95%, as a share of it. A large container is
        /// estimated from small samples.
        pub precision: f64 = 0.02 => share("SHARE").within(0.001, 0.5).not_in_study(
            "a study makes a fixed number of real pours, so it takes no precision",
            "give `runs` instead"
        ),
        /// Whether an estimate comes with one real pour of the whole container, for the report's
        /// `layout`. That can take far longer than the estimate, and changes no figure. Default true.
        #[serde(skip)]
        pub layout: bool = true,
        /// Pour just so many: how likely is it that the lid closes, and how high is the pile? By
        /// default the container is filled.
        pub count: Option<usize> => shown_as("N").within(1.0, MAX_BODIES as f64),
        /// Whether what sticks out is thrown in again where the pile is low, is removed, or ends the
        /// fill. A deposition has its own rule.
        pub lid: Lid => plain(),
        /// Whether bodies all move together, or are fixed one by one.
        pub method: Method => under(PHYSICS),
        /// Whether a deposition ends when it is full, or at the first body that sticks out.
        pub stop: Stop => under(PHYSICS),
        /// How many times the container is tapped, and then topped up.
        pub shake: usize => shown_as("N").under(PHYSICS).within(0.0, 1e5),
        /// How far a tap moves the container, in body lengths.
        pub shake_amplitude: f64 = 0.25 => shown_as("LENGTHS").under(PHYSICS).within(0.001, 1.0),
        /// Coulomb's coefficient between two bodies. More gives a looser pile.
        pub friction: f64 = 0.15 => shown_as("MU").under(PHYSICS).within(0.0, 10.0),
        /// The coefficient against the container; by default that between bodies.
        pub wall_friction: Option<f64> => shown_as("MU").under(PHYSICS).within(0.0, 10.0),
        /// The share of its speed that a body keeps in a bounce.
        pub restitution: f64 = 0.5 => shown_as("E").under(PHYSICS).within(0.0, 1.0),
        /// How far a body falls before it meets the pile. By default it is the length of the longest
        /// body, and twice that in 2D.
        pub drop: Option<f64>,
        /// A counted container, to which [`pour`](crate::pour) fits the friction.
        #[serde(skip)]
        pub calibrate: Option<Counted>,
        /// The greatest overlap or protrusion allowed in the result, as a fraction of the smaller
        /// gauge. Less takes longer.
        pub overlap: f64 = POURED_OVERLAP => share("FRACTION").under(PHYSICS).positive(),
        /// Turn off every shortcut, for validation. It is many times slower.
        pub reference: bool => under(PHYSICS),
        /// The mass of one body of each shape, at scale 1. If only the first is given, the other
        /// shapes are of the same material.
        pub part_mass: Vec<f64>,
        /// The most that the contents may weigh; the pour stops there. Needs `part_mass`.
        pub max_mass: Option<f64>,
        /// The unit of the masses. It changes no result, and is recorded in the layout.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mass_units: Option<MassUnit>,
        /// The same seed gives the same result.
        #[serde(skip)]
        pub seed: u64 = 1 => shown_as("N"),
        /// How many threads work; by default one per core. It changes no result.
        #[serde(skip)]
        pub threads: Option<usize> => shown_as("N").within(1.0, MAX_THREADS as f64),
        /// Keep how the bodies of the first run moved, for the viewer (.html) to replay. It changes
        /// no result.
        #[serde(skip)]
        pub record: bool => not_in_study("a study writes no viewer", "record one of its runs with `pour`"),
    }
}

impl PourOptions {
    /// The default settings for pouring `shape` into `container`. `runs` is 0, which leaves their
    /// number to `precision`.
    pub fn new(shape: Shape, container: Geometry) -> Self {
        Self { shapes: vec![shape], container, ..Self::blank() }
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
        self.require_ranges()?;
        let masses = self.part_mass.iter().map(|&mass| ("part mass", Some(mass)));
        let positives = [("overlap", Some(self.overlap)), ("max mass", self.max_mass)];
        for (name, value) in masses.chain(positives) {
            if let Some(value) = value.filter(|&value| !(value > 0.0 && value < 1e100)) {
                let remedy = "give a positive, finite number";
                return Err(Error::new(format!("{name} can't be {value}"), remedy));
            }
        }
        if let Some(drop) = self.drop.filter(|drop| !(0.0..f64::INFINITY).contains(drop)) {
            return Err(Error::new(format!("drop can't be {drop}"), "give a height from 0 up"));
        }
        if self.max_mass.is_some() && self.part_mass.is_empty() {
            let cause = "there is a max mass, but no part mass to count it in";
            return Err(Error::new(
                cause,
                "give the mass of one part too, or a material and a unit of length",
            ));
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
