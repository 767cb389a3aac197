//! What each kind of entity draws.

use std::f64::consts::TAU;

use cairnpack_core::drawing::{Arc, Curve, Spline};
use cairnpack_core::{Error, Result};
use glam::{DAffine2, DVec2};

use super::fit_points;
use super::records::{EXPORT_AGAIN, Record};

pub enum Content {
    /// Curves that follow each other, and whether they rise or fall along z.
    Curves(Vec<Curve>, bool),
    Insert(Insert),
    /// Something that can't be cut along, by its kind.
    Other(String),
}

/// Copies of a block, in columns and rows.
pub struct Insert {
    pub block: String,
    pub counts: [usize; 2],
    /// From the array's own axes to those of the entity's owner.
    pub frame: DAffine2,
    pub pitch: DVec2,
    pub scale: DVec2,
}

/// Whether it describes the drawing and is no part of it, so that leaving it out needs no note.
pub fn is_annotation(kind: &str) -> bool {
    kind.ends_with("DIMENSION")
        || kind.ends_with("LEADER")
        || ["TOLERANCE", "VIEWPORT", "ATTDEF", "SEQEND", "XLINE", "RAY"].contains(&kind)
}

pub fn content(
    record: &Record,
    vertices: &[Record],
    name: &dyn Fn(&[u8]) -> String,
) -> Result<Content> {
    const POLYLINE_3D: i64 = 8;
    const MESHES: i64 = 16 | 64;
    let mut heights = Vec::new();
    let curves = match record.kind.as_str() {
        "LINE" => {
            heights = vec![record.number(30, 0.0)?, record.number(31, 0.0)?];
            vec![Curve::Line { from: record.point(10)?, to: record.point(11)? }]
        }
        "CIRCLE" | "ARC" => vec![circular(record)?.mapped(&plane(record)?)],
        "ELLIPSE" => vec![ellipse(record)?],
        "SPLINE" => {
            heights = [record.numbers(30)?, record.numbers(31)?].concat();
            spline(record)?.into_iter().collect()
        }
        "LWPOLYLINE" => polyline(record, &light_corners(record)?, &plane(record)?)?,
        "POLYLINE" if record.integer(70, 0)? & MESHES != 0 => {
            return Ok(Content::Other("mesh".into()));
        }
        "POLYLINE" if record.integer(70, 0)? & POLYLINE_3D != 0 => {
            heights =
                vertices.iter().map(|vertex| vertex.number(30, 0.0)).collect::<Result<_>>()?;
            polyline(record, &heavy_corners(vertices)?, &DAffine2::IDENTITY)?
        }
        "POLYLINE" => polyline(record, &heavy_corners(vertices)?, &plane(record)?)?,
        "INSERT" => return insert(record, name(record.text(2))).map(Content::Insert),
        kind => return Ok(Content::Other(format!("{kind:.40}"))),
    };
    curves.iter().try_for_each(Curve::validate)?;
    Ok(Content::Curves(curves, heights.iter().any(|z| (z - heights[0]).abs() > 1e-6)))
}

/// From an entity's own plane to its owner's. Seen from below, x runs the other way.
fn plane(record: &Record) -> Result<DAffine2> {
    let normal = record.extrusion()?;
    if normal.truncate().length() > 1e-4 {
        let remedy = "export the part's face as a flat drawing, or turn it into that plane";
        return Err(Error::new("it doesn't lie in the XY plane", remedy));
    }
    Ok(DAffine2::from_scale(DVec2::new(normal.z.signum(), 1.0)))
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

fn ellipse(record: &Record) -> Result<Curve> {
    let (centre, u) = (record.point(10)?, record.point(11)?);
    let v = u.perp() * record.number(40, 1.0)? * plane(record)?.matrix2.determinant();
    let (start, end) = (record.number(41, 0.0)?, record.number(42, TAU)?);
    let sweep = if start == end { TAU } else { sweep(start, end) };
    Ok(Curve::Arc(Arc { centre, u, v, start, sweep }))
}

fn spline(record: &Record) -> Result<Option<Curve>> {
    let closed = record.integer(70, 0)? & 1 != 0;
    let (mut points, mut knots) = (record.points(10)?, record.numbers(40)?);
    if points.is_empty() {
        let tangents = [record.point(12)?, record.point(13)?].map(DVec2::try_normalize);
        return Ok(fit_points::spline(record.points(11)?, tangents, closed).map(Curve::Spline));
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

fn heavy_corners(vertices: &[Record]) -> Result<Vec<Corner>> {
    const SPLINE_FRAME: i64 = 16;
    let mut corners = Vec::new();
    for vertex in vertices {
        if vertex.integer(70, 0)? & SPLINE_FRAME == 0 {
            corners.push((vertex.point(10)?, vertex.number(42, 0.0)?));
        }
    }
    Ok(corners)
}

fn polyline(record: &Record, corners: &[Corner], plane: &DAffine2) -> Result<Vec<Curve>> {
    let closed = record.integer(70, 0)? & 1 != 0;
    let next = corners.iter().skip(1).chain(corners.first().filter(|_| closed));
    let sides = corners.iter().zip(next).filter(|(a, b)| a.0 != b.0);
    Ok(sides.map(|(&(from, bulge), &(to, _))| bulged(from, to, bulge).mapped(plane)).collect())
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

fn insert(record: &Record, block: String) -> Result<Insert> {
    if block.is_empty() {
        return Err(Error::new("it names no block", EXPORT_AGAIN));
    }
    let count = |code| Ok::<_, Error>(record.integer(code, 1)?.max(1) as usize);
    let turn = record.number(50, 0.0)?;
    let mut x = DVec2::new(libm::cos(turn.to_radians()), libm::sin(turn.to_radians()));
    if turn % 90.0 == 0.0 {
        x = x.round();
    }
    Ok(Insert {
        block,
        counts: [count(70)?, count(71)?],
        frame: plane(record)? * DAffine2::from_cols(x, x.perp(), record.point(10)?),
        pitch: DVec2::new(record.number(44, 0.0)?, record.number(45, 0.0)?),
        scale: DVec2::new(record.number(41, 1.0)?, record.number(42, 1.0)?),
    })
}
