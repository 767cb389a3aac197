//! A program against the Rust library of 0.1.

use std::ops::ControlFlow;
use std::path::Path;

use cairnpack::scatter::{self, ExportOptions, Kind, Region, Scene, World};
use cairnpack::{
    CheckOptions, Effort, Error, Geometry, Layout, Limit, MeasureOptions, MeshOptions, Method,
    MixBy, NestOptions, NestPart, NestRequest, Placement, PourInputs, PourOptions, PourRequest,
    ProblemKind, Result, Rotation, Rotations, Scale, Shape, StandOptions, Stock, Stop, Study,
    SweepOptions, Tower, Unit, Unwatched, Verdict,
};

/// Reads from the folder of this file, and writes to `out`.
pub fn run(stored: &Path, out: &Path) -> Result<()> {
    let pile = pour(out)?;
    analyse(&pile, out)?;
    nest(out)?;
    stand(out)?;
    scatter(stored, out)?;

    let mut study = Study::read(stored.join("study/study.toml"))?;
    study.set("runs", "1")?;
    let mut options = SweepOptions::new(out.join("sweep"));
    (options.layouts, options.picture) = (true, None);
    let report = cairnpack::sweep(&study, &options, &Unwatched)?;
    assert_eq!([report.total, report.computed, report.reused, report.failed], [2, 2, 0, 0]);
    assert!(report.combinations[0].density.is_some() && !report.interrupted);

    let error: Error = cairnpack::read_layout(out.join("missing.json")).unwrap_err();
    assert!(error.file().is_some() && error.place().is_none());
    assert!(error.to_string().contains(error.cause()) && !error.remedy().is_empty());
    Ok(())
}

fn pour(out: &Path) -> Result<Layout> {
    let die = Shape::new("die", Geometry::Box { size: vec![16.0; 3] });
    let tin = Geometry::Cylinder { radius: 40.0, height: 60.0, bore_radius: None };
    let mut options = PourOptions::new(die, tin);
    options.shapes.push(Shape::new("marble", Geometry::Ball { radius: 8.0 }));
    (options.mix, options.mix_by) = (Some(vec![3.0, 1.0]), MixBy::Number);
    options.scale = Some(Scale::Uniform { low: 0.9, high: 1.1 });
    (options.runs, options.seed, options.threads, options.count) = (3, 5, Some(1), None);
    (options.method, options.stop, options.shake) = (Method::Dynamics, Stop::Full, 0);
    (options.friction, options.wall_friction, options.restitution) = (0.4, Some(0.3), 0.0);
    (options.overlap, options.reference, options.record) = (0.005, false, true);
    (options.units, options.part_mass, options.max_mass) =
        (Some(Unit::Millimetre), vec![5.0], Some(1e4));
    let report = cairnpack::pour(&options, &|_: f64| ControlFlow::Continue(()))?;
    assert!(report.overlap_met && report.safe_count.is_some());
    assert_eq!(report.limited_by, Some(Limit::Space));
    assert!(report.density.is_some_and(|own| (0.2..0.6).contains(&own.mean) && own.ci95.is_some()));
    assert!(
        report.runs.iter().all(|run| run.settled && run.count == run.counts.iter().sum::<usize>())
    );
    let pile = report.layout.expect("a first run");
    cairnpack::export_replay(&pile, &report.recording.expect("asked for"), out.join("pile.html"))?;

    let mut request = PourRequest::new(&["cube:16mm"]);
    request.set("container", "box:6x6x5cm")?;
    let inputs = PourInputs::read(&["cube:16mm"], "box:6x6x5cm", None)?;
    assert_eq!(request.read()?.options, inputs.options);
    Ok(pile)
}

fn analyse(pile: &Layout, out: &Path) -> Result<()> {
    cairnpack::check_output(out.join("pile.json"))?;
    assert_eq!(cairnpack::export(pile, out.join("pile.json"))?, [out.join("pile.json")]);
    assert_eq!(&cairnpack::read_layout(out.join("pile.json"))?, pile);
    assert_eq!(&cairnpack::read_stack(out.join("pile.json"))?.layout, pile);
    assert_eq!(pile.provenance.as_ref().and_then(|own| own.command()), Some("pour"));
    cairnpack::export_picture(pile, out.join("pile.png"))?;
    let mut mesh = MeshOptions::default();
    (mesh.shrink, mesh.walls) = (Some(0.02), true);
    assert!(cairnpack::export_mesh(pile, out.join("pile.stl"), &mesh)?.volume_change < 0.0);

    let mut options = CheckOptions::default();
    options.tolerance = 0.005;
    assert!(cairnpack::check(pile, &options)?.valid);
    let mut doubled = pile.clone();
    doubled.placements.push(pile.placements[0].clone());
    assert_eq!(cairnpack::check(&doubled, &options)?.problems[0].kind, ProblemKind::Overlap);
    let report =
        cairnpack::measure(std::slice::from_ref(pile), &MeasureOptions::default(), &Unwatched)?;
    assert!(report.is_some_and(|report| report.contacts_per_body > Some(1.0)));
    Ok(())
}

fn nest(out: &Path) -> Result<()> {
    let outline = vec![[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]];
    let wedge = Shape::new("wedge", Geometry::Polygon { outline, holes: Vec::new() });
    let mut options = NestOptions::new([NestPart::new(wedge, 4)], Stock::Strip(2.0));
    (options.effort, options.rotations) = (Effort::Iterations(50), Rotations::Any);
    (options.mirror, options.spacing, options.margin) = (true, 0.01, 0.0);
    let report = cairnpack::nest(&options, &Unwatched)?;
    assert_eq!([report.placed, report.unplaced, report.sheets], [4, 0, 1]);
    assert!(report.length >= 2.0 && report.density > 0.5 && report.part_area == 4.0);
    cairnpack::export(&report.layout, out.join("cut.dxf"))?;

    let mut request = NestRequest::new(&["rect:40x20mm:12@0,90"]);
    request.set("sheet", "20x10cm")?;
    assert_eq!(request.read()?.options.parts[0].copies, 12);
    Ok(())
}

fn stand(out: &Path) -> Result<()> {
    let mut wall =
        Layout::new(2, None, vec![Shape::new("brick", Geometry::Box { size: vec![2.0, 1.0] })]);
    let level = Some(Rotation::Angle(0.0));
    wall.placements = [[0.0, 0.5], [0.5, 1.5]].map(|at| Placement::new(0, at, level)).into();
    let mut options = StandOptions::default();
    (options.friction, options.tilt, options.sequence) = (Some(0.3), true, true);
    let report = cairnpack::stand(&wall, &options, &Unwatched)?;
    assert!(report.verdict == Verdict::Stable && report.falling.is_empty());
    assert!(report.tilt_degrees.is_some_and(|tilt| (tilt - 16.7).abs() < 0.1));
    cairnpack::export_stand_picture(&wall, &options, &report, out.join("wall.svg"))?;

    let mut tower = Tower::new();
    tower.push(&[[0, 0, 0]], 1.0)?;
    assert!(tower.verdict().stands());
    Ok(())
}

fn scatter(stored: &Path, out: &Path) -> Result<()> {
    let world = World::new(&scatter::read_scene(stored.join("scene/scene.toml"))?)?;
    let region = Region::new(-32.0, 0.0, 32.0, 64.0);
    let objects = world.objects(region)?;
    assert!(objects.iter().all(|own| region.contains(own.position) && own.radius > 0.0));
    assert_eq!(world.layout(region, &objects).placements.len(), objects.len());
    let mut options = ExportOptions::default();
    (options.folder, options.instanced) = (stored.join("scene"), true);
    scatter::export_region(&world, region, &objects, out.join("a.glb"), &options)?;

    let mut scene = Scene::parse(Scene::FOREST)?;
    scene.seed = 9;
    scene.kinds.push(Kind::new("stump", [0.3, 0.5]));
    let world = World::new(&scene)?;
    assert!(!world.objects(world.patch(0, 0))?.is_empty());
    Ok(())
}
