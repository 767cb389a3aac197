//! The plots of a measurement.

use cairnpack_measure::{MeasureReport, Orientations, Profile};
use cairnpack_render::plot::{Panel, Series};

/// The most kinds whose orientations are drawn; the table has them all.
const MOST_KINDS: usize = 4;
const FREE: f64 = f64::NAN;

/// The names of their files.
pub const QUANTITIES: [&str; 7] = [
    "correlation",
    "entropy",
    "orientations",
    "contacts",
    "voidage_height",
    "voidage_wall",
    "voidage_radius",
];

/// The panels of each of the [`QUANTITIES`], which are none if there is nothing to draw.
fn quantities(report: &MeasureReport) -> [Vec<Panel>; 7] {
    let voidage = &report.voidage;
    let (bed, bulk) = (("bed", report.bed_density), ("bulk", report.bulk_density));
    [
        [g(report), g_m(report)].into_iter().flatten().collect(),
        entropy(report).into_iter().collect(),
        report.orientations.iter().take(MOST_KINDS).map(orientations).collect(),
        contacts(report).into_iter().collect(),
        profile(report, "height", &voidage.height, bed),
        profile(report, "distance from the wall", &voidage.wall, bulk),
        profile(report, "distance from the axis", &voidage.radius, bulk),
    ]
}

/// A plot that says so replaces that of an earlier measurement, where none would leave it.
fn or_blank(panels: Vec<Panel>) -> Vec<Panel> {
    if panels.is_empty() { vec![Panel::new("", "").title("Nothing to measure")] } else { panels }
}

/// Each plot, with the name of its file.
pub fn all(report: &MeasureReport) -> impl Iterator<Item = (&'static str, Vec<Panel>)> {
    QUANTITIES.into_iter().zip(quantities(report).map(or_blank))
}

pub fn overview(report: &MeasureReport) -> Vec<Panel> {
    or_blank(quantities(report).into_iter().flatten().collect())
}

/// A panel whose x axis is a length from zero.
fn along(report: &MeasureReport, length: &str, y_title: &str) -> Panel {
    let x_title = report.units.map_or(length.into(), |unit| format!("{length} ({unit})"));
    Panel::new(x_title, y_title).x_range(0.0, FREE)
}

fn pairs(x: &[f64], y: impl IntoIterator<Item = f64>) -> impl Iterator<Item = [f64; 2]> {
    x.iter().zip(y).map(|(&x, y)| [x, y])
}

fn g(report: &MeasureReport) -> Option<Panel> {
    let own = &report.correlation;
    let panel = along(report, "r", "g(r)").title("Radial distribution").y_range(0.0, FREE);
    let curve = Series::line(pairs(&own.r, own.g.clone()));
    (!own.r.is_empty()).then(|| panel.with(Series::horizontal(1.0)).with(curve))
}

fn g_m(report: &MeasureReport) -> Option<Panel> {
    let own = &report.correlation;
    let m = report.orientations.first()?.m;
    let is_shared = report.orientations.iter().all(|kind| kind.m == m);
    let y_title = if is_shared { format!("g_{m}(r)") } else { "g_m(r)".into() };
    let panel = along(report, "r", &y_title).title("Orientational correlation");
    let curve = Series::line(pairs(&own.r, own.g_m.iter().map(|value| value.unwrap_or(f64::NAN))));
    own.g_m.iter().any(Option::is_some).then(|| panel.with(Series::horizontal(0.0)).with(curve))
}

fn entropy(report: &MeasureReport) -> Option<Panel> {
    let own = &report.correlation;
    let (one, other) = (&own.translational_entropy, &own.orientational_entropy);
    let title = format!("Two-body excess entropy: {:.2}", report.entropy.total?);
    let panel = along(report, "r", "entropy per body up to r").title(title);
    let total = Series::line(pairs(&own.r, one.iter().zip(other).map(|(a, b)| a + b)));
    if report.orientations.is_empty() {
        return Some(panel.with(total));
    }
    let parts = [(one, "translational"), (other, "orientational")];
    let parts = parts.map(|(part, name)| Series::dashed(pairs(&own.r, part.clone())).label(name));
    Some(parts.into_iter().fold(panel.with(total.label("total")), Panel::with))
}

fn orientations(kind: &Orientations) -> Panel {
    let title = match &kind.shapes[..] {
        [name] if !name.is_empty() => format!("Orientations of {name}"),
        _ => format!("Orientations, symmetry {}", kind.symmetry),
    };
    Panel::new(format!("{} (degrees)", kind.angle_of), "share of the bodies")
        .title(title)
        .with(Series::bars(pairs(&kind.angle, kind.share.clone())).label("measured"))
        .with(Series::steps(pairs(&kind.angle, kind.random_share.clone())).label("random"))
}

fn contacts(report: &MeasureReport) -> Option<Panel> {
    let shares = |bodies: &[usize]| -> Vec<[f64; 2]> {
        let all = bodies.iter().sum::<usize>() as f64;
        bodies.iter().enumerate().map(|(i, &own)| [i as f64, own as f64 / all]).collect()
    };
    let title = format!("Contacts per body: {:.2}", report.contacts_per_body?);
    let panel = Panel::new("bodies touched", "share of the bodies").title(title);
    let panel = panel.with(Series::bars(shares(&report.contacts.bodies)).label("all"));
    Some(
        panel.with(Series::steps(shares(&report.contacts.bodies_in_window)).label("in the window")),
    )
}

/// With a line at the voidage of a named density.
fn profile(
    report: &MeasureReport,
    coordinate: &str,
    own: &Profile,
    (name, density): (&str, Option<f64>),
) -> Vec<Panel> {
    let panel = along(report, coordinate, "voidage").title(format!("Voidage against {coordinate}"));
    let level = density.map(|density| Series::horizontal(1.0 - density).label(name));
    let series = level.into_iter().chain([Series::line(pairs(&own.at, own.voidage.clone()))]);
    let panel = series.fold(panel.y_range(0.0, 1.0), Panel::with);
    if own.at.is_empty() { Vec::new() } else { vec![panel] }
}
