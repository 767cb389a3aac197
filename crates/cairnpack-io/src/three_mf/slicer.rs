//! What slicers say of the meshes in their projects. To the 3MF standard, all of these are solid.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use cairnpack_core::limits::require_few;
use cairnpack_core::{Error, Result};

use super::package::{Package, Tag, number};

/// What a mesh does to its object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solid,
    /// It is cut out.
    Negative,
    /// Nothing: it changes settings or supports.
    Aid,
}

/// The meshes of one object.
#[derive(Default)]
pub struct Volumes {
    /// Runs of its own triangles, as PrusaSlicer lists them.
    pub runs: Vec<(RangeInclusive<usize>, Role)>,
    /// Its components by their objects' ids, as Bambu Studio and OrcaSlicer list them.
    pub parts: Vec<(u32, Role)>,
}

impl Volumes {
    /// The role of the component at an index. Several may share a mesh, and so an id.
    pub fn role_of(&self, index: usize, id: u32) -> Option<Role> {
        self.parts
            .get(index)
            .into_iter()
            .chain(&self.parts)
            .find(|own| own.0 == id)
            .map(|own| own.1)
    }
}

fn role(kind: &str) -> Result<Role> {
    match kind.replace('_', "").to_lowercase().as_str() {
        "modelpart" | "normalpart" => Ok(Role::Solid),
        "negativevolume" | "negativepart" => Ok(Role::Negative),
        "parametermodifier" | "modifierpart" | "supportblocker" | "supportenforcer" => {
            Ok(Role::Aid)
        }
        _ => Err(Error::new(
            format!("a slicer's part is of the unknown type `{kind:.40}`"),
            "delete that part in the slicer, or export the object as STL",
        )),
    }
}

fn is_true(text: &str) -> bool {
    text == "1" || text.eq_ignore_ascii_case("true")
}

/// Whether this is the setting by which Cura marks its object as a modifier, a support or a blocker.
pub fn is_cura_aid(tag: &Tag) -> Result<bool> {
    let [name, key] = tag.values(["name", "key"])?;
    let name = name.or(key).unwrap_or_default();
    let aids = ["infill_mesh", "cutting_mesh", "support_mesh", "anti_overhang_mesh"];
    Ok(is_true(tag.text()) && aids.contains(&name.trim_start_matches("cura:")))
}

/// The volumes of the root part's objects, by their ids.
pub fn read(package: &mut Package) -> Result<BTreeMap<u32, Volumes>> {
    let is_config = |name: &&String| {
        name.starts_with("metadata/")
            && (name.ends_with("_model.config") || name.ends_with("/model_settings.config"))
    };
    let names: Vec<String> = package.names().filter(is_config).cloned().collect();
    let (mut objects, mut count) = (BTreeMap::<u32, Volumes>::new(), 0);
    for name in names {
        let (mut open, mut is_run) = (None, false);
        package.read(&name, |tag| {
            if matches!(tag.name(), "object" | "volume" | "part") {
                count += 1;
                require_few(count, "volumes")?;
            }
            let keys = ["id", "firstid", "lastid", "subtype", "key", "value"];
            let [id, first, last, subtype, key, value] = tag.values(keys)?;
            match (tag.name(), open.and_then(|id| objects.get_mut(&id))) {
                ("object", _) => {
                    let id = number("id", id.as_deref())?;
                    objects.insert(id, Volumes::default());
                    open = Some(id);
                }
                ("volume" | "part", Some(volumes)) => {
                    let role = subtype.as_deref().map_or(Ok(Role::Solid), role)?;
                    is_run = first.is_some();
                    if is_run {
                        let first = number("firstid", first.as_deref())?;
                        volumes.runs.push((first..=number("lastid", last.as_deref())?, role));
                    } else {
                        volumes.parts.push((number("id", id.as_deref())?, role));
                    }
                }
                ("metadata", Some(volumes)) => {
                    let latest = match is_run {
                        true => volumes.runs.last_mut().map(|own| &mut own.1),
                        false => volumes.parts.last_mut().map(|own| &mut own.1),
                    };
                    match (latest, key.as_deref(), value.as_deref()) {
                        (Some(own), Some("volume_type" | "part_type"), Some(kind)) => {
                            *own = role(kind)?;
                        }
                        // Old files have only this.
                        (Some(own @ Role::Solid), Some("modifier"), Some(flag))
                            if is_true(flag) =>
                        {
                            *own = Role::Aid;
                        }
                        _ => {}
                    }
                }
                ("plate" | "assemble", _) => open = None,
                _ => {}
            }
            Ok(())
        })?;
    }
    Ok(objects)
}
