//! `cairnpack measure`.

use std::path::{Path, PathBuf};

use cairnpack_core::request;
use cairnpack_core::request::Length;
use cairnpack_io::has_extension;

use crate::cli::Tone;
use crate::cli::command::{Outcome, command};
use crate::cli::figures::{counted, lengths, rounded, row};
use crate::cli::host::Host;
use crate::cli::layout_input::LayoutInput;
use crate::cli::output::{OUTPUT, Telling, printable};
use crate::cli::references;
use crate::export::refuse_input;
use crate::{Error, Layout, MeasureOptions, MeasureReport, Result};

const KINDS_SHOWN: usize = 5;

command!("measure", (Arguments, Telling), "How dense and how ordered are one or more layouts?", "");

request! {
    struct Arguments {
        /// The layouts; several are pooled as samples of one process.
        layouts: Vec<LayoutInput> => operand("LAYOUT").required(),
        /// The m of g_m; in 3D, the degree of its counterpart. By default it follows each shape's symmetry.
        symmetry: Option<usize> => shown_as("M"),
        /// Join the opposite faces of the container, which must be a box.
        periodic: bool => plain(),
        /// The Gaussian kernel's standard deviation; by default 0.05 mean spacings.
        kernel_width: Option<Length> => shown_as("LENGTH"),
        /// How far the correlations and the entropy reach, such as 5 or 40mm; by default 5 mean spacings.
        range: Option<Length> => shown_as("LENGTH"),
        /// The widest gap that is a contact, as a fraction of the smaller body's gauge.
        contact_gap: f64 = MeasureOptions::default().contact_gap => share("FRACTION"),
        /// How many body lengths the correlations keep clear of the walls and the pile's surface. By
        /// default, the most of 2, 1 and 0 that leaves a quarter of the bodies.
        margin: Option<f64> => shown_as("LENGTHS"),
        /// How many threads work; by default one per core. It changes no result.
        threads: Option<usize> => shown_as("N"),
        /// Write a table and a plot of each quantity to a folder; or to a file, the report (.json), the
        /// correlations (.csv) or the overview (.png, .svg).
        output: Option<PathBuf> => shown_as("DIR").short('o').under(OUTPUT),
        /// Draw all plots in one overview (.png, .svg).
        picture: Option<PathBuf> => shown_as("FILE").under(OUTPUT),
    }
}

fn read(LayoutInput { path, held }: &LayoutInput) -> Result<Layout> {
    held.as_deref().cloned().map_or_else(|| crate::read_layout(path), Ok)
}

impl Arguments {
    /// A flag's length, in the first layout's units.
    fn length(&self, flag: &str, given: Option<Length>) -> Result<Option<f64>> {
        let (Some(length), first) = (given, &self.layouts[0]) else { return Ok(None) };
        let units = if length.1.is_some() { read(first)?.units } else { None };
        length.in_unit(units).map(Some).ok_or_else(|| {
            let cause = format!("it has no units to convert {flag} to");
            Error::new(cause, "give a bare number").in_file(first.path.display())
        })
    }

    fn options(&self) -> Result<MeasureOptions> {
        let mut options = MeasureOptions::default();
        (options.symmetry, options.periodic) = (self.symmetry, self.periodic);
        options.kernel_width = self.length("--kernel-width", self.kernel_width)?;
        options.range = self.length("--range", self.range)?;
        (options.contact_gap, options.margin) = (self.contact_gap, self.margin);
        options.threads = self.threads;
        Ok(options)
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(&self.picture)
    }

    /// Refuses, before any long work, outputs that can't be written or would replace an input.
    /// It gives the files that will be written.
    fn prepare(&self) -> Result<Vec<PathBuf>> {
        let names_no_picture = |path: &Path| path.is_dir() || !has_extension(path, &["png", "svg"]);
        if let Some(path) = self.picture.as_ref().filter(|path| names_no_picture(path)) {
            let error = Error::new("this names no picture", "end it in .png or .svg, or use -o");
            return Err(error.in_file(path.display()));
        }
        let mut files = Vec::new();
        for path in self.outputs() {
            files.extend(crate::measure::measure_outputs(path)?);
        }
        files.iter().try_for_each(|file| refuse_input(file, &self.layouts))?;
        self.outputs().try_for_each(crate::check_measure_output).map(|()| files)
    }
}

fn run((arguments, telling): (Arguments, Telling), host: &dyn Host) -> Result<Outcome> {
    let files = arguments.prepare()?;
    let read = |input: &LayoutInput| {
        let layout = read(input)?;
        files.iter().try_for_each(|file| references::refuse(file, &layout, &input.path))?;
        Ok(layout)
    };
    let watch = host.watch(telling.quiet);
    let (paths, options) = (&arguments.layouts, arguments.options()?);
    let report = crate::measure::measure_read(paths, &read, &options, &*watch)?;
    drop(watch);
    let Some(report) = report else {
        let message = "interrupted; a part of a measurement says nothing, so nothing was written";
        host.tell(Tone::Warning, message);
        return Ok(Outcome::Interrupted);
    };
    for note in report.notes.iter().filter(|_| !telling.quiet) {
        host.tell(Tone::Note, note);
    }
    host.require_waiting()?;
    let saved = arguments.outputs().map(|path| crate::export_measure(&report, path));
    let saved = saved.fold(Ok(()), Result::and);
    host.print(telling.json, &|| serde_json::to_string(&report), &|| summary(&report))?;
    host.keep(None, Some(Box::new(move |path| crate::export_measure(&report, path))));
    saved.map(|()| Outcome::Yes)
}

fn summary(report: &MeasureReport) -> String {
    let MeasureReport { entropy, window, bond_order, .. } = report;
    let figure = |label: &str, value: Option<f64>| value.map(|own| row(label, format!("{own:.4}")));
    let mut text = row("count", report.count);
    text.extend(figure("density", report.density));
    text.extend(figure("bed density", report.bed_density));
    text.extend(figure("bulk density", report.bulk_density));
    if let Some(all) = report.contacts_per_body {
        let inside = report.contacts.in_window.map(|own| format!(", {own:.2} in the window"));
        text += &row("contacts", format!("{all:.2} per body{}", inside.unwrap_or_default()));
    }
    if !report.orientations.is_empty() {
        text.extend(report.order.map(|order| row("order", format!("{order:.3}"))));
    }
    for kind in report.orientations.iter().take(KINDS_SHOWN) {
        let shapes = match &kind.shapes[..] {
            [name] if !name.is_empty() => printable(name),
            shapes => counted(shapes.len(), "shape"),
        };
        text += &row("symmetry", format!("{}, m = {} ({shapes})", kind.symmetry, kind.m));
    }
    if let (Some(global), Some(local)) = (bond_order.global, bond_order.local) {
        text += &row("bond order", format!("{global:.3} global, {local:.3} local"));
    }
    if let (Some(total), Some(one), Some(other), Some(&range)) =
        (entropy.total, entropy.translational, entropy.orientational, report.correlation.r.last())
    {
        let parts = format!("{one:.3} translational, {other:.3} orientational");
        text += &row("entropy", format!("{total:.3} ({parts})"));
        let (range, margin) = (lengths(&[range], report.units), rounded(window.margin, 3));
        let bodies = window.count;
        text += &row("window", format!("{bodies} bodies, margin {margin} lengths, range {range}"));
    }
    text
}
