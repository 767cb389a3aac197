//! The result of `pour`, for people.

use crate::{Limit, Method, PartReport, PourOptions, PourReport, Summary, Unit};

use crate::cli::figures::{counted, lengths, rounded, row};
use crate::cli::output::printable;

/// With fewer runs than this, the safe count is mostly an allowance for not knowing the spread.
const FEW_RUNS: usize = 5;

pub fn text(report: &PourReport, options: &PourOptions, mass_unit: Option<&str>) -> String {
    let Some(count) = report.count else { return String::new() };
    let mut text = answer(report, options);
    if let Some(mass) = report.mass {
        let with_unit = |mass: f64| {
            format!("{} {}", rounded(mass, 5), mass_unit.unwrap_or("")).trim().to_owned()
        };
        let limit = match (options.max_mass.map(with_unit), report.limited_by) {
            (Some(most), Some(Limit::Mass)) if options.count.is_some() => {
                format!(", over the {most} allowed")
            }
            (Some(most), _) if options.count.is_some() => format!(", within the {most} allowed"),
            (Some(most), Some(Limit::Mass)) => format!("; limited by mass, at {most}"),
            (Some(most), _) => format!("; limited by space, not by the {most} allowed"),
            (None, _) => String::new(),
        };
        text += &row("mass", with_unit(mass) + &limit);
    }
    if options.count.is_none() {
        text += &row("count", spread(count, tenths));
    }
    let densities = [
        ("density", report.density),
        ("bed density", report.bed_density),
        ("bulk density", report.bulk_density),
    ];
    for (label, density) in densities {
        text.extend(density.map(|density| row(label, spread(density, |x| format!("{x:.3}")))));
    }
    text.extend(
        report
            .grid_count
            .map(|grid| row("grid count", format!("{grid}, if set in rows and layers"))),
    );
    for part in &report.parts {
        text += &part_rows(part, options.units);
        if let Some(count) = part.count.filter(|_| report.parts.len() > 1) {
            text += &row("", format!("count {}", spread(count, tenths)));
        }
    }
    let scales = || report.layout.iter().flat_map(|pile| &pile.placements).map(|body| body.scale);
    if let (Some(_), Some(least), Some(most)) =
        (&options.scale, scales().reduce(f64::min), scales().reduce(f64::max))
    {
        text += &row(
            "scale",
            format!("{} to {} times that, in the first run", rounded(least, 3), rounded(most, 3)),
        );
    }
    if options.method == Method::Deposit {
        text +=
            &row("deposited", if report.exact { "exactly" } else { "one by one in the engine" });
    }
    if options.shake > 0 {
        let taps = counted(options.shake, "tap");
        text += &row("shaken", format!("{taps} of {} body lengths", options.shake_amplitude));
    }
    let worst = report.runs.iter().map(|run| run.overlap).fold(0.0, f64::max);
    let settled = report.runs.iter().filter(|run| run.settled).count();
    let runs = format!(
        "{}, {settled} settled; worst overlap {} of {} allowed",
        report.runs.len(),
        rounded(worst, 2),
        options.overlap
    );
    text + &row("runs", runs)
}

/// The rows that answer the user's question.
fn answer(report: &PourReport, options: &PourOptions) -> String {
    let (Some(count), Some(fits), Some(height)) = (options.count, report.fits, report.height)
    else {
        return row(
            "safe count",
            match (report.safe_count, report.limited_by) {
                (Some(safe), Some(Limit::Mass)) => {
                    format!("{safe}, the most that the mass limit allows")
                }
                (Some(safe), _) if report.runs.len() < FEW_RUNS => {
                    format!("{safe}, reached by 95% of fills; more runs would raise it")
                }
                (Some(safe), _) => format!("{safe}, reached by 95% of fills"),
                (None, _) => "unknown from one run; ask for more with --runs".to_owned(),
            },
        );
    };
    let [probability, low, high] =
        [fits.probability, fits.ci95[0], fits.ci95[1]].map(|p| (100.0 * p).round());
    let mut text = row(
        "fits",
        format!("{count} fit in {probability}% of pours (95% interval {low}% to {high}%)"),
    );
    let unit = options.units.map(|unit| format!(", in {unit}")).unwrap_or_default();
    text += &row("pile height", spread(height, |x| rounded(x, 4)) + &unit);
    text.extend(
        height.p95.map(|p95| {
            row("", format!("95% of pours stay below {}", lengths(&[p95], options.units)))
        }),
    );
    text
}

fn tenths(count: f64) -> String {
    ((count * 10.0).round() / 10.0).to_string()
}

fn spread(summary: Summary, number: impl Fn(f64) -> String) -> String {
    let Some((sd, [low, high])) = summary.sd.zip(summary.ci95) else { return number(summary.mean) };
    let [mean, low, high, sd, min, max] =
        [summary.mean, low, high, sd, summary.min, summary.max].map(number);
    format!("mean {mean} (95% interval {low} to {high}), sd {sd}, range {min} to {max}")
}

fn part_rows(part: &PartReport, unit: Option<Unit>) -> String {
    let mut text = row("part", format!("{}, {}", printable(&part.name), lengths(&part.size, unit)));
    if part.error > 0.0 {
        let error = lengths(&[rounded(part.error, 2).parse().unwrap_or(part.error)], unit);
        let (pieces, added) = (counted(part.pieces, "convex piece"), 100.0 * part.added_volume);
        text +=
            &row("", format!("collides as {pieces}, up to {error} proud and {added:.1}% larger"));
    }
    text
}
