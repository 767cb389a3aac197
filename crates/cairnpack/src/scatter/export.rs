//! Scattered objects as files for engines, spreadsheets and eyes.

use std::path::{Path, PathBuf};

use cairnpack_core::landscape::{Landscape, Thing};
use cairnpack_io::has_extension;
use cairnpack_io::landscape::load_mesh;
use glam::DVec2;

use super::read::load_map;
use super::{Object, Region, Scene, World};
use crate::export::{holds_landscape, write_landscape, write_things};
use crate::{Error, Layout, Result};

/// So many objects at a time become a layout's bodies.
const BATCH: usize = 50_000;

/// How scattered objects are written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// What the scene's file names are relative to. By default, the working folder.
    pub folder: PathBuf,
    /// Whether a GLB uses `EXT_mesh_gpu_instancing`, rather than a node for each object.
    pub instanced: bool,
    /// Whether a GLB has a mesh of the ground.
    pub ground: bool,
}

fn shows_meshes(path: &Path) -> bool {
    has_extension(path, &["glb", "html"])
}

fn thing(object: Object) -> Thing {
    let Object { id, cluster, kind, position, radius, heading, elevation, normal, .. } = object;
    let position = DVec2::from(position).extend(elevation);
    Thing { id: Some(id), cluster, kind, position, radius, heading, normal: normal.into() }
}

fn dressed<'a>(
    mut landscape: Landscape<'a>,
    world: Option<&'a World>,
    options: &ExportOptions,
) -> Landscape<'a> {
    if let Some(world) = world.filter(|world| world.scene().terrain.heightmap.is_some()) {
        landscape.relief = Some(Box::new(|point| world.ground(point)));
    }
    (landscape.instanced, landscape.ground) = (options.instanced, options.ground);
    landscape
}

/// Writes the objects of a region, whole or not at all: for an engine (`.glb`), as a table (`.csv`),
/// as a picture (`.png`, `.svg`), as the viewer (`.html`), or as a layout in any other format of
/// [`export`](crate::export).
///
/// # Errors
/// If an object is of no kind of this world, the extension names no format, a mesh that a GLB needs
/// can't be read, or the file can't be written.
pub fn export_region(
    world: &World,
    region: Region,
    objects: &[Object],
    path: impl AsRef<Path>,
    options: &ExportOptions,
) -> Result<()> {
    let kinds = world.scene().all_kinds().count();
    if objects.iter().any(|object| object.kind >= kinds) {
        return Err(Error::new("an object is of no kind of the scene", "give the world's own"));
    } else if !holds_landscape(path.as_ref()) {
        objects.chunks(BATCH).try_for_each(|some| world.layout(region, some).validate())?;
    }
    let each = || Box::new(objects.iter().copied()) as Box<dyn Iterator<Item = Object>>;
    export_stream(world, region, &each, path.as_ref(), options)
}

/// The same for objects that are made anew each time that they are asked for. A GLB, a table and a
/// layout never hold them all.
pub fn export_stream<'a>(
    world: &World,
    region: Region,
    objects: &dyn Fn() -> Box<dyn Iterator<Item = Object> + 'a>,
    path: &Path,
    options: &ExportOptions,
) -> Result<()> {
    let empty = world.layout(region, &[]);
    if has_extension(path, &["json"]) {
        let bodies = || {
            let mut rest = objects();
            let batch = move || {
                Some(Vec::from_iter(rest.by_ref().take(BATCH))).filter(|own| !own.is_empty())
            };
            Box::new(
                std::iter::from_fn(batch)
                    .flat_map(move |some| world.layout(region, &some).placements),
            ) as _
        };
        return cairnpack_io::stream_layout(&empty, &bodies, path);
    } else if !holds_landscape(path) {
        crate::check_output(path)?;
        let layout = world.layout(region, &Vec::from_iter(objects()));
        return crate::export(&layout, path).map(drop);
    }
    let mut landscape = Landscape::of(&empty)?;
    if shows_meshes(path) {
        landscape.looks.iter_mut().try_for_each(|look| load_mesh(look, &options.folder))?;
    }
    let mut landscape = dressed(landscape, Some(world), options);
    if !has_extension(path, &["csv", "glb"]) {
        landscape.things = objects().map(thing).collect();
        landscape.things.shrink_to_fit();
    }
    write_things(&landscape, &|| Box::new(objects().map(thing)), path)
}

/// A world with the heightmap that a layout records, if it records one.
fn recorded_ground(layout: &Layout, folder: &Path) -> Result<Option<World>> {
    let record = serde_json::json!(layout.provenance);
    let recorded =
        serde_json::from_value(record["options"]["scene"]["terrain"]["heightmap"].clone());
    let malformed =
        |error: serde_json::Error| Error::new(error.to_string(), "scatter the scene again");
    let Some(mut map) = recorded.map_err(malformed)? else { return Ok(None) };
    load_map(&mut map, folder)?;
    // Only its ground is asked for, so any kinds will do.
    let mut scene = Scene::forest();
    scene.terrain.heightmap = Some(map);
    World::new(&scene).map(Some)
}

/// Writes a layout of scattered objects as [`export_region`] would have, with the meshes and the
/// heightmap that it names. It does without those that can't be read, and returns a note on each.
///
/// # Errors
/// If the layout is malformed, the extension names no format, or the file can't be written.
pub fn export_layout(
    layout: &Layout,
    path: impl AsRef<Path>,
    options: &ExportOptions,
) -> Result<Vec<String>> {
    let (path, mut notes) = (path.as_ref(), Vec::new());
    if !(Landscape::suits(layout) && holds_landscape(path)) {
        return crate::export(layout, path).map(|_| notes);
    }
    let (mut landscape, is_glb) = (Landscape::of(layout)?, has_extension(path, &["glb"]));
    if shows_meshes(path) {
        let failures =
            landscape.looks.iter_mut().filter_map(|look| load_mesh(look, &options.folder).err());
        notes.extend(failures.map(|error| format!("a stand-in is used: {error}")));
    }
    let shows_ground = if is_glb { options.ground } else { !has_extension(path, &["csv"]) };
    let ground = if shows_ground { recorded_ground(layout, &options.folder) } else { Ok(None) };
    let world = ground.unwrap_or_else(|error| {
        notes.push(format!("the ground is shown flat: {error}"));
        None
    });
    write_landscape(&dressed(landscape, world.as_ref(), options), path).map(|()| notes)
}
