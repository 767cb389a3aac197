//! A study's settings, and their combinations.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cairnpack_core::request::{Request, Value};

use super::combination::Combination;
use super::setting::Setting;
use super::study_file;
use crate::file_cache::FileCache;
use crate::{Error, PourRequest, Result};

const MAX_COMBINATIONS: usize = 10_000;
const MAX_RUNS: usize = 1_000_000;
pub const DEFAULT_RUNS: usize = 10;

/// The settings of a pour, some of which take several values.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    path: Option<PathBuf>,
    settings: Vec<Setting>,
}

impl Study {
    /// Reads a TOML file. Its keys are `shape` and the flags of `cairnpack pour`; those in the
    /// table `[vary]` have a list of values. Paths in it start from its own folder.
    ///
    /// # Errors
    /// If the file can't be read, is of a newer version, or has an unknown or misplaced key.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let settings = study_file::read(path)?;
        Ok(Self { path: Some(path.into()), settings })
    }

    /// A study from the keys that a program gave, so that errors name no file and no line.
    #[cfg(feature = "cli")]
    pub(crate) fn of_table(table: &[(String, Value)]) -> Result<Self> {
        let entries = table.iter().map(|(key, value)| (key.clone(), value.clone(), None));
        Ok(Self { path: None, settings: study_file::settings(entries.collect())? })
    }

    /// Gives a setting one value, in place of any that the file gave it.
    ///
    /// # Errors
    /// If there is no such setting, or `runs` or `threads` is out of range.
    pub fn set(&mut self, name: &str, value: impl Into<String>) -> Result<()> {
        self.fix(name, Value::Text(value.into()))
    }

    pub(crate) fn fix(&mut self, name: &str, value: Value) -> Result<()> {
        let setting = Setting::new(name, vec![value], false)?;
        self.settings.retain(|other| other.key() != setting.key());
        self.settings.push(setting);
        Ok(())
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Names the study's file in an error, if it has one.
    pub(super) fn blamed(&self, error: Error) -> Error {
        match self.path() {
            Some(path) => error.in_file(path.display()),
            None => error,
        }
    }

    pub(super) fn varied(&self) -> impl Iterator<Item = &Setting> {
        self.settings.iter().filter(|setting| setting.is_varied)
    }

    /// Every combination, with the last varied setting changing fastest.
    pub(super) fn combinations(&self) -> Result<Vec<Combination>> {
        for (key, example) in [("shape", "cube:16mm"), ("container", "box:100x100x60mm")] {
            if self.settings.iter().all(|setting| setting.key() != key) {
                let remedy = format!("add a line like {key} = \"{example}\"");
                return Err(Error::new(format!("there is no {key}"), remedy));
            }
        }
        let too_large = |most: usize, what: &str| {
            let cause = format!("the study has more than the limit of {most} {what}");
            Error::beyond_limit(cause, "split it into several studies")
        };
        let sizes = self.settings.iter().map(|setting| setting.values.len());
        let count = sizes.fold(1, usize::saturating_mul);
        if count > MAX_COMBINATIONS {
            return Err(too_large(MAX_COMBINATIONS, "combinations"));
        }
        let files = Arc::default();
        let all: Vec<_> = (0..count).map(|index| self.combination(index, count, &files)).collect();
        if all.iter().map(|combination| combination.runs).fold(0, usize::saturating_add) > MAX_RUNS
        {
            return Err(too_large(MAX_RUNS, "runs"));
        }
        Ok(all)
    }

    fn combination(&self, index: usize, count: usize, files: &Arc<FileCache>) -> Combination {
        let mut stride = count;
        let chosen = self.settings.iter().map(|setting| {
            stride /= setting.values.len();
            (setting, index / stride % setting.values.len())
        });
        let chosen: Vec<_> = chosen.collect();
        let mut request = PourRequest::blank();
        request.options.runs = DEFAULT_RUNS;
        request.set_folder(self.path().and_then(Path::parent).unwrap_or(Path::new("")));
        let set = |&(setting, choice): &(&Setting, usize)| {
            request.assign(setting.field.name, &setting.values[choice])
        };
        let fault = chosen.iter().map(set).fold(Ok(()), Result::and).err();
        let varied = chosen.iter().filter(|(setting, _)| setting.is_varied);
        let (choices, labels) = varied.map(|&(setting, i)| (i, setting.label(i))).unzip();
        Combination {
            choices,
            labels,
            runs: request.options.runs,
            request,
            files: files.clone(),
            fault,
        }
    }
}
