//! From the parts, containers and masses that a user names to options in one unit.

use std::path::{Path, PathBuf};

use cairnpack_core::metrics::Metrics;
use cairnpack_core::reading::{Bodies, ContainerIs};
use cairnpack_core::request::{Form, FromValue, Length, Request, Value, option_names};
use cairnpack_core::{request, words};

use crate::file_cache::FileCache;
use crate::inputs::Reader;
use crate::mass::Mass;
use crate::quantity::{counted, quantity};
use crate::shape_input::ShapeInput;
use crate::{
    Effort, Error, ErrorKind, Material, Result, Space, StowOptions, StowPart, Support, Turns, Unit,
};

const RULES: &str = "Rules";
const MASSES: &str = "Masses";
const SEARCH: &str = "Search";

request! {
    /// A stowing in the words of the command line.
    ///
    /// ```
    /// let mut request = cairnpack::StowRequest::new(&["cube:16mm:40", "sphere:1cm:9"]);
    /// request.set("container", "box:10x10x5cm")?;
    /// request.set("margin", "2mm")?;
    /// assert_eq!(request.read()?.options.margin, 0.2);
    /// # Ok::<(), cairnpack::Error>(())
    /// ```
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct StowRequest {
        /// STL, OBJ, 3MF or JSON files, or words such as cube:16mm, each perhaps with a quantity. One
        /// part without any means as many as fit.
        parts: Vec<Wanted> => operand("PART[:N]").required().or_set(),
        /// The parts that a program gave as text, which are read with their files.
        unparsed: Vec<String>,
        /// box:300x200x150mm, cylinder:10x30 (diameter x height), sphere:10 or a file. The last axis is up.
        container: Option<ShapeInput> => shown_as("CONTAINER"),
        /// In place of a container, a floor on which the load is as low as it can be.
        floor: Option<Floor> => shown_as("WxD"),
        /// The most containers to use. By default, as many as it takes; 1 for as many parts as fit.
        containers: Option<usize> => shown_as("N"),
        /// Whether a container's mesh is the space to fill or the bin around it. By default that is
        /// found out.
        container_is: Option<ContainerIs> => plain(),
        /// What a file holds if its bodies lie apart: a mixture of parts, or one rigid part. By default
        /// it is refused.
        bodies: Option<Bodies> => plain(),
        /// The unit of files that have none. By default it is the container's, if that is mm or unnamed.
        units: Option<Unit> => shown_as("UNIT"),
        /// The greatest height of a load.
        max_height: Option<Length> => shown_as("HEIGHT").under(RULES),
        /// How parts may be turned: in any way, which is the default, by quarter turns, about the vertical, or not at all.
        rotations: Option<Turns> => under(RULES),
        /// By default each part comes straight down and rests on what is there. With none it may float, as in a powder bed.
        support: Option<Support> => under(RULES),
        /// Put a sheet of this thickness between the layers.
        interlayer: Option<Length> => shown_as("THICKNESS").under(RULES),
        /// Give each part a compartment, in a grid with walls of this thickness.
        divider: Option<Length> => shown_as("THICKNESS").under(RULES),
        /// The least distance between parts; by default 0.
        spacing: Option<Length> => shown_as("LENGTH").under(RULES),
        /// The least distance to the walls and the lid, and with --support none to the floor; by default 0.
        margin: Option<Length> => shown_as("LENGTH").under(RULES),
        /// What the parts are made of. It gives the friction, and the mass unless that is given too.
        material: Option<Material> => under(MASSES),
        /// The mass of one part, such as 12g, or of one of each, such as 12g,3g.
        part_mass: Vec<Mass> => shown_as("MASS").under(MASSES),
        /// The most that a container's contents may weigh, such as 15kg.
        max_mass: Option<Mass> => shown_as("MASS").under(MASSES),
        /// How many seconds to search; by default 10.
        time: Option<f64> => shown_as("SECONDS").under(SEARCH),
        /// Try this many loads instead, which gives the same result every time.
        iterations: Option<u64> => shown_as("N").under(SEARCH),
        /// The seed of the search; by default 1.
        seed: Option<u64> => shown_as("N").under(SEARCH),
        /// How many threads search; by default one per core.
        threads: Option<usize> => shown_as("N").under(SEARCH),
    }
}

/// A part, and its quantity if it has one.
#[derive(Clone, Debug, PartialEq)]
struct Wanted(ShapeInput, Option<usize>);

impl Wanted {
    fn parse(text: &str) -> Result<Self> {
        counted(text)
            .map(|(what, count)| Self(what, count))
            .map_err(|error| error.at(format!("`{text}`")))
    }
}

impl FromValue for Wanted {
    const FORM: Form = Form::Shape;

    /// A program may give the two as a list.
    fn from_value(value: &Value) -> Result<Self> {
        match value {
            Value::List(items) if items.len() > 2 => Err(Error::new(
                "a part to stow has no angles of its own",
                "give `rotations` for the whole job",
            )),
            Value::List(items) if items.len() == 2 => {
                Ok(Self(ShapeInput::from_value(&items[0])?, Some(quantity(&items[1].to_string())?)))
            }
            _ => match ShapeInput::from_value(value)? {
                ShapeInput::Text(text) => Self::parse(&text),
                what => Ok(Self(what, None)),
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Floor([f64; 2], Option<Unit>);

impl FromValue for Floor {
    const FORM: Form = Form::Numbers;

    fn from_value(value: &Value) -> Result<Self> {
        let text = value.joined("x");
        match words::parse_sizes(&text)? {
            (size, unit) if size.len() == 2 => Ok(Self([size[0], size[1]], unit)),
            _ => Err(Error::new(
                format!("`{text}` is no floor"),
                "give its width and depth, such as 250x250mm",
            )),
        }
    }
}

/// A request, read and brought to one unit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StowInputs {
    /// With the defaults for all that a request doesn't set.
    pub options: StowOptions,
    /// What had to be mended or assumed in the files.
    pub notes: Vec<String>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

fn refusal(cause: &str, remedy: &str) -> Error {
    Error::new(cause, remedy).of_kind(ErrorKind::Option)
}

impl StowRequest {
    /// The flags of `cairnpack stow` that [`set`](Self::set) takes.
    pub const FLAGS: &'static [&'static str] =
        &option_names::<{ Self::FIELDS.len() - 1 }>(&[Self::FIELDS]);

    /// A stowing of parts, each a file or a word such as `cube:16mm`, then perhaps `:4` for a quantity.
    pub fn new(parts: &[impl AsRef<str>]) -> Self {
        Self {
            unparsed: parts.iter().map(|text| text.as_ref().into()).collect(),
            ..Self::default()
        }
    }

    /// Sets a flag. A list has commas between its values.
    ///
    /// # Errors
    /// If there is no such flag, or the value is malformed. Files are only opened by
    /// [`read`](Self::read).
    pub fn set(&mut self, flag: &str, value: impl Into<String>) -> Result<()> {
        self.assign(flag, &Value::Text(value.into()))
    }

    /// Reads its files and flags. The job's unit is that of the container or the floor, or else that of
    /// the parts.
    ///
    /// # Errors
    /// If a word, file or value is malformed, a part is flat, or there is nothing to stow into.
    pub fn read(&self) -> Result<StowInputs> {
        let effort = Effort::of_flags(self.time, self.iterations)?;
        if self.container.is_some() == self.floor.is_some() {
            return Err(refusal(
                "it takes one container or one floor",
                "give --container box:300x200x150mm or --floor 250x250mm",
            ));
        }
        let parsed = self.unparsed.iter().map(|text| Wanted::parse(text));
        let wanted =
            parsed.chain(self.parts.iter().cloned().map(Ok)).collect::<Result<Vec<_>>>()?;
        let inputs: Vec<ShapeInput> = wanted.iter().map(|own| own.0.clone()).collect();
        let &Self { units, container_is, bodies, .. } = self;
        let reader = Reader {
            folder: Path::new(""),
            files: &FileCache::default(),
            units,
            container_is,
            bodies,
        };
        let read = reader.in_one_unit(
            &inputs,
            self.container.as_ref(),
            self.floor.and_then(|own| own.1),
        )?;
        if read.dimension == Some(2)
            || read.shapes.iter().any(|own| own.geometry.dimension() == Some(2))
        {
            return Err(Error::new(
                "only solids are stowed, and these are flat",
                "lay outlines with `nest`",
            ));
        }
        let (mut parts, is_lone) = (Vec::new(), read.shapes.len() == 1);
        // A file may hold several parts, which all have its quantity.
        for (shape, &from) in read.shapes.into_iter().zip(&read.sources) {
            parts.push(StowPart::new(shape, wanted[from].1.or((!is_lone).then_some(1))));
        }
        let space =
            read.container.map(Space::Container).or(self.floor.map(|own| Space::Floor(own.0)));
        let mut options = StowOptions::new(parts, space.unwrap_or(Space::Floor([0.0; 2])));
        let length = |flag: &str, given: Option<Length>| {
            let no_unit = || {
                refusal(
                    "it has a unit, but the parts and the container have none",
                    "give all a unit, or none",
                )
                .at(flag)
            };
            given.map(|own| own.in_unit(read.units).ok_or_else(no_unit)).transpose()
        };
        (options.units, options.containers) = (read.units, self.containers);
        options.max_height = length("--max-height", self.max_height)?;
        options.interlayer = length("--interlayer", self.interlayer)?;
        options.divider = length("--divider", self.divider)?;
        options.spacing = length("--spacing", self.spacing)?.unwrap_or(0.0);
        options.margin = length("--margin", self.margin)?.unwrap_or(0.0);
        (options.rotations, options.support) =
            (self.rotations.unwrap_or_default(), self.support.unwrap_or_default());
        options.friction = self.material.map(Material::friction);
        self.weigh(&mut options)?;
        options.effort = effort.unwrap_or(options.effort);
        (options.seed, options.threads) = (self.seed.unwrap_or(options.seed), self.threads);
        let names = inputs.iter().chain(&self.container).map(|own| PathBuf::from(own.to_string()));
        Ok(StowInputs {
            options,
            notes: read.notes,
            files: names.filter(|own| own.is_file()).collect(),
        })
    }

    /// One mass is the first part's, and the others are as dense.
    fn weigh(&self, options: &mut StowOptions) -> Result<()> {
        let volumes: Vec<f64> =
            options.parts.iter().map(|part| Metrics::of(&part.shape.geometry, 3).volume).collect();
        let of_material = self.material.zip(options.units).zip(volumes.first());
        let of_material = of_material
            .map(|((material, unit), &volume)| Mass::of_kilograms(material.mass(volume, unit)));
        let first = self.part_mass.first().copied().or(of_material);
        if ![0, 1, volumes.len()].contains(&self.part_mass.len()) {
            let cause =
                format!("there are {} masses for {} parts", self.part_mass.len(), volumes.len());
            return Err(refusal(&cause, "give one, or one for each").at("--part-mass"));
        }
        // A mass that the user wrote sets the unit.
        let Some(unit) = self.part_mass.first().copied().or(self.max_mass).or(first) else {
            return Ok(());
        };
        (options.mass_units, options.max_mass) =
            (unit.unit, self.max_mass.map(|own| own.in_unit_of(unit)).transpose()?);
        for (i, part) in options.parts.iter_mut().enumerate() {
            let by_volume =
                first.map(|own| Mass { value: own.value * (volumes[i] / volumes[0]), ..own });
            part.mass = self
                .part_mass
                .get(i)
                .copied()
                .or(by_volume)
                .map(|own| own.in_unit_of(unit))
                .transpose()?;
        }
        Ok(())
    }
}
