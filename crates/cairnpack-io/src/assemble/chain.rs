//! Joins strokes, end to end, into closed and open figures.

use std::collections::BTreeSet;

use cairnpack_core::Unit;
use cairnpack_core::drawing::{Curve, Pen, Stroke, control_points};
use glam::DVec2;

use super::figure::{Figure, Line, Origin, rough_frame};
use super::graph::{Graph, Link, Step};
use super::index::Frame;
use super::notes::Findings;
use super::purpose::Purpose;
use super::walks;

/// A gap is bridged if it is within this share of its loop's size, and this many millimetres.
const GAP_SHARE: f64 = 0.01;
const WIDEST_GAP_MM: f64 = 0.5;
/// Below this share of its loop's size, a gap is the rounding of the file's numbers.
const UNREMARKABLE_SHARE: f64 = 1e-5;

/// What decides how wide a gap is bridged.
#[derive(Clone, Copy)]
pub struct Gaps {
    pub unit: Option<Unit>,
    /// The user's limit, in that unit.
    pub join: Option<f64>,
}

/// How near ends must be.
struct Reach {
    /// To be the same point.
    weld: f64,
    /// For the gap between them to be bridged.
    gap: f64,
    /// The most that a gap may be of its loop's size.
    share: f64,
}

impl Reach {
    fn of(lines: &[Line], gaps: Gaps) -> Self {
        let frames: Vec<Frame> =
            lines.iter().map(|line| rough_frame(&line.stroke.curves)).collect();
        let size = Frame::of(frames.iter().flat_map(|frame| [frame.low, frame.high])).size();
        let mut sizes: Vec<f64> = frames.iter().map(|f| f.size()).filter(|&s| s > 0.0).collect();
        sizes.sort_by(f64::total_cmp);
        // One stray mark far away must not coarsen the rest.
        let typical = sizes.get(sizes.len() / 2).copied().unwrap_or(0.0);
        let widest = match gaps.unit {
            Some(unit) => WIDEST_GAP_MM * Unit::Millimetre.in_units_of(unit),
            None => WIDEST_GAP_MM.max(1e-4 * size),
        };
        let usual = widest.min(GAP_SHARE * size).max(0.0);
        let weld = (1e-6 * size).min(1e-4 * typical).min(usual / 10.0).max(0.0);
        let labelled = lines.iter().filter_map(|line| line.origin.source.label).map(|own| own.gap);
        // A label's share is of the diagonal, which turns with the part.
        let tabs = labelled.fold(0.0, f64::max) * 2.0 * size;
        match gaps.join.into_iter().chain((tabs > 0.0).then_some(tabs)).reduce(f64::max) {
            Some(told) => Self { weld, gap: told + weld, share: f64::INFINITY },
            None => Self { weld, gap: usual * (1.0 + 1e-9), share: GAP_SHARE },
        }
    }
}

/// Every line becomes part of a figure unless it is doubled or has no length.
pub fn figures(lines: &[Line], gaps: Gaps, found: &mut Findings) -> Vec<Figure> {
    let reach = Reach::of(lines, gaps);
    let (mut figures, mut links, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (line, Line { stroke: Stroke { pen, curves }, origin }) in lines.iter().enumerate() {
        let drawn = curves.iter().filter(|&curve| rough_frame([curve]).size() > 0.0);
        let opening = curves[0].start().distance(curves[curves.len() - 1].end());
        if opening > reach.weld || rough_frame(curves).size() <= 2.0 * reach.weld {
            links.extend(drawn.map(|curve| Link { curve: curve.clone(), pen: Some(pen), line }));
            continue;
        }
        // Exact copies go at once, since a pile of them would be compared pair by pair.
        let corners: Vec<_> =
            control_points(curves).iter().map(|p| p.to_array().map(f64::to_bits)).collect();
        if seen.insert((corners, pen)) {
            let curves = drawn.map(|curve| (pen, curve.clone())).collect();
            figures.push(Figure::new(joined(curves, true), true, *origin));
        } else {
            found.doubled.add(curves[0].start());
        }
    }
    let mut graph = Graph::new(links, reach.weld, &mut found.doubled);
    graph.bridge(reach.gap);
    let mut unused = vec![true; graph.links.len()];
    for cycle in cycles(&graph, reach.share) {
        let figure = figure(&graph, lines, &cycle, true);
        for &step in &cycle {
            unused[step / 2] = false;
            if gap(&graph, step) > UNREMARKABLE_SHARE * figure.frame.size() {
                found.bridged_gaps.add_sized(graph.start(step), gap(&graph, step));
            }
        }
        figures.push(figure);
    }
    let is_bridge = |step: &Step| graph.links[step / 2].pen.is_none();
    for trail in walks::trails(&graph, unused).iter().filter(|trail| !trail.iter().all(is_bridge)) {
        figures.push(figure(&graph, lines, trail, false));
    }
    for Link { curve, pen, line } in graph.repeats {
        let stroke = Stroke { pen: pen.cloned().unwrap_or_default(), curves: vec![curve] };
        figures.push(Figure::new(vec![stroke], false, lines[line].origin));
    }
    figures
}

/// The figure of a line that joins no other, unless it has no length.
pub fn alone(Line { stroke, origin }: Line) -> Option<Figure> {
    let size = rough_frame(&stroke.curves).size();
    let opening = stroke.curves.first()?.start().distance(stroke.curves.last()?.end());
    (size > 0.0).then(|| Figure::new(vec![stroke], opening <= 1e-9 * size, origin))
}

/// The width that a step bridges; zero along a drawn curve.
fn gap(graph: &Graph, step: Step) -> f64 {
    let is_bridge = graph.links[step / 2].pen.is_none();
    if is_bridge { graph.start(step).distance(graph.start(step ^ 1)) } else { 0.0 }
}

/// The outer cycles, without the bridges that are too wide for theirs.
fn cycles(graph: &Graph, share: f64) -> Vec<Vec<Step>> {
    let too_wide = |cycle: &Vec<Step>| -> Vec<Step> {
        let size = rough_frame(cycle.iter().map(|step| &graph.links[step / 2].curve)).size();
        let origin = graph.start(cycle[0]);
        let area: f64 = cycle.iter().map(|&step| graph.curve(step).swept_area(origin)).sum();
        // Two neighbouring lines of a hatching are no slit with both ends open.
        let widest = (area.abs() / size / 4.0).min(share * size).max(UNREMARKABLE_SHARE * size);
        cycle.iter().copied().filter(|&step| gap(graph, step) > widest).collect()
    };
    let mut present = vec![true; graph.links.len()];
    let mut cycles = walks::outer_cycles(graph, &present);
    let refused: Vec<Step> = cycles.iter().flat_map(too_wide).collect();
    if !refused.is_empty() {
        refused.iter().for_each(|step| present[step / 2] = false);
        cycles = walks::outer_cycles(graph, &present);
        cycles.retain(|cycle| too_wide(cycle).is_empty());
    }
    cycles
}

fn figure(graph: &Graph, lines: &[Line], steps: &[Step], closed: bool) -> Figure {
    let drawn =
        steps.iter().filter_map(|&step| Some((graph.links[step / 2].pen?, graph.curve(step))));
    let origins = steps.iter().filter_map(|step| lines.get(graph.links[step / 2].line));
    let origin = origins.map(|line| line.origin).reduce(|a, b| {
        let purpose = if a.purpose == b.purpose { a.purpose } else { Purpose::Untold };
        Origin { purpose, ..if a.order <= b.order { a } else { b } }
    });
    Figure::new(joined(drawn.collect(), closed), closed, origin.unwrap_or_default())
}

/// Makes each curve end where the next starts, and groups them by pen. The pen is lifted over any
/// gap that is more than rounding, so that a holding tab stays.
fn joined(mut curves: Vec<(&Pen, Curve)>, closed: bool) -> Vec<Stroke> {
    static LIFTED: Pen = Pen::LIFTED;
    let frame = rough_frame(curves.iter().map(|(_, curve)| curve));
    let noise = 1e-10 * frame.size() + 1e-14 * frame.low.abs().max_element();
    let mut fillers = vec![Vec::new(); curves.len()];
    for i in 0..curves.len() - usize::from(!closed) {
        let next = (i + 1) % curves.len();
        let (end, start) = (curves[i].1.end(), curves[next].1.start());
        let width = end.distance(start);
        if width <= noise {
            continue;
        }
        let is_rounding = width <= UNREMARKABLE_SHARE * frame.size();
        let corner = meeting_point(&curves[i].1, &curves[next].1, frame.size());
        if let Some(corner) = corner.filter(|_| is_rounding || closed) {
            // A line that overshoots is trimmed, which takes nothing from the part.
            let is_moved =
                |far: DVec2, near: DVec2| is_rounding || (corner - near).dot(far - near) > 0.0;
            if let Curve::Line { from, to } = &mut curves[i].1
                && is_moved(*from, *to)
            {
                *to = corner;
            }
            if let Curve::Line { from, to } = &mut curves[next].1
                && is_moved(*to, *from)
            {
                *from = corner;
            }
        }
        let stops =
            [Some(curves[i].1.end()), corner.filter(|_| closed), Some(curves[next].1.start())];
        let mut stops: Vec<DVec2> = stops.into_iter().flatten().collect();
        stops.dedup_by(|a, b| a.distance(*b) <= noise);
        let pen = if is_rounding { curves[i].0 } else { &LIFTED };
        fillers[i]
            .extend(stops.windows(2).map(|own| (pen, Curve::Line { from: own[0], to: own[1] })));
    }
    let mut strokes: Vec<Stroke> = Vec::new();
    let whole =
        curves.into_iter().zip(fillers).flat_map(|(own, more)| std::iter::once(own).chain(more));
    for (pen, curve) in whole {
        match strokes.last_mut() {
            Some(stroke) if stroke.pen == *pen => stroke.curves.push(curve),
            _ => strokes.push(Stroke { pen: pen.clone(), curves: vec![curve] }),
        }
    }
    strokes
}

/// Where two curves can meet if only lines are lengthened or shortened, or moved imperceptibly.
fn meeting_point(before: &Curve, after: &Curve, size: f64) -> Option<DVec2> {
    let (end, start) = (before.end(), after.start());
    let slack = UNREMARKABLE_SHARE * size;
    let aim = |curve: &Curve| match *curve {
        Curve::Line { from, to } if from.distance(to) > 4.0 * end.distance(start) => {
            (to - from).try_normalize()
        }
        _ => None,
    };
    let in_line = |aim: DVec2| aim.perp_dot(start - end).abs() <= slack;
    if let (Some(a), Some(b)) = (aim(before), aim(after)) {
        let corner = end + a * (start - end).perp_dot(b) / a.perp_dot(b);
        if corner.distance(end) <= 3.0 * end.distance(start) {
            return Some(corner);
        }
    }
    let forwards = aim(before).filter(|&aim| in_line(aim)).map(|_| start);
    forwards.or(aim(after).filter(|&aim| in_line(aim)).map(|_| end))
}
