//! Measuring layout files, and saving what was found.

use std::path::{Path, PathBuf};

use cairnpack_core::{Error, Layout, Monitor, Result};
use cairnpack_measure::{MeasureOptions, MeasureReport, admit, measure};

use super::{plots, tables};
use crate::export::write_plots;
use crate::folders::{SWEEP_MARKER, make_folder};

/// Says that `measure` wrote the tables and plots beside it, and so may replace them.
const MARKER: &str = "cairnpack-measure.json";
const OVERVIEW: &str = "overview.png";

/// Reads layouts and [`measure`]s them together. An error names its file.
///
/// # Errors
/// If a file is no layout, or as for [`measure`].
pub fn measure_files(
    paths: &[impl AsRef<Path>],
    options: &MeasureOptions,
    monitor: &dyn Monitor,
) -> Result<Option<MeasureReport>> {
    measure_read(paths, &|path| cairnpack_io::read_layout(path), options, monitor)
}

/// The same, with the caller's own reader.
pub fn measure_read<P: AsRef<Path>>(
    paths: &[P],
    read: &dyn Fn(&P) -> Result<Layout>,
    options: &MeasureOptions,
    monitor: &dyn Monitor,
) -> Result<Option<MeasureReport>> {
    let mut layouts: Vec<Layout> = Vec::new();
    for path in paths {
        if monitor.report(0.0).is_break() {
            return Ok(None);
        }
        let layout = read(path)?;
        let admitted = admit(&layout, layouts.first().unwrap_or(&layout), options);
        admitted.map_err(|error| error.in_file(path.as_ref().display()))?;
        layouts.push(layout);
    }
    measure(&layouts, options, monitor)
}

enum Target {
    Folder,
    Json,
    Table,
    Picture,
}

fn target(path: &Path) -> Result<Target> {
    let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
    let extension = cairnpack_io::extension(path);
    match extension.as_str() {
        _ if path.join(SWEEP_MARKER).exists() => {
            let cause = "it holds a sweep, whose summary would be overwritten";
            Err(Error::new(cause, "write elsewhere").in_file(path.display()))
        }
        _ if ends_in_slash || path.is_dir() => Ok(Target::Folder),
        "json" => Ok(Target::Json),
        "csv" => Ok(Target::Table),
        "png" | "svg" => Ok(Target::Picture),
        // A folder may be named after a number, such as `friction-0.3`.
        _ if extension.bytes().all(|byte| byte.is_ascii_digit()) => Ok(Target::Folder),
        _ => {
            let remedy = "end it in .json, .csv, .png or .svg, or in / for a folder";
            Err(Error::new("the extension names no format to write", remedy)
                .in_file(path.display()))
        }
    }
}

/// The files that saving a report to `path` writes.
pub fn measure_outputs(path: &Path) -> Result<Vec<PathBuf>> {
    let Target::Folder = target(path)? else { return Ok(vec![path.into()]) };
    let each =
        plots::QUANTITIES.iter().flat_map(|name| ["csv", "png"].map(|own| format!("{name}.{own}")));
    Ok(each
        .chain(["summary.csv", OVERVIEW].map(String::from))
        .map(|name| path.join(name))
        .collect())
}

/// Makes a folder, or refuses it if it has files of a report's names that may be someone else's.
fn open_folder(path: &Path) -> Result<()> {
    let present = measure_outputs(path)?.into_iter().find(|own| own.symlink_metadata().is_ok());
    if let Some(foreign) = present.filter(|_| !path.join(MARKER).exists()) {
        let cause =
            format!("it would be overwritten, and no {MARKER} shows that `measure` wrote it");
        return Err(
            Error::new(cause, "move it away, or choose another folder").in_file(foreign.display())
        );
    }
    make_folder(path)
}

/// Checks that [`export_measure`] could write to `path`, so that long work isn't done in vain. A
/// folder is made if it is missing.
///
/// # Errors
/// If the extension names no format, the folder holds a sweep or files of the report's
/// names that `measure` didn't write, or the place can't be written to.
pub fn check_measure_output(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    match target(path)? {
        Target::Folder => {
            open_folder(path)?;
            measure_outputs(path)?.iter().try_for_each(cairnpack_io::check_output)
        }
        _ => cairnpack_io::check_output(path),
    }
}

/// Saves a report: whole as `.json`, its correlations as `.csv`, an overview as `.png` or `.svg`,
/// or to a folder a table and a plot of each quantity.
///
/// # Errors
/// If the extension names no format, the folder holds a sweep or files of the report's
/// names that `measure` didn't write, or a file can't be written.
pub fn export_measure(report: &MeasureReport, path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    match target(path)? {
        Target::Json => cairnpack_io::write_file(path, (report.to_json() + "\n").as_bytes()),
        Target::Table => tables::correlation(report).write(path),
        Target::Picture => write_plots(&plots::overview(report), path),
        Target::Folder => {
            open_folder(path)?;
            cairnpack_io::write_file(path.join(MARKER), b"{\"format\":\"cairnpack-measure\"}\n")?;
            let file = |name: &str, extension: &str| path.join(name).with_extension(extension);
            let tabled = tables::all(report).map(|(name, table)| table.write(file(name, "csv")));
            let plotted =
                plots::all(report).map(|(name, panels)| write_plots(&panels, file(name, "png")));
            let written = tabled.into_iter().chain(plotted).fold(Ok(()), Result::and);
            written.and(export_measure(report, path.join(OVERVIEW)))
        }
    }
}
