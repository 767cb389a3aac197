//! 3MF: all that a file builds, as one mesh in the file's unit.

mod model;
mod package;

use std::collections::BTreeMap;
use std::path::Path;

use cairnpack_core::limits::require_few;
use cairnpack_core::{Error, Result, Unit};
use cairnpack_geom::mesh::Mesh;
use glam::{DAffine3, DVec3};

use model::{Model, Object, Tally, Use};
use package::Package;

const MAX_USES: usize = 100_000;
const MAX_DEPTH: usize = 64;
const SIMPLIFY: &str = "save the one part alone, with fewer triangles";

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::new(cause.to_string(), "export it again as 3MF or STL")
}

/// A part's name, and the id of an object in it.
type Address = (String, u32);

/// What a file builds.
pub struct Build {
    pub mesh: Mesh,
    pub unit: Unit,
    pub notes: Vec<String>,
}

/// A walk through the components, which copies no triangle until all are known to fit.
struct Walk {
    package: Package,
    tally: Tally,
    models: BTreeMap<String, Model>,
    unit: Unit,
    /// The objects that the walk is within.
    within: Vec<Address>,
    placed: Vec<(Address, DAffine3)>,
    size: usize,
    uses: usize,
    aids: usize,
}

impl Walk {
    fn object(&mut self, (part, id): &Address) -> Result<&Object> {
        if !self.models.contains_key(part) {
            let model = Model::read(&mut self.package, part, &mut self.tally)?;
            self.models.insert(part.clone(), model);
        }
        let missing = || malformed(format!("there is no object {id}")).at(part);
        self.models[part].objects.get(id).ok_or_else(missing)
    }

    /// A part that names no unit is in that of the root.
    fn unit_of(&self, part: &str) -> Unit {
        self.models[part].unit.unwrap_or(self.unit)
    }

    fn place(&mut self, from: &str, used: &Use, outer: DAffine3) -> Result<()> {
        let address = (used.part.as_deref().unwrap_or(from).to_owned(), used.object);
        let (part, id) = (&address.0, used.object);
        if self.within.contains(&address) {
            return Err(malformed(format!("object {id} is a component of itself")).at(part));
        }
        let Object { mesh, components, is_aid, unread } = self.object(&address)?;
        if *is_aid {
            self.aids += 1;
            return Ok(());
        }
        if let Some(what) = unread {
            let cause = format!("object {id} is {what}, and only triangles are read");
            return Err(Error::new(cause, "convert it to a plain mesh").at(part));
        }
        let (size, components) =
            (mesh.triangles.len().max(mesh.vertices.len()), components.clone());
        self.size += size;
        self.uses += components.len();
        require_few(self.size, "triangles, with its components in their places")?;
        if self.uses > MAX_USES || self.within.len() == MAX_DEPTH {
            let cause =
                format!("its components come to more than {MAX_USES} copies or {MAX_DEPTH} levels");
            return Err(Error::new(cause, SIMPLIFY));
        }
        let factor = self.unit_of(part).in_units_of(self.unit_of(from));
        let map = outer * used.transform * DAffine3::from_scale(DVec3::splat(factor));
        self.placed.push((address.clone(), map));
        self.within.push(address.clone());
        components.iter().try_for_each(|component| self.place(part, component, map))?;
        self.within.pop();
        Ok(())
    }

    fn mesh(&self) -> Mesh {
        let mut all = Mesh::default();
        for ((part, id), map) in &self.placed {
            let (own, first) = (&self.models[part].objects[id].mesh, all.vertices.len() as u32);
            all.vertices.extend(own.vertices.iter().map(|&corner| map.transform_point3(corner)));
            let is_mirrored = map.matrix3.determinant() < 0.0;
            let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            all.triangles.extend(own.triangles.iter().map(|t| wound(t).map(|i| first + i)));
        }
        all
    }
}

pub fn read(path: &Path) -> Result<Build> {
    let (mut package, mut tally) = (Package::open(path)?, Tally::default());
    let root = package.root()?;
    let mut model = Model::read(&mut package, &root, &mut tally)?;
    let (items, unit) = (std::mem::take(&mut model.build), model.unit.unwrap_or(Unit::Millimetre));
    if items.is_empty() {
        return Err(Error::new(
            "it builds nothing",
            "put the part on the plate, and save it again",
        ));
    }
    let models = BTreeMap::from([(root.clone(), model)]);
    let (within, placed) = (Vec::new(), Vec::new());
    let mut walk = Walk { package, tally, models, unit, within, placed, size: 0, uses: 0, aids: 0 };
    items.iter().try_for_each(|item| walk.place(&root, item, DAffine3::IDENTITY))?;
    let mut notes = Vec::new();
    if items.len() > 1 {
        notes.push(format!("its {} build items make one rigid part", items.len()));
    }
    if walk.aids > 0 {
        notes.push(format!("left out its supports and modifiers ({})", walk.aids));
    }
    Ok(Build { mesh: walk.mesh(), unit, notes })
}
