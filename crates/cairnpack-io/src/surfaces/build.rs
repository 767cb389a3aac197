//! From a layout to pieces, in no more triangles than a file can bear.

use std::collections::BTreeMap;

use cairnpack_core::composition::Composition;
use cairnpack_core::palette::{CONTAINER, INK, colour};
use cairnpack_core::{Error, Geometry, Layout, Placement, Result, transform};
use cairnpack_geom::bounds;
use cairnpack_geom::mesh::Mesh;
use glam::{DQuat, DVec3};

use super::facets::{self, Faceting, MIN_STEPS};
use super::{Bridge, Form, Format, MeshOptions, MeshReport, Model, Patch, Piece, duct};

/// The steps around a circle, unless a facet size is given.
const BODY_STEPS: usize = 32;
const WALL_STEPS: usize = 256;
const BRIDGE_STEPS: usize = 16;
/// Above this many triangles, round bodies get fewer steps.
const AMPLE_TRIANGLES: f64 = 10e6;
/// 2 GB of binary STL.
const MAX_TRIANGLES: f64 = 40e6;
/// The most triangles that are held in memory.
const MAX_DISTINCT: f64 = 5e6;
/// The thickness of a 2D layout, over its mean body's length.
const THICKNESS: f64 = 0.1;
/// This many gauges from the origin, 32 bits round by 1e-4 of one.
const FAR: f64 = 2000.0;

/// A shape, and the steps around it; none unless it is round.
type Key = (usize, usize);

fn require_bearable(written: f64, distinct: f64) -> Result<()> {
    let (count, most, remedy) = match distinct > MAX_DISTINCT {
        true => (distinct, MAX_DISTINCT, "give a larger facet size, or write .xyz or .csv"),
        false => (written, MAX_TRIANGLES, "give a larger facet size, or write .glb, .xyz or .csv"),
    };
    if count <= most {
        return Ok(());
    }
    let (count, most) = ((count / 1e6).ceil(), most / 1e6);
    let cause = format!("it would take {count} million triangles, and the most is {most} million");
    Err(Error::new(cause, remedy))
}

/// Refuses so many bodies of each of a layout's shapes if even the coarsest facets would be too many.
pub fn require_room(layout: &Layout, counts: &[usize], format: Format) -> Result<()> {
    if format.shares_forms() {
        return Ok(());
    }
    let (dimension, is_solid) = (layout.dimension, format != Format::Vtp);
    let faceting = Faceting { dimension, thickness: (dimension == 2 && is_solid).then_some(1.0) };
    let used = layout.shapes.iter().zip(counts).filter(|own| *own.1 > 0);
    let triangles = used.map(|(shape, &count)| {
        let each = facets::count(&shape.geometry, dimension, MIN_STEPS);
        count as f64 * each.unwrap_or_else(|| faceting.shape(shape, 0).0.triangles.len() as f64)
    });
    require_bearable(triangles.sum(), 0.0).map_err(|error| {
        Error::beyond_limit(error.cause(), "write .json, .glb, .xyz or .csv instead")
    })
}

struct Builder<'a> {
    model: Model<'a>,
    scene: Composition<'a>,
    options: &'a MeshOptions,
    faceting: Faceting,
    /// Whether the file holds each form once.
    shares: bool,
    report: MeshReport,
}

impl Builder<'_> {
    fn steps(&self, radius: f64, usual: usize) -> usize {
        self.options.facet_size.map_or(usual, |size| facets::steps_for(radius, size))
    }

    fn key(&self, body: &Placement, usual: usize) -> Key {
        let radius = facets::radius(&self.model.layout.shapes[body.shape].geometry);
        (body.shape, radius.map_or(0, |radius| self.steps(radius * body.scale, usual)))
    }

    /// The triangles of round bodies that would be written, and those that would be distinct.
    fn estimate(&self, usual: usize) -> (f64, f64) {
        let (layout, mut uses) = (self.model.layout, BTreeMap::<Key, f64>::new());
        for body in &layout.placements {
            *uses.entry(self.key(body, usual)).or_default() += 1.0;
        }
        uses.iter().fold((0.0, 0.0), |(written, distinct), (&(shape, steps), &uses)| {
            let geometry = &layout.shapes[shape].geometry;
            let own = facets::count(geometry, layout.dimension, steps).unwrap_or(0.0);
            (written + if self.shares { own } else { own * uses }, distinct + own)
        })
    }

    fn form(&mut self, name: &str, mesh: Mesh, colour: [u8; 3], is_sphere: bool) -> usize {
        self.model.forms.push(Form { name: name.into(), mesh, colour, is_sphere });
        self.model.forms.len() - 1
    }

    /// How far a body is moved from where the layout has it: beside other sheets, or up a hill.
    fn shift(&self, body: usize) -> DVec3 {
        let placement = &self.model.layout.placements[body];
        let elevation = placement.elevation.filter(|_| self.faceting.dimension == 2);
        self.scene.bodies[body].to_world.translation - bounds::point(&placement.position)
            + DVec3::Z * elevation.unwrap_or(0.0)
    }

    fn add_bodies(&mut self) -> Result<()> {
        let layout = self.model.layout;
        let mut choices = (MIN_STEPS..=BODY_STEPS).rev().step_by(4);
        let usual = choices.find(|&steps| {
            let (written, distinct) = self.estimate(steps);
            written <= AMPLE_TRIANGLES && distinct <= MAX_DISTINCT
        });
        let usual = usual.unwrap_or(MIN_STEPS);
        let (written, distinct) = self.estimate(usual);
        require_bearable(written, distinct)?;
        if usual < BODY_STEPS && self.options.facet_size.is_none() {
            let note = format!("the bodies are many, so a circle takes only {usual} steps");
            self.report.notes.push(note + "; a facet size overrides that");
        }
        let mut forms = BTreeMap::new();
        for (index, body) in layout.placements.iter().enumerate() {
            let key = self.key(body, usual);
            let &mut (form, error, volume) = forms.entry(key).or_insert_with(|| {
                let shape = &layout.shapes[body.shape];
                let (mesh, error) = self.faceting.shape(shape, key.1);
                let is_flat = layout.dimension == 2 && self.faceting.thickness.is_none();
                let volume = if is_flat { mesh.area() } else { mesh.volume() };
                let is_sphere =
                    layout.dimension == 3 && matches!(shape.geometry, Geometry::Ball { .. });
                let colour = colour(body.shape);
                (self.form(&shape.name, mesh, colour, is_sphere), error, volume)
            });
            let scale = DVec3::new(
                if body.mirror { -body.scale } else { body.scale },
                body.scale,
                if layout.dimension == 2 { 1.0 } else { body.scale },
            );
            self.report.facet_error = self.report.facet_error.max(error * body.scale);
            self.report.solid_volume += volume * scale.element_product().abs();
            self.model.pieces.push(Piece {
                patch: Patch::Bodies,
                form,
                body: Some(index),
                sheet: body.sheet,
                translation: bounds::point(&body.position) + self.shift(index),
                rotation: transform::rotation(body),
                scale,
            });
        }
        Ok(())
    }

    fn add_walls(&mut self, container: &Geometry) -> Result<()> {
        let dimension = self.faceting.dimension;
        let steps = facets::radius(container).map_or(0, |radius| self.steps(radius, WALL_STEPS));
        require_bearable(0.0, facets::count(container, dimension, steps).unwrap_or(0.0))?;
        let (cavity, _) = self.faceting.geometry(container, steps);
        let patches = duct::patches(cavity, dimension, self.options, &mut self.report.notes)?;
        let faces = patches.iter().flat_map(|(_, mesh)| mesh.faces());
        let volume: f64 = faces.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        let places: Vec<DVec3> = self.scene.containers.iter().map(|map| map.translation).collect();
        self.report.enclosed_volume = Some(volume * places.len() as f64);
        for (patch, mesh) in patches {
            let form = self.form(patch.name(), mesh, CONTAINER, false);
            self.model.pieces.extend(places.iter().enumerate().map(|(rank, &translation)| Piece {
                patch,
                form,
                body: None,
                sheet: self.scene.sheets.get(rank).copied().unwrap_or(0),
                translation,
                rotation: DQuat::IDENTITY,
                scale: DVec3::ONE,
            }));
        }
        Ok(())
    }

    fn add_bridges(&mut self, bridges: &[Bridge]) {
        let Some(widest) = bridges.iter().map(|bridge| bridge.radius).reduce(f64::max) else {
            return;
        };
        let is_plane = self.faceting.dimension == 2;
        let bar = match is_plane {
            true => Geometry::Box { size: vec![1.0, 2.0] },
            false => Geometry::Cylinder { radius: 1.0, height: 1.0, bore_radius: None },
        };
        let (mesh, _) = self.faceting.geometry(&bar, self.steps(widest, BRIDGE_STEPS));
        let form = self.form(Patch::Bridges.name(), mesh, INK, false);
        for &Bridge { body, ends: [from, to], radius, filled } in bridges {
            let (axis, length) = (to - from).normalize_and_length();
            let (rotation, scale) = match is_plane {
                true => {
                    (DQuat::from_rotation_z(libm::atan2(axis.y, axis.x)), [length, radius, 1.0])
                }
                false => (DQuat::from_rotation_arc(DVec3::Z, axis), [radius, radius, length]),
            };
            self.report.bridge_volume += filled * self.faceting.thickness.unwrap_or(1.0);
            self.model.pieces.push(Piece {
                patch: Patch::Bridges,
                form,
                body: None,
                sheet: self.model.layout.placements[body].sheet,
                translation: from.midpoint(to) + self.shift(body),
                rotation,
                scale: scale.into(),
            });
        }
        self.report.bridges = bridges.len();
    }

    fn require_bearable(&self) -> Result<()> {
        require_bearable(if self.shares { 0.0 } else { self.model.triangle_count() as f64 }, 0.0)
    }
}

/// The bridges are asked for only once the rest is known to fit.
pub fn model<'a>(
    layout: &'a Layout,
    bridges: impl FnOnce() -> Vec<Bridge>,
    options: &'a MeshOptions,
    format: Format,
) -> Result<(Model<'a>, MeshReport)> {
    let scene = Composition::new(layout);
    let is_solid = format != Format::Vtp || options.has_walls();
    let unshrunk = scene.body_length / (1.0 - options.shrink.unwrap_or(0.0));
    let usual = (layout.dimension == 2 && is_solid).then_some(THICKNESS * unshrunk);
    let thickness = options.thickness.or(usual);
    let reach = scene.bounds.low.abs().max(scene.bounds.high.abs()).max_element();
    let needs_doubles = reach > FAR * crate::particles::least_gauge(layout);
    let mut builder = Builder {
        model: Model { layout, forms: Vec::new(), pieces: Vec::new(), needs_doubles },
        scene,
        options,
        faceting: Faceting { dimension: layout.dimension, thickness },
        shares: format.shares_forms(),
        report: MeshReport::default(),
    };
    builder.add_bodies()?;
    if let Some(container) = layout.container.as_ref().filter(|_| options.has_walls()) {
        builder.add_walls(container)?;
    }
    builder.require_bearable()?;
    builder.add_bridges(&bridges());
    builder.require_bearable()?;
    let Builder { mut model, mut report, .. } = builder;
    model.pieces.sort_by_key(|piece| piece.patch);
    report.triangles = model.triangle_count();
    report.surfaces = model.patches().map(|(patch, _)| patch.name().into()).collect();
    report.thickness = thickness;
    let kept = libm::pow(1.0 - options.shrink.unwrap_or(0.0), layout.dimension as f64);
    let bodies = report.solid_volume;
    report.layout_volume = bodies / kept;
    report.solid_volume += report.bridge_volume;
    if bodies > 0.0 {
        report.volume_change = report.solid_volume / report.layout_volume - 1.0;
    }
    Ok((model, report))
}
