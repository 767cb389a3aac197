//! The results against each varied setting.

use std::collections::BTreeMap;
use std::path::Path;

use cairnpack_render::plot::{Panel, Series};

use super::abscissa::Abscissa;
use super::folder::Folder;
use super::runner::Outcome;
use super::{Study, equal_counts};
use crate::export::write_plots;
use crate::{PourReport, Result, Run, Summary};

const FORMATS: [&str; 2] = ["png", "svg"];
/// More lines than this can't be told apart by their colours.
const MOST_LINES: usize = 8;
/// The width that the lines share at a category, as a fraction of the distance between two.
const CATEGORY_WIDTH: f64 = 0.6;
/// The ratio of the greatest count to the least from which their axis is logarithmic.
const WIDE_RATIO: usize = 100;
/// The space beyond the runs, as a fraction of their span.
const HEADROOM: f64 = 0.08;

/// A mean, and its 95% interval.
type Estimate = (f64, Option<[f64; 2]>);

struct Figure {
    title: &'static str,
    of_run: fn(&Run) -> Option<f64>,
    estimate: fn(&PourReport) -> Option<Estimate>,
}

fn mean(summary: Option<Summary>) -> Option<Estimate> {
    summary.map(|summary| (summary.mean, summary.ci95))
}

const DENSITY: Figure =
    Figure { title: "density", of_run: |run| Some(run.density), estimate: |all| mean(all.density) };
const COUNT: Figure = Figure {
    title: "count",
    of_run: |run| Some(run.count as f64),
    estimate: |all| mean(all.count),
};
/// Those that only some studies have.
const OPTIONAL: [Figure; 4] = [
    Figure {
        title: "probability that all fit",
        of_run: |run| Some(run.fits.into()),
        estimate: |all| all.fits.map(|fits| (fits.probability, Some(fits.ci95))),
    },
    Figure { title: "height", of_run: |run| Some(run.height), estimate: |all| mean(all.height) },
    Figure {
        title: "bed density",
        of_run: |run| run.bed_density,
        estimate: |all| mean(all.bed_density),
    },
    Figure {
        title: "bulk density",
        of_run: |run| run.bulk_density,
        estimate: |all| mean(all.bulk_density),
    },
];

/// The name of each setting that gets a plot. A study that varies nothing gets one of its runs.
fn stems(study: &Study) -> Vec<String> {
    let stems: Vec<String> = study.varied().map(|one| one.key().into()).collect();
    if stems.is_empty() { vec!["runs".into()] } else { stems }
}

fn files_of(stem: &str) -> [String; 2] {
    FORMATS.map(|format| format!("plot_{stem}.{format}"))
}

pub fn files(study: &Study) -> Vec<String> {
    stems(study).iter().flat_map(|stem| files_of(stem)).collect()
}

pub fn write(
    study: &Study,
    outcomes: &[Outcome],
    folder: &Folder,
    picture: Option<&Path>,
) -> Result<()> {
    let reports = || outcomes.iter().flat_map(|outcome| &outcome.report);
    let counts = || reports().flat_map(|report| &report.runs).map(|run| run.count);
    let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    // A logarithmic axis would hide the runs that hold nothing.
    let count_axis = |panel: Panel| match least {
        1.. if most >= least * WIDE_RATIO => {
            panel.log_y().y_range(least as f64 / 1.5, most as f64 * 1.5)
        }
        _ => panel,
    };
    let has_fills = outcomes.iter().any(|outcome| !outcome.is_counted && outcome.report.is_some());
    let (mut densities, mut written) = (Vec::new(), Ok(()));
    for (index, stem) in stems(study).iter().enumerate() {
        let view = View::new(study, index, outcomes);
        let (density, count) = (view.density_panel(), view.panel(&COUNT));
        densities.push(density.clone());
        let mut panels = vec![density];
        if has_fills {
            panels.push(count_axis(count));
        }
        let known = |figure: &&Figure| reports().any(|report| (figure.estimate)(report).is_some());
        panels.extend(OPTIONAL.iter().filter(known).map(|figure| view.panel(figure)));
        for name in files_of(stem) {
            written = written.and(write_plots(&panels, folder.join(name)));
        }
    }
    written.and(picture.map_or(Ok(()), |path| write_plots(&densities, path)))
}

/// The combinations as lines along one setting.
struct View<'a> {
    abscissa: Abscissa,
    lines: Vec<Line<'a>>,
}

/// The combinations that agree in the other settings, from left to right.
struct Line<'a> {
    label: String,
    points: Vec<(f64, &'a Outcome<'a>)>,
}

impl<'a> View<'a> {
    fn new(study: &Study, index: usize, outcomes: &'a [Outcome<'a>]) -> Self {
        let settings: Vec<_> = study.varied().collect();
        let abscissa = match settings.get(index) {
            Some(setting) => Abscissa::new(&setting.name, setting.labels()),
            None => Abscissa::new("", vec!["all runs".into()]),
        };
        let is_other = |&i: &usize| i != index && settings[i].values.len() > 1;
        let others: Vec<usize> = (0..settings.len()).filter(is_other).collect();
        let mut lines = BTreeMap::new();
        for outcome in outcomes {
            let (choices, labels) = (&outcome.combination.choices, &outcome.combination.labels);
            let key: Vec<usize> = others.iter().map(|&i| choices[i]).collect();
            let line = lines.entry(key).or_insert_with(|| {
                let words = others.iter().map(|&i| format!("{} {}", settings[i].name, labels[i]));
                Line { label: words.collect::<Vec<_>>().join(", "), points: Vec::new() }
            });
            line.points.push((abscissa.places[choices.get(index).map_or(0, |&i| i)], outcome));
        }
        let count = lines.len() as f64;
        let mut lines: Vec<Line> = lines.into_values().collect();
        for (i, line) in lines.iter_mut().enumerate() {
            line.points.sort_by(|a, b| a.0.total_cmp(&b.0));
            if abscissa.categories.is_some() {
                let shift = CATEGORY_WIDTH * ((i as f64 + 0.5) / count - 0.5);
                line.points.iter_mut().for_each(|point| point.0 += shift);
            }
        }
        Self { abscissa, lines }
    }

    fn density_panel(&self) -> Panel {
        let points = self.lines.iter().flat_map(|line| &line.points);
        let fills = points.filter(|(_, one)| self.abscissa.categories.is_none() && !one.is_counted);
        let runs = fills.flat_map(|&(x, outcome)| outcome.runs().iter().map(move |run| (x, run)));
        let curves = equal_counts::curves(runs.map(|(x, run)| (x, run.count, run.density)));
        let panel = self.panel(&DENSITY);
        if curves.is_empty() {
            return panel;
        }
        let guide = |(count, curve): (usize, _)| Series::guide(curve).label(count.to_string());
        let panel = panel.title("Runs, means with 95% intervals, and curves of equal count");
        curves.into_iter().map(guide).fold(panel, Panel::with)
    }

    fn panel(&self, figure: &Figure) -> Panel {
        let mut panel = Panel::new(&self.abscissa.title, figure.title)
            .title("Runs, and means with 95% intervals");
        if let Some(names) = &self.abscissa.categories {
            panel = panel.categories(names);
        }
        let is_crowded = self.lines.len() > MOST_LINES;
        let (mut in_front, mut span) = (Vec::new(), [f64::INFINITY, f64::NEG_INFINITY]);
        for (i, Line { label, points }) in self.lines.iter().enumerate() {
            let (colour, label) = if is_crowded { (0, "") } else { (i, label.as_str()) };
            let runs = points.iter().flat_map(|&(x, outcome)| {
                outcome.runs().iter().filter_map(figure.of_run).map(move |y| [x, y])
            });
            span = runs.clone().fold(span, |[low, high], [_, y]| [low.min(y), high.max(y)]);
            panel = panel.with(Series::cloud(runs).colour(colour));

            let estimates =
                points.iter().map(|&(x, one)| (x, one.report.as_ref().and_then(figure.estimate)));
            let means = estimates.clone().map(|(x, one)| [x, one.map_or(f64::NAN, |one| one.0)]);
            // No figure is negative, and a logarithmic axis has no zero.
            let bar = |x, [low, high]: [f64; 2]| [x, low.max(f64::MIN_POSITIVE), high];
            let intervals = estimates.filter_map(|(x, one)| Some(bar(x, one?.1?)));
            if self.abscissa.categories.is_none() {
                in_front.push(Series::line(means.clone()).colour(colour));
            }
            in_front.push(Series::error_bars(intervals).colour(colour));
            in_front.push(Series::points(means).colour(colour).label(label));
        }
        // The interval of a few runs is so wide that it would squash them, so it may leave the axes.
        let [low, high] = span;
        if low < high {
            let room = HEADROOM * (high - low);
            panel = panel.y_range(low - room, high + room);
        }
        in_front.into_iter().fold(panel, Panel::with)
    }
}
