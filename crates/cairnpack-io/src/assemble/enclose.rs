//! The polygon that stands in for a part's curves, on the safe side of them.

use cairnpack_core::drawing::{Drawing, Path, Role};
use cairnpack_core::{Error, Result, Shape};
use cairnpack_geom::polygon::{self, Ring, distance_to_edge, turn};

use super::Fit;
use super::figure::{Figure, straightened};
use super::group::Group;
use super::notes::{self, Findings};
use super::region::Region;
use super::untangle::{self, geometry};

/// The polygon is within this share of the part's length, and ten times that share of its width.
const CLOSENESS: f64 = 3e-4;
/// A small hole keeps its form to this share of its own size.
const HOLE_CLOSENESS: f64 = 0.02;
/// Corners nearer than this share of the part's size to a straight edge are rounding.
const NOISE: f64 = 1e-11;
const MOST_CROSSINGS: usize = 20_000;

pub fn shape(group: Group, name: String, fit: Fit, found: &mut Findings) -> Result<Shape> {
    let Group { outline, holes, sealed_holes, engravings } = &group;
    let (size, start) = (outline.frame.size(), outline.points[0]);
    let at = |error: Error| error.at(format!("at {}", notes::place(start)));
    let tolerance = CLOSENESS * size.min(10.0 * outline.frame.sides().min_element());
    let noise = NOISE * size + 1e-15 * outline.frame.low.abs().max_element();
    let outwards = fit == Fit::Around;
    let mut rings = vec![ring(outline, outwards, tolerance, noise)];
    for hole in holes {
        rings.push(ring(hole, !outwards, tolerance.min(HOLE_CLOSENESS * hole.frame.size()), noise));
    }
    require_few_crossings(&rings, size).map_err(at)?;
    let removed: f64 = holes.iter().chain(sealed_holes).map(|hole| hole.area.abs()).sum();
    let mut area = outline.area.abs() - removed;
    let mut geometry = geometry(&rings);
    let protrudes = outwards && !covers(&rings, engravings, 100.0 * noise);
    if protrudes || geometry.validate(2).is_err() {
        let correction;
        (geometry, correction) = untangle::mended(&group, fit, tolerance / 2.0).map_err(at)?;
        if protrudes || correction.abs() > 1e-6 * size * size {
            found.widened.add(start);
        }
        area += correction;
    }
    let mut shape = Shape::new(name, geometry);
    if outwards {
        let drawn = |figures: Vec<Figure>, role| {
            figures.into_iter().map(move |figure| Path { role, ..figure.path })
        };
        let (texts, engravings): (Vec<_>, Vec<_>) =
            group.engravings.into_iter().partition(|figure| figure.text.is_some());
        let texts = texts.into_iter().filter_map(|figure| Some(*figure.text?)).collect();
        let paths = drawn(vec![group.outline], Role::Outline)
            .chain(drawn(group.holes, Role::Hole))
            .chain(drawn(group.sealed_holes, Role::Hole))
            .chain(drawn(engravings, Role::Engraving).flat_map(unbridged));
        shape.drawing = Some(Drawing::new(area.max(NOISE * size * size), paths.collect(), texts));
    }
    shape.validate(2).map_err(at)?;
    Ok(shape)
}

/// The pieces of an engraving between its gaps, which nothing needs bridged.
fn unbridged(path: Path) -> Vec<Path> {
    let closed = path.closed && path.drawn().count() == path.strokes.len();
    let pieces = path.strokes.split(|stroke| stroke.pen.lifted).filter(|own| !own.is_empty());
    pieces.map(|strokes| Path { role: path.role, closed, strokes: strokes.to_vec() }).collect()
}

/// Untangling takes time for every crossing, and a scribble has millions.
fn require_few_crossings(rings: &[Ring], size: f64) -> Result<()> {
    let edges = rings.iter().flat_map(|ring| polygon::edges(ring));
    let is_long = edges.clone().map(|(a, b)| a.distance(b)).sum::<f64>() > 20.0 * size;
    if is_long && Region::new(edges).crossings_exceed(MOST_CROSSINGS) {
        let cause = format!("the closed lines of this part cross more than {MOST_CROSSINGS} times");
        return Err(Error::new(cause, "put those that are not cut on a layer named Engrave"));
    }
    Ok(())
}

/// A ring just outside a loop, or just inside it. Each piece of a curve lies in the hull of its
/// control points, so the ring follows one side of that hull.
fn ring(figure: &Figure, outside: bool, tolerance: f64, noise: f64) -> Ring {
    let side = if (figure.area > 0.0) == outside { -1.0 } else { 1.0 };
    let mut ring = Ring::new();
    for curve in figure.path.curves() {
        curve.pieces(tolerance, &mut |piece| {
            let (from, to) = (piece[0], piece[piece.len() - 1]);
            ring.push(from);
            let mut beyond: Ring =
                piece.iter().copied().filter(|&p| turn(from, to, p) * side > 0.0).collect();
            if beyond.len() > 1 {
                beyond = polygon::convex_hull(beyond.into_iter().chain([from, to]));
                if side > 0.0 {
                    beyond.reverse();
                }
                let first = beyond.iter().position(|&p| p == from).unwrap_or(0);
                beyond.rotate_left(first);
                beyond.retain(|&p| p != from && p != to);
            }
            // Where the tangents meet close by, that corner does for all of the hull's.
            if let [first, .., last] = beyond[..] {
                let (out, back) = (first - from, last - to);
                let along = (to - from).perp_dot(back) / out.perp_dot(back);
                let apex = from + out * along;
                if along >= 1.0 && distance_to_edge(apex, (from, to)) <= 1.6 * tolerance {
                    beyond = vec![apex];
                }
            }
            ring.extend(beyond);
        });
    }
    straightened(&ring, noise)
}

/// Whether no engraving leaves the polygon, where it could mark a neighbour.
fn covers(rings: &[Ring], engravings: &[Figure], slack: f64) -> bool {
    if engravings.is_empty() {
        return true;
    }
    let region = Region::new(rings.iter().flat_map(|ring| polygon::edges(ring)));
    engravings.iter().all(|figure| region.shares(&figure.points, slack).outside == 0.0)
}
