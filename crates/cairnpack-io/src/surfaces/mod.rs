//! A layout as named surfaces of triangles, and the formats that hold them.

mod build;
mod duct;
mod facets;
mod glb;
mod obj;
mod options;
mod prism;
mod stl;
mod three_mf;
mod vtp;

use std::path::Path;

use cairnpack_core::drawing::Rgb;
use cairnpack_core::{Error, Layout, Result};
use cairnpack_geom::mesh::Mesh;
use glam::{DAffine3, DQuat, DVec3};

use crate::files;

pub(crate) use build::require_room;
pub use duct::LEVEL;
pub use options::{MeshOptions, MeshReport};

/// A format of triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Glb,
    Obj,
    Stl,
    ThreeMf,
    Vtp,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match files::extension(path).as_str() {
            "glb" => Some(Self::Glb),
            "obj" => Some(Self::Obj),
            "stl" => Some(Self::Stl),
            "3mf" => Some(Self::ThreeMf),
            "vtp" => Some(Self::Vtp),
            _ => None,
        }
    }

    /// Whether a file holds each form once, however many bodies have it.
    fn shares_forms(self) -> bool {
        matches!(self, Self::Glb | Self::ThreeMf)
    }
}

/// A named surface. Files hold its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Patch {
    Bodies,
    Wall,
    Inlet,
    Outlet,
    Bridges,
    /// The front and back of an extruded 2D container.
    Sides,
}

impl Patch {
    const ALL: [Self; 6] =
        [Self::Bodies, Self::Wall, Self::Inlet, Self::Outlet, Self::Bridges, Self::Sides];

    fn name(self) -> &'static str {
        ["bodies", "wall", "inlet", "outlet", "bridges", "sides"][self as usize]
    }
}

/// A cylinder across a contact; in 2D, a bar.
#[derive(Clone, Copy, Debug)]
pub struct Bridge {
    /// One of the bodies that it joins.
    pub body: usize,
    /// The centres of its ends.
    pub ends: [DVec3; 2],
    /// Half its width.
    pub radius: f64,
    /// The volume of the gap that it fills; in 2D, the area.
    pub filled: f64,
}

/// A mesh that pieces share.
struct Form {
    name: String,
    mesh: Mesh,
    colour: Rgb,
    is_sphere: bool,
}

/// A form in its place.
struct Piece {
    patch: Patch,
    form: usize,
    /// An index of the layout's placements, if it is a body.
    body: Option<usize>,
    sheet: usize,
    translation: DVec3,
    rotation: DQuat,
    /// Negative along x in a mirror image.
    scale: DVec3,
}

/// All that a file shows, with the pieces in the order of their patches.
struct Model<'a> {
    layout: &'a Layout,
    forms: Vec<Form>,
    pieces: Vec<Piece>,
    /// Whether 32 bits would blur its smallest body.
    needs_doubles: bool,
}

impl Model<'_> {
    fn mesh(&self, piece: &Piece) -> &Mesh {
        &self.forms[piece.form].mesh
    }

    fn vertices(&self, piece: &Piece) -> impl Iterator<Item = DVec3> {
        let Piece { translation, rotation, scale, .. } = *piece;
        let to_world = DAffine3::from_scale_rotation_translation(scale, rotation, translation);
        // Adding zero turns −0 into 0.
        self.mesh(piece).vertices.iter().map(move |&corner| to_world.transform_point3(corner) + 0.0)
    }

    /// They face outwards in a mirror image too.
    fn triangles(&self, piece: &Piece) -> impl Iterator<Item = [u32; 3]> {
        let is_mirrored = piece.scale.x < 0.0;
        let wound = move |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        self.mesh(piece).triangles.iter().map(wound)
    }

    fn triangle_count(&self) -> usize {
        self.pieces.iter().map(|piece| self.mesh(piece).triangles.len()).sum()
    }

    fn patches(&self) -> impl Iterator<Item = (Patch, &[Piece])> {
        self.pieces.chunk_by(|a, b| a.patch == b.patch).map(|pieces| (pieces[0].patch, pieces))
    }

    fn has_only_bodies(&self) -> bool {
        self.pieces.iter().all(|piece| piece.patch == Patch::Bodies)
    }

    /// What the user calls a body or its shape, and its index.
    fn name(&self, body: usize) -> String {
        let placement = &self.layout.placements[body];
        let name = placement.name.as_ref().unwrap_or(&self.layout.shapes[placement.shape].name);
        format!("{}_{body}", if name.is_empty() { "body" } else { name })
    }

    /// Three numbers, in no more digits than they need.
    fn text(&self, point: DVec3) -> String {
        match self.needs_doubles {
            true => format!("{} {} {}", point.x, point.y, point.z),
            false => format!("{} {} {}", point.x as f32, point.y as f32, point.z as f32),
        }
    }

    fn title(&self) -> String {
        let units = self.layout.units.map(|unit| format!(", units={unit}")).unwrap_or_default();
        format!("cairnpack {}{units}", env!("CARGO_PKG_VERSION"))
    }
}

/// Whether the extension names a format of triangles.
pub fn writes(path: &Path) -> bool {
    Format::of(path).is_some()
}

/// Writes a valid layout with valid options, whole or not at all. Shrinking it, and finding its
/// bridges, is the caller's work.
pub fn write(
    layout: &Layout,
    bridges: impl FnOnce() -> Vec<Bridge>,
    options: &MeshOptions,
    path: &Path,
) -> Result<MeshReport> {
    let unknown =
        || Error::new("the extension names no mesh", "end it in .stl, .obj, .3mf, .glb or .vtp");
    let written = Format::of(path).ok_or_else(unknown).and_then(|format| {
        files::check_writable(path)?;
        let (model, mut report) = build::model(layout, bridges, options, format)?;
        match format {
            Format::Glb => files::stream(path, |out| glb::write(&model, out)),
            Format::Obj => files::stream(path, |out| obj::write(&model, out)),
            Format::Stl => files::stream(path, |out| stl::write(&model, out)),
            Format::ThreeMf => files::stream(path, |out| three_mf::write(&model, out)),
            Format::Vtp => files::stream(path, |out| vtp::write(&model, out)),
        }?;
        if format == Format::Stl && model.needs_doubles {
            report.notes.push("the STL is text, since 32 bits would blur the bodies".into());
        }
        Ok(report)
    });
    written.map_err(|error| error.in_file(path.display()))
}
