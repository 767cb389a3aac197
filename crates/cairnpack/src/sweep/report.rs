//! What a sweep did and found.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::Study;
use super::runner::Outcome;
use crate::{Error, Summary};

/// The result of [`sweep`](crate::sweep()). It serialises to what `cairnpack sweep --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweepReport {
    /// The number of runs in the study.
    pub total: usize,
    /// How many of them were made now.
    pub computed: usize,
    /// How many were found in the folder.
    pub reused: usize,
    /// How many failed.
    pub failed: usize,
    /// How many of the finished runs did not come to rest.
    pub unsettled: usize,
    /// Whether every finished run kept the promised overlap.
    pub overlap_met: bool,
    /// Whether the sweep was stopped with runs still to make.
    pub interrupted: bool,
    /// Each combination, with the last varied setting changing fastest.
    pub combinations: Vec<CombinationReport>,
    /// What had to be mended or assumed in the files.
    pub notes: Vec<String>,
}

/// The main figures of one combination. `summary.csv` has the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CombinationReport {
    /// The name and the value of each varied setting.
    #[serde(serialize_with = "as_map")]
    pub settings: Vec<(String, String)>,
    /// The number of finished runs.
    pub runs: usize,
    /// As in [`PourReport`](crate::PourReport).
    pub safe_count: Option<usize>,
    /// The number of bodies; `None` without a finished run.
    pub count: Option<Summary>,
    /// The volume of the bodies over that of the container; `None` without a finished run.
    pub density: Option<Summary>,
    /// With a `count`: how likely it is that the pile stays below the rim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fits: Option<crate::Fits>,
    /// What went wrong.
    pub failures: Vec<SweepFailure>,
}

/// A run, or a whole combination, that gave no result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SweepFailure {
    /// The run's seed; `None` if no run of the combination could start.
    pub seed: Option<u64>,
    /// Why.
    #[serde(serialize_with = "as_text")]
    pub error: Error,
}

fn as_map<S: Serializer>(pairs: &[(String, String)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

fn as_text<S: Serializer>(error: &Error, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(error)
}

impl SweepReport {
    pub(super) fn new(study: &Study, outcomes: &[Outcome]) -> Self {
        let sum = |count: fn(&Outcome) -> usize| outcomes.iter().map(count).sum::<usize>();
        let total = sum(|outcome| outcome.combination.runs);
        let (finished, reused) = (sum(|outcome| outcome.runs().len()), sum(|one| one.reused));
        let failed = sum(|one| one.failures.iter().map(|&(seed, _)| one.runs_lost(seed)).sum());
        let notes: BTreeSet<&String> = outcomes.iter().flat_map(|one| &one.notes).collect();
        Self {
            total,
            computed: finished - reused,
            reused,
            failed,
            unsettled: sum(|outcome| outcome.runs().iter().filter(|run| !run.settled).count()),
            overlap_met: outcomes.iter().flat_map(|one| &one.report).all(|one| one.overlap_met),
            interrupted: finished + failed < total,
            combinations: outcomes.iter().map(|one| CombinationReport::new(study, one)).collect(),
            notes: notes.into_iter().cloned().collect(),
        }
    }
}

impl CombinationReport {
    fn new(study: &Study, outcome: &Outcome) -> Self {
        let names = study.varied().map(|setting| setting.name.clone());
        let report = outcome.report.as_ref();
        let failures = outcome.failures.iter().cloned();
        Self {
            settings: names.zip(outcome.combination.labels.iter().cloned()).collect(),
            runs: outcome.runs().len(),
            safe_count: report.and_then(|report| report.safe_count),
            count: report.and_then(|report| report.count),
            density: report.and_then(|report| report.density),
            fits: report.and_then(|report| report.fits),
            failures: failures.map(|(seed, error)| SweepFailure { seed, error }).collect(),
        }
    }
}
