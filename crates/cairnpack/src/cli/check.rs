//! `cairnpack check`.

use std::path::PathBuf;

use crate::{CheckOptions, CheckReport, Result};

use crate::cli::figures::{counted, rounded, row};
use crate::cli::output::OutputFlags;
use crate::cli::{Host, Outcome};

const PROBLEMS_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A layout, a tower (.json), a list of boxes (.csv) or an assembly (.obj)
    layout: PathBuf,
    /// The greatest valid overlap or protrusion, as a fraction of the smaller body's gauge
    #[arg(long, value_name = "FRACTION", default_value_t = CheckOptions::default().tolerance)]
    tolerance: f64,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    let Arguments { layout, tolerance, output } = arguments;
    let output = output.to(host);
    output.prepare(&[layout])?;
    let layout = output.read_stack(layout)?;
    let mut options = CheckOptions::default();
    options.tolerance = *tolerance;
    let report = crate::check(&layout, &options)?;
    output.print(&report, || summary(&report, *tolerance))?;
    output.save(&layout)?;
    host.keep(Some(layout), None);
    Ok(if report.valid { Outcome::Yes } else { Outcome::No })
}

fn summary(report: &CheckReport, tolerance: f64) -> String {
    let verdict = if report.valid { "valid" } else { "invalid" };
    let mut text =
        row(verdict, format!("{} above {tolerance}", counted(report.problems.len(), "problem")));
    text += &row("count", report.count);
    text.extend(report.density.map(|density| row("density", format!("{density:.4}"))));
    text += &row("overlap", rounded(report.overlap, 3));
    text += &row("protrusion", rounded(report.protrusion, 3));
    text.extend(report.problems.iter().take(PROBLEMS_SHOWN).map(|problem| row("problem", problem)));
    if report.problems.len() > PROBLEMS_SHOWN {
        text += &row(
            "",
            format!("and {} more; --json lists them all", report.problems.len() - PROBLEMS_SHOWN),
        );
    }
    text
}
