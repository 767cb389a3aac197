//! A valid polygon for a part whose lines touch, cross or stick out.

use std::panic::{AssertUnwindSafe, catch_unwind};

use cairnpack_core::{Error, Geometry, Result};
use cairnpack_geom::polygon::{self, Ring};
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::stroke::offset::StrokeOffset;
use i_overlay::mesh::float::style::{LineCap, LineJoin, StrokeStyle};

use super::Fit;
use super::figure::{Figure, straightened};
use super::group::Group;
use super::index::{Frame, Index};
use super::region::Region;

type Contour = Vec<[f64; 2]>;

/// A band that happens to touch itself is tried again, wider.
const WIDENINGS: [f64; 5] = [1.0, 1.3, 2.0, 4.0, 10.0];
/// Engravings that cross more often than this are a cross-hatching, and are covered as a whole.
const MOST_MESHES: usize = 2000;

/// The polygon, within about `reach` of the lines, and what to add to the part's area.
pub fn mended(group: &Group, fit: Fit, reach: f64) -> Result<(Geometry, f64)> {
    let work = || Some((polygon(group, fit, reach)?, area_correction(group)));
    // A panic in the clipping library is a fault of this outline, like any other.
    catch_unwind(AssertUnwindSafe(work)).ok().flatten().ok_or_else(|| {
        Error::new("this outline is too thin or too tangled to be a part", "draw it again")
    })
}

fn ring(contour: &Contour) -> Ring {
    contour.iter().map(|&p| p.into()).collect()
}

/// The figure's chords, anticlockwise.
fn contour(figure: &Figure, tolerance: f64) -> Contour {
    let mut points: Contour =
        figure.path.flattened(tolerance).iter().map(DVec2::to_array).collect();
    if figure.area < 0.0 {
        points.reverse();
    }
    points
}

fn material(edges: &[Contour]) -> Vec<Vec<Contour>> {
    edges[..1].to_vec().overlay(&edges[1..].to_vec(), OverlayRule::Difference, FillRule::NonZero)
}

fn edges(group: &Group, tolerance: f64) -> Vec<Contour> {
    std::iter::once(&group.outline).chain(&group.holes).map(|f| contour(f, tolerance)).collect()
}

/// What the outline's area less the holes' misses where they cross themselves or each other.
fn area_correction(group: &Group) -> f64 {
    let edges = edges(group, 1e-4 * group.outline.frame.size());
    let area = |contour: &Contour| polygon::signed_area(&ring(contour));
    let plain = area(&edges[0]) - edges[1..].iter().map(area).sum::<f64>();
    material(&edges).iter().flatten().map(area).sum::<f64>() - plain
}

/// The material with a band along every line added or, for the stock, taken away. The band
/// reaches `reach` to each side, which leaves room for chords and for straightening.
fn polygon(group: &Group, fit: Fit, reach: f64) -> Option<Geometry> {
    let mut lines = edges(group, reach / 3.0);
    let mut material = material(&lines);
    if fit == Fit::Around {
        // Those that are well inside need no band, and there may be very many.
        let rings: Vec<Ring> = material.iter().flatten().map(ring).collect();
        let region = Region::new(rings.iter().flat_map(|ring| polygon::edges(ring)));
        let exposed = group.engravings.iter().filter(|figure| {
            let shares = region.shares(&figure.points, 2.0 * reach);
            shares.meets || shares.outside > 0.0
        });
        let exposed: Vec<Ring> = exposed.map(|figure| figure.path.flattened(reach / 3.0)).collect();
        let chords = exposed.iter().flat_map(|line| line.windows(2).map(|pair| (pair[0], pair[1])));
        let points = |line: &Ring| line.iter().map(DVec2::to_array).collect::<Contour>();
        if Region::new(chords).crossings_exceed(MOST_MESHES) {
            let hull = points(&polygon::convex_hull(exposed.into_iter().flatten()));
            material = material.overlay(&hull, OverlayRule::Union, FillRule::NonZero);
            lines.push([&hull[..], &hull[..1]].concat());
        } else {
            lines.extend(exposed.iter().map(points));
        }
    }
    let rule = if fit == Fit::Around { OverlayRule::Union } else { OverlayRule::Difference };
    for reach in WIDENINGS.map(|factor| factor * reach) {
        let style = StrokeStyle::new(2.0 * reach)
            .line_join(LineJoin::Round(0.7))
            .start_cap(LineCap::Square)
            .end_cap(LineCap::Square);
        let pieces = material.overlay(&lines.stroke(style, false), rule, FillRule::NonZero);
        let pieces = pieces.iter().map(|piece| piece.iter().map(ring).collect());
        let rings = one_piece(pieces.collect(), fit, reach);
        let rings: Vec<Ring> = rings.iter().map(|ring| straightened(ring, reach / 4.0)).collect();
        let polygon = geometry(&rings);
        if !rings.is_empty() && polygon.validate(2).is_ok() {
            return Some(polygon);
        }
    }
    None
}

/// The largest piece. A part must also cover the others, such as a mark in the middle of a hole.
fn one_piece(mut pieces: Vec<Vec<Ring>>, fit: Fit, reach: f64) -> Vec<Ring> {
    pieces.sort_by(|a, b| polygon::signed_area(&a[0]).total_cmp(&polygon::signed_area(&b[0])));
    let Some(mut rings) = pieces.pop() else { return Vec::new() };
    if fit == Fit::Within {
        return rings;
    }
    let outline = Region::new(polygon::edges(&rings[0]));
    if pieces.iter().any(|piece| !outline.contains(piece[0][0])) {
        return vec![polygon::convex_hull(pieces.into_iter().chain([rings]).flatten().flatten())];
    }
    let others: Vec<DVec2> = pieces.iter().map(|piece| piece[0][0]).collect();
    let index = Index::of_points(&others);
    let holes = rings.split_off(1).into_iter().filter(|hole| {
        let perimeter: f64 = polygon::edges(hole).map(|(a, b)| a.distance(b)).sum();
        let mut near = index.meeting(Frame::of(hole.iter().copied()));
        polygon::signed_area(hole).abs() > reach * perimeter
            && !near.any(|other| polygon::contains(std::slice::from_ref(hole), others[other]))
    });
    rings.extend(holes);
    rings
}

/// The polygon of an outline and its holes.
pub fn geometry(rings: &[Ring]) -> Geometry {
    let mut rings = rings.iter().map(|ring| ring.iter().map(DVec2::to_array).collect());
    Geometry::Polygon { outline: rings.next().unwrap_or_default(), holes: rings.collect() }
}
