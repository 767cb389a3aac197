//! Open lines that close a further area against the outside of a loop.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use cairnpack_core::drawing::{Arc, Curve, Stroke};
use cairnpack_geom::polygon::{self, distance_to_edge};
use glam::{DMat2, DVec2};

use super::chain::{self, Gaps};
use super::figure::{Figure, Line};
use super::index::{Frame, Index};
use super::notes::Findings;

/// An end within this share of a loop's size is on it.
const NEAR: f64 = 1e-6;

/// The figures, with each loop and its lobes chained into one outline.
pub fn merged(figures: Vec<Figure>, gaps: Gaps) -> Vec<Figure> {
    let is_open = |figure: &Figure| !figure.path.closed && figure.origin.source.label.is_none();
    if !figures.iter().any(is_open) {
        return figures;
    }
    let loops: Vec<usize> = (0..figures.len()).filter(|&i| figures[i].is_loop()).collect();
    let index = Index::new(loops.iter().map(|&i| figures[i].frame.padded(slack(&figures[i]))));
    let mut lobes: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (i, lobe) in figures.iter().enumerate().filter(|own| is_open(own.1)) {
        let hosts = index.meeting(Frame::of([lobe.points[0]])).map(|near| loops[near]);
        if let Some(host) = hosts.filter(|&host| is_lobe(lobe, &figures[host])).min() {
            lobes.entry(host).or_default().push(i);
        }
    }
    let mut figures: Vec<Option<Figure>> = figures.into_iter().map(Some).collect();
    let mut whole = Vec::new();
    for (host, lobes) in lobes {
        let slack = figures[host].as_ref().map_or(0.0, slack);
        let family: Vec<Figure> =
            std::iter::once(host).chain(lobes).filter_map(|i| figures[i].take()).collect();
        let ends: Vec<DVec2> = family[1..].iter().flat_map(Figure::ends).collect();
        let mut lines = Vec::new();
        for figure in &family {
            for Stroke { pen, curves } in &figure.path.strokes {
                let pieces = curves.iter().flat_map(|curve| split(curve, &ends, slack));
                lines.extend(pieces.map(|piece| Line {
                    stroke: Stroke { pen: pen.clone(), curves: vec![piece] },
                    origin: figure.origin,
                }));
            }
        }
        whole.extend(chain::figures(&lines, gaps, &mut Findings::default()));
    }
    figures.into_iter().flatten().chain(whole).collect()
}

fn slack(host: &Figure) -> f64 {
    NEAR * host.frame.size()
}

fn is_lobe(lobe: &Figure, host: &Figure) -> bool {
    lobe.pen() == host.pen()
        && lobe.ends().into_iter().all(|end| host.passes(end))
        && polygon::signed_area(&lobe.points).abs() > NEAR * host.area.abs()
        && lobe.shares_in(host).is_outside()
}

/// A line or an arc in pieces, between those of the points that lie on it.
fn split(curve: &Curve, points: &[DVec2], slack: f64) -> Vec<Curve> {
    let is_inner = |p: &&DVec2| p.distance(curve.start()).min(p.distance(curve.end())) > slack;
    let points = points.iter().filter(is_inner).copied();
    match *curve {
        Curve::Line { from, to } => {
            let on = points.filter(|&p| distance_to_edge(p, (from, to)) <= slack);
            let mut stops: Vec<DVec2> = on.chain([from, to]).collect();
            stops.sort_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
            stops.windows(2).map(|pair| Curve::Line { from: pair[0], to: pair[1] }).collect()
        }
        Curve::Arc(arc) => {
            let to_circle = DMat2::from_cols(arc.u, arc.v).inverse();
            let share = |p: DVec2| {
                let unit = to_circle * (p - arc.centre);
                let turn = (libm::atan2(unit.y, unit.x) - arc.start) * arc.sweep.signum();
                let share = turn.rem_euclid(TAU) / arc.sweep.abs();
                let is_on = arc.at(arc.start + share * arc.sweep).distance(p) <= slack;
                (share < 1.0 && is_on).then_some(share)
            };
            let mut stops: Vec<f64> = points.filter_map(share).chain([0.0, 1.0]).collect();
            stops.sort_by(f64::total_cmp);
            let piece = |pair: &[f64]| {
                let (start, sweep) = (pair[0] * arc.sweep, (pair[1] - pair[0]) * arc.sweep);
                Curve::Arc(Arc { start: arc.start + start, sweep, ..arc })
            };
            stops.windows(2).map(piece).collect()
        }
        Curve::Spline(_) => vec![curve.clone()],
    }
}
