//! 3MF: all that a file builds, as one mesh in the file's unit.

mod model;
mod package;
mod slicer;

use std::collections::BTreeMap;
use std::path::Path;

use cairnpack_core::limits::require_few;
use cairnpack_core::repair::cut;
use cairnpack_core::{Error, Result, Unit};
use cairnpack_geom::mesh::Mesh;
use glam::{DAffine3, DVec3};

use model::{Model, Object, Tally, Use};
use package::Package;
use slicer::{Role, Volumes};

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

/// An object in its place, and what its mesh is for.
type Placed = (Address, DAffine3, Role);

/// A walk through the components, which copies no triangle until all are known to fit.
struct Walk {
    package: Package,
    tally: Tally,
    models: BTreeMap<String, Model>,
    root: String,
    volumes: BTreeMap<u32, Volumes>,
    unit: Unit,
    /// The objects that the walk is within.
    within: Vec<Address>,
    placed: Vec<Placed>,
    size: usize,
    uses: usize,
    aids: usize,
    negatives: usize,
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

    fn volumes(&self, (part, id): &Address) -> Option<&Volumes> {
        self.volumes.get(id).filter(|_| *part == self.root)
    }

    /// `role` is what a slicer says of the object, or of one that it is a component of.
    fn place(&mut self, from: &str, used: &Use, outer: DAffine3, role: Role) -> Result<()> {
        let address = (used.part.as_deref().unwrap_or(from).to_owned(), used.object);
        let (part, id) = (&address.0, used.object);
        if self.within.contains(&address) {
            return Err(malformed(format!("object {id} is a component of itself")).at(part));
        }
        let Object { mesh, components, is_aid, unread } = self.object(&address)?;
        // Bambu Studio gives negative parts the type of an aid.
        if role == Role::Aid || (*is_aid && role != Role::Negative) {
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
        self.placed.push((address.clone(), map, role));
        self.within.push(address.clone());
        for (i, component) in components.iter().enumerate() {
            let own = self.volumes(&address).and_then(|all| all.role_of(i, component.object));
            self.place(part, component, map, own.map_or(role, |own| own.max(role)))?;
        }
        self.within.pop();
        Ok(())
    }

    /// The role of each triangle of an object.
    fn roles(&mut self, address @ (part, id): &Address, role: Role) -> Result<Vec<Role>> {
        let mut roles = vec![role; self.models[part].objects[id].mesh.triangles.len()];
        let runs = self.volumes(address).map(|own| own.runs.clone()).unwrap_or_default();
        let mut next = 0;
        for (run, own) in runs.into_iter().filter(|run| run.1 > role) {
            let follows = *run.start() >= std::mem::replace(&mut next, *run.end());
            let unsound = || malformed(format!("a slicer's volume doesn't match object {id}"));
            roles.get_mut(run).filter(|_| follows).ok_or_else(unsound)?.fill(own);
            *(if own == Role::Aid { &mut self.aids } else { &mut self.negatives }) += 1;
        }
        self.negatives += usize::from(role == Role::Negative && !roles.is_empty());
        Ok(roles)
    }

    /// The solid of one build item, whose negative parts cut no other.
    fn mesh(&mut self, placed: &[Placed]) -> Result<Mesh> {
        let (mut solid, mut negative) = (Mesh::default(), Mesh::default());
        for (address @ (part, id), map, role) in placed {
            let roles = self.roles(address, *role)?;
            let own = &self.models[part].objects[id].mesh;
            let is_mirrored = map.matrix3.determinant() < 0.0;
            let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            for (all, wanted) in [(&mut solid, Role::Solid), (&mut negative, Role::Negative)] {
                if roles.contains(&wanted) {
                    let kept = own.triangles.iter().zip(&roles).filter(|own| *own.1 == wanted);
                    let vertices = own.vertices.iter().map(|&corner| map.transform_point3(corner));
                    all.append(vertices, kept.map(|own| wound(own.0)));
                }
            }
        }
        if solid.triangles.is_empty() || negative.triangles.is_empty() {
            return Ok(solid);
        }
        cut(&solid, &negative).map_err(|error| error.at("an object with negative parts"))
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
    let mut walk = Walk {
        volumes: slicer::read(&mut package)?,
        package,
        tally,
        models,
        root: root.clone(),
        unit,
        within: Vec::new(),
        placed: Vec::new(),
        size: 0,
        uses: 0,
        aids: 0,
        negatives: 0,
    };
    let mut placed = Vec::new();
    for item in &items {
        walk.place(&root, item, DAffine3::IDENTITY, Role::Solid)?;
        placed.push(std::mem::take(&mut walk.placed));
    }
    let mut mesh = Mesh::default();
    for item in &placed {
        let own = walk.mesh(item)?;
        mesh.append(own.vertices, own.triangles);
    }
    if mesh.triangles.is_empty() && walk.aids + walk.negatives > 0 {
        return Err(Error::new(
            "nothing solid is left without its supports, modifiers and negative parts",
            "put the part on the plate, and save it again",
        ));
    }
    let mut notes = Vec::new();
    if walk.aids > 0 {
        notes.push(format!("left out its supports and modifiers ({})", walk.aids));
    }
    if walk.negatives > 0 {
        notes.push(format!("cut out its negative parts ({})", walk.negatives));
    }
    Ok(Build { mesh, unit, notes })
}
