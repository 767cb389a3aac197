//! Studies: every combination of some settings, poured side by side and kept in a folder.

mod abscissa;
mod combination;
mod dispatch;
mod equal_counts;
mod folder;
mod messages;
mod plots;
mod records;
mod report;
mod runner;
#[cfg(feature = "cli")]
pub(crate) mod schema;
mod setting;
mod study;
mod study_file;
mod tables;
mod worker;

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::export::{no_picture, refuse_input};
use crate::{Error, Monitor, Result};
use folder::Folder;
use runner::Runner;

#[doc(hidden)]
pub use dispatch::SweepExecutor;
pub use report::{CombinationReport, SweepFailure, SweepReport};
pub use study::Study;
#[doc(hidden)]
pub use worker::SweepWorker;

/// Where [`sweep`] puts its results. Start from [`SweepOptions::new`] and change fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SweepOptions {
    /// The folder for the runs, tables and plots. It is made if it is missing.
    pub folder: PathBuf,
    /// A `.png` or `.svg` file for one more plot: the density against each varied setting.
    pub picture: Option<PathBuf>,
    /// Whether each run's layout is kept too.
    pub layouts: bool,
}

impl SweepOptions {
    /// The default settings for a sweep into `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), picture: None, layouts: false }
    }
}

/// Pours every combination of a study, and writes `runs.csv`, `summary.csv`, `failures.csv` and
/// plots.
///
/// Each run is saved as it ends, and later sweeps into the folder reuse it. A run that fails is
/// listed in the report and stops nothing. If `monitor` stops the sweep, the finished runs are
/// written.
///
/// ```
/// use cairnpack::{Study, SweepOptions, Unwatched};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
/// let text = "shape = 'square:2'\ncontainer = 'box:9x9'\nvary.friction = [0.2, 0.6]";
/// std::fs::write(folder.join("squares.toml"), text)?;
/// let mut study = Study::read(folder.join("squares.toml"))?;
/// let options = SweepOptions::new(folder.join("squares"));
///
/// study.set("runs", "2")?;
/// assert_eq!(cairnpack::sweep(&study, &options, &Unwatched)?.computed, 4);
/// study.set("runs", "3")?;
/// assert_eq!(cairnpack::sweep(&study, &options, &Unwatched)?.reused, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the study is too large, none of its combinations can be poured, the folder holds files of
/// those names that no sweep wrote, or a file can't be written.
pub fn sweep(study: &Study, options: &SweepOptions, monitor: &dyn Monitor) -> Result<SweepReport> {
    let (report, written) = sweep_on(study, options, None, monitor)?;
    written.map(|()| report)
}

/// The same, with the runs made by `executor` if there is one. A file that can't be written
/// doesn't cost the report.
pub(crate) fn sweep_on(
    study: &Study,
    options: &SweepOptions,
    executor: Option<&mut dyn SweepExecutor>,
    monitor: &dyn Monitor,
) -> Result<(SweepReport, Result<()>)> {
    let in_study = |error: Error| study.blamed(error);
    let combinations = study.combinations().map_err(in_study)?;
    let mut runner = Runner::new(&combinations, monitor)?;
    runner.read_files();
    runner.require_one_sound().map_err(in_study)?;

    let outputs = || folder::TABLES.map(String::from).into_iter().chain(plots::files(study));
    let inputs = combinations.iter().flat_map(|combination| combination.request.files());
    let inputs: BTreeSet<PathBuf> = inputs.chain(study.path().map(PathBuf::from)).collect();
    for output in outputs().map(|name| options.folder.join(name)).chain(options.picture.clone()) {
        refuse_input(&output, &inputs)?;
    }
    let folder = Folder::open(&options.folder, options.layouts, outputs())?;
    if let Some(picture) = &options.picture {
        if !cairnpack_io::has_extension(picture, &["png", "svg"]) {
            return Err(no_picture().in_file(picture.display()));
        }
        crate::check_output(picture)?;
    }

    if let Some(executor) = executor {
        runner.delegate(executor, &folder);
    }
    let (outcomes, saved) = runner.run(&folder);
    // So that the tables and plots are all of one sweep.
    let _turn = folder.take_turn();
    let tabled = tables::write(study, &outcomes, &folder);
    let plotted = plots::write(study, &outcomes, &folder, options.picture.as_deref());
    Ok((SweepReport::new(study, &outcomes), saved.and(tabled).and(plotted)))
}
