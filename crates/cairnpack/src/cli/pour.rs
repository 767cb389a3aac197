//! `cairnpack pour`.

use cairnpack::{Error, Method, PourInputs, PourOptions, PourReport, Result, Unit};
use cairnpack_core::metrics::Metrics;
use serde::Serialize;

use crate::figures::{counted, lengths, rounded};
use crate::mass::Mass;
use crate::output::{Output, tell};
use crate::watch::Watch;
use crate::{Outcome, pour_summary};

/// What is poured, and into what, when nothing is named.
const DICE: [&str; 2] = ["cube:16mm", "box:100x100x60mm"];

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
    /// STL, OBJ or JSON files, or shape words; without any, dice are thrown into a box
    #[arg(value_name = "SHAPE")]
    shapes: Vec<String>,
    /// box:40x40, box:300x200x150mm or cylinder:10x30 (diameter x height); the last size is up
    #[arg(long)]
    container: Option<String>,
    /// The unit of files that have none [default: the container's, if that is mm or unnamed]
    #[arg(long, value_name = "UNIT")]
    units: Option<Unit>,
    /// How many times to make the experiment [default: 10]
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
    /// Pour just N: how likely is it that they fit, and how high is the pile?
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// The mass of one part, such as 12g
    #[arg(long, value_name = "MASS")]
    part_mass: Option<Mass>,
    /// The most that the contents may weigh, such as 15kg
    #[arg(long, value_name = "MASS")]
    max_mass: Option<Mass>,
    /// The same seed gives the same result [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many runs are made side by side [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// How bodies come to rest [default: dynamics]
    #[arg(long, help_heading = "Physics")]
    method: Option<Method>,
    /// The coefficient of friction between bodies [default: 0.5]
    #[arg(long, value_name = "MU", help_heading = "Physics")]
    friction: Option<f64>,
    /// The same against the container [default: that of --friction]
    #[arg(long, value_name = "MU", help_heading = "Physics")]
    wall_friction: Option<f64>,
    /// The share of its speed that a body keeps in a bounce [default: 0]
    #[arg(long, value_name = "E", help_heading = "Physics")]
    restitution: Option<f64>,
    /// The greatest overlap allowed in the result, as a fraction of a body's gauge [default: 0.005]
    #[arg(long, value_name = "FRACTION", help_heading = "Physics")]
    overlap: Option<f64>,
    /// Turn off freezing and every other shortcut, for validation
    #[arg(long, help_heading = "Physics")]
    reference: bool,

    #[command(flatten)]
    output: Output,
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
    fn options(&self) -> Result<PourOptions> {
        let inputs = match (&self.shapes[..], &self.container) {
            ([], container) => {
                PourInputs::read(&DICE[..1], container.as_deref().unwrap_or(DICE[1]), None)?
            }
            (shapes, Some(container)) => PourInputs::read(shapes, container, self.units)?,
            (_, None) => {
                return Err(Error::new(
                    "there is no container",
                    "add one, like --container box:300x200x150mm",
                ));
            }
        };
        inputs.notes.iter().for_each(|note| self.output.note(&format!("note: {note}")));
        let mut options = inputs.options;
        options.runs = self.runs.unwrap_or(options.runs);
        options.count = self.count;
        options.method = self.method.unwrap_or(options.method);
        options.friction = self.friction.unwrap_or(options.friction);
        options.wall_friction = self.wall_friction;
        options.restitution = self.restitution.unwrap_or(options.restitution);
        options.overlap = self.overlap.unwrap_or(options.overlap);
        options.reference = self.reference;
        options.part_mass = self.part_mass.map(|mass| mass.value);
        options.max_mass =
            self.max_mass.map(|max| max.in_unit_of(self.part_mass.unwrap_or(max))).transpose()?;
        options.seed = self.seed.unwrap_or(options.seed);
        options.threads = self.threads;
        Ok(options)
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let output = &arguments.output;
    output.prepare(&arguments.shapes.iter().chain(&arguments.container).collect::<Vec<_>>())?;
    let options = arguments.options()?;
    describe(&options, output);

    let report = cairnpack::pour(&options, &Watch::start(output.quiet))?;
    let saved = report.layout.as_ref().map_or(Ok(()), |layout| output.save(layout));
    let mass_units = arguments.part_mass.and_then(Mass::unit_name);
    let printed = Printed { report: &report, units: options.units, mass_units };
    output.print(&printed, || pour_summary::text(&report, &options, mass_units))?;
    saved?;
    Ok(warn(&report, &options))
}

/// Says how the parts were read, before the long work, so that a wrong unit is seen at once.
fn describe(options: &PourOptions, output: &Output) {
    let Some(dimension) = options.container.dimension() else { return };
    let height = Metrics::of(&options.container, dimension).bounds.size()[dimension - 1];
    for shape in &options.shapes {
        let metrics = Metrics::of(&shape.geometry, dimension);
        let size = lengths(&metrics.bounds.size().to_array()[..dimension], options.units);
        output.note(&format!("read {} as {size}", shape.name));
        if metrics.length() > height {
            output.note("note: the part is longer than the container is high, so those that land aslant stick out; laid in by hand, many more may fit");
        }
    }
}

/// Says what is amiss with a finished job, even with `--quiet`.
fn warn(report: &PourReport, options: &PourOptions) -> Outcome {
    let restless = report.runs.iter().filter(|run| !run.settled).count();
    if restless > 0 {
        tell(&format!("warning: {} did not come to rest", counted(restless, "run")));
    }
    if !report.overlap_met {
        let worst = rounded(report.runs.iter().map(|run| run.overlap).fold(0.0, f64::max), 3);
        tell(&format!(
            "the overlap of {} was not reached, even with stiffer contacts: the worst is {worst}; \
             allow more with --overlap",
            options.overlap
        ));
    }
    if report.interrupted {
        tell(&format!(
            "interrupted: kept {} of {}",
            report.runs.len(),
            counted(options.runs, "run")
        ));
        return Outcome::Interrupted;
    }
    if report.overlap_met { Outcome::Yes } else { Outcome::No }
}
