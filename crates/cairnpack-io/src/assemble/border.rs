//! The border of a drawing sheet, and its title block.

use cairnpack_core::{Error, Result, Unit};
use glam::DVec2;

use super::figure::Figure;
use super::index::{Frame, Index};
use super::notes::{self, Findings};
use super::purpose::{Purpose, holds_border, may_hold_border};
use super::sketch::Within;
use super::sorting::Sorted;
use crate::colours::WHITE;

/// ISO 216 from A4 to A0, then ANSI A to E, in millimetres.
const PAPERS: [[f64; 2]; 10] = [
    [297.0, 210.0],
    [420.0, 297.0],
    [594.0, 420.0],
    [841.0, 594.0],
    [1189.0, 841.0],
    [279.4, 215.9],
    [431.8, 279.4],
    [558.8, 431.8],
    [863.6, 558.8],
    [1117.6, 863.6],
];
/// What usual margins take off a paper's two sides.
const MARGINS: [[f64; 2]; 8] = [
    [0.0, 0.0],
    [10.0, 10.0],
    [20.0, 20.0],
    [30.0, 20.0],
    [20.0, 30.0],
    [25.0, 10.0],
    [10.0, 25.0],
    [25.4, 25.4],
];
/// A border in model space is enlarged by the drawing's scale.
const SCALES: [f64; 7] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0];

/// A page that is filled with a colour this light shows paper, and no part.
const PALE: u8 = 200;

/// Takes out every border with its title block, and a page's background.
pub fn leave_out(
    sorted: &mut Sorted,
    page: Option<DVec2>,
    unit: Option<Unit>,
    found: &mut Findings,
) -> Result<()> {
    let all: Vec<&Figure> = sorted.cuts.iter().chain(&sorted.marks).collect();
    let drawing = Drawing {
        index: Index::new(all.iter().map(|figure| figure.frame)),
        cuts: sorted.cuts.len(),
        all,
        page,
        unit,
    };
    let mut doomed = vec![false; drawing.all.len()];
    let mut rectangles: Vec<usize> =
        (0..drawing.cuts).filter(|&i| drawing.may_be_border(i)).collect();
    rectangles.sort_by(|&a, &b| drawing.all[b].area.abs().total_cmp(&drawing.all[a].area.abs()));
    for own in rectangles {
        if doomed[own] || drawing.holders(own).any(|holder| !doomed[holder]) {
            continue;
        }
        let furniture = drawing.furniture(own, &doomed)?;
        if !furniture.is_empty() {
            found.borders.add(drawing.all[own].points[0]);
        }
        furniture.into_iter().for_each(|i| doomed[i] = true);
    }
    let has_paint = drawing.all[..drawing.cuts].iter().any(|figure| !is_blank(figure));
    for own in (0..drawing.cuts).filter(|&i| has_paint && is_blank(drawing.all[i])) {
        let mut near = drawing.index.meeting(drawing.all[own].frame).filter(|&i| !doomed[i]);
        if !doomed[own]
            && drawing.all[own].origin.purpose != Purpose::Cut
            && near.all(|i| is_blank(drawing.all[i]))
        {
            found.blanks.add(drawing.all[own].points[0]);
            doomed[own] = true;
        }
    }
    let mut doomed = doomed.into_iter();
    sorted.cuts.retain(|_| doomed.next() == Some(false));
    sorted.marks.retain(|_| doomed.next() == Some(false));
    Ok(())
}

struct Drawing<'a> {
    /// The cuts, and then the marks.
    all: Vec<&'a Figure>,
    cuts: usize,
    index: Index,
    page: Option<DVec2>,
    unit: Option<Unit>,
}

fn is_named(figure: &Figure) -> bool {
    figure.origin.source.within == Within::Border || holds_border(&figure.pen().layer)
}

/// Whether it is a white patch without a line, which shows only on other paint.
fn is_blank(figure: &Figure) -> bool {
    figure.pen().colour.is_none() && figure.pen().fill == Some(WHITE)
}

impl Drawing<'_> {
    fn is_loop(&self, i: usize) -> bool {
        i < self.cuts && self.all[i].is_loop()
    }

    fn may_be_border(&self, i: usize) -> bool {
        let figure = self.all[i];
        !matches!(figure.origin.purpose, Purpose::Cut | Purpose::NamedCut)
            && figure.origin.source.label.is_none()
            && figure.is_rectangle()
    }

    fn holders(&self, own: usize) -> impl Iterator<Item = usize> {
        let near = self.index.meeting(Frame::of([self.all[own].frame.centre()]));
        near.filter(move |&i| self.is_loop(i) && self.all[i].holds(self.all[own]))
    }

    /// The figures within a frame, in their order.
    fn within(&self, frame: Frame) -> Vec<usize> {
        let frame = frame.padded(1e-4 * frame.size());
        let mut inside: Vec<usize> =
            self.index.meeting(frame).filter(|&i| frame.holds(self.all[i].frame)).collect();
        inside.sort_unstable();
        inside
    }

    fn is_paper(&self, figure: &Figure) -> bool {
        let sides = figure.frame.sides();
        let sides = DVec2::new(sides.max_element(), sides.min_element());
        let units = self.unit.map_or(vec![Unit::Millimetre, Unit::Inch], |unit| vec![unit]);
        let frames =
            PAPERS.iter().flat_map(|&own| MARGINS.map(|less| DVec2::from(own) - DVec2::from(less)));
        let mut sizes = frames.flat_map(|own| SCALES.map(|scale| own * scale));
        sizes.any(|size| {
            let fits = |unit: &Unit| {
                (sides * unit.in_units_of(Unit::Millimetre) / size).abs_diff_eq(DVec2::ONE, 1e-3)
            };
            units.iter().any(fits)
        })
    }

    /// A rectangle and all that goes with it, if it is a border or a lone title block.
    fn furniture(&self, own: usize, doomed: &[bool]) -> Result<Vec<usize>> {
        let outer = self.all[own];
        let mut inside = self.within(outer.frame);
        inside.retain(|&i| !doomed[i]);
        let holds_loops =
            |i: usize| inside.iter().any(|&j| self.is_loop(j) && self.all[i].holds(self.all[j]));
        let second = inside.iter().copied().find(|&i| {
            let share = self.all[i].area.abs() / outer.area.abs();
            let is_kin = self.all[i].is_drawn_like(outer) || is_named(self.all[i]);
            (0.7..0.9999).contains(&share) && is_kin && self.may_be_border(i) && holds_loops(i)
        });
        let inner = second.map_or(outer, |i| self.all[i]);
        let drawn = self.within(inner.frame);
        let block = self.title_block(inner, &drawn);
        let is_content = |i: &usize| {
            let figure = self.all[*i];
            drawn.binary_search(i).is_ok()
                && figure.area.abs() < 0.9999 * inner.area.abs()
                && !block.iter().any(|cell| cell.holds(figure.frame))
        };
        let is_beside = |figure: &Figure| !(is_named(outer) && is_named(figure));
        let contents: Vec<&Figure> = (inside.iter().filter(|&i| self.is_loop(*i) && is_content(i)))
            .map(|&i| self.all[i])
            .filter(|figure| is_beside(figure))
            .collect();
        if contents.is_empty() {
            let texts = inside.iter().filter(|&&i| self.all[i].text.is_some()).count();
            let is_rule = |i: &&usize| {
                let own = self.all[**i];
                own.is_straight() && own.is_drawn_like(outer) && touches(own, outer)
            };
            let is_ruled = texts > 1 && inside.iter().filter(is_rule).count() > 1;
            let is_other = |i: usize| !is_named(self.all[i]) && i != own && self.is_loop(i);
            let is_title =
                (is_named(outer) && texts > 0 || is_ruled) && (0..self.cuts).any(is_other);
            return Ok(if is_title { inside } else { Vec::new() });
        }

        let is_paper = self.is_paper(outer) || self.is_paper(inner);
        let is_page = is_blank(outer)
            || self
                .page
                .is_some_and(|page| outer.frame.sides().abs_diff_eq(page, 2e-3 * page.length()));
        let stands_apart = contents.iter().all(|figure| {
            !figure.is_drawn_like(outer)
                && figure.origin.purpose != Purpose::NamedCut
                && !is_blank(figure)
        });
        let is_frame = may_hold_border(&outer.pen().layer) && stands_apart;
        let is_background = is_page && stands_apart && outer.pen().colour.is_none();
        let is_pale = outer.pen().fill.is_some_and(|fill| fill.iter().all(|&own| own >= PALE));
        let parts: Vec<&Figure> =
            contents.iter().copied().filter(|own| self.has_holes(own, outer)).collect();
        // A plate has holes of its own, which lie in nothing else.
        let is_drilled = contents.iter().any(|&own| {
            own.is_circle()
                && own.is_drawn_like(outer)
                && !parts.iter().any(|part| std::ptr::eq(*part, own) || part.holds(own))
        });
        let is_even = stands_apart || contents.iter().all(|own| own.is_drawn_like(outer));
        let holds_parts = !parts.is_empty() && (is_named(outer) || is_even && !is_drilled);
        let is_border = !block.is_empty()
            || is_background && is_pale && !is_blank(outer)
            || is_paper && (is_named(outer) || is_frame || second.is_some() && !is_drilled)
            || holds_parts && (is_named(outer) || is_paper || is_background);
        if is_border {
            let is_kept = |i: &usize| {
                let figure = self.all[*i];
                is_content(i) && is_beside(figure) && (self.is_loop(*i) || !touches(figure, inner))
            };
            return Ok(inside.iter().copied().filter(|i| !is_kept(i)).collect());
        }
        let has_text =
            inside.iter().any(|&i| self.all[i].text.is_some() && self.all[i].is_drawn_like(outer));
        let is_bolted = |part: &&&Figure| {
            self.holes(part).any(|hole| hole.is_circle() && !hole.is_concentric_with(part))
        };
        // A window and the tile in it are one sign of a border, not two.
        let is_outermost = |part: &&&Figure| {
            !parts.iter().any(|other| !std::ptr::eq(*other, **part) && other.holds(part))
        };
        let bolted = parts.iter().filter(is_outermost).filter(is_bolted).count();
        let is_in_doubt = is_named(outer)
            || is_background
            || is_paper && (stands_apart || has_text && !is_drilled)
            || holds_parts && (is_frame || bolted > usize::from(!stands_apart));
        if is_in_doubt {
            let name = notes::name_of(outer.pen());
            let cause =
                "this rectangle may be the drawing's border, or a part with all the rest on it";
            let remedy = match stands_apart {
                true => format!(
                    "give --layer {name}=ignore for a border, or --layer {name}=cut for a part"
                ),
                false => "put it on a layer named Border or Cut, whichever it is".into(),
            };
            return Err(
                Error::new(cause, remedy).at(format!("at {}", notes::place(outer.points[0])))
            );
        }
        Ok(Vec::new())
    }

    /// The loops in a loop that are drawn to be cut out of it.
    fn holes<'b>(&'b self, figure: &'b Figure) -> impl Iterator<Item = &'b Figure> {
        let near =
            self.index.meeting(figure.frame).filter(|&i| self.is_loop(i)).map(|i| self.all[i]);
        let is_cut =
            |hole: &&Figure| hole.is_drawn_like(figure) || hole.origin.purpose == Purpose::NamedCut;
        near.filter(is_cut).filter(|hole| figure.holds(hole))
    }

    /// Whether a loop has holes, as a part would. A small one round its middle is a countersink's.
    fn has_holes(&self, figure: &Figure, border: &Figure) -> bool {
        let is_large = figure.frame.size() > 0.15 * border.frame.size();
        self.holes(figure).any(|hole| is_large || !hole.is_concentric_with(figure))
    }

    /// The frames of the ruled cells with text that stand in a border's corners or along a side.
    fn title_block(&self, border: &Figure, drawn: &[usize]) -> Vec<Frame> {
        let (size, area) = (border.frame.size(), border.area.abs());
        let sides_within = |frame: Frame, reach: f64| {
            let gaps = [frame.low - border.frame.low, border.frame.high - frame.high];
            gaps.iter().flat_map(DVec2::to_array).filter(|&gap| gap <= reach * size).count()
        };
        let texts = |frame: Frame| {
            let near = self.index.meeting(frame).map(|i| self.all[i]);
            near.filter(|own| own.text.is_some() && frame.holds(Frame::of([own.frame.centre()])))
                .count()
        };
        let is_rule = |i: &usize| {
            let own = self.all[*i];
            let is_level = |pair: &[DVec2]| (pair[1] - pair[0]).abs().min_element() <= 1e-6 * size;
            own.text.is_none()
                && own.area.abs() < 0.4 * area
                && (own.is_drawn_like(border) || is_named(own) || is_named(border))
                && own.points.windows(2).all(is_level)
        };
        let mut rules: Vec<usize> = drawn.iter().copied().filter(is_rule).collect();
        let mut cells = Vec::new();
        while let Some(seed) = rules.iter().position(|&i| sides_within(self.all[i].frame, 0.03) > 0)
        {
            let (mut frame, mut count) = (self.all[rules.swap_remove(seed)].frame, 1);
            loop {
                let reach = frame.padded(1e-4 * size);
                let joined: Vec<usize> =
                    rules.extract_if(.., |i| reach.meets(self.all[*i].frame)).collect();
                if joined.is_empty() {
                    break;
                }
                count += joined.len();
                frame = joined.iter().fold(frame, |all, &i| all.union(self.all[i].frame));
            }
            let frame = frame.padded(1e-4 * size);
            let is_cell = match (count > 1, texts(frame)) {
                (_, 0) => count > 3 && sides_within(frame, 1e-4) > 1 && self.is_paper(border),
                (true, _) => sides_within(frame, 0.03) > 1,
                (false, _) => sides_within(frame, 1e-4) > 1,
            };
            if is_cell && frame.sides().element_product() < 0.4 * area {
                cells.push(frame);
            }
        }
        cells
    }
}

fn touches(figure: &Figure, border: &Figure) -> bool {
    figure.text.is_none() && figure.ends().into_iter().any(|end| border.passes(end))
}
