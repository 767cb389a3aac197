//! What each kind of entity draws.

use std::f64::consts::TAU;

use cairnpack_core::drawing::{Arc, Curve, Spline, Text};
use cairnpack_core::{Error, Result};
use cairnpack_geom::polygon;
use glam::{DAffine3, DVec2, DVec3};

use super::records::{EXPORT_AGAIN, Record};
use super::{fit_points, lettering, planes};

/// What an entity shows, in a plane of its own.
pub struct Drawn {
    pub content: Content,
    /// From that plane to the entity's owner.
    pub plane: DAffine3,
    pub lie: Lie,
    /// Whether it is a filled triangle.
    pub is_arrowhead: bool,
}

/// How an entity came by its plane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lie {
    /// It names one.
    Own,
    /// Its points lie in one.
    Fitted,
    /// They don't, and are as seen from above.
    Bent,
}

pub enum Content {
    /// Curves that follow each other.
    Curves(Vec<Curve>),
    Text(Box<Text>),
    /// The corners of its boundaries.
    Hatch(Vec<Vec<DVec2>>),
    Insert(Insert),
    /// Something that can't be cut along, by its kind.
    Other(String),
}

/// Copies of a block, in columns and rows.
pub struct Insert {
    pub block: String,
    pub counts: [usize; 2],
    pub pitch: DVec2,
    pub scale: DVec3,
    /// The handle of the dictionary that may hold a clip.
    pub dictionary: Vec<u8>,
}

/// Whether it describes the drawing and is no part of it, so that leaving it out needs no note.
pub fn is_annotation(kind: &str) -> bool {
    kind.ends_with("DIMENSION")
        || kind.ends_with("LEADER")
        || ["TOLERANCE", "VIEWPORT", "ATTDEF", "SEQEND", "XLINE", "RAY"].contains(&kind)
}

/// `decode` turns the file's bytes into text.
pub fn drawn(
    record: &Record,
    vertices: &[Record],
    decode: &dyn Fn(&[u8]) -> String,
) -> Result<Drawn> {
    const POLYLINE_3D: i64 = 8;
    const MESHES: i64 = 16 | 64;
    let own = planes::of_normal(record.extrusion()?);
    let drawn = |content, plane, lie| Drawn { content, plane, lie, is_arrowhead: false };
    let at_height = |code, content| {
        let lift = DAffine3::from_translation(DVec3::Z * record.number(code, 0.0)?);
        Ok::<_, Error>(drawn(content, own * lift, Lie::Own))
    };
    let other = |kind: &str| drawn(Content::Other(format!("{kind:.40}")), own, Lie::Own);
    let mut drawn = match record.kind.as_str() {
        "LINE" => {
            let ends = [record.spatial(10)?, record.spatial(11)?];
            in_space(&ends, |flat| {
                Ok(vec![Curve::Line { from: flat(ends[0]), to: flat(ends[1]) }])
            })?
        }
        "CIRCLE" | "ARC" => at_height(30, Content::Curves(vec![circular(record)?]))?,
        "ELLIPSE" => {
            let to_own = own.inverse();
            let (centre, u) = (record.spatial(10)?, record.spatial(11)?);
            let (centre, u) = (to_own.transform_point3(centre), to_own.transform_vector3(u));
            let content = Content::Curves(vec![ellipse(record, centre.truncate(), u.truncate())?]);
            drawn(content, own * DAffine3::from_translation(DVec3::Z * centre.z), Lie::Own)
        }
        "SPLINE" => {
            let points = [record.spatials(10)?, record.spatials(11)?].concat();
            in_space(&points, |flat| Ok(spline(record, flat)?.into_iter().collect()))?
        }
        "LWPOLYLINE" => at_height(38, Content::Curves(polyline(record, &light_corners(record)?)?))?,
        "POLYLINE" if record.integer(70, 0)? & MESHES != 0 => other("mesh"),
        "POLYLINE" if record.integer(70, 0)? & POLYLINE_3D != 0 => {
            let points: Vec<DVec3> =
                vertices.iter().map(|own| own.spatial(10)).collect::<Result<_>>()?;
            in_space(&points, |flat| polyline(record, &heavy_corners(vertices, flat)?))?
        }
        "POLYLINE" => at_height(
            30,
            Content::Curves(polyline(record, &heavy_corners(vertices, &DVec3::truncate)?)?),
        )?,
        "TEXT" | "ATTRIB" => {
            at_height(30, Content::Text(lettering::line(record, &decode(record.text(1)))?.into()))?
        }
        "MTEXT" => {
            let pieces: Vec<&[u8]> =
                record.all(3).chain(record.all(1).take(1)).map(|own| own.text()).collect();
            let (text, plane) = lettering::paragraph(record, &decode(&pieces.concat()))?;
            drawn(Content::Text(text.into()), plane, Lie::Own)
        }
        "SOLID" => match triangle(record)? {
            Some(sides) => Drawn { is_arrowhead: true, ..at_height(30, Content::Curves(sides))? },
            None => other("SOLID"),
        },
        "HATCH" => at_height(30, Content::Hatch(hatch(record)?))?,
        "INSERT" => {
            let (insert, place) = insert(record, decode(record.text(2)))?;
            drawn(Content::Insert(insert), own * place, Lie::Own)
        }
        kind => other(kind),
    };
    match &mut drawn.content {
        Content::Curves(curves) => curves.iter().try_for_each(Curve::validate)?,
        Content::Insert(insert) => insert.block.truncate(insert.block.floor_char_boundary(1024)),
        _ => {}
    }
    Ok(drawn)
}

/// Curves through points in space, which `draw` makes with a function that lays a point flat.
fn in_space(
    points: &[DVec3],
    draw: impl FnOnce(&dyn Fn(DVec3) -> DVec2) -> Result<Vec<Curve>>,
) -> Result<Drawn> {
    let height = points.first().map_or(0.0, |first| first.z);
    let level = DAffine3::from_translation(DVec3::Z * height);
    let is_level = points.iter().all(|point| (point.z - height).abs() <= 1e-6);
    let fitted = if is_level { Some(level) } else { planes::through(points) };
    let (plane, lie) = fitted.map_or((level, Lie::Bent), |plane| (plane, Lie::Fitted));
    let to_plane = plane.inverse();
    let curves = draw(&|point| to_plane.transform_point3(point).truncate())?;
    Ok(Drawn { content: Content::Curves(curves), plane, lie, is_arrowhead: false })
}

/// The angle from `start` anticlockwise to `end`. Files round a whole turn either way.
fn sweep(start: f64, end: f64) -> f64 {
    if ((end - start).abs() - TAU).abs() < 2e-5 { TAU } else { (end - start).rem_euclid(TAU) }
}

fn circular(record: &Record) -> Result<Curve> {
    let (start, end) = match record.kind.as_str() {
        "ARC" => (record.number(50, 0.0)?.to_radians(), record.number(51, 360.0)?.to_radians()),
        _ => (0.0, TAU),
    };
    let radius = record.number(40, 0.0)?.abs();
    Ok(Curve::Arc(Arc::circular(record.point(10)?, radius, start, sweep(start, end))))
}

fn ellipse(record: &Record, centre: DVec2, u: DVec2) -> Result<Curve> {
    let v = u.perp() * record.number(40, 1.0)?;
    let (start, end) = (record.number(41, 0.0)?, record.number(42, TAU)?);
    let sweep = if start == end { TAU } else { sweep(start, end) };
    Ok(Curve::Arc(Arc { centre, u, v, start, sweep }))
}

fn spline(record: &Record, flat: &dyn Fn(DVec3) -> DVec2) -> Result<Option<Curve>> {
    let closed = record.integer(70, 0)? & 1 != 0;
    let laid = |code| Ok::<Vec<_>, Error>(record.spatials(code)?.into_iter().map(flat).collect());
    let (mut points, mut knots) = (laid(10)?, record.numbers(40)?);
    if points.is_empty() {
        let tangents = [record.spatial(12)?, record.spatial(13)?];
        let tangents = tangents.map(|own| (flat(own) - flat(DVec3::ZERO)).try_normalize());
        return Ok(fit_points::spline(laid(11)?, tangents, closed).map(Curve::Spline));
    }
    let degree = record.integer(71, 3)?.clamp(0, 1000) as usize;
    let mut weights = record.numbers(41)?;
    if weights.iter().all(|&weight| weight == weights[0]) {
        weights.clear();
    }
    if knots.is_empty() && degree < points.len() {
        if closed {
            points.extend_from_within(..degree);
            weights.extend_from_within(..degree.min(weights.len()));
        }
        let knot = |i: usize| if closed { i } else { i.clamp(degree, points.len()) } as f64;
        knots = (0..=points.len() + degree).map(knot).collect();
    }
    Ok(Some(Curve::Spline(Spline { degree, points, knots, weights })))
}

/// A corner, and the tangent of a quarter of the angle of the arc that leaves it.
type Corner = (DVec2, f64);

fn light_corners(record: &Record) -> Result<Vec<Corner>> {
    let mut corners: Vec<Corner> = record.points(10)?.into_iter().map(|p| (p, 0.0)).collect();
    let mut passed: usize = 0;
    for &(code, value) in &record.tags {
        passed += usize::from(code == 10);
        if code == 42 && passed > 0 {
            corners[passed - 1].1 = value.number()?;
        }
    }
    Ok(corners)
}

fn heavy_corners(vertices: &[Record], flat: &dyn Fn(DVec3) -> DVec2) -> Result<Vec<Corner>> {
    const SPLINE_FRAME: i64 = 16;
    let mut corners = Vec::new();
    for vertex in vertices {
        if vertex.integer(70, 0)? & SPLINE_FRAME == 0 {
            corners.push((flat(vertex.spatial(10)?), vertex.number(42, 0.0)?));
        }
    }
    Ok(corners)
}

fn polyline(record: &Record, corners: &[Corner]) -> Result<Vec<Curve>> {
    let closed = record.integer(70, 0)? & 1 != 0;
    let next = corners.iter().skip(1).chain(corners.first().filter(|_| closed));
    let sides = corners.iter().zip(next).filter(|(a, b)| a.0 != b.0);
    Ok(sides.map(|(&(from, bulge), &(to, _))| bulged(from, to, bulge)).collect())
}

fn bulged(from: DVec2, to: DVec2, bulge: f64) -> Curve {
    // The centre of a flatter arc is so far away that rounding would move its ends more.
    if bulge.abs() < 1e-7 {
        return Curve::Line { from, to };
    }
    let centre = from.midpoint(to) + (to - from).perp() * (1.0 / bulge - bulge) / 4.0;
    let u = from - centre;
    Curve::Arc(Arc { centre, u, v: u.perp(), start: 0.0, sweep: 4.0 * libm::atan(bulge) })
}

/// The sides of a `SOLID` that has three corners.
fn triangle(record: &Record) -> Result<Option<Vec<Curve>>> {
    let corners = [record.point(10)?, record.point(11)?, record.point(12)?];
    let is_triangle = record.all(13).next().is_none() || corners.contains(&record.point(13)?);
    Ok(is_triangle
        .then(|| polygon::edges(&corners).map(|(from, to)| Curve::Line { from, to }).collect()))
}

/// The corners of those boundaries of a `HATCH` that are polylines or all lines.
fn hatch(record: &Record) -> Result<Vec<Vec<DVec2>>> {
    const POLYLINE: i64 = 2;
    let boundaries = record.tags.split(|tag| matches!(tag.0, 75 | 98)).next().unwrap_or_default();
    let mut rings = Vec::new();
    for tags in boundaries.chunk_by(|_, next| next.0 != 92).skip(1) {
        let own = Record { kind: String::new(), place: record.place, tags: tags.to_vec() };
        if own.integer(92, 0)? & POLYLINE != 0 || own.numbers(72)?.iter().all(|&edge| edge == 1.0) {
            rings.push(own.points(10)?);
        }
    }
    Ok(rings)
}

/// With the map from the array's own axes to the entity's plane.
fn insert(record: &Record, block: String) -> Result<(Insert, DAffine3)> {
    if block.is_empty() {
        return Err(Error::new("it names no block", EXPORT_AGAIN));
    }
    let count = |code| Ok::<_, Error>(record.integer(code, 1)?.max(1) as usize);
    let turn = record.number(50, 0.0)?;
    let mut x = DVec2::new(libm::cos(turn.to_radians()), libm::sin(turn.to_radians()));
    if turn % 90.0 == 0.0 {
        x = x.round();
    }
    let insert = Insert {
        block,
        counts: [count(70)?, count(71)?],
        pitch: DVec2::new(record.number(44, 0.0)?, record.number(45, 0.0)?),
        scale: DVec3::new(
            record.number(41, 1.0)?,
            record.number(42, 1.0)?,
            record.number(43, 1.0)?,
        ),
        dictionary: record.text(360).to_vec(),
    };
    Ok((
        insert,
        DAffine3::from_cols(x.extend(0.0), x.perp().extend(0.0), DVec3::Z, record.spatial(10)?),
    ))
}
