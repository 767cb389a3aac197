//! `cairnpack stand`.

use std::path::Path;

use cairnpack_core::request;
use cairnpack_core::request::{Form, FromValue, Length, Value};
use cairnpack_core::words::{as_decimal, parse_sizes};
use serde::{Serialize, Serializer};

use crate::cli::Picture;
use crate::cli::command::{Outcome, command};
use crate::cli::figures::row;
use crate::cli::host::Host;
use crate::cli::layout_input::LayoutInput;
use crate::cli::output::{Output, OutputFlags, printable};
use crate::cli::stand_summary::summary;
use crate::{Error, Layout, Monitor, Result, StandOptions, StandReport, TiltAxis, Unit, Verdict};

command!(
    "stand",
    (Arguments, OutputFlags),
    "Will this stack stay up, by how much, and what falls?",
    ""
);

request! {
    struct Arguments {
        /// Towers (.json), lists of boxes (.csv), assemblies (.obj) or layouts.
        stacks: Vec<LayoutInput> => operand("FILE").required(),
        /// How far every contact is shrunk for the stack to count as stable; by default 0.001.
        delta: Option<Length> => shown_as("LENGTH"),
        /// Coulomb's coefficient, between blocks and at the floor and walls; by default none.
        friction: Option<f64> => shown_as("COEFFICIENT"),
        /// Find the angle at which it first falls, in the worst direction.
        tilt: bool => plain(),
        /// Tilt about this axis alone; about +y, things fall towards +x.
        tilt_axis: Option<TiltAxis> => plain(),
        /// Check after every placement, in the file's order, and name the first that fails.
        sequence: bool => plain(),
        /// The only ground there is, from the origin, such as 1200x800 or 48x40in; by default it is endless.
        base: Option<Base> => shown_as("WxD"),
        /// Faces that are apart, or overlap, by less than this touch. By default it follows from the file.
        gap: Option<Length> => shown_as("LENGTH"),
        /// Give the verdict without the margin, which is quicker.
        no_margin: bool => plain(),
        /// The unit of files that name none: um, mm, cm, m, in or ft.
        units: Option<Unit> => shown_as("UNIT"),
        /// Accepted as by the other commands; the work takes one thread.
        threads: Option<usize> => shown_as("N"),
    }
}

struct Base(Vec<f64>, Option<Unit>);

impl FromValue for Base {
    const FORM: Form = Form::Numbers;

    fn from_value(value: &Value) -> Result<Self> {
        parse_sizes(&value.joined("x")).map(|(sizes, unit)| Self(sizes, unit))
    }
}

/// One of the `results`.
#[derive(Serialize)]
struct Answer {
    file: String,
    #[serde(flatten)]
    report: StandReport,
    units: Option<Unit>,
}

#[derive(Serialize)]
struct Failure {
    file: String,
    #[serde(serialize_with = "as_text")]
    error: Error,
}

fn as_text<S: Serializer>(error: &Error, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(error)
}

#[derive(Default, Serialize)]
struct Printed {
    results: Vec<Answer>,
    errors: Vec<Failure>,
}

impl Arguments {
    fn flag_units(&self) -> impl Iterator<Item = Unit> {
        let lengths = self.delta.into_iter().chain(self.gap).map(|length| length.1);
        lengths.chain(self.base.as_ref().map(|base| base.1)).flatten()
    }

    /// The options, with their lengths in a layout's units.
    fn options(&self, layout: &Layout) -> Result<StandOptions> {
        let converted = |flag: &str, Length(value, unit): Length| match (unit, layout.units) {
            (None, _) => Ok(value),
            (Some(unit), Some(own)) => Ok(as_decimal(value * unit.in_units_of(own), 0.0)),
            (Some(unit), None) => Err(Error::new(
                format!("it has no unit, and {flag} is in {unit}"),
                format!("name the file's unit, as in --units {unit}, or give bare numbers"),
            )),
        };
        let mut options = StandOptions::default();
        if let Some(delta) = self.delta {
            options.delta = converted("--delta", delta)?;
        }
        options.gap = self.gap.map(|gap| converted("--gap", gap)).transpose()?;
        if let Some(Base(sizes, unit)) = &self.base {
            let ((&[width, depth], _) | (&[width @ depth], 2)) = (&sizes[..], layout.dimension)
            else {
                let cause = "--base is not a width and a depth";
                return Err(Error::new(cause, "write it like 1200x800"));
            };
            let [width, depth] =
                [width, depth].map(|size| converted("--base", Length(size, *unit)));
            options.base = Some([width?, depth?]);
        }
        (options.friction, options.margin) = (self.friction, !self.no_margin);
        (options.tilt, options.tilt_axis) = (self.tilt || self.tilt_axis.is_some(), self.tilt_axis);
        options.sequence = self.sequence;
        Ok(options)
    }

    fn solve(
        &self,
        input: &LayoutInput,
        output: &Output,
        monitor: &dyn Monitor,
    ) -> Result<(Layout, StandOptions, StandReport)> {
        let mut layout = output.read_stack(input)?;
        layout.units = layout.units.or(self.units);
        if layout.units.is_none() && self.flag_units().any(|unit| unit == Unit::Millimetre) {
            output.note(&format!("{}: taken to be in mm", input.path.display()));
            layout.units = Some(Unit::Millimetre);
        }
        let options = self.options(&layout)?;
        let report = crate::stand(&layout, &options, monitor)?;
        Ok((layout, options, report))
    }
}

fn picture(layout: Layout, options: StandOptions, report: StandReport) -> Picture {
    Box::new(move |path| crate::export_stand_picture(&layout, &options, &report, path))
}

fn run((arguments, flags): (Arguments, OutputFlags), host: &dyn Host) -> Result<Outcome> {
    let (files, output) = (&arguments.stacks, &Output::new(flags, host));
    if files.len() > 1 && output.files().next().is_some() {
        let cause = format!("-o and --picture hold one stack, and there are {}", files.len());
        return Err(Error::new(cause, "give one file at a time"));
    }
    output.prepare(files)?;
    let watch = output.watch();
    let (mut printed, mut summaries, mut saved) = (Printed::default(), Vec::new(), Ok(()));
    for (i, input) in files.iter().enumerate() {
        let share = |done: f64| watch.report((i as f64 + done) / files.len() as f64);
        let solved = arguments.solve(input, output, &share);
        if share(1.0).is_break() {
            break;
        }
        let file = input.path.display().to_string();
        match solved {
            Ok((layout, options, report)) => {
                let draw =
                    |path: &Path| crate::export_stand_picture(&layout, &options, &report, path);
                saved = output.save_drawn(&layout, &draw).map(drop);
                let heading = (files.len() > 1).then(|| row("file", printable(&file)));
                summaries.push(heading.unwrap_or_default() + &summary(&layout, &options, &report));
                let units = layout.units;
                if host.keeps() && files.len() == 1 {
                    host.keep(Some(layout.clone()), Some(picture(layout, options, report.clone())));
                }
                printed.results.push(Answer { file, report, units });
            }
            Err(error) => {
                printed.errors.push(Failure { error: error.in_file(&file), file });
            }
        }
    }
    drop(watch);
    let Printed { results, errors } = &printed;
    if !results.is_empty() {
        output.print(&printed, || summaries.join("\n"))?;
    }
    for (told, failure) in (1..).zip(errors) {
        // With no answer at all, the command itself has failed.
        if told == files.len() {
            return Err(failure.error.clone());
        }
        output.warn(&format!("error: {}", failure.error));
    }
    saved?;
    let is_sound =
        |own: &StandReport| own.verdict == Verdict::Stable && own.first_failure.is_none();
    Ok(if results.len() + errors.len() < files.len() {
        output.warn(&format!(
            "interrupted: {} of {} files have an answer",
            results.len(),
            files.len()
        ));
        Outcome::Interrupted
    } else if !errors.is_empty() {
        Outcome::BadInput
    } else if results.iter().all(|answer| is_sound(&answer.report)) {
        Outcome::Yes
    } else {
        Outcome::No
    })
}
