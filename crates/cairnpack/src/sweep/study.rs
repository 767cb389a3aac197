//! A study's settings, and their combinations.

use std::path::{Path, PathBuf};

use super::study_file;
use crate::{Error, PourRequest, Result};

const MAX_COMBINATIONS: usize = 10_000;
const DEFAULT_RUNS: usize = 10;
const MAX_RUNS: usize = 1_000_000;
const MAX_THREADS: usize = 1024;

/// The settings of a pour, some of which take several values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Study {
    path: Option<PathBuf>,
    settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Setting {
    /// As the study spells it.
    pub name: String,
    /// `shape`, or one of [`PourRequest::FLAGS`].
    pub flag: &'static str,
    /// Each value is a list of words: most often one, but a mixture has a word for each shape.
    pub values: Vec<Vec<String>>,
    pub is_varied: bool,
}

/// One value of each setting.
pub(super) struct Combination {
    /// For each varied setting, the index of its value.
    pub choices: Vec<usize>,
    /// Those values as text.
    pub labels: Vec<String>,
    pub request: PourRequest,
    /// What was set in `request`.
    pub flags: Vec<(&'static str, String)>,
    pub runs: usize,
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

    /// A study from TOML that a program wrote, so that errors name no file and no line.
    #[cfg(feature = "cli")]
    pub(crate) fn generated(text: &str) -> Result<Self> {
        Ok(Self { path: None, settings: study_file::parse(text, false)? })
    }

    /// Gives a setting one value, in place of any that the file gave it.
    ///
    /// # Errors
    /// If there is no such setting, or `runs` or `threads` is out of range.
    pub fn set(&mut self, name: &str, value: impl Into<String>) -> Result<()> {
        let setting = Setting::new(name, vec![vec![value.into()]], false)?;
        self.settings.retain(|other| other.flag != setting.flag);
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

    pub(super) fn threads(&self) -> Option<usize> {
        let setting = self.settings.iter().find(|setting| setting.flag == "threads")?;
        setting.label(0).trim().parse().ok()
    }

    /// Every combination, with the last varied setting changing fastest.
    pub(super) fn combinations(&self) -> Result<Vec<Combination>> {
        for (flag, example) in [("shape", "cube:16mm"), ("container", "box:100x100x60mm")] {
            if self.settings.iter().all(|setting| setting.flag != flag) {
                let remedy = format!("add a line like {flag} = \"{example}\"");
                return Err(Error::new(format!("there is no {flag}"), remedy));
            }
        }
        let too_large = |most: usize, what: &str| {
            let cause = format!("the study has more than the limit of {most} {what}");
            Error::new(cause, "split it into several studies")
        };
        let sizes = self.settings.iter().map(|setting| setting.values.len());
        let count = sizes.fold(1, usize::saturating_mul);
        if count > MAX_COMBINATIONS {
            return Err(too_large(MAX_COMBINATIONS, "combinations"));
        }
        let all = (0..count).map(|index| self.combination(index, count));
        let all = all.collect::<Result<Vec<_>>>()?;
        if all.iter().map(|combination| combination.runs).fold(0, usize::saturating_add) > MAX_RUNS
        {
            return Err(too_large(MAX_RUNS, "runs"));
        }
        Ok(all)
    }

    fn combination(&self, index: usize, count: usize) -> Result<Combination> {
        let mut stride = count;
        let chosen = self.settings.iter().map(|setting| {
            stride /= setting.values.len();
            (setting, index / stride % setting.values.len())
        });
        let chosen: Vec<_> = chosen.collect();
        let value = |flag| {
            let found = chosen.iter().find(|(setting, _)| setting.flag == flag);
            found.map(|&(setting, choice)| &setting.values[choice][..])
        };
        let mut request = PourRequest::new(value("shape").unwrap_or_default());
        request.set_folder(self.path().and_then(Path::parent).unwrap_or(Path::new("")));
        let flags = chosen.iter().filter(|(setting, _)| setting.flag != "shape");
        let flags: Vec<_> = flags.map(|&(setting, i)| (setting.flag, setting.label(i))).collect();
        flags.iter().try_for_each(|(flag, value)| request.set(flag, value))?;
        let runs = value("runs").and_then(|words| words.concat().trim().parse().ok());
        let varied = chosen.iter().filter(|(setting, _)| setting.is_varied);
        let (choices, labels) = varied.map(|&(setting, i)| (i, setting.label(i))).unzip();
        Ok(Combination { choices, labels, request, flags, runs: runs.unwrap_or(DEFAULT_RUNS) })
    }
}

impl Setting {
    pub fn new(name: &str, values: Vec<Vec<String>>, is_varied: bool) -> Result<Self> {
        let setting = Self { name: name.into(), flag: flag_named(name)?, values, is_varied };
        // These two shape the sweep itself, so they can't wait until a combination is read.
        let most = match setting.flag {
            "runs" => MAX_RUNS,
            "threads" => MAX_THREADS,
            "precision" => {
                let cause = "a study makes a fixed number of real pours, so it takes no precision";
                return Err(Error::new(cause, "give `runs` instead"));
            }
            _ => return Ok(setting),
        };
        let in_range = |text: &String| text.trim().parse().is_ok_and(|n| (1..=most).contains(&n));
        if let Some(text) = setting.labels().iter().find(|text| !in_range(text)) {
            let remedy = format!("give a whole number from 1 to {most}");
            return Err(Error::new(format!("{name} can't be {text:.40}"), remedy));
        }
        Ok(setting)
    }

    fn label(&self, choice: usize) -> String {
        self.values[choice].join(if self.flag == "shape" { " + " } else { "," })
    }

    /// Each value as text.
    pub fn labels(&self) -> Vec<String> {
        (0..self.values.len()).map(|choice| self.label(choice)).collect()
    }
}

/// The flag that a key stands for, with `-` or `_` between its words.
pub(super) fn flag_named(name: &str) -> Result<&'static str> {
    let flags = || ["shape"].iter().chain(PourRequest::FLAGS).copied();
    let spelt = name.replace('_', "-");
    flags().find(|&flag| flag == spelt).ok_or_else(|| {
        let spelt = format!("{:.40}", spelt.trim_start_matches('-')).to_lowercase();
        let keys = flags().chain(["vary", "version"]);
        let nearest = keys.map(|key| (strsim::osa_distance(&spelt, key), key)).min();
        let remedy = match nearest {
            Some((edits, key)) if edits <= key.len().div_ceil(3) && key != name => {
                format!("did you mean `{}`?", key.replace('-', "_"))
            }
            _ => format!("use one of {}", flags().collect::<Vec<_>>().join(", ").replace('-', "_")),
        };
        Error::new(format!("there is no setting `{name:.40}`"), remedy)
    })
}
