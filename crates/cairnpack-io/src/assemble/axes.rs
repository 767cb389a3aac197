//! Centre lines and pitch circles that are drawn like any other line.

use cairnpack_core::drawing::Curve;
use glam::DVec2;

use super::chain;
use super::figure::{Figure, Line};
use super::index::{Frame, Index};
use super::notes::Findings;
use super::purpose::{Purpose, holds_axes};
use super::sorting::Sorted;

/// A line passes through a loop's middle within this share of the loop's size.
const NEAR: f64 = 1e-3;

/// The closed lines that would be cut.
struct Edges<'a> {
    loops: Vec<&'a Figure>,
    by_frame: Index,
    by_middle: Index,
}

pub fn leave_out(sorted: &mut Sorted, found: &mut Findings) {
    let (figures, edges) = (&sorted.cuts, Edges::new(&sorted.cuts));
    let is_untold = |figure: &Figure| {
        figure.origin.purpose != Purpose::Cut && figure.origin.source.label.is_none()
    };
    let mut doomed = vec![false; figures.len()];
    let mut straight = Vec::new();
    for (i, figure) in figures.iter().enumerate().filter(|own| is_untold(own.1)) {
        doomed[i] = figure.is_circle() && edges.has_pitch_circle(figure);
        straight.extend(figure.is_straight().then_some(i));
    }
    let lines = Index::new(straight.iter().map(|&i| figures[i].frame));
    for own in edges.loops.iter().filter(|_| !straight.is_empty()) {
        let near = lines.meeting(own.frame).map(|i| straight[i]);
        edges.centre_lines(own, near, figures).into_iter().for_each(|i| doomed[i] = true);
    }
    let folds: Vec<Line> = sorted.annotations.extract_if(.., |line| edges.has_fold(line)).collect();
    for mut fold in folds {
        fold.origin.purpose = Purpose::Engraving;
        sorted.marks.extend(chain::alone(fold));
    }
    let mut doomed = doomed.into_iter();
    sorted
        .annotations
        .extend(sorted.cuts.extract_if(.., |_| doomed.next() == Some(true)).flat_map(Line::all_of));
    sorted.annotations.iter().for_each(|line| found.annotations.add(line.stroke.curves[0].start()));
}

impl<'a> Edges<'a> {
    fn new(figures: &'a [Figure]) -> Self {
        let all: Vec<&Figure> = figures.iter().filter(|figure| figure.is_loop()).collect();
        let index = Index::new(all.iter().map(|own| own.frame));
        // Crosshairs on engraved rings are engraved too. A loop is cut if it is drawn like the largest
        // round it, or like the next within a rectangle that may be a border.
        let is_cut = |own: &&Figure| {
            let holds =
                |outer: &&Figure| outer.frame.holds(own.frame) && outer.area.abs() > own.area.abs();
            let mut around: Vec<&Figure> =
                index.meeting(own.frame).map(|i| all[i]).filter(holds).collect();
            around.sort_by(|a, b| b.area.abs().total_cmp(&a.area.abs()));
            own.origin.purpose != Purpose::Untold
                || match around[..] {
                    [] => true,
                    [outer, part, ..] if outer.is_rectangle() && !own.is_concentric_with(part) => {
                        own.is_drawn_like(part) || own.is_drawn_like(outer)
                    }
                    [outer, ..] => own.is_drawn_like(outer),
                }
        };
        let loops: Vec<&Figure> = all.iter().copied().filter(is_cut).collect();
        let reach = |own: &Figure| NEAR * own.frame.size();
        Self {
            by_frame: Index::new(loops.iter().map(|own| own.frame.padded(reach(own)))),
            by_middle: Index::new(
                loops.iter().map(|own| Frame::of([own.frame.centre()]).padded(reach(own))),
            ),
            loops,
        }
    }

    fn is_on_edge(&self, point: DVec2) -> bool {
        self.by_frame.meeting(Frame::of([point])).any(|i| self.loops[i].passes(point))
    }

    /// Those of some straight lines that mark a loop's middle.
    fn centre_lines(
        &self,
        own: &Figure,
        lines: impl Iterator<Item = usize>,
        figures: &[Figure],
    ) -> Vec<usize> {
        let (middle, reach) = (own.frame.centre(), NEAR * own.frame.size());
        let aim = |i: usize| (figures[i].ends()[1] - figures[i].ends()[0]).normalize();
        let mut radial: Vec<usize> = lines
            .filter(|&i| aim(i).perp_dot(middle - figures[i].ends()[0]).abs() <= reach)
            .collect();
        let through: Vec<usize> = radial
            .iter()
            .copied()
            .filter(|&i| figures[i].frame.padded(reach).holds(Frame::of([middle])))
            .take(16)
            .collect();
        let outside =
            |i: usize| figures[i].ends().iter().filter(|&&end| own.leaves_out(end)).count();
        let is_loose = |i: usize| !figures[i].ends().iter().any(|&end| self.is_on_edge(end));
        let has_cross = |is_arm: &dyn Fn(usize) -> bool| {
            let arms = || through.iter().copied().filter(|&i| is_arm(i));
            arms().any(|i| arms().any(|j| aim(i).dot(aim(j)).abs() < NEAR))
        };
        let is_crossed = has_cross(&|i| outside(i) == 2);
        // A centre mark is a small cross, and four arms that reach over the edge.
        let is_arm = |i: usize| outside(i) == 1 && is_loose(i) && !through.contains(&i);
        let is_marked = own.is_circle()
            && has_cross(&|i| outside(i) == 0 && is_loose(i))
            && radial.iter().any(|&i| is_arm(i));
        radial.retain(|&i| {
            // A lone line from edge to edge may be a cut, and one of another colour a fold.
            let is_like = figures[i].pen() == own.pen() || figures[i].pen().line_type.is_some();
            let spans = through.contains(&i) && outside(i) == 2;
            spans && (is_crossed || is_like && is_loose(i))
                || is_marked && (through.contains(&i) || is_arm(i))
        });
        radial
    }

    /// Sheet metal and paper have fold lines in the dashes of an axis, but from edge to edge.
    fn has_fold(&self, line: &Line) -> bool {
        let &[Curve::Line { from, to }] = &line.stroke.curves[..] else { return false };
        let mut middles = self.by_middle.along((from, to), 0.0);
        line.origin.purpose == Purpose::Axis
            && !holds_axes(&line.stroke.pen.layer)
            && self.is_on_edge(from)
            && self.is_on_edge(to)
            && !middles.any(|i| self.loops[i].is_circle())
    }

    /// Whether a circle runs through a gear's teeth, or inside a part through the centres of equal
    /// holes. Round an outline, such holes would be notches.
    fn has_pitch_circle(&self, circle: &Figure) -> bool {
        let (centre, radius) = (circle.frame.centre(), circle.frame.size() / 2.0);
        let near =
            self.by_middle.meeting(circle.frame.padded(NEAR * radius)).map(|i| self.loops[i]);
        let on: Vec<&Figure> = near
            .filter(|own| (own.frame.centre().distance(centre) - radius).abs() <= NEAR * radius)
            .filter(|own| own.frame.size() < radius && own.is_circle())
            .collect();
        let is_like_first =
            |own: &&Figure| ((own.area / on[0].area).abs() - 1.0).abs() < 20.0 * NEAR;
        let is_gear = |own: &Figure| {
            own.frame.size() < 1.5 * circle.frame.size()
                && own.length() > 1.3 * circle.length()
                && {
                    let shares = circle.shares_in(own);
                    shares.inside.min(shares.outside) > 0.2 * circle.length()
                }
        };
        let mut around = self.by_frame.meeting(Frame::of([centre])).map(|i| self.loops[i]);
        let is_bolted = on.iter().copied().filter(is_like_first).count() >= 2;
        around.any(|own| {
            is_bolted && own.holds(circle) && own.holds(on[0])
                || own.frame.holds(circle.frame) && is_gear(own)
        })
    }
}
