//! `cairnpack nest`.

use std::time::Instant;

use cairnpack::{Effort, NestInputs, NestOptions, NestReport, Result, Rotations, Unit};
use cairnpack_core::metrics::Metrics;
use serde::Serialize;

use crate::Outcome;
use crate::figures::{lengths, rounded, row};
use crate::output::{Output, printable, tell};
use crate::watch::Watch;

/// The seconds that are kept for drawing a picture, and for each copy in it.
const PICTURE_SECONDS: [f64; 2] = [0.1, 1e-5];

const AFTER_HELP: &str = "\
A part in JSON is {\"name\": \"arrow\", \"polygon\": [[x, y], ...]}.
Lengths may carry a unit: um, mm, cm, m, in, ft.

Example:
  cairnpack nest arrow.json --copies 53 --strip 1 --picture strip.svg";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = AFTER_HELP)]
pub struct Arguments {
    /// A polygon in JSON, or a word: square:2, rect:2x1, disc:1, ngon:5x1
    part: String,
    /// The height of the strip, which grows along x
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true)]
    strip: String,
    /// How many to lay on it
    #[arg(long, value_name = "N", default_value_t = 1)]
    copies: usize,
    /// any, or the allowed degrees, such as 0,180 [default: any]
    #[arg(long, value_name = "any|LIST", allow_hyphen_values = true)]
    rotations: Option<Rotations>,
    /// Allow parts to be turned over
    #[arg(long)]
    mirror: bool,
    /// The least distance between parts [default: 0]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    spacing: Option<String>,
    /// The least distance to the strip's edges and ends [default: 0]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    margin: Option<String>,
    /// The unit of files that have none [default: the strip's, if that is mm or unnamed]
    #[arg(long, value_name = "UNIT")]
    units: Option<Unit>,

    /// How long to search [default: 10]
    #[arg(long, value_name = "SECONDS", help_heading = "Search")]
    time: Option<f64>,
    /// Try this many layouts instead, which gives the same result every time
    #[arg(long, value_name = "N", conflicts_with = "time", help_heading = "Search")]
    iterations: Option<u64>,
    /// The seed of the search [default: 1]
    #[arg(long, value_name = "N", help_heading = "Search")]
    seed: Option<u64>,
    /// How many threads search [default: one per core]
    #[arg(long, value_name = "N", help_heading = "Search")]
    threads: Option<usize>,

    #[command(flatten)]
    output: Output,
}

/// The report, with the unit that its numbers are in.
#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    report: &'a NestReport,
    units: Option<Unit>,
}

impl Arguments {
    fn options(&self) -> Result<NestOptions> {
        let inputs = NestInputs::read(&self.part, &self.strip, self.units)?;
        inputs.notes.iter().for_each(|note| self.output.note(&format!("note: {note}")));
        let length = |flag: &str, text: &Option<String>| {
            text.as_ref()
                .map(|text| inputs.length(text).map_err(|error| error.at(flag)))
                .transpose()
        };
        let mut options = inputs.options.clone();
        options.copies = self.copies;
        options.rotations = self.rotations.clone().unwrap_or(options.rotations);
        options.mirror = self.mirror;
        options.spacing = length("--spacing", &self.spacing)?.unwrap_or(options.spacing);
        options.margin = length("--margin", &self.margin)?.unwrap_or(options.margin);
        let effort = self.time.map(Effort::Seconds).or(self.iterations.map(Effort::Iterations));
        options.effort = effort.unwrap_or(options.effort);
        options.seed = self.seed.unwrap_or(options.seed);
        options.threads = self.threads;
        Ok(options)
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let (start, output) = (Instant::now(), &arguments.output);
    output.prepare(&[&arguments.part])?;
    let mut options = arguments.options()?;
    if let Effort::Seconds(seconds @ 0.0..) = &mut options.effort {
        let drawing = output.pictures() as f64
            * (PICTURE_SECONDS[0] + PICTURE_SECONDS[1] * options.copies as f64);
        *seconds =
            (*seconds - drawing.min(*seconds / 2.0) - start.elapsed().as_secs_f64()).max(0.0);
    }
    let report = cairnpack::nest(&options, &Watch::start(output.quiet))?;
    let saved = output.save(&report.layout);
    output
        .print(&Printed { report: &report, units: options.units }, || summary(&report, &options))?;
    saved?;
    if report.interrupted {
        tell("interrupted: kept the best layout so far");
        return Ok(Outcome::Interrupted);
    }
    Ok(Outcome::Yes)
}

fn summary(report: &NestReport, options: &NestOptions) -> String {
    let unit = options.units.map(|unit| format!(" {unit}")).unwrap_or_default();
    let length = |value: f64| rounded(value, 6) + &unit;
    let size = Metrics::of(&options.shape.geometry, 2).bounds.size();
    let waste = (100.0 * (1.0 - report.density)).max(0.0);
    row("length", format!("{}, on a strip {} high", length(report.length), length(options.strip)))
        + &row("density", format!("{:.4}; {waste:.1}% is waste", report.density))
        + &row("area bound", format!("{}, with no waste at all", length(report.length_bound)))
        + &row(
            "placed",
            format!(
                "{} of {}, {}",
                report.placed,
                printable(&options.shape.name),
                lengths(&[size.x, size.y], options.units)
            ),
        )
}
