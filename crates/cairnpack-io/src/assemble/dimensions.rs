//! Dimensions that are drawn as plain lines, known by their arrowheads or ticks.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use cairnpack_core::drawing::Curve;
use cairnpack_geom::polygon::{Edge, distance_to_edge};
use glam::DVec2;

use super::figure::{Figure, Line, rough_frame};
use super::index::{Frame, Index};
use super::notes::Findings;
use super::purpose::Purpose;
use super::sketch::Within;

/// Points of a dimension meet within this share of an arrowhead's length.
const NEAR: f64 = 0.03;
/// More lines than this in one place are no dimension.
const CROWD: usize = 12;

/// A straight piece of a stroke.
#[derive(Clone, Copy)]
struct Segment {
    line: usize,
    ends: [DVec2; 2],
}

impl Segment {
    fn edge(self) -> Edge {
        (self.ends[0], self.ends[1])
    }

    fn length(self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    fn aim(self) -> DVec2 {
        (self.ends[1] - self.ends[0]).normalize_or_zero()
    }
}

/// An arrowhead or a tick, on the segment that is its shaft.
struct Head {
    tip: DVec2,
    size: f64,
    lines: Vec<usize>,
    is_tick: bool,
}

struct Survey<'a> {
    lines: &'a [Line],
    segments: Vec<Segment>,
    by_place: Index,
    /// The ends of every curve, and the line of each.
    ends: Vec<(DVec2, usize)>,
    by_end: Index,
    by_line: OnceCell<Index>,
}

/// Takes out the dimensions, with the figures that are written along them.
pub fn leave_out(lines: &mut Vec<Line>, texts: &mut Vec<Figure>, found: &mut Findings) {
    let (doomed, shafts) = Survey::new(lines).map(|own| own.dimensions(texts)).unwrap_or_default();
    shafts.iter().for_each(|shaft| found.dimensions.add(shaft.ends[0]));
    let index = Index::new(shafts.iter().map(|shaft| Frame::of(shaft.ends)));
    texts.retain(|own| {
        let mut near = index.meeting(own.frame.padded(2.0 * own.frame.size()));
        !(is_measure(own) && near.any(|i| is_along(own, shafts[i])))
    });
    let mut position = 0..;
    lines.retain(|line| {
        position.next().is_some_and(|own| !doomed.contains(&own))
            && line.origin.source.within != Within::Arrowhead
    });
}

fn is_along(figure: &Figure, shaft: Segment) -> bool {
    let distance = distance_to_edge(figure.frame.centre(), shaft.edge());
    figure.text.as_ref().is_some_and(|text| distance <= 2.0 * text.up.length())
}

fn is_measure(figure: &Figure) -> bool {
    figure.text.as_ref().is_some_and(|text| {
        let number = text.content.trim_start_matches(['R', 'M', 'Ø', 'ø', '⌀', '(', ' ']);
        number.starts_with(|own: char| own.is_ascii_digit() || own == '.')
    })
}

impl<'a> Survey<'a> {
    fn new(lines: &'a [Line]) -> Option<Self> {
        let mut segments = Vec::new();
        for (line, Line { stroke, origin }) in lines.iter().enumerate() {
            let is_told = matches!(origin.purpose, Purpose::Cut | Purpose::Engraving);
            if is_told || origin.source.label.is_some() || stroke.curves.len() > 3 {
                continue;
            }
            segments.extend(stroke.curves.iter().filter_map(|curve| match *curve {
                Curve::Line { from, to } if from != to => Some(Segment { line, ends: [from, to] }),
                _ => None,
            }));
        }
        if segments.len() < 3 {
            return None;
        }
        let mut ends = Vec::new();
        for (i, line) in lines.iter().enumerate() {
            ends.extend(
                line.stroke.curves.iter().flat_map(|own| [(own.start(), i), (own.end(), i)]),
            );
        }
        Some(Self {
            lines,
            by_place: Index::new(segments.iter().map(|segment| Frame::of(segment.ends))),
            by_end: Index::new(ends.iter().map(|end| Frame::of([end.0]))),
            by_line: OnceCell::new(),
            segments,
            ends,
        })
    }

    /// The lines to take out, and the shafts among them.
    fn dimensions(&self, texts: &[Figure]) -> (BTreeSet<usize>, Vec<Segment>) {
        let mut heads: BTreeMap<usize, Vec<Head>> = BTreeMap::new();
        for own in 0..self.segments.len() {
            let arrows = [0, 1].into_iter().filter_map(|end| self.arrowhead(own, end));
            for (shaft, head) in arrows.chain(self.ticks(own)) {
                heads.entry(shaft).or_default().push(head);
            }
        }
        for text in texts.iter().filter(|own| is_measure(own)) {
            for (shaft, own) in self
                .segments_at(text.frame.centre(), 2.0 * text.frame.size())
                .filter(|own| is_along(text, own.1))
            {
                // Some styles have no heads, but the extension lines still reach a little beyond.
                let size = text.text.as_ref().map_or(0.0, |own| own.up.length());
                let ends = own.ends.map(|tip| Head { tip, size, lines: Vec::new(), is_tick: true });
                let is_free = |end: &Head| self.ends_at(end.tip, NEAR * size).count() == 1;
                if ends.iter().all(|end| is_free(end) && self.extension(end, own).next().is_some())
                {
                    heads.entry(shaft).or_default().extend(ends);
                }
            }
        }
        let (mut doomed, mut shafts) = (BTreeSet::new(), Vec::new());
        for (shaft, heads) in heads {
            let shaft = self.segments[shaft];
            let is_pair = heads.iter().any(|own| own.tip.distance(heads[0].tip) > own.size);
            // An arrow with a word beside it, such as "grain", is an engraving.
            let is_worded = || texts.iter().any(|own| is_along(own, shaft) && !is_measure(own));
            let is_free = !self.points_at_a_line(&heads[0], shaft);
            if if is_pair { is_free && is_worded() } else { heads[0].is_tick || is_free } {
                continue;
            }
            doomed.insert(shaft.line);
            for head in &heads {
                doomed.extend(head.lines.iter().copied().chain(self.extension(head, shaft)));
            }
            shafts.push(shaft);
        }
        (doomed, shafts)
    }

    fn segments_at(&self, point: DVec2, reach: f64) -> impl Iterator<Item = (usize, Segment)> {
        let near = self.by_place.meeting(Frame::of([point]).padded(reach)).take(8 * CROWD);
        near.map(|i| (i, self.segments[i]))
            .filter(move |own| distance_to_edge(point, own.1.edge()) <= reach)
    }

    fn ends_at(&self, point: DVec2, reach: f64) -> impl Iterator<Item = usize> {
        self.by_end.meeting(Frame::of([point]).padded(reach)).take(CROWD).map(|i| self.ends[i].1)
    }

    /// The arrowhead whose tip is this end of this barb, and its shaft.
    fn arrowhead(&self, barb: usize, end: usize) -> Option<(usize, Head)> {
        let one = self.segments[barb];
        let (tip, far, size) = (one.ends[end], one.ends[1 - end], one.length());
        let reach = NEAR * size;
        self.segments_at(tip, reach).filter(|own| own.0 > barb).find_map(|(_, other)| {
            let end = other.ends.iter().position(|end| end.distance(tip) <= reach)?;
            let wide = other.ends[1 - end];
            let is_barb = (other.length() - size).abs() <= 2.0 * reach
                && (0.1..1.5).contains(&(far.distance(wide) / size));
            if !is_barb {
                return None;
            }
            let base = self.segments_at(far.midpoint(wide), reach).map(|own| own.1).find(|own| {
                own.ends.iter().all(|end| end.distance(far).min(end.distance(wide)) <= reach)
            });
            let meeting = 1 + usize::from(base.is_some());
            if [far, wide].iter().any(|&end| self.ends_at(end, reach).count() != meeting) {
                return None;
            }
            let axis = (far.midpoint(wide) - tip).normalize_or_zero();
            let mut near =
                self.segments_at(tip, reach).chain(self.segments_at(far.midpoint(wide), reach));
            let (shaft, _) = near.find(|own| {
                own.1.aim().perp_dot(axis).abs() < NEAR && own.1.length() > 1.5 * size
            })?;
            let lines = [one, other].into_iter().chain(base).map(|own| own.line).collect();
            Some((shaft, Head { tip, size, lines, is_tick: false }))
        })
    }

    /// The shafts near whose ends a segment is a slanted tick.
    fn ticks(&self, tick: usize) -> Vec<(usize, Head)> {
        let own = self.segments[tick];
        let (tip, size) = (own.ends[0].midpoint(own.ends[1]), own.length());
        if own.ends.iter().any(|&end| self.ends_at(end, NEAR * size).count() > 1) {
            return Vec::new();
        }
        let is_shaft = |shaft: &Segment| {
            (0.65..0.76).contains(&shaft.aim().dot(own.aim()).abs())
                && shaft.length() > 3.0 * size
                && shaft.ends.iter().any(|end| end.distance(tip) < size)
        };
        let shafts = self.segments_at(tip, NEAR * size).filter(|shaft| is_shaft(&shaft.1));
        shafts
            .map(|shaft| (shaft.0, Head { tip, size, lines: vec![own.line], is_tick: true }))
            .collect()
    }

    /// A lone arrow that points at nothing may be an engraving.
    fn points_at_a_line(&self, head: &Head, shaft: Segment) -> bool {
        let frames = || Index::new(self.lines.iter().map(|line| rough_frame(&line.stroke.curves)));
        let reach = NEAR * head.size;
        let near = self.by_line.get_or_init(frames).meeting(Frame::of([head.tip]).padded(reach));
        let others = near.filter(|i| *i != shaft.line && !head.lines.contains(i)).take(8 * CROWD);
        others.flat_map(|i| &self.lines[i].stroke.curves).any(|curve| {
            let mut points = vec![curve.start()];
            curve.flatten(reach / 2.0, &mut points);
            points.windows(2).any(|pair| distance_to_edge(head.tip, (pair[0], pair[1])) <= reach)
        })
    }

    /// The extension lines at a head: square to the shaft, with a loose end just beyond it.
    fn extension(&self, head: &Head, shaft: Segment) -> impl Iterator<Item = usize> {
        let reach = NEAR * head.size;
        let is_extension = move |own: &Segment| {
            let is_loose = |end: DVec2| {
                let mut others = self.ends_at(end, reach);
                others.all(|line| {
                    line == own.line || line == shaft.line || head.lines.contains(&line)
                })
            };
            self.lines[own.line].stroke.curves.len() == 1
                && own.aim().dot(shaft.aim()).abs() < NEAR
                && own
                    .ends
                    .iter()
                    .any(|&end| end.distance(head.tip) < 3.0 * head.size && is_loose(end))
        };
        self.segments_at(head.tip, reach).map(|own| own.1).filter(is_extension).map(|own| own.line)
    }
}
