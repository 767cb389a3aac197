//! A nesting from its options to its layout.

use cairnpack_check::{CheckOptions, check};
use cairnpack_core::{Error, ErrorKind, Monitor, Result};

use crate::mixed::{Job, Workshop};
use crate::options::MAX_COPIES;
use crate::problem::Problem;
use crate::report::{NestReport, used_length};
use crate::stock::Sheets;
use crate::{NestOptions, Stock};
use cairnpack_core::budget::{Effort, Meter};

/// The seconds that are kept for each part, to place it, check it and write it to a file.
const SECONDS_PER_COPY: f64 = 8e-6;

/// How many parts have the area of the whole stock, leaving out those that are too large.
fn most_that_fill(shop: &Workshop) -> f64 {
    let items = shop.problem.items.iter().zip(&shop.ways).filter(|entry| !entry.1.is_empty());
    let (count, area) = items.fold((0.0, 0.0), |(count, area), (item, _)| {
        (count + item.copies as f64, area + item.copies as f64 * item.area)
    });
    if count > 0.0 { shop.sheets.area * shop.sheets.most as f64 * count / area } else { 0.0 }
}

/// Why no part was placed.
fn nothing_fits(options: &NestOptions, shop: &Workshop) -> Error {
    let problem = shop.problem;
    if shop.ways.iter().any(|ways| !ways.is_empty()) {
        let remedy = "check the units, or allow more time, a smaller margin or more rotations";
        return Error::new("no place was found for any part on the remnant", remedy)
            .of_kind(ErrorKind::DoesNotFit);
    }
    let stock = match options.stock {
        Stock::Strip(_) => "strip",
        Stock::Sheet(_) => "sheet",
        Stock::Remnant(_) => "remnant",
    };
    let sizes = problem.boxes().map(|(pose, [low, high])| (pose.kind, high - low));
    let lowest = sizes.min_by(|a, b| a.1.y.total_cmp(&b.1.y));
    let (kind, size) = lowest.unwrap_or_default();
    let (needed, given) = (size * problem.unit + 2.0 * options.margin, options.stock.size());
    let detail = match options.stock {
        Stock::Strip(_) => {
            format!("a height of {}, and there is {}", needed.y as f32, given.y as f32)
        }
        _ => format!(
            "{} x {}, and the {stock} spans {} x {}",
            needed.x as f32, needed.y as f32, given.x as f32, given.y as f32
        ),
    };
    let cause = match options.parts.len() {
        1 => format!("the part fits the {stock} in no allowed rotation: it needs {detail}"),
        _ => format!("no part fits the {stock} in an allowed rotation: this one needs {detail}"),
    };
    let remedy =
        format!("check the units, or allow a larger {stock}, a smaller margin or more rotations");
    let name = &options.parts[problem.kinds[kind].item].shape.name;
    Error::new(cause, remedy).of_kind(ErrorKind::DoesNotFit).at(format!("`{name}`"))
}

/// Lays the parts on the least stock that the search finds. `clock` gives the seconds since the job
/// began.
pub fn nest(
    options: &NestOptions,
    monitor: &dyn Monitor,
    clock: &(dyn Fn() -> f64 + Sync),
) -> Result<NestReport> {
    options.validate()?;
    let pool = cairnpack_core::threads::pool(options.threads)?;
    pool.install(|| {
        let problem = Problem::new(options);
        let shop = Workshop::new(&problem, Sheets::new(options, &problem));
        let most = if options.fill { most_that_fill(&shop) } else { problem.copies as f64 };
        if most > MAX_COPIES as f64 {
            let cause =
                format!("the stock has the area of {most:.0} parts, and the limit is {MAX_COPIES}");
            return Err(Error::beyond_limit(cause, "check the units, or fill a smaller sheet"));
        }
        let effort = match options.effort {
            Effort::Seconds(all) => Effort::Seconds((all - SECONDS_PER_COPY * most).max(all / 2.0)),
            counted => counted,
        };
        let meter = Meter::new(effort, clock, monitor);
        let tell = |length: f64| {
            let sheet = shop.sheets.at(length);
            let full = if sheet > 0 { sheet as f64 * options.stock.size().x } else { 0.0 };
            meter.tell(full + used_length(options, &shop, length));
        };
        let job = Job { shop: &shop, fill: options.fill, seed: options.seed, tell: &tell };
        let plan = job.run(meter.whole());
        if plan.spots.is_empty() {
            return Err(nothing_fits(options, &shop));
        }
        let report = NestReport::new(options, &shop, plan, meter.is_interrupted());
        match check(&report.layout, &CheckOptions::default())?.problems.first() {
            Some(problem) => Err(Error::bug(format!("the layout is invalid: {problem}"))),
            None => Ok(report),
        }
    })
}
