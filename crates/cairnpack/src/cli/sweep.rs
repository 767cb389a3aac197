//! `cairnpack sweep`.

use std::path::{Path, PathBuf};

use cairnpack_core::request;
use cairnpack_core::request::FromValue;

use crate::cli::Tone;
use crate::cli::command::{Outcome, command};
use crate::cli::figures::{counted, rounded};
use crate::cli::host::Host;
use crate::cli::layout_input::Document;
use crate::cli::output::{Telling, printable};
use crate::{
    CombinationReport, Error, Result, Study, Summary, SweepExecutor, SweepOptions, SweepReport,
};

const AFTER_HELP: &str = r#"A study has `shape` and any flag of `pour`; the lists under [vary] are combined:
  container = "box:40x40"
  runs = 30
  [vary]
  shape = ["square:2", "square:5", "square:20"]
  friction = [0.2, 0.6]

Run the same command again to go on: the runs in the folder are reused."#;

/// The most combinations, and the most failures, that are printed. The files have them all.
const MOST_LINES: usize = 40;

command!(
    "sweep",
    (Arguments, Telling),
    "Pour every combination of a study's settings, and plot the results",
    AFTER_HELP
);

request! {
    struct Arguments {
        /// The study, a TOML file.
        study: Option<Document> => operand("STUDY").required(),
        /// The folder for the runs, tables and plots.
        output: PathBuf => shown_as("DIR").short('o').required(),
        /// Keep each run's layout, for `measure`.
        layouts: bool => plain(),
        /// Also plot the density against each varied setting in one picture (.png, .svg).
        picture: Option<PathBuf> => shown_as("FILE"),
        /// The runs of each combination, in place of the study's.
        runs: Option<usize> => shown_as("N"),
        /// The seed, in place of the study's.
        seed: Option<u64> => shown_as("N"),
        /// How many runs go side by side; by default one per core. It changes no result.
        threads: Option<usize> => shown_as("N"),
        /// Have the workers of a running Dask scheduler make the runs, such as tcp://HOST:8786.
        scheduler: Option<String> => shown_as("ADDRESS"),
    }
}

fn run((arguments, telling): (Arguments, Telling), host: &dyn Host) -> Result<Outcome> {
    let mut study = match &arguments.study {
        Some(Document::File(path)) => Study::read(path)?,
        Some(Document::Keys(keys)) => Study::of_table(keys)?,
        _ => return Err(Error::new("a study can't be given as text", "name its file")),
    };
    let Arguments { runs, seed, threads, .. } = &arguments;
    for (name, value) in
        [("runs", runs.shown()), ("seed", seed.shown()), ("threads", threads.shown())]
    {
        value.map_or(Ok(()), |value| study.fix(name, value))?;
    }
    let mut options = SweepOptions::new(&arguments.output);
    (options.picture, options.layouts) = (arguments.picture.clone(), arguments.layouts);

    let mut executor = host.executor(arguments.scheduler.as_deref())?;
    let lent = executor.as_mut().map(|own| own.as_mut() as &mut dyn SweepExecutor);
    let (report, written) =
        crate::sweep::sweep_on(&study, &options, lent, &*host.watch(telling.quiet))?;
    drop(executor);
    if !telling.quiet {
        report.notes.iter().for_each(|note| host.tell(Tone::Note, note));
    }
    host.print(telling.json, &|| serde_json::to_string(&report), &|| summary(&report))?;
    written.map(|()| warn(&report, &options.folder, host))
}

fn summary(report: &SweepReport) -> String {
    let SweepReport { total, computed, reused, failed, combinations, .. } = report;
    let names = combinations.iter().take(1).flat_map(|first| &first.settings);
    let answer = if combinations.iter().any(|own| own.fits.is_some()) { "fits" } else { "safe" };
    let header = names.map(|(name, _)| name.as_str()).chain(["runs", "count", answer, "density"]);
    let mut rows = vec![header.map(String::from).collect()];
    rows.extend(combinations.iter().take(MOST_LINES).map(row));
    let mut text = in_columns(&rows);
    if combinations.len() > MOST_LINES {
        text += &format!("and {} more in summary.csv\n", combinations.len() - MOST_LINES);
    }
    let total = counted(*total, "run");
    format!("{text}\n{total}: {computed} computed, {reused} reused, {failed} failed\n")
}

fn row(combination: &CombinationReport) -> Vec<String> {
    let spread = |summary: Option<Summary>| match summary {
        Some(Summary { mean, sd: Some(sd), .. }) => {
            format!("{} (sd {})", rounded(mean, 4), rounded(sd, 2))
        }
        Some(Summary { mean, .. }) => rounded(mean, 4),
        None => "-".into(),
    };
    let CombinationReport { settings, runs, safe_count, fits, count, density, .. } = combination;
    let fits = fits.map(|fits| format!("{:.0}%", 100.0 * fits.probability));
    let safe = safe_count.map(|safe| safe.to_string()).or(fits).unwrap_or("-".into());
    let values = settings.iter().map(|(_, value)| printable(value));
    values.chain([runs.to_string(), spread(*count), safe, spread(*density)]).collect()
}

fn in_columns(rows: &[Vec<String>]) -> String {
    let width = |i: usize| rows.iter().map(|row| row[i].chars().count()).max().unwrap_or(0).min(60);
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(i, cell)| format!("{cell:0$}  ", width(i)));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// Says what is amiss with a finished sweep, even with `--quiet`.
fn warn(report: &SweepReport, folder: &Path, host: &dyn Host) -> Outcome {
    let tell = |message: &str| host.tell(Tone::Warning, message);
    let failures = report.combinations.iter().flat_map(|combination| {
        combination.failures.iter().map(move |failure| (&combination.settings, failure))
    });
    for (settings, failure) in failures.take(MOST_LINES) {
        let settings = settings.iter().map(|(name, value)| format!("{name} {value}"));
        let which: Vec<_> = settings.chain(failure.seed.map(|s| format!("seed {s}"))).collect();
        tell(&format!("failed: {}: {}", which.join(", "), failure.error));
    }
    if report.failed > 0 {
        let list = folder.join("failures.csv");
        tell(&format!("{} failed; see {}", counted(report.failed, "run"), list.display()));
    }
    if report.unsettled > 0 {
        tell(&format!("warning: {} did not come to rest", counted(report.unsettled, "run")));
    }
    if !report.overlap_met {
        tell("some runs exceed the allowed overlap; see `overlap_met` in summary.csv");
    }
    if report.interrupted {
        let (kept, total) = (report.computed + report.reused, counted(report.total, "run"));
        tell(&format!("interrupted: kept {kept} of {total}; run the same command to go on"));
        return Outcome::Interrupted;
    }
    if report.failed == 0 && report.overlap_met { Outcome::Yes } else { Outcome::No }
}
