//! A pour as users write it: words, file names and flags, all as text.

use std::path::{Path, PathBuf};

use cairnpack_core::words;

use crate::flags::{Flags, number, whole, yes_or_no};
use crate::inputs::Reader;
use crate::mass::Mass;
use crate::{Error, PourInputs, Result};

/// A pour in the words of the command line. The command and studies both go through it, so a flag
/// means the same in each.
///
/// ```
/// let mut request = cairnpack::PourRequest::new(&["sphere:1", "cube:1"]);
/// request.set("container", "cylinder:6x6")?;
/// request.set("mix", "3,1")?;
/// assert_eq!(request.read()?.options.mix, Some(vec![3.0, 1.0]));
/// # Ok::<(), cairnpack::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PourRequest {
    shapes: Vec<String>,
    flags: Flags,
    folder: PathBuf,
}

impl PourRequest {
    /// The flags of `cairnpack pour` that [`set`](Self::set) takes.
    pub const FLAGS: &'static [&'static str] = &[
        "container",
        "container-is",
        "units",
        "runs",
        "precision",
        "count",
        "lid",
        "mix",
        "mix-by",
        "scale",
        "part-mass",
        "max-mass",
        "seed",
        "threads",
        "method",
        "stop",
        "shake",
        "shake-amplitude",
        "friction",
        "wall-friction",
        "restitution",
        "overlap",
        "reference",
    ];

    /// A pour of shapes, each a word such as `cube:16mm` or the path of a file.
    pub fn new(shapes: &[impl AsRef<str>]) -> Self {
        Self { shapes: shapes.iter().map(|text| text.as_ref().into()).collect(), ..Self::default() }
    }

    /// Sets a flag, named with `-` or `_` between its words. A list has commas between its values.
    ///
    /// # Errors
    /// If there is no such flag. Its value is only looked at by [`read`](Self::read).
    pub fn set(&mut self, flag: &str, value: impl Into<String>) -> Result<()> {
        self.flags.set(Self::FLAGS, flag, value.into())
    }

    /// Makes relative paths start from `folder`, not from the working directory.
    pub fn set_folder(&mut self, folder: impl Into<PathBuf>) {
        self.folder = folder.into();
    }

    /// The files that [`read`](Self::read) would open.
    pub fn files(&self) -> Vec<PathBuf> {
        let named = ["container", "scale"].into_iter().filter_map(|flag| self.flags.get(flag));
        let paths = self.shapes.iter().chain(named).map(|text| self.folder.join(text));
        paths.filter(|path| path.is_file()).collect()
    }

    /// Reads the files and the flags, as [`PourInputs::read`] describes.
    ///
    /// # Errors
    /// If the container is missing, or a word, file or value is malformed.
    pub fn read(&self) -> Result<PourInputs> {
        let container = self.flags.get("container").ok_or_else(|| {
            Error::new("there is no container", "add one, like --container box:300x200x150mm")
        })?;
        let reader = Reader {
            folder: &self.folder,
            units: self.flags.value("units", str::parse)?,
            container_is: self.flags.value("container-is", str::parse)?,
        };
        let mut inputs = reader.read(&self.shapes, container)?;
        let options = &mut inputs.options;
        options.scale = match self.flags.get("scale") {
            Some(text) if !words::is_word(text) && names_table(text) => {
                Some(reader.sieve(text, options.units, &mut inputs.notes)?)
            }
            _ => self.flags.value("scale", str::parse)?,
        };
        options.runs = self.flags.value("runs", at_least_one)?.unwrap_or(options.runs);
        options.precision = self.flags.value("precision", share)?.unwrap_or(options.precision);
        options.lid = self.flags.value("lid", str::parse)?.unwrap_or(options.lid);
        options.count = self.flags.value("count", whole)?;
        options.seed = self.flags.value("seed", whole)?.unwrap_or(options.seed);
        options.threads = self.flags.value("threads", whole)?;
        options.method = self.flags.value("method", str::parse)?.unwrap_or(options.method);
        options.stop = self.flags.value("stop", str::parse)?.unwrap_or(options.stop);
        options.shake = self.flags.value("shake", whole)?.unwrap_or(options.shake);
        options.wall_friction = self.flags.value("wall-friction", number)?;
        options.reference = self.flags.value("reference", yes_or_no)?.unwrap_or(options.reference);
        for (flag, field) in [
            ("shake-amplitude", &mut options.shake_amplitude),
            ("friction", &mut options.friction),
            ("restitution", &mut options.restitution),
            ("overlap", &mut options.overlap),
        ] {
            *field = self.flags.value(flag, number)?.unwrap_or(*field);
        }
        options.mix_by = self.flags.value("mix-by", str::parse)?.unwrap_or(options.mix_by);
        options.mix = self.flags.value("mix", |text| {
            text.split([',', ':']).map(|share| number(share.trim().trim_end_matches('%'))).collect()
        })?;

        let masses =
            self.flags.value("part-mass", |text| text.split(',').map(str::parse).collect())?;
        let masses: Vec<Mass> = masses.unwrap_or_default();
        let most: Option<Mass> = self.flags.value("max-mass", str::parse)?;
        if let Some(&first) = masses.first().or(most.as_ref()) {
            let in_unit = |mass: &Mass| mass.in_unit_of(first);
            options.part_mass = masses.iter().map(in_unit).collect::<Result<_>>()?;
            options.max_mass = most.as_ref().map(in_unit).transpose()?;
            inputs.mass_units = first.unit_name();
        }
        Ok(inputs)
    }
}

/// The options take 0 for a number of runs that is left open, which a user says by silence.
fn at_least_one(text: &str) -> Result<usize> {
    match whole(text)? {
        0 => Err(Error::new("runs can't be 0", "give a number from 1, or leave it out")),
        runs => Ok(runs),
    }
}

/// `0.02` or `2%`.
fn share(text: &str) -> Result<f64> {
    match text.trim().strip_suffix('%') {
        Some(percent) => Ok(number(percent.trim())? / 100.0),
        None => number(text),
    }
}

fn names_table(text: &str) -> bool {
    cairnpack_io::has_extension(Path::new(text), &["csv", "tsv", "txt"])
}
