//! What grows where. The fields are the keys of a scene's TOML file.

use cairnpack_core::Unit;
use serde::{Deserialize, Serialize};

use crate::range::{optional_range, range};
use crate::{Clearing, Terrain};

/// The newest version of a scene. Whatever changes the objects of a scene needs a new one.
pub const VERSION: u32 = 1;

/// How the scene's own kinds are placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Arrangement {
    /// In clusters, each packed outwards from its largest object along a front chain.
    #[default]
    Chain,
    /// In clusters, each pulled together and pushed apart until it rests. It is far slower.
    Relax,
    /// As many objects at plain Halton points, with no clusters and so no walkway.
    Halton,
}

/// A kind of object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Kind {
    /// What its objects are called.
    pub name: String,
    /// The least and the greatest radius of an object's personal space, which no other's enters.
    #[serde(deserialize_with = "range")]
    pub radius: [f64; 2],
    /// How common it is beside the other kinds of its layer. Default 1.
    #[serde(default = "one")]
    pub weight: f64,
    /// The range of its objects' headings, in degrees anticlockwise. By default, any.
    #[serde(default = "any_heading", deserialize_with = "range")]
    pub heading: [f64; 2],
    /// The slopes on which it grows, in degrees.
    #[serde(default, deserialize_with = "optional_range", skip_serializing_if = "Option::is_none")]
    pub slope: Option<[f64; 2]>,
    /// The elevations at which it grows.
    #[serde(default, deserialize_with = "optional_range", skip_serializing_if = "Option::is_none")]
    pub altitude: Option<[f64; 2]>,
    /// What it looks like in 3D: a file, or the name of a stand-in. Like the next three, it moves no
    /// object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mesh: Option<String>,
    /// How far the mesh reaches from the object's centre, over its radius. Default 1.
    #[serde(default = "one")]
    pub mesh_scale: f64,
    /// From 0, upright, which is the default, to 1, square to the ground.
    #[serde(default)]
    pub lean: f64,
    /// As `#rrggbb`.
    #[serde(default, alias = "color", skip_serializing_if = "Option::is_none")]
    pub colour: Option<String>,
}

fn one() -> f64 {
    1.0
}

fn any_heading() -> [f64; 2] {
    [0.0, 360.0]
}

impl Kind {
    /// With the defaults for all else.
    pub fn new(name: impl Into<String>, radius: [f64; 2]) -> Self {
        let (slope, altitude, mesh, colour) = Default::default();
        let (name, heading) = (name.into(), any_heading());
        Self {
            name,
            radius,
            weight: 1.0,
            heading,
            slope,
            altitude,
            mesh,
            mesh_scale: 1.0,
            lean: 0.0,
            colour,
        }
    }
}

/// Objects that fill in around those before them. It has either `objects` or `spread`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Layer {
    /// The least and the most that join each cluster, as far as there is room.
    #[serde(deserialize_with = "optional_range", skip_serializing_if = "Option::is_none")]
    pub objects: Option<[usize; 2]>,
    /// The mean number on a patch of open ground. They belong to no cluster, and grow on walkways too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<f64>,
    /// What they are.
    #[serde(rename = "kind")]
    pub kinds: Vec<Kind>,
}

/// Start from [`Scene::parse`], [`Scene::forest`] or the default, which has no kinds, and change fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// Pins the objects: a scene of one version gives the same in every release. Default 1.
    pub version: u32,
    /// Another seed gives another world. Default 1.
    pub seed: u64,
    /// The unit of length. It moves no object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub units: Option<Unit>,
    /// The side of a patch of terrain. Default 64.
    pub patch: f64,
    /// The mean number of clusters on a patch of open ground. Default 6.
    pub clusters: f64,
    /// The least and the most objects in a cluster. Default 8 to 20.
    #[serde(deserialize_with = "range")]
    pub objects: [usize; 2],
    /// The least clear distance between objects of different clusters. Default 2.
    pub walkway: f64,
    /// How they are placed.
    pub arrangement: Arrangement,
    /// From 0, where a cluster's objects touch, to 1, where they straggle. Default 0.5. Like the next,
    /// it gives way where the clusters would not fit otherwise.
    pub looseness: f64,
    /// A cluster is up to about so many times as long as wide. Default 2.5.
    pub elongation: f64,
    /// What clusters are made of.
    #[serde(rename = "kind")]
    pub kinds: Vec<Kind>,
    /// What fills in around that, in order.
    #[serde(rename = "layer", skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    /// The lie of the land.
    pub terrain: Terrain,
    /// Where nothing is placed.
    #[serde(rename = "clear", skip_serializing_if = "Vec::is_empty")]
    pub clearings: Vec<Clearing>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: 1,
            seed: 1,
            units: None,
            patch: 64.0,
            clusters: 6.0,
            objects: [8, 20],
            walkway: 2.0,
            arrangement: Arrangement::Chain,
            looseness: 0.5,
            elongation: 2.5,
            kinds: Vec::new(),
            layers: Vec::new(),
            terrain: Terrain::default(),
            clearings: Vec::new(),
        }
    }
}

impl Scene {
    /// The text of the built-in scene.
    pub const FOREST: &str = include_str!("forest.toml");

    /// The built-in scene: groves, with undergrowth and grass.
    pub fn forest() -> Self {
        Self::parse(Self::FOREST).unwrap_or_default()
    }

    /// Its own kinds and then those of each layer, in the order that [`Object::kind`](crate::Object::kind) counts.
    pub fn all_kinds(&self) -> impl Iterator<Item = &Kind> + Clone {
        self.kinds.iter().chain(self.layers.iter().flat_map(|layer| &layer.kinds))
    }

    /// Its maps, whose rasters the caller has to load.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut crate::Map> {
        self.terrain.heightmap.iter_mut().chain(&mut self.terrain.density)
    }
}
