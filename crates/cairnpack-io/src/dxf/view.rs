//! Lays the entities of a drawing into one plane, and applies their clips.

use cairnpack_core::drawing::{Curve, Pen, Stroke, Text, control_points};
use cairnpack_core::{Error, Result};
use cairnpack_geom::Bounds;
use glam::{DAffine3, DVec2, DVec3};

use super::document::Entity;
use super::entities::{Content, Drawn, Lie};
use super::planes;
use crate::assemble::{Clip, Sketch, Source};

/// An entity where a block has put it.
pub struct Placed<'a> {
    pub entity: &'a Entity,
    pub drawn: &'a Drawn,
    /// From its own plane to the world.
    pub map: DAffine3,
    pub pen: Pen,
    pub source: Source,
    /// The innermost boundary around it.
    pub clip: Option<usize>,
}

/// The boundary of a clipped block.
pub struct Boundary<'a> {
    pub corners: &'a [DVec2],
    pub map: DAffine3,
    pub outer: Option<usize>,
}

/// Adds the entities to a sketch, with their lengths multiplied by `factor`.
pub fn fill(
    sketch: &mut Sketch,
    mut all: Vec<Placed>,
    boundaries: &[Boundary],
    factor: f64,
) -> Result<()> {
    let view = DAffine3::from_scale(DVec3::splat(factor)) * view(&mut all, &mut sketch.notes)?;
    let flat = |map: DAffine3| planes::from_above(&(view * map));
    let mapped = |corners: &[DVec2], map: DAffine3| -> Vec<DVec2> {
        let map = flat(map);
        corners.iter().map(|&corner| map.transform_point2(corner)).collect()
    };
    let is_finite =
        |ring: &Vec<DVec2>| ring.iter().all(|own| own.abs().cmple(DVec2::splat(1e30)).all());
    let clip = |own: &Boundary| {
        let ring = Some(mapped(own.corners, own.map)).filter(is_finite);
        Clip::new(ring.into_iter().map(|ring| vec![ring]).collect(), Vec::new())
    };
    let clips: Vec<Clip> = boundaries.iter().map(clip).collect();
    let mut hidden = 0;
    for Placed { entity, drawn, map, pen, source, clip } in all {
        let mut clips = std::iter::successors(clip, |&i| boundaries[i].outer).map(|i| &clips[i]);
        let at = |error: Error| error.at(entity.place);
        match &drawn.content {
            Content::Curves(curves) => {
                let curves: Vec<Curve> = curves.iter().map(|own| own.mapped(&flat(map))).collect();
                curves.iter().try_for_each(Curve::validate).map_err(at)?;
                let stroke = Stroke { pen: pen.scaled(factor), curves };
                let shown: Vec<Result<bool>> = clips.map(|clip| clip.shows(&stroke)).collect();
                if shown.iter().any(|own| matches!(own, Ok(false))) {
                    hidden += 1;
                    continue;
                }
                shown.into_iter().try_for_each(|own| own.map(drop)).map_err(at)?;
                sketch.strokes.push((stroke, source));
            }
            Content::Text(text) => {
                let text = Text { pen: Pen { line_type: None, ..pen }, ..text.mapped(&flat(map)) };
                if text.is_proper() && clips.all(|clip| clip.shows_middle(text.corners())) {
                    sketch.texts.push((text, source));
                }
            }
            Content::Hatch(rings) if clip.is_none() => {
                sketch.areas.extend(rings.iter().map(|ring| mapped(ring, map)).filter(is_finite));
            }
            _ => {}
        }
    }
    if hidden > 0 {
        sketch.notes.push(format!("left out what a clip hides: {hidden} of its lines"));
    }
    Ok(())
}

impl Placed<'_> {
    fn curves(&self) -> &[Curve] {
        if let Content::Curves(curves) = &self.drawn.content { curves } else { &[] }
    }

    fn points(&self) -> impl Iterator<Item = DVec3> {
        control_points(self.curves())
            .into_iter()
            .map(|own| self.map.transform_point3(own.extend(0.0)))
    }

    /// The centre in its own plane, if it is a circle that lies level.
    fn level_centre(&self) -> Option<DVec3> {
        match self.curves() {
            [Curve::Arc(arc)] if arc.is_whole() && arc.radius().is_some() => {
                planes::is_level(&self.map).then_some(arc.centre.extend(0.0))
            }
            _ => None,
        }
    }
}

/// From the world to the plane of the sketch.
fn view(all: &mut [Placed], notes: &mut Vec<String>) -> Result<DAffine3> {
    let lines = || all.iter().filter(|own| !own.curves().is_empty());
    let is_bent = lines().any(|own| own.drawn.lie == Lie::Bent);
    if !is_bent && lines().all(|own| planes::is_level(&own.map)) {
        return Ok(DAffine3::IDENTITY);
    }
    // Some programs give a circle its centre in space, but not the normal of the sketch.
    let centres = lines().filter_map(|own| Some(own.map.transform_point3(own.level_centre()?)));
    let others = lines().filter(|own| own.level_centre().is_none()).flat_map(Placed::points);
    let points: Vec<DVec3> = others.chain(centres).collect();
    if let Some(plane) = planes::through(&points).filter(|_| !is_bent) {
        for own in all.iter_mut() {
            if let Some(centre) = own.level_centre() {
                let matrix3 = plane.matrix3 * own.map.matrix3;
                own.map = DAffine3 {
                    matrix3,
                    translation: own.map.transform_point3(centre) - matrix3 * centre,
                };
            }
        }
        // Lettering shows from which side the sketch is meant to be seen.
        let text = all.iter().find(|own| matches!(own.drawn.content, Content::Text(_)));
        let is_behind = text.is_some_and(|own| own.map.z_axis.dot(plane.z_axis) < -0.5);
        return Ok(if is_behind { planes::of_normal(-plane.z_axis) } else { plane }.inverse());
    }
    let size = Bounds::of(lines().flat_map(Placed::points)).size();
    let is_steep = size.z > size.x.min(size.y);
    let is_askew = |own: &&Placed| {
        (is_steep || own.drawn.lie == Lie::Own) && !planes::is_level(&own.map)
            || is_steep && own.drawn.lie == Lie::Bent
    };
    if let Some(askew) = lines().find(is_askew) {
        let remedy = "export one face of the part as a flat drawing";
        let error = Error::new("it is tilted, and the drawing doesn't lie in one plane", remedy);
        return Err(error.at(askew.entity.place));
    }
    notes.push("some lines rise or fall along z, and are taken as seen from above".into());
    Ok(DAffine3::IDENTITY)
}
