//! What a user may ask of a mesh, and what they are told of it.

use cairnpack_core::limits::require_size;
use cairnpack_core::{Error, Layout, Result};
use serde::Serialize;

/// How a layout becomes triangles. Lengths are in the layout's unit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// The longest step along a round surface. By default a circle takes 32 steps, or fewer if
    /// the file would pass 10 million triangles.
    pub facet_size: Option<f64>,
    /// What a 2D layout is extruded to. By default, a tenth of the mean body's length.
    pub thickness: Option<f64>,
    /// The fraction of its size that each body loses, about its centre of mass.
    pub shrink: Option<f64>,
    /// Joins bodies to each other and to the wall by cylinders, whose diameter is this fraction of
    /// the smaller body's gauge.
    pub bridge: Option<f64>,
    /// The widest gap that is bridged, over the smaller gauge; 0.01 by default.
    pub contact_gap: Option<f64>,
    /// Whether the container is written too, as `wall`, `inlet` (its floor) and `outlet` (its lid).
    pub walls: bool,
    /// How far the inlet lies below the floor. It implies `walls`.
    pub inlet: Option<f64>,
    /// How far the outlet lies above the lid. It implies `walls`.
    pub outlet: Option<f64>,
}

impl MeshOptions {
    pub(super) fn has_walls(&self) -> bool {
        self.walls || self.inlet.is_some() || self.outlet.is_some()
    }

    /// Checks every setting against the layout that it is for.
    #[doc(hidden)]
    pub fn validate(&self, layout: &Layout) -> Result<()> {
        let extensions = [("inlet", self.inlet), ("outlet", self.outlet)];
        let extensions = extensions.into_iter().filter(|(_, length)| *length != Some(0.0));
        let lengths = [("facet size", self.facet_size), ("thickness", self.thickness)];
        for (name, length) in lengths.into_iter().chain(extensions) {
            length.map_or(Ok(()), |length| require_size(name, length))?;
        }
        for (name, value, range, usual) in [
            ("shrink", self.shrink, 0.0..=0.5, 0.01),
            ("bridge", self.bridge, 0.001..=0.7, 0.2),
            ("contact gap", self.contact_gap, 1e-6..=0.2, 0.01),
        ] {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                let (low, high) = range.into_inner();
                let remedy = format!("give a fraction from {low} to {high}, such as {usual}");
                return Err(Error::new(format!("the {name} is {value}"), remedy));
            }
        }
        if self.contact_gap.is_some() && self.bridge.is_none() {
            return Err(Error::new(
                "a contact gap applies only to bridges",
                "ask for a bridge too",
            ));
        }
        if self.thickness.is_some() && layout.dimension != 2 {
            return Err(Error::new("a thickness applies only to a 2D layout", "leave it out"));
        }
        if self.has_walls() && layout.container.is_none() {
            let cause = "the layout has no container, so it has no wall, inlet or outlet";
            return Err(Error::new(cause, "export the bodies alone"));
        }
        Ok(())
    }
}

/// What was written as a mesh. Volumes are in the layout's unit, cubed; in a flat file, areas.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MeshReport {
    /// How many triangles show, those of a shared mesh counting once for each use.
    pub triangles: usize,
    /// The names of the surfaces that have any.
    pub surfaces: Vec<String>,
    /// What a 2D layout was extruded to.
    pub thickness: Option<f64>,
    /// The farthest that a corner of a round body's facets lies from its true surface.
    pub facet_error: f64,
    /// The volume of the layout's bodies, before any shrinking.
    pub layout_volume: f64,
    /// The volume of the bodies as written, and of the gaps that bridges fill.
    pub solid_volume: f64,
    /// `solid_volume` over `layout_volume`, less 1.
    pub volume_change: f64,
    /// The volume within wall, inlet and outlet, bodies included.
    pub enclosed_volume: Option<f64>,
    /// How many bridges there are, those to the wall included.
    pub bridges: usize,
    /// The volume of the gaps that they fill.
    pub bridge_volume: f64,
    /// After shrinking, how many pairs of bodies, or of a body and the container, may still touch.
    pub touching: Option<usize>,
    /// What the user should know.
    pub notes: Vec<String>,
}
