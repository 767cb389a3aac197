//! Loose curves as a graph: ends that meet are a node, and small gaps are bridged.

use std::collections::BTreeMap;

use cairnpack_core::drawing::{Curve, Pen};
use cairnpack_geom::polygon::distance_to_edge;
use glam::DVec2;

use super::figure::rough_frame;
use super::index::{Frame, Index};
use super::notes::Tally;

/// How many of the nearest loose ends are tried as the other side of a gap.
const GAP_CANDIDATES: usize = 6;

/// One curve of an open stroke, or a bridge over a gap.
#[derive(Clone)]
pub struct Link<'a> {
    pub curve: Curve,
    /// A bridge has none.
    pub pen: Option<&'a Pen>,
    /// The position of its stroke among those that are chained.
    pub line: usize,
}

/// Step `2 i` follows link `i`, and step `2 i + 1` goes back along it.
pub type Step = usize;

pub struct Graph<'a> {
    pub links: Vec<Link<'a>>,
    /// The node that each step leaves. Nodes are numbered below the count of steps.
    pub tails: Vec<usize>,
    /// Links that repeat another in a different pen.
    pub repeats: Vec<Link<'a>>,
}

impl<'a> Graph<'a> {
    /// Ends within `weld` of each other meet. Lines that are drawn twice count once.
    pub fn new(links: Vec<Link<'a>>, weld: f64, doubled: &mut Tally) -> Self {
        let mut graph = Self { links, tails: Vec::new(), repeats: Vec::new() };
        graph.connect(weld, doubled);
        if graph.split_overlaps(weld) {
            graph.connect(weld, doubled);
        }
        graph
    }

    pub fn start(&self, step: Step) -> DVec2 {
        let curve = &self.links[step / 2].curve;
        if step.is_multiple_of(2) { curve.start() } else { curve.end() }
    }

    pub fn curve(&self, step: Step) -> Curve {
        let curve = &self.links[step / 2].curve;
        if step.is_multiple_of(2) { curve.clone() } else { curve.reversed() }
    }

    /// The steps that leave each node, along the links that are `present`.
    pub fn exits(&self, present: impl Fn(usize) -> bool) -> Vec<Vec<Step>> {
        let mut exits = vec![Vec::new(); self.tails.iter().max().map_or(0, |last| last + 1)];
        for step in (0..self.tails.len()).filter(|step| present(step / 2)) {
            exits[self.tails[step]].push(step);
        }
        exits
    }

    fn loose_ends(&self) -> (Vec<Step>, Vec<DVec2>) {
        let lone = self.exits(|_| true).into_iter().filter(|exits| exits.len() == 1);
        lone.map(|exits| (exits[0], self.start(exits[0]))).unzip()
    }

    fn connect(&mut self, weld: f64, doubled: &mut Tally) {
        let ends: Vec<DVec2> = (0..2 * self.links.len()).map(|step| self.start(step)).collect();
        let index = Index::of_points(&ends);
        let mut nodes = vec![usize::MAX; ends.len()];
        for (node, &end) in ends.iter().enumerate() {
            if nodes[node] == usize::MAX {
                for near in index.meeting(Frame::of([end]).padded(weld)) {
                    nodes[near] = nodes[near].min(node);
                }
            }
        }
        let mut between: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        self.tails.clear();
        for (link, &[from, to]) in
            std::mem::take(&mut self.links).into_iter().zip(nodes.as_chunks().0)
        {
            if from == to && rough_frame([&link.curve]).size() <= 2.0 * weld {
                continue;
            }
            let rivals = between.entry([from.min(to), from.max(to)]).or_default();
            let mut recent = rivals.iter().rev().take(16).map(|&rival| &self.links[rival]);
            match recent.find(|rival| coincide(&rival.curve, &link.curve, weld)) {
                Some(twin) if twin.pen == link.pen => doubled.add(link.curve.start()),
                Some(_) => self.repeats.push(link),
                None => {
                    rivals.push(self.links.len());
                    self.links.push(link);
                    self.tails.extend([from, to]);
                }
            }
        }
    }

    /// Cuts a line where another that runs along it ends, so that what they share is a doubled line.
    fn split_overlaps(&mut self, weld: f64) -> bool {
        let (steps, ends) = self.loose_ends();
        let index = Index::of_points(&ends);
        let mut additions = Vec::new();
        for (i, link) in self.links.iter().enumerate() {
            let Curve::Line { from, to } = link.curve else { continue };
            let overlaps = |&end: &usize| {
                let far = self.start(steps[end] ^ 1);
                matches!(self.links[steps[end] / 2].curve, Curve::Line { .. })
                    && distance_to_edge(ends[end], (from, to)) <= weld
                    && ends[end].distance(from).min(ends[end].distance(to)) > 2.0 * weld
                    && (to - from).normalize().perp_dot((far - ends[end]).normalize()).abs() < 1e-5
            };
            let near = index.along((from, to), weld);
            // More would be a pile of lines, whose pieces grow with the square of their number.
            let mut cuts: Vec<DVec2> =
                near.filter(overlaps).take(16).map(|end| ends[end]).collect();
            if !cuts.is_empty() {
                cuts.extend([from, to]);
                cuts.sort_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
                additions.push((i, cuts));
            }
        }
        for (i, cuts) in &additions {
            let mut lines = cuts.windows(2).map(|pair| Curve::Line { from: pair[0], to: pair[1] });
            let whole = self.links[*i].clone();
            lines.next().into_iter().for_each(|first| self.links[*i].curve = first);
            self.links.extend(lines.map(|curve| Link { curve, ..whole }));
        }
        !additions.is_empty()
    }

    /// Bridges pairs of loose ends that are at most `widest` apart, the nearest first.
    pub fn bridge(&mut self, widest: f64) {
        let (steps, ends) = self.loose_ends();
        let index = Index::of_points(&ends);
        let mut gaps = Vec::new();
        for (a, &end) in ends.iter().enumerate() {
            let own = &self.links[steps[a] / 2].curve;
            for b in index.nearest(end).take(GAP_CANDIDATES).filter(|&b| b != a) {
                let width = end.distance(ends[b]);
                let turns_back =
                    steps[b] == steps[a] ^ 1 && width > rough_frame([own]).size() / 4.0;
                if width <= widest && !turns_back {
                    gaps.push((width, a.min(b), a.max(b)));
                }
            }
        }
        gaps.sort_by(|x, y| x.0.total_cmp(&y.0).then((x.1, x.2).cmp(&(y.1, y.2))));
        let mut bridged = vec![false; ends.len()];
        for (_, a, b) in gaps {
            if !bridged[a] && !bridged[b] {
                (bridged[a], bridged[b]) = (true, true);
                let curve = Curve::Line { from: ends[a], to: ends[b] };
                self.links.push(Link { curve, pen: None, line: usize::MAX });
                self.tails.extend([self.tails[steps[a]], self.tails[steps[b]]]);
            }
        }
    }
}

/// Whether two curves between the same nodes take the same way.
fn coincide(a: &Curve, b: &Curve, weld: f64) -> bool {
    let frame = rough_frame([a]);
    let slack = 4.0 * weld + 1e-6 * frame.size();
    let backwards = b.start().distance(a.start()) > b.end().distance(a.start());
    let b = &if backwards { b.reversed() } else { b.clone() };
    // Two curves can sweep the same area and still differ, but hardly within the same frame too.
    let other = rough_frame([b]);
    (a.swept_area(a.start()) - b.swept_area(a.start())).abs() <= slack * frame.size()
        && frame.low.abs_diff_eq(other.low, slack)
        && frame.high.abs_diff_eq(other.high, slack)
}
