//! One model part of a 3MF file: its objects, and what it builds of them.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use cairnpack_core::limits::require_few;
use cairnpack_core::{Error, Result, Unit};
use cairnpack_geom::mesh::Mesh;
use glam::{DAffine3, DVec3};

use super::package::{Package, Tag, number, part_name};
use super::slicer::is_cura_aid;
use super::{MAX_USES, SIMPLIFY, malformed};

/// The extensions that a file may require. Those that only add colours or names are passed over,
/// and an object whose form depends on one is refused by itself.
const KNOWN_EXTENSIONS: [&str; 10] = [
    "core",
    "production",
    "material",
    "trianglesets",
    "slice",
    "beamlattice",
    "booleanoperations",
    "displacement",
    "volumetric",
    "implicit",
];
const SCHEMAS: [&str; 2] =
    ["http://schemas.microsoft.com/3dmanufacturing/", "http://schemas.3mf.io/3dmanufacturing/"];

/// A build item or a component.
#[derive(Clone)]
pub struct Use {
    /// The part that holds the object, if another does.
    pub part: Option<String>,
    pub object: u32,
    pub transform: DAffine3,
}

#[derive(Default)]
pub struct Object {
    pub mesh: Mesh,
    pub components: Vec<Use>,
    /// Whether it is a support or a slicer's modifier, and no part of the solid.
    pub is_aid: bool,
    /// What it is made of, if not triangles alone.
    pub unread: Option<&'static str>,
}

#[derive(Default)]
pub struct Model {
    pub unit: Option<Unit>,
    pub objects: BTreeMap<u32, Object>,
    pub build: Vec<Use>,
}

fn three<T: FromStr>(tag: &Tag, keys: [&str; 3]) -> Result<[T; 3]> {
    let values = tag.values(keys)?;
    let [a, b, c] = [0, 1, 2].map(|i| number(keys[i], values[i].as_deref()));
    Ok([a?, b?, c?])
}

fn transform(text: &str) -> Result<DAffine3> {
    let numbers = text.split_whitespace().take(13).map(|word| number("transform", Some(word)));
    let numbers = <[f64; 12]>::try_from(numbers.collect::<Result<Vec<_>>>()?).ok();
    // Points are rows there, so its rows are our columns.
    let map = numbers.map(|numbers| DAffine3::from_cols_array(&numbers));
    map.filter(|map| map.is_finite() && map.matrix3.determinant() != 0.0)
        .ok_or_else(|| malformed("a transform is not 12 numbers that keep a volume"))
}

fn use_of(tag: &Tag) -> Result<Use> {
    let [part, object, map] = tag.values(["path", "objectid", "transform"])?;
    Ok(Use {
        part: part.as_deref().map(part_name),
        object: number("objectid", object.as_deref())?,
        transform: map.as_deref().map_or(Ok(DAffine3::IDENTITY), transform)?,
    })
}

fn require_known_extension(model: &Tag, prefix: &str) -> Result<()> {
    let namespace = model.namespace(prefix)?.unwrap_or_else(|| prefix.to_owned());
    let name = SCHEMAS.iter().find_map(|schemas| namespace.strip_prefix(schemas));
    let is_known = |known: &&str| {
        name.and_then(|name| name.strip_prefix(known)).is_some_and(|rest| rest.starts_with('/'))
    };
    match KNOWN_EXTENSIONS.iter().any(is_known) {
        true => Ok(()),
        false => Err(Error::new(
            format!("it requires the extension `{namespace:.200}`, which is not supported"),
            "export it as a plain mesh, in 3MF or STL",
        )),
    }
}

/// How many triangles, vertices, and objects or uses of them, have been read from all parts.
#[derive(Default)]
pub struct Tally([usize; 3]);

impl Tally {
    fn count(&mut self, element: &str) -> Result<()> {
        let (slot, what) = match element {
            "triangle" => (0, "triangles"),
            "vertex" => (1, "vertices"),
            "object" | "component" | "item" => (2, "objects and components"),
            _ => return Ok(()),
        };
        self.0[slot] += 1;
        match self.0[2] > MAX_USES {
            true => Err(Error::new(format!("it has more than {MAX_USES} {what}"), SIMPLIFY)),
            false => require_few(self.0[slot], what),
        }
    }
}

impl Model {
    pub fn read(package: &mut Package, part: &str, tally: &mut Tally) -> Result<Self> {
        let (mut model, mut open) = (Self::default(), None);
        package.read(part, |tag| {
            tally.count(tag.name())?;
            match (tag.name(), open.and_then(|id| model.objects.get_mut(&id))) {
                ("model", _) => {
                    let [unit, required] = tag.values(["unit", "requiredextensions"])?;
                    let required: BTreeSet<_> =
                        required.iter().flat_map(|all| all.split_whitespace()).collect();
                    required.iter().try_for_each(|prefix| require_known_extension(tag, prefix))?;
                    model.unit = unit.map(|unit| unit.parse()).transpose()?;
                }
                ("object", _) => {
                    let [id, kind, resolution] = tag.values(["id", "type", "meshresolution"])?;
                    let id = number("id", id.as_deref())?;
                    let is_aid =
                        matches!(kind.as_deref(), Some("support" | "solidsupport" | "other"));
                    let unread =
                        (resolution.as_deref() == Some("lowres")).then_some("a stack of slices");
                    let object = Object { is_aid, unread, ..Object::default() };
                    if model.objects.insert(id, object).is_some() {
                        return Err(malformed(format!("two objects have the id {id}")));
                    }
                    open = Some(id);
                }
                ("item", _) => model.build.push(use_of(tag)?),
                // The vertices of a slice are none of a mesh.
                ("slicestack" | "build", _) => open = None,
                ("vertex", Some(object)) => {
                    object.mesh.vertices.push(DVec3::from(three(tag, ["x", "y", "z"])?));
                }
                ("triangle", Some(object)) => {
                    let (corners, count) =
                        (three::<u32>(tag, ["v1", "v2", "v3"])?, object.mesh.vertices.len());
                    if corners.iter().any(|&corner| corner as usize >= count) {
                        let cause =
                            format!("a triangle names a vertex beyond the {count} that there are");
                        return Err(malformed(cause));
                    }
                    object.mesh.triangles.push(corners);
                }
                ("component", Some(object)) => object.components.push(use_of(tag)?),
                ("metadata" | "setting", Some(object)) => object.is_aid |= is_cura_aid(tag)?,
                ("beamlattice", Some(object)) => object.unread = Some("a lattice of beams"),
                ("booleanshape", Some(object)) => object.unread = Some("a Boolean operation"),
                ("displacementmesh", Some(object)) => object.unread = Some("a displaced mesh"),
                ("levelset", Some(object)) => object.unread = Some("a level set"),
                _ => {}
            }
            Ok(())
        })?;
        Ok(model)
    }
}
