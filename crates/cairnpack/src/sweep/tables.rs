//! The CSV files: each starts with a column for every varied setting.

use cairnpack_io::table::{Cell, Table};

use super::Study;
use super::folder::{Folder, TABLES};
use super::runner::Outcome;
use crate::{Limit, PourReport, Result, Run, Summary};

/// Settings that share their name with a column of results.
const AMBIGUOUS: [&str; 4] = ["count", "overlap", "runs", "seed"];

type Column<T> = (&'static str, fn(&T) -> Cell);

const RUN_COLUMNS: [Column<Run>; 10] = [
    ("seed", |run| run.seed.into()),
    ("count", |run| run.count.into()),
    ("density", |run| run.density.into()),
    ("bed_density", |run| run.bed_density.into()),
    ("bulk_density", |run| run.bulk_density.into()),
    ("height", |run| run.height.into()),
    ("fits", |run| run.fits.into()),
    ("overlap", |run| run.overlap.into()),
    ("settled", |run| run.settled.into()),
    ("level", |run| run.level.into()),
];

/// A figure that varies from run to run.
type Figure = (&'static str, fn(&PourReport) -> Option<Summary>);

const FIGURES: [Figure; 6] = [
    ("count", |report| report.count),
    ("density", |report| report.density),
    ("bed_density", |report| report.bed_density),
    ("bulk_density", |report| report.bulk_density),
    ("height", |report| report.height),
    ("level", |report| report.level),
];

const STATISTICS: [Column<Summary>; 6] = [
    ("mean", |summary| summary.mean.into()),
    ("sd", |summary| summary.sd.into()),
    ("min", |summary| summary.min.into()),
    ("max", |summary| summary.max.into()),
    ("ci95_low", |summary| summary.ci95.map(|[low, _]| low).into()),
    ("ci95_high", |summary| summary.ci95.map(|[_, high]| high).into()),
];

const REPORT_COLUMNS: [Column<PourReport>; 9] = [
    ("height_p95", |report| report.height.and_then(|height| height.p95).into()),
    ("fits_probability", |report| report.fits.map(|fits| fits.probability).into()),
    ("fits_ci95_low", |report| report.fits.map(|fits| fits.ci95[0]).into()),
    ("fits_ci95_high", |report| report.fits.map(|fits| fits.ci95[1]).into()),
    ("safe_count", |report| report.safe_count.into()),
    ("grid_count", |report| report.grid_count.into()),
    ("mass", |report| report.mass.into()),
    ("limited_by", |report| report.limited_by.map(limit_name).into()),
    ("overlap_met", |report| report.overlap_met.into()),
];

fn limit_name(limit: Limit) -> String {
    format!("{limit:?}").to_lowercase()
}

/// Writes every table that it can, even if one fails.
pub fn write(study: &Study, outcomes: &[Outcome], folder: &Folder) -> Result<()> {
    let tables = [runs, summary, failures].map(|table| table(study, outcomes));
    let written = TABLES.iter().zip(tables).map(|(name, table)| table.write(folder.join(name)));
    written.fold(Ok(()), Result::and)
}

fn headed(study: &Study, columns: impl IntoIterator<Item = String>) -> Table {
    let settings = study.varied().map(|setting| {
        let suffix = if AMBIGUOUS.contains(&setting.key()) { "_setting" } else { "" };
        format!("{}{suffix}", setting.name)
    });
    Table::new(settings.chain(columns))
}

fn settings<'a>(outcome: &'a Outcome) -> impl Iterator<Item = Cell> + 'a {
    outcome.combination.labels.iter().map(|label| label.as_str().into())
}

fn names<T>(columns: &[Column<T>]) -> impl Iterator<Item = String> {
    columns.iter().map(|column| column.0.into())
}

/// The columns' cells, which are empty if there is no `source`.
fn cells<T>(columns: &[Column<T>], source: Option<&T>) -> Vec<Cell> {
    columns.iter().map(|column| source.map(column.1).unwrap_or_default()).collect()
}

fn runs(study: &Study, outcomes: &[Outcome]) -> Table {
    let most_kinds = outcomes.iter().flat_map(Outcome::runs).map(|run| run.counts.len()).max();
    let kinds = 0..most_kinds.filter(|&kinds| kinds > 1).unwrap_or(0);
    let by_kind = kinds.clone().map(|kind| format!("count_{}", kind + 1));
    let mut table = headed(study, names(&RUN_COLUMNS).chain(by_kind));
    for outcome in outcomes {
        for run in outcome.runs() {
            let counts = kinds.clone().map(|kind| run.counts.get(kind).copied().into());
            table.push(settings(outcome).chain(cells(&RUN_COLUMNS, Some(run))).chain(counts));
        }
    }
    table
}

fn summary(study: &Study, outcomes: &[Outcome]) -> Table {
    let mut columns = vec!["runs".to_owned()];
    for (figure, _) in FIGURES {
        columns.extend(names(&STATISTICS).map(|statistic| format!("{figure}_{statistic}")));
    }
    columns.extend(names(&REPORT_COLUMNS).chain(["layouts", "mass_units"].map(String::from)));
    let mut table = headed(study, columns);
    for outcome in outcomes {
        let report = outcome.report.as_ref();
        let mut row: Vec<Cell> = settings(outcome).chain([outcome.runs().len().into()]).collect();
        for (_, figure) in FIGURES {
            row.extend(cells(&STATISTICS, report.and_then(figure).as_ref()));
        }
        row.extend(cells(&REPORT_COLUMNS, report));
        row.extend([outcome.layouts.as_deref().into(), outcome.mass_units.into()]);
        table.push(row);
    }
    table
}

fn failures(study: &Study, outcomes: &[Outcome]) -> Table {
    let mut table = headed(study, ["seed", "runs", "error"].map(String::from));
    for outcome in outcomes {
        for &(seed, ref error) in &outcome.failures {
            let cells = [seed.into(), outcome.runs_lost(seed).into(), error.to_string().into()];
            table.push(settings(outcome).chain(cells));
        }
    }
    table
}
