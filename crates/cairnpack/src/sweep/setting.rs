//! One key of a study, with its values.

use cairnpack_core::spelling::did_you_mean;
use cairnpack_core::threads::MAX_THREADS;

use crate::{Error, PourRequest, Result};

pub const MAX_RUNS: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// As the study spells it.
    pub name: String,
    /// `shape`, or one of [`PourRequest::FLAGS`].
    pub flag: &'static str,
    /// Each value is a list of words: most often one, but a mixture has a word for each shape.
    pub values: Vec<Vec<String>>,
    pub is_varied: bool,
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

    pub fn label(&self, choice: usize) -> String {
        self.values[choice].join(if self.flag == "shape" { " + " } else { "," })
    }

    /// Each value as text.
    pub fn labels(&self) -> Vec<String> {
        (0..self.values.len()).map(|choice| self.label(choice)).collect()
    }
}

/// The flag that a key stands for, with `-` or `_` between its words.
pub fn flag_named(name: &str) -> Result<&'static str> {
    let flags = || ["shape"].iter().chain(PourRequest::FLAGS).copied();
    let spelt = name.replace('_', "-");
    flags().find(|&flag| flag == spelt).ok_or_else(|| {
        let keys: Vec<String> = flags().map(|flag| flag.replace('-', "_")).collect();
        let known = keys.iter().map(String::as_str).chain(["vary", "version"]);
        let known = known.filter(|&key| key != name).map(|key| (key, key));
        let remedy = did_you_mean(
            name.trim_start_matches('-'),
            known,
            format!("use one of {}", keys.join(", ")),
        );
        Error::new(format!("there is no setting `{name:.40}`"), remedy)
    })
}
