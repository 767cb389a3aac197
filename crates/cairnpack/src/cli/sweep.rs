//! `cairnpack sweep`.

use std::path::{Path, PathBuf};

use crate::{CombinationReport, Result, Study, Summary, SweepExecutor, SweepOptions, SweepReport};

use crate::cli::figures::{counted, rounded};
use crate::cli::output::printable;
use crate::cli::{Host, Outcome, Tone};

const AFTER_HELP: &str = r#"A study has `shape` and any flag of `pour`; the lists under [vary] are combined:
  container = "box:40x40"
  runs = 30
  [vary]
  shape = ["square:2", "square:5", "square:20"]
  friction = [0.2, 0.6]

Run the same command again to go on: the runs in the folder are reused."#;

/// The most combinations, and the most failures, that are printed. The files have them all.
const MOST_LINES: usize = 40;

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// The study, a TOML file
    study: PathBuf,
    /// The folder for the runs, tables and plots
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Keep each run's layout, for `measure`
    #[arg(long)]
    layouts: bool,
    /// Also plot the density against each varied setting in one picture (.png, .svg)
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// The runs of each combination, in place of the study's
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
    /// The seed, in place of the study's [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many runs go side by side; it changes no result [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Have the workers of a running Dask scheduler make the runs, such as tcp://HOST:8786
    #[arg(long, value_name = "ADDRESS")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    scheduler: Option<String>,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    json: bool,
    /// Show no progress and no notes
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    let mut study =
        host.held_text().map_or_else(|| Study::read(&arguments.study), Study::generated)?;
    for (flag, value) in [
        ("runs", arguments.runs.map(|runs| runs.to_string())),
        ("seed", arguments.seed.map(|seed| seed.to_string())),
        ("threads", arguments.threads.map(|threads| threads.to_string())),
    ] {
        value.map_or(Ok(()), |value| study.set(flag, value))?;
    }
    let mut options = SweepOptions::new(&arguments.output);
    (options.picture, options.layouts) = (arguments.picture.clone(), arguments.layouts);

    let mut executor = host.executor(arguments.scheduler.as_deref())?;
    let lent = executor.as_mut().map(|own| own.as_mut() as &mut dyn SweepExecutor);
    let report = crate::sweep::sweep_on(&study, &options, lent, &*host.watch(arguments.quiet))?;
    drop(executor);
    if !arguments.quiet {
        report.notes.iter().for_each(|note| host.tell(Tone::Note, note));
    }
    host.print(arguments.json, &|| serde_json::to_string(&report), &|| summary(&report))?;
    Ok(warn(&report, &options.folder, host))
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
