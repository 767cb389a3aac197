//! `cairnpack scatter`.

use std::path::{Path, PathBuf};

use cairnpack_core::landscape::Landscape;
use cairnpack_io::has_extension;
use cairnpack_io::landscape::load_mesh;
use serde::Serialize;

use crate::cli::figures::{counted, rounded, row};
use crate::cli::output::{Output, OutputFlags, listed, printable};
use crate::cli::{Host, Outcome};
use crate::scatter::{self, ExportOptions, Object, Region, ScatterReport, Scene, World};
use crate::{Error, Layout, Result, Unit};

/// Along each side of the region that is taken if none is given.
const PATCHES: f64 = 4.0;
/// The most objects in a file, which is made in memory.
const MAX_WRITTEN: usize = 10_000_000;

const AFTER_HELP: &str = "\
Regions have their low edges and not their high ones, so they fit together exactly.

Examples:
  cairnpack scatter --picture forest.png
  cairnpack scatter --print-scene > forest.toml
  cairnpack scatter forest.toml --region=-256,-256,256,256 -o forest.glb";

/// How a GLB is written.
#[derive(clap::Args)]
#[group(skip)]
pub struct GlbFlags {
    /// In a .glb, a node for each kind (EXT_mesh_gpu_instancing) rather than for each object
    #[arg(long)]
    instanced: bool,
    /// In a .glb, a mesh of the ground too
    #[arg(long)]
    ground: bool,
}

impl GlbFlags {
    /// One of the flags that were given, if any was.
    pub fn given(&self) -> Option<&'static str> {
        self.instanced.then_some("--instanced").or(self.ground.then_some("--ground"))
    }

    /// For files that are named relative to `input`.
    pub fn options(&self, input: Option<&Path>, output: &Output) -> Result<ExportOptions> {
        if let Some(flag) = self.given().filter(|_| !writes_glb(output)) {
            return Err(Error::new("it applies only to a GLB", "add -o FILE.glb").at(flag));
        }
        let folder = input.and_then(Path::parent).map(Into::into).unwrap_or_default();
        Ok(ExportOptions { folder, instanced: self.instanced, ground: self.ground })
    }
}

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_arg("output", |own| own.help(
    "Write a model (.glb), a table (.csv), the layout (.json), a picture (.png, .svg) or the viewer (.html)"
)))]
pub struct Arguments {
    /// What grows where [default: a built-in forest]
    #[arg(value_name = "SCENE.toml")]
    scene: Option<PathBuf>,
    /// The low and the high corner [default: 4 x 4 patches from the origin]
    #[arg(long, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true)]
    region: Option<String>,
    /// In place of the scene's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Accepted as by the other commands; scattering takes one thread
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Print the built-in scene, to start your own from
    #[arg(long, exclusive = true)]
    print_scene: bool,
    #[command(flatten)]
    glb: GlbFlags,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    report: &'a ScatterReport,
    kinds: Vec<&'a str>,
    region: [f64; 4],
    seed: u64,
}

fn writes_glb(output: &Output) -> bool {
    output.files().any(|path| has_extension(path, &["glb"]))
}

fn parse_region(text: &str, units: Option<Unit>) -> Result<Region> {
    let numbers = text.trim_end().trim_end_matches(char::is_alphabetic);
    let corners: Option<Vec<f64>> = numbers.split(',').map(|n| n.trim().parse().ok()).collect();
    let Some(&[x0, y0, x1, y1]) = corners.as_deref() else {
        let remedy = "write X0,Y0,X1,Y1, such as --region=-64,0,64,128";
        return Err(Error::new(format!("`{text}` is not four numbers"), remedy));
    };
    let factor = match (text[numbers.len()..].trim(), units) {
        ("", _) => 1.0,
        (unit, Some(own)) => unit.parse::<Unit>()?.in_units_of(own),
        (_, None) => {
            return Err(Error::new("the scene has no `units`", "give bare numbers, or set them"));
        }
    };
    Ok(Region::new(x0 * factor, y0 * factor, x1 * factor, y1 * factor))
}

/// Refuses files that can't be written, or would replace the input, or a map or mesh of its scene.
pub fn prepare(
    output: &Output,
    layout: &Layout,
    input: Option<&Path>,
    folder: &Path,
) -> Result<()> {
    let record = serde_json::json!(layout.provenance);
    let scene = &record["options"]["scene"];
    let maps = ["heightmap", "density"].map(|key| &scene["terrain"][key]["file"]);
    let layers = scene["layer"].as_array().into_iter().flatten().chain([scene]);
    let meshes =
        layers.filter_map(|layer| layer["kind"].as_array()).flatten().map(|own| &own["mesh"]);
    let named = meshes.chain(maps).filter_map(|name| name.as_str()).map(|name| folder.join(name));
    let inputs: Vec<PathBuf> = named.chain(input.map(Into::into)).collect();
    output.prepare(&inputs)
}

/// Counts the objects, and keeps them if they are wanted.
fn gather(world: &World, region: Region, output: &Output) -> Result<(ScatterReport, Vec<Object>)> {
    let (mut objects, writes) = (Vec::new(), output.files().next().is_some());
    let keeps = writes || output.host.keeps();
    let report = world.report(region, &*output.watch(), |some| {
        if keeps && objects.len() <= MAX_WRITTEN {
            objects.extend_from_slice(some);
        }
    })?;
    if writes && objects.len() > MAX_WRITTEN {
        let cause = format!("it has {} objects, and a file takes at most 10 million", report.count);
        let remedy = "write it as smaller regions; they fit together exactly";
        return Err(Error::new(cause, remedy).at("the region"));
    }
    Ok((report, objects))
}

fn summary(path: Option<&Path>, scene: &Scene, printed: &Printed, output: &Output) -> String {
    let Printed { report, kinds, region: [x0, y0, x1, y1], seed } = printed;
    let name = path.map(|path| printable(&path.to_string_lossy()));
    let unit = scene.units.map(|unit| format!(" {unit}")).unwrap_or_default();
    let kinds =
        kinds.iter().zip(&report.counts).map(|(name, n)| format!("{n} {}", printable(name)));
    let objects = match report.clusters {
        0 => report.count.to_string(),
        clusters => format!("{}, with {}", report.count, counted(clusters, "cluster")),
    };
    let mut text = [
        row("scene", format!("{}, seed {seed}", name.as_deref().unwrap_or("the built-in forest"))),
        row("region", format!("{x0}, {y0} to {x1}, {y1}{unit}")),
        row("objects", objects),
        row("kinds", kinds.collect::<Vec<_>>().join(", ")),
        row("coverage", format!("{}% of the ground", rounded(100.0 * report.coverage, 3))),
    ]
    .concat();
    if report.interrupted {
        text += &row("interrupted", "part of the region is missing");
    }
    let files: Vec<PathBuf> = output.files().cloned().collect();
    if !files.is_empty() {
        text += &row("wrote", printable(&listed(&files)));
    } else if !output.quiet && !output.host.keeps() {
        text += "\nTo see it, add --picture forest.png, or -o forest.glb for a 3D viewer.\n";
        if name.is_none() {
            text += "To make it your own: cairnpack scatter --print-scene > forest.toml\n";
        }
    }
    text
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    if arguments.print_scene {
        return host
            .print(false, &|| Ok(String::new()), &|| Scene::FOREST.into())
            .map(|()| Outcome::Yes);
    }
    let (path, output) = (arguments.scene.as_deref(), &arguments.output.to(host));
    let in_scene = |error: Error| match path {
        Some(path) => error.in_file(path.display()),
        None => error,
    };
    let mut scene = match (path, host.held_text()) {
        (Some(path), Some(text)) => scatter::parse_scene(text, path)?,
        (Some(path), None) => scatter::read_scene(path)?,
        (None, _) => Scene::forest(),
    };
    scene.seed = arguments.seed.unwrap_or(scene.seed);
    let region = match &arguments.region {
        Some(text) => parse_region(text, scene.units).map_err(|error| error.at("--region"))?,
        None => Region::new(0.0, 0.0, PATCHES * scene.patch, PATCHES * scene.patch),
    };
    let world = World::new(&scene).map_err(in_scene)?;
    world.estimate(region)?;
    let (options, empty) = (arguments.glb.options(path, output)?, world.layout(region, &[]));
    prepare(output, &empty, path, &options.folder)?;
    let shows_meshes = output.files().any(|path| has_extension(path, &["glb", "html"]));
    // Before the work, so that none is done in vain.
    for look in &mut Landscape::of(&empty)?.looks {
        let checked = if shows_meshes { load_mesh(look, &options.folder) } else { look.check() };
        checked.map_err(in_scene)?;
    }
    let (report, objects) = gather(&world, region, output)?;
    output.save_each(|path| scatter::export_region(&world, region, &objects, path, &options))?;
    let printed = Printed {
        report: &report,
        kinds: scene.all_kinds().map(|kind| kind.name.as_str()).collect(),
        region: [region.low[0], region.low[1], region.high[0], region.high[1]],
        seed: scene.seed,
    };
    output.print(&printed, || summary(path, &scene, &printed, output))?;
    if objects.len() > MAX_WRITTEN {
        output.note("there is no layout of more than 10 million objects; take smaller regions");
    } else if host.keeps() {
        host.keep(Some(world.layout(region, &objects)), None);
    }
    Ok(if report.interrupted { Outcome::Interrupted } else { Outcome::Yes })
}
