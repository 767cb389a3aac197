//! `cairnpack pour`.

use std::time::Instant;

use crate::{
    Error, Lid, Limit, Method, PourInputs, PourOptions, PourReport, PourRequest, Result, Unit,
};
use cairnpack_core::metrics::Metrics;
use cairnpack_io::has_extension;
use cairnpack_pour::Pouring;
use serde::Serialize;

use crate::cli::figures::{counted, duration, lengths, rounded};
use crate::cli::output::{Output, OutputFlags};
use crate::cli::{Host, Outcome, pass_on, pour_summary};

/// What is poured, and into what, when nothing is named.
const DICE: [&str; 2] = ["cube:16mm", "box:100x100x60mm"];

/// From this many bodies on, a real pour is announced.
const LARGE_PILE: usize = 5000;

const AFTER_HELP: &str = "\
Shape words (edges and diameters, with an optional unit: um, mm, cm, m, in, ft):
  2D  square:2  rect:2x1  disc:1  ngon:5x1 (sides x edge)
  3D  cube:1  box:2x1x1  sphere:1  cylinder:1x2  ring:10x10x7 (diameter x height x bore)
      capsule:1x2  tetrahedron:1  octahedron:1  dodecahedron:1  icosahedron:1

Example:
  cairnpack pour bracket.stl --container box:300x200x150mm --picture pile.png";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, after_help = AFTER_HELP)]
pub struct Arguments {
    /// STL, OBJ, 3MF or JSON files, or shape words; without any, dice are thrown into a box
    #[arg(value_name = "SHAPE")]
    shapes: Vec<String>,
    /// box:300x200x150mm, box:40x40, cylinder:10x30 (diameter x height), sphere:10, disc:10 or a
    /// file; the last axis is up
    #[arg(long)]
    container: Option<String>,
    /// Whether a container's mesh is the space to fill or the bin around it [default: found out]
    #[arg(long, value_name = "cavity|shell")]
    container_is: Option<String>,
    /// The unit of files that have none [default: the container's, if that is mm or unnamed]
    #[arg(long, value_name = "UNIT")]
    units: Option<String>,
    /// Make just N real pours [default: as many as --precision takes]
    #[arg(long, value_name = "N")]
    runs: Option<String>,
    /// How near the mean must be to the truth; a large container is estimated from small samples
    /// [default: 0.02]
    #[arg(long, value_name = "SHARE", conflicts_with = "runs")]
    precision: Option<String>,
    /// What sticks out is thrown in again where the pile is low, is removed, or ends the fill
    /// [default: level]
    #[arg(long, value_name = "level|skim|untouched")]
    lid: Option<String>,
    /// Pour just N: how likely is it that they fit, and how high is the pile?
    #[arg(long, value_name = "N")]
    count: Option<String>,
    /// The mass of one part, such as 12g, or of one of each shape, such as 12g,3g
    #[arg(long, value_name = "MASS")]
    part_mass: Option<String>,
    /// The most that the contents may weigh, such as 15kg; the pour stops there
    #[arg(long, value_name = "MASS")]
    max_mass: Option<String>,
    /// The same seed gives the same result [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<String>,
    /// How many runs are made side by side [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    /// Have the viewer, -o FILE.html, replay the first run
    #[arg(long)]
    record: bool,

    /// The share of each shape, such as 3,1 [default: equal]
    #[arg(long, value_name = "SHARES", help_heading = "Mixtures")]
    mix: Option<String>,
    /// What those are shares of [default: number]
    #[arg(long, value_name = "number|volume|mass", help_heading = "Mixtures")]
    mix_by: Option<String>,
    /// How sizes vary: uniform:0.8..1.2, normal:MEAN,SD, lognormal:MEDIAN,SIGMA or a sieve
    /// analysis (.csv)
    #[arg(long, value_name = "DISTRIBUTION", help_heading = "Mixtures")]
    scale: Option<String>,

    /// How bodies come to rest: all moving together, or fixed one by one [default: dynamics]
    #[arg(long, value_name = "dynamics|deposit", help_heading = "Physics")]
    method: Option<String>,
    /// End a deposition when it is full, or at the first body that sticks out [default: full]
    #[arg(long, value_name = "full|first", help_heading = "Physics")]
    stop: Option<String>,
    /// Tap the container N times, topping up as the pile sinks [default: 0]
    #[arg(long, value_name = "N", help_heading = "Physics")]
    shake: Option<String>,
    /// How far a tap moves the container, in body lengths [default: 0.25]
    #[arg(long, value_name = "LENGTHS", help_heading = "Physics")]
    shake_amplitude: Option<String>,
    /// The coefficient of friction between bodies [default: 0.5]
    #[arg(long, value_name = "MU", help_heading = "Physics")]
    friction: Option<String>,
    /// The same against the container [default: that of --friction]
    #[arg(long, value_name = "MU", help_heading = "Physics")]
    wall_friction: Option<String>,
    /// The share of its speed that a body keeps in a bounce [default: 0]
    #[arg(long, value_name = "E", help_heading = "Physics")]
    restitution: Option<String>,
    /// The greatest overlap allowed in the result, as a fraction of a body's gauge [default: 0.005]
    #[arg(long, value_name = "FRACTION", help_heading = "Physics")]
    overlap: Option<String>,
    /// Turn off freezing and every other shortcut, for validation
    #[arg(long, help_heading = "Physics")]
    reference: bool,

    #[command(flatten)]
    output: OutputFlags,
}

/// The report, with the units that its numbers are in.
#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    report: &'a PourReport,
    units: Option<Unit>,
    mass_units: Option<&'a str>,
}

impl Arguments {
    fn request(&self) -> Result<PourRequest> {
        let mut request = PourRequest::new(&self.shapes);
        if self.shapes.is_empty() {
            request = PourRequest::new(&DICE[..1]);
            request.set("container", DICE[1])?;
        }
        pass_on!(self, request: container, container_is, units, runs, precision, lid, count);
        pass_on!(self, request: part_mass, max_mass, seed, threads);
        pass_on!(self, request: mix, mix_by, scale, method, stop, shake, shake_amplitude);
        pass_on!(self, request: friction, wall_friction, restitution, overlap);
        request.set("reference", self.reference.to_string())?;
        Ok(request)
    }
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    let (output, request) = (&arguments.output.to(host), arguments.request()?);
    output.prepare(&request.files())?;
    if arguments.record && !output.files().any(|path| has_extension(path, &["html"])) {
        let error = Error::new("only the viewer can replay a pour", "add -o FILE.html");
        return Err(error.at("--record"));
    }
    let PourInputs { mut options, notes, mass_units, .. } = request.read()?;
    options.record = arguments.record;
    notes.iter().for_each(|note| output.note(note));
    output.require_suited(options.dimension(), options.shapes.clone())?;
    describe(&options, output);

    let mut report = answer(&options, output)?;
    let saved = report.layout.as_ref().map(|layout| match &report.recording {
        Some(recording) => {
            output.save_drawn(layout, &|path| match has_extension(path, &["html"]) {
                true => crate::export_replay(layout, recording, path),
                false => crate::export_picture(layout, path),
            })
        }
        None => output.save(layout),
    });
    let saved = saved.transpose();
    let printed = Printed { report: &report, units: options.units, mass_units };
    output.print(&printed, || pour_summary::text(&report, &options, mass_units))?;
    saved?;
    host.keep(report.layout.take(), None);
    Ok(warn(&report, &options, output))
}

/// Pours, and for an estimate makes a real pour too if a file is to hold it.
fn answer(options: &PourOptions, output: &Output) -> Result<PourReport> {
    let pouring = Pouring::new(options)?;
    let wants_layout = output.files().next().is_some();
    if wants_layout && !pouring.is_estimated() {
        forewarn(&pouring, pouring.expected_count(), output);
    }
    let mut report = pouring.answer(&*output.watch())?;
    if let Some(count) = report.count.filter(|_| wants_layout && report.estimated) {
        forewarn(&pouring, count.mean as usize, output);
        pouring.add_layout(&mut report, &*output.watch())?;
    }
    Ok(report)
}

/// Says what a large pile will cost, going by the pace of a small one.
fn forewarn(pouring: &Pouring, bodies: usize, output: &Output) {
    if output.quiet || (bodies < LARGE_PILE && !pouring.is_estimated()) {
        return;
    }
    let start = Instant::now();
    if let Some(rehearsed) = pouring.rehearse(&*output.host.watch(true)) {
        let time = duration(start.elapsed().as_secs_f64() * bodies as f64 / rehearsed as f64);
        let bodies = rounded(bodies as f64, 2);
        output.note(&format!(
            "a layout or a picture takes a real pour of about {bodies} bodies, which needs about {time}"
        ));
    }
}

/// Says how the parts were read, before the long work, so that a wrong unit is seen at once.
fn describe(options: &PourOptions, output: &Output) {
    let dimension = options.dimension();
    let height = Metrics::of(&options.container, dimension).bounds.size()[dimension - 1];
    for shape in &options.shapes {
        let metrics = Metrics::of(&shape.geometry, dimension);
        let size = lengths(&metrics.bounds.size().to_array()[..dimension], options.units);
        output.remark(&format!("read {} as {size}", shape.name));
        let is_rethrown = options.method == Method::Dynamics && options.lid == Lid::Level;
        if metrics.length() > height && options.scale.is_none() && !is_rethrown {
            output.note("the part is longer than the container is high, so those that land aslant stick out; laid in by hand, many more may fit");
        }
    }
}

/// Says what is amiss with a finished job, even with `--quiet`.
fn warn(report: &PourReport, options: &PourOptions, output: &Output) -> Outcome {
    let restless = report.runs.iter().filter(|run| !run.settled).count();
    if restless > 0 {
        output.warn(&format!("warning: {} did not come to rest", counted(restless, "run")));
    }
    let blocked = report.runs.iter().filter(|run| run.limited_by == Some(Limit::Space));
    let least = blocked.map(|run| run.count).min();
    if let Some((least, asked)) = least.zip(options.count).filter(|(least, asked)| least < asked) {
        output.warn(&format!(
            "warning: as few as {least} of {asked} went in, since the container has no mouth to pile them in"
        ));
    }
    if !report.overlap_met {
        let worst = rounded(report.runs.iter().map(|run| run.overlap).fold(0.0, f64::max), 3);
        output.warn(&format!(
            "the overlap of {} was not reached, even with stiffer contacts: the worst is {worst}; \
             allow more with --overlap",
            options.overlap
        ));
    }
    if report.interrupted {
        output.warn(&match options.runs {
            0 => format!("interrupted: kept {}", counted(report.runs.len(), "run")),
            runs => format!("interrupted: kept {} of {}", report.runs.len(), counted(runs, "run")),
        });
        return Outcome::Interrupted;
    }
    if report.overlap_met { Outcome::Yes } else { Outcome::No }
}
