//! From the words and files that a user names to shapes in one unit.

use std::path::Path;

use cairnpack_core::reading::{Bodies, ContainerIs};

use crate::file_cache::FileCache;
use crate::shape_input::ShapeInput;
use crate::source::{Role, Source};
use crate::{Error, Geometry, Result, Shape, Unit};

/// Shapes, and perhaps a container, in one unit.
pub(crate) struct Shapes {
    pub shapes: Vec<Shape>,
    /// For each shape, which of the inputs it is from.
    #[cfg_attr(not(feature = "stow"), expect(dead_code, reason = "only quantities need it"))]
    pub sources: Vec<usize>,
    pub container: Option<Geometry>,
    pub dimension: Option<usize>,
    pub units: Option<Unit>,
    pub notes: Vec<String>,
}

/// How files are found and understood.
pub(crate) struct Reader<'a> {
    pub folder: &'a Path,
    pub files: &'a FileCache,
    pub units: Option<Unit>,
    pub container_is: Option<ContainerIs>,
    pub bodies: Option<Bodies>,
}

impl Reader<'_> {
    /// A sieve analysis, in the job's unit.
    #[cfg(feature = "pour")]
    pub fn sieve(
        &self,
        text: &str,
        job: Option<Unit>,
        notes: &mut Vec<String>,
    ) -> Result<crate::Scale> {
        let file = self.files.sieve(&self.folder.join(text))?;
        notes.extend(file.notes.iter().map(|note| format!("{text}: {note}")));
        let factor = crate::source::factor(file.unit.or(self.units), job, true)
            .map_err(|e| e.in_file(text))?;
        let passing = file.passing.iter().map(|&[size, share]| [size * factor, share]);
        Ok(crate::Scale::Sieve { passing: passing.collect() })
    }

    /// Without `common`, the unit is the container's, or else the first that is named.
    pub fn in_one_unit(
        &self,
        shapes: &[ShapeInput],
        container: Option<&ShapeInput>,
        common: Option<Unit>,
    ) -> Result<Shapes> {
        let mut notes = Vec::new();
        let mut read = |input, role| {
            Source::read(input, role, (self.folder, self.files), self.units, &mut notes)
        };
        let container =
            container.map(|own| read(own, Role::Container(self.container_is))).transpose()?;
        let sources = shapes.iter().map(|own| read(own, Role::Part));
        let whole = sources.collect::<Result<Vec<_>>>()?;
        let (mut sources, mut inputs) = (Vec::new(), Vec::new());
        for (input, source) in whole.into_iter().enumerate() {
            sources.extend(source.separate(self.bodies, &mut notes)?);
            inputs.resize(sources.len(), input);
        }
        if let Some(container) = &container {
            sources.iter().try_for_each(|source| require_same_dimension(source, container))?;
        }
        let all = || container.iter().chain(&sources);
        let dimension = all().find_map(|source| source.dimension);
        let units = common.or(all().find_map(|source| source.unit)).or(self.units);
        let shapes = sources.into_iter().map(|source| source.in_unit(units));
        let shapes = shapes.collect::<Result<Vec<_>>>()?;
        let container = container.map(|own| own.in_unit(units)).transpose()?;
        Ok(Shapes {
            shapes,
            sources: inputs,
            container: container.map(|own| own.geometry),
            dimension,
            units,
            notes,
        })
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
