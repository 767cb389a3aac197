//! From the words and files that a user names to shapes in one unit.

use std::path::Path;

use cairnpack_core::repair::ContainerIs;
use cairnpack_core::request::Request;

use crate::shape_input::ShapeInput;
use crate::source::{Role, Source, factor};
use crate::{Error, Geometry, PourOptions, Result, Scale, Shape, Unit};

/// The shapes and the container of a pour, read and brought to one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PourInputs {
    /// The settings for them.
    pub options: PourOptions,
    /// What had to be mended or assumed in the files.
    pub notes: Vec<String>,
    /// The unit of the masses in `options`, if they have one.
    pub mass_units: Option<&'static str>,
}

impl PourInputs {
    /// Reads shapes and a container, each a word such as `cube:16mm` or the path of a file.
    ///
    /// Everything is brought to the container's unit or, if that has none, to the first unit that
    /// is named. `units` is the unit of files that have none; without it, they are taken to be in
    /// the common unit if that is millimetres or unnamed.
    ///
    /// # Errors
    /// If a word or file is malformed, the dimensions differ, or a file's unit is needed.
    pub fn read(shapes: &[impl AsRef<str>], container: &str, units: Option<Unit>) -> Result<Self> {
        let reader = Reader { folder: Path::new(""), units, container_is: None };
        let shapes: Vec<ShapeInput> = shapes.iter().map(ShapeInput::of).collect();
        reader.read(&shapes, &ShapeInput::of(container), PourOptions::blank())
    }
}

/// Shapes, and perhaps a container, in one unit.
pub(crate) struct Shapes {
    pub shapes: Vec<Shape>,
    pub container: Option<Geometry>,
    pub dimension: Option<usize>,
    pub units: Option<Unit>,
    pub notes: Vec<String>,
}

/// How files are found and understood.
pub(crate) struct Reader<'a> {
    pub folder: &'a Path,
    pub units: Option<Unit>,
    pub container_is: Option<ContainerIs>,
}

impl Reader<'_> {
    /// A sieve analysis, in the job's unit.
    pub fn sieve(&self, text: &str, job: Option<Unit>, notes: &mut Vec<String>) -> Result<Scale> {
        let file = cairnpack_io::read_sieve(&self.folder.join(text))?;
        notes.extend(file.notes.iter().map(|note| format!("{text}: {note}")));
        let factor = factor(file.unit.or(self.units), job, true).map_err(|e| e.in_file(text))?;
        let passing = file.passing.iter().map(|&[size, share]| [size * factor, share]);
        Ok(Scale::Sieve { passing: passing.collect() })
    }

    /// Without `common`, the unit is the container's, or else the first that is named.
    pub fn in_one_unit(
        &self,
        shapes: &[ShapeInput],
        container: Option<&ShapeInput>,
        common: Option<Unit>,
    ) -> Result<Shapes> {
        let mut notes = Vec::new();
        let mut read = |input, role| Source::read(input, role, self.folder, self.units, &mut notes);
        let container =
            container.map(|own| read(own, Role::Container(self.container_is))).transpose()?;
        let sources = shapes.iter().map(|own| read(own, Role::Part));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        if let Some(container) = &container {
            sources.iter().try_for_each(|source| require_same_dimension(source, container))?;
        }
        let all = || container.iter().chain(&sources);
        let dimension = all().find_map(|source| source.dimension);
        let units = common.or(all().find_map(|source| source.unit)).or(self.units);
        let shapes = sources.into_iter().map(|source| source.in_unit(units));
        let shapes = shapes.collect::<Result<Vec<_>>>()?;
        let container = container.map(|own| own.in_unit(units)).transpose()?;
        Ok(Shapes { shapes, container: container.map(|own| own.geometry), dimension, units, notes })
    }

    pub fn read(
        &self,
        shapes: &[ShapeInput],
        container: &ShapeInput,
        mut options: PourOptions,
    ) -> Result<PourInputs> {
        let Shapes { shapes, container, dimension, units, notes } =
            self.in_one_unit(shapes, Some(container), None)?;
        let Some(container) = container.filter(|_| !shapes.is_empty()) else {
            return Err(Error::new(
                "there is nothing to pour",
                "name a shape, such as cube:16mm or part.stl",
            ));
        };
        options.container = container;
        (options.shapes, options.units, options.dimension) = (shapes, units, dimension);
        Ok(PourInputs { options, notes, mass_units: None })
    }
}

fn require_same_dimension(source: &Source, container: &Source) -> Result<()> {
    let Some((own, space)) = source.dimension.zip(container.dimension).filter(|(a, b)| a != b)
    else {
        return Ok(());
    };
    let cause = format!(
        "`{}` is a {own}D shape, but `{}` is a {space}D container",
        source.text, container.text
    );
    Err(Error::new(cause, "pair them like square:2 with box:40x40, or cube:2 with box:40x40x40"))
}
