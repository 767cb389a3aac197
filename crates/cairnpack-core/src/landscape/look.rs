//! What the objects of a kind look like.

use serde::Deserialize;

use super::model::Model;
use super::stand_in::StandIn;
use crate::drawing::Rgb;
use crate::palette::blended;
use crate::{Result, Shape};

/// A kind, as a layout's provenance has it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Recorded {
    mesh: Option<String>,
    mesh_scale: Option<f64>,
    lean: f64,
    colour: Option<String>,
}

/// The mesh and the colour of a kind.
pub struct Look {
    pub name: String,
    pub colour: Rgb,
    pub mesh_scale: f64,
    pub lean: f64,
    pub model: Model,
    mesh: Option<String>,
}

fn parse_colour(text: &str) -> Option<Rgb> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// A look for each shape, from the kind of the same rank.
pub fn looks(shapes: &[Shape], mut kinds: impl Iterator<Item = Recorded>) -> Vec<Look> {
    // Kinds with one stand-in and no colour are told apart by tints of its colour.
    const TINTS: [(Rgb, f64); 6] = [
        ([0; 3], 0.0),
        ([240, 200, 90], 0.45),
        ([20, 40, 70], 0.45),
        ([190, 80, 50], 0.5),
        ([255; 3], 0.45),
        ([110, 90, 200], 0.45),
    ];
    let mut uses = [0; StandIn::ALL.len()];
    let look = |shape: &Shape| {
        let Recorded { mesh, mesh_scale, lean, colour } = kinds.next().unwrap_or_default();
        let named = mesh.as_deref().and_then(|name| StandIn::named(name).ok());
        let stand_in = named.unwrap_or_else(|| StandIn::for_kind(&shape.name));
        let colour = colour.as_deref().and_then(parse_colour).unwrap_or_else(|| {
            let (tint, share) = TINTS[uses[stand_in as usize] % TINTS.len()];
            uses[stand_in as usize] += 1;
            blended(stand_in.colour(), tint, share)
        });
        let (name, mesh_scale) = (shape.name.clone(), mesh_scale.unwrap_or(1.0));
        Look { name, colour, mesh_scale, lean, model: stand_in.model(), mesh }
    };
    shapes.iter().map(look).collect()
}

impl Look {
    /// The file that its `mesh` names, if it names one.
    pub fn file(&self) -> Option<&str> {
        self.mesh.as_deref().filter(|mesh| mesh.contains(['.', '/', '\\']))
    }

    /// Checks that its `mesh` names a file or a stand-in.
    ///
    /// # Errors
    /// If it doesn't, with the nearest stand-in.
    pub fn check(&self) -> Result<()> {
        let name = self.mesh.as_deref().filter(|_| self.file().is_none());
        let checked = name.map(StandIn::named).transpose().map(drop);
        checked.map_err(|error| error.at(format!("kind `{}`", self.name)))
    }
}
