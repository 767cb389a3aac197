//! `cairnpack check`.

use cairnpack_core::request;

use crate::cli::command::{Outcome, command};
use crate::cli::figures::{counted, rounded, row};
use crate::cli::host::Host;
use crate::cli::layout_input::LayoutInput;
use crate::cli::output::{Output, OutputFlags};
use crate::{CheckOptions, CheckReport, Result};

const PROBLEMS_SHOWN: usize = 10;

command!(
    "check",
    (Arguments, OutputFlags),
    "Verify that no bodies of a layout overlap or stick out",
    ""
);

request! {
    struct Arguments {
        /// A layout, a tower (.json), a list of boxes (.csv, .xlsx) or an assembly (.obj).
        layout: LayoutInput => operand("LAYOUT").required(),
        /// The greatest valid overlap or protrusion, as a fraction of the smaller body's gauge.
        tolerance: f64 = CheckOptions::default().tolerance => share("FRACTION"),
    }
}

fn run(
    (Arguments { layout, tolerance }, flags): (Arguments, OutputFlags),
    host: &dyn Host,
) -> Result<Outcome> {
    let output = Output::new(flags, host);
    output.prepare(&[&layout])?;
    let layout = output.read_stack(&layout)?;
    let mut options = CheckOptions::default();
    options.tolerance = tolerance;
    let report = crate::check(&layout, &options)?;
    let saved = output.save(&layout);
    saved.result().and(output.print(&report, || summary(&report, tolerance)))?;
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
