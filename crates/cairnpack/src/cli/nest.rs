//! `cairnpack nest`.

use std::time::Instant;

use crate::{Effort, NestInputs, NestReport, NestRequest, Result, Unit};
use serde::Serialize;

use crate::cli::figures::counted;
use crate::cli::nest_summary::summary;
use crate::cli::output::OutputFlags;
use crate::cli::{Host, Outcome, pass_on};

/// The seconds that are kept for drawing a picture, and for each copy in it.
const PICTURE_SECONDS: [f64; 2] = [0.1, 1e-5];

const AFTER_HELP: &str = "\
A part may carry its quantity and its allowed rotations: lid.svg:12@0,180.
A part in JSON is {\"name\": \"arrow\", \"polygon\": [[x, y], ...]}.
Lengths may carry a unit: um, mm, cm, m, in, ft.

Examples:
  cairnpack nest case.dxf:4 lid.svg:12@0,180 --sheet 600x400mm --spacing 2mm -o cut.dxf
  cairnpack nest arrow.json --copies 53 --strip 1 --picture strip.svg";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = AFTER_HELP)]
pub struct Arguments {
    /// Drawings (.dxf, .svg), JSON, or words: square:2, rect:2x1, disc:1, ngon:5x1
    #[arg(required = true, value_name = "PART[:N][@ANGLES]")]
    parts: Vec<String>,
    /// The height of a strip, which grows along x
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true)]
    strip: Option<String>,
    /// Sheets of this size, or the drawing of a remnant
    #[arg(long, visible_alias = "remnant", value_name = "WxH|FILE")]
    sheet: Option<String>,
    /// The most sheets to use [default: as many as it takes; 1 for a remnant or with --fill]
    #[arg(long, value_name = "N")]
    sheets: Option<String>,
    /// How many times each part's quantity is wanted [default: 1]
    #[arg(long, value_name = "N")]
    copies: Option<String>,
    /// As many as fit, in the proportion of their quantities
    #[arg(long)]
    fill: bool,
    /// any, or the allowed degrees of parts with no @, such as 0,180 [default: any]
    #[arg(long, value_name = "any|LIST", allow_hyphen_values = true)]
    rotations: Option<String>,
    /// Allow parts to be turned over
    #[arg(long)]
    mirror: bool,
    /// The least distance between parts [default: 0]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    spacing: Option<String>,
    /// The least distance to the stock's edges [default: 0]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    margin: Option<String>,
    /// The unit of files that name none
    #[arg(long, value_name = "UNIT")]
    units: Option<String>,

    /// How long to search [default: 10]
    #[arg(long, value_name = "SECONDS", help_heading = "Search")]
    time: Option<String>,
    /// Try this many layouts instead, which gives the same result every time
    #[arg(long, value_name = "N", help_heading = "Search")]
    iterations: Option<String>,
    /// The seed of the search [default: 1]
    #[arg(long, value_name = "N", help_heading = "Search")]
    seed: Option<String>,
    /// How many threads search [default: one per core]
    #[arg(long, value_name = "N", help_heading = "Search")]
    threads: Option<String>,

    #[command(flatten)]
    output: OutputFlags,
}

/// The report, with the unit that its numbers are in.
#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    report: &'a NestReport,
    units: Option<Unit>,
}

impl Arguments {
    fn inputs(&self) -> Result<NestInputs> {
        let mut request = NestRequest::new(&self.parts);
        pass_on!(self, request: strip, sheet, sheets, copies, rotations, spacing, margin, units);
        pass_on!(self, request: time, iterations, seed, threads);
        request.set("fill", self.fill.to_string())?;
        request.set("mirror", self.mirror.to_string())?;
        request.read()
    }
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    let (start, output) = (Instant::now(), &arguments.output.to(host));
    let NestInputs { mut options, notes, files, .. } = arguments.inputs()?;
    output.prepare(&files)?;
    output.require_suited(2, options.parts.iter().map(|part| part.shape.clone()).collect())?;
    notes.iter().for_each(|note| output.note(note));
    if let Effort::Seconds(seconds @ 0.0..) = &mut options.effort {
        let copies: f64 = options.parts.iter().map(|part| part.copies as f64).sum();
        let drawing = output.pictures() as f64 * (PICTURE_SECONDS[0] + PICTURE_SECONDS[1] * copies);
        *seconds =
            (*seconds - drawing.min(*seconds / 2.0) - start.elapsed().as_secs_f64()).max(0.0);
    }
    let report = crate::nest(&options, &*output.watch())?;
    let saved = output.save(&report.layout);
    output
        .print(&Printed { report: &report, units: options.units }, || summary(&report, &options))?;
    saved?;
    host.keep(Some(report.layout), None);
    if report.interrupted {
        output.warn("interrupted: kept the best layout so far");
        return Ok(Outcome::Interrupted);
    }
    if report.unplaced > 0 {
        output.warn(&format!("{} left over", counted(report.unplaced, "part")));
        return Ok(Outcome::No);
    }
    Ok(Outcome::Yes)
}
