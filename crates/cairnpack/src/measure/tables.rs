//! The tables of a measurement.

use cairnpack_io::table::{Cell, Table};
use cairnpack_measure::{MeasureReport, Profile};

/// Each table, with the name of its file.
pub fn all(report: &MeasureReport) -> [(&'static str, Table); 8] {
    [
        ("summary", summary(report)),
        ("correlation", correlation(report)),
        ("entropy", entropy(report)),
        ("orientations", orientations(report)),
        ("contacts", contacts(report)),
        ("voidage_height", profile("height", &report.voidage.height)),
        ("voidage_wall", profile("wall_distance", &report.voidage.wall)),
        ("voidage_radius", profile("radius", &report.voidage.radius)),
    ]
}

fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [Cell; N]>) -> Table {
    let mut table = Table::new(header);
    rows.for_each(|row| table.push(row));
    table
}

/// One row, so that the summaries of many measurements can be stacked.
fn summary(report: &MeasureReport) -> Table {
    let (names, values): (Vec<&str>, Vec<Cell>) = [
        ("count", report.count.into()),
        ("units", report.units.map(|unit| unit.to_string()).into()),
        ("body_length", report.body_length.into()),
        ("density", report.density.into()),
        ("bed_density", report.bed_density.into()),
        ("bulk_density", report.bulk_density.into()),
        ("contacts_per_body", report.contacts_per_body.into()),
        ("contacts_in_window", report.contacts.in_window.into()),
        ("order", report.order.into()),
        ("global_bond_order", report.bond_order.global.into()),
        ("local_bond_order", report.bond_order.local.into()),
        ("translational_entropy", report.entropy.translational.into()),
        ("orientational_entropy", report.entropy.orientational.into()),
        ("total_entropy", report.entropy.total.into()),
        ("window_margin", report.window.margin.into()),
        ("window_count", report.window.count.into()),
        ("mean_spacing", report.window.mean_spacing.into()),
        ("kernel_width", report.correlation.kernel_width.into()),
        ("range", report.correlation.r.last().copied().into()),
        ("contact_gap", report.contacts.gap.into()),
    ]
    .into_iter()
    .unzip();
    let mut table = Table::new(names);
    table.push(values);
    table
}

pub fn correlation(report: &MeasureReport) -> Table {
    let own = &report.correlation;
    let row = |i: usize| [own.r[i].into(), own.g[i].into(), own.g_m[i].into()];
    table(["r", "g", "g_m"], (0..own.r.len()).map(row))
}

fn entropy(report: &MeasureReport) -> Table {
    let own = &report.correlation;
    let row = |i: usize| {
        let (one, other) = (own.translational_entropy[i], own.orientational_entropy[i]);
        [own.r[i], one, other, one + other].map(Cell::from)
    };
    table(["r", "translational", "orientational", "total"], (0..own.r.len()).map(row))
}

fn orientations(report: &MeasureReport) -> Table {
    let rows = report.orientations.iter().flat_map(|kind| {
        (0..kind.angle.len()).map(|i| {
            let [angle, share, random] =
                [kind.angle[i], kind.share[i], kind.random_share[i]].map(Cell::from);
            [kind.shapes.join("; ").into(), kind.symmetry.as_str().into(), angle, share, random]
        })
    });
    table(["shapes", "symmetry", "degrees", "share", "random_share"], rows)
}

fn contacts(report: &MeasureReport) -> Table {
    let own = &report.contacts;
    let row = |i: usize| [i, own.bodies[i], own.bodies_in_window[i]].map(Cell::from);
    table(["contacts", "bodies", "bodies_in_window"], (0..own.bodies.len()).map(row))
}

fn profile(coordinate: &str, own: &Profile) -> Table {
    let row = |i: usize| [own.at[i].into(), own.voidage[i].into(), own.points[i].into()];
    table([coordinate, "voidage", "points"], (0..own.at.len()).map(row))
}
