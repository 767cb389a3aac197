//! `cairnpack measure`.

use std::path::{Path, PathBuf};

use crate::{Error, Layout, MeasureOptions, MeasureReport, Result, Unit};
use cairnpack_core::words::split_quantity;
use cairnpack_io::has_extension;

use crate::cli::figures::{counted, lengths, rounded, row};
use crate::cli::output::printable;
use crate::cli::{Host, Outcome, Tone};

const KINDS_SHOWN: usize = 5;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// The layout files; several are pooled as samples of one process
    #[arg(required = true, value_name = "LAYOUT")]
    layouts: Vec<PathBuf>,
    /// The m of g_m; in 3D, the degree of its counterpart [default: from each shape's symmetry]
    #[arg(long, value_name = "M")]
    symmetry: Option<usize>,
    /// Join the opposite faces of the container, which must be a box
    #[arg(long)]
    periodic: bool,
    /// The Gaussian kernel's standard deviation [default: 0.05 mean spacings]
    #[arg(long, value_name = "LENGTH")]
    kernel_width: Option<String>,
    /// How far the correlations and the entropy reach, such as 5 or 40mm [default: 5 mean spacings]
    #[arg(long, value_name = "LENGTH")]
    range: Option<String>,
    /// The widest gap that is a contact, as a fraction of the smaller body's gauge
    #[arg(long, value_name = "FRACTION", default_value_t = MeasureOptions::default().contact_gap)]
    contact_gap: f64,
    /// How many body lengths the correlations keep clear of the walls and the pile's surface
    /// [default: the most of 2, 1 and 0 that leaves a quarter of the bodies]
    #[arg(long, value_name = "LENGTHS")]
    margin: Option<f64>,
    /// How many threads work; it changes no result [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Write a table and a plot of each quantity to a folder; or to a file, the report (.json), the
    /// correlations (.csv) or the overview (.png, .svg)
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Draw all plots in one overview (.png, .svg)
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    picture: Option<PathBuf>,
    /// Print one JSON object in place of the summary
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Show no progress and no notes
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
}

fn read(path: &Path, host: &dyn Host) -> Result<Layout> {
    host.held(path).map_or_else(|| crate::read_layout(path), Ok)
}

impl Arguments {
    /// A flag's length, in the first layout's units.
    fn length(&self, flag: &str, text: Option<&str>, host: &dyn Host) -> Result<Option<f64>> {
        let Some(text) = text else { return Ok(None) };
        let (number, unit) = split_quantity(text).map_err(|error| error.at(flag))?;
        if unit.is_empty() {
            return Ok(Some(number));
        }
        let (unit, first) = (unit.parse::<Unit>().map_err(|e| e.at(flag))?, &self.layouts[0]);
        let own = read(first, host)?.units.ok_or_else(|| {
            let cause = format!("it has no units to convert {flag} {text} to");
            Error::new(cause, "give a bare number").in_file(first.display())
        })?;
        Ok(Some(number * unit.in_units_of(own)))
    }

    fn options(&self, host: &dyn Host) -> Result<MeasureOptions> {
        let mut options = MeasureOptions::default();
        options.symmetry = self.symmetry;
        options.periodic = self.periodic;
        options.kernel_width = self.length("--kernel-width", self.kernel_width.as_deref(), host)?;
        options.range = self.length("--range", self.range.as_deref(), host)?;
        options.contact_gap = self.contact_gap;
        options.margin = self.margin;
        options.threads = self.threads;
        Ok(options)
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output.iter().chain(&self.picture)
    }

    /// Refuses, before any long work, outputs that can't be written or would replace an input.
    fn prepare(&self) -> Result<()> {
        let refuse =
            |path: &Path, cause, remedy| Err(Error::new(cause, remedy).in_file(path.display()));
        let names_no_picture = |path: &Path| path.is_dir() || !has_extension(path, &["png", "svg"]);
        if let Some(path) = self.picture.as_ref().filter(|path| names_no_picture(path)) {
            return refuse(path, "this names no picture", "end it in .png or .svg, or use -o");
        }
        let inputs: Vec<_> =
            self.layouts.iter().filter_map(|own| own.canonicalize().ok()).collect();
        for path in self.outputs() {
            if path.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
                return refuse(path, "it is an input, and would be overwritten", "write elsewhere");
            }
            crate::check_measure_output(path)?;
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    arguments.prepare()?;
    let watch = host.watch(arguments.quiet);
    let (paths, options) = (&arguments.layouts, arguments.options(host)?);
    let report = crate::measure::measure_read(paths, &|path| read(path, host), &options, &*watch)?;
    drop(watch);
    let Some(report) = report else {
        let message = "interrupted; a part of a measurement says nothing, so nothing was written";
        host.tell(Tone::Warning, message);
        return Ok(Outcome::Interrupted);
    };
    for note in report.notes.iter().filter(|_| !arguments.quiet) {
        host.tell(Tone::Note, note);
    }
    host.require_waiting()?;
    let saved = arguments.outputs().map(|path| crate::export_measure(&report, path));
    let saved = saved.fold(Ok(()), Result::and);
    host.print(arguments.json, &|| serde_json::to_string(&report), &|| summary(&report))?;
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
