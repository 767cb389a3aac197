//! Centre lines and pitch circles that are drawn like any other line.

use glam::DVec2;

use super::figure::{Figure, Line};
use super::index::{Frame, Index};
use super::notes::Findings;
use super::purpose::Purpose;
use super::sorting::Sorted;

/// A line passes through a loop's middle within this share of the loop's size.
const NEAR: f64 = 1e-3;

pub fn leave_out(sorted: &mut Sorted, found: &mut Findings) {
    let figures = &sorted.cuts;
    let loops: Vec<&Figure> = figures.iter().filter(|figure| figure.is_loop()).collect();
    let middles = Index::new(loops.iter().map(|own| middle(own)));
    let is_untold = |figure: &Figure| {
        figure.origin.purpose != Purpose::Cut && figure.origin.source.label.is_none()
    };

    let mut doomed = vec![false; figures.len()];
    let mut through: Vec<Vec<usize>> = vec![Vec::new(); loops.len()];
    for (i, figure) in figures.iter().enumerate().filter(|own| is_untold(own.1)) {
        if figure.is_circle() {
            doomed[i] = is_pitch_circle(figure, &loops, &middles);
        } else if figure.is_straight() {
            let [from, to] = figure.ends();
            let reaches_beyond = |own: &Figure| [from, to].iter().all(|&end| own.leaves_out(end));
            for near in middles.along((from, to), 0.0).filter(|&near| reaches_beyond(loops[near])) {
                through[near].push(i);
            }
        }
    }
    let edges = Index::new(loops.iter().map(|own| own.frame.padded(NEAR * own.frame.size())));
    let is_loose = |end: DVec2| !edges.meeting(Frame::of([end])).any(|i| loops[i].passes(end));
    let aim = |i: usize| (figures[i].ends()[1] - figures[i].ends()[0]).normalize();
    for (own, lines) in loops.iter().zip(&through) {
        for &i in lines {
            // A lone line from edge to edge may be a cut, and one of another colour a fold.
            let pen = figures[i].pen();
            let is_cross = lines.iter().take(8).any(|&other| aim(i).dot(aim(other)).abs() < NEAR);
            doomed[i] |= is_cross
                || (pen == own.pen() || pen.line_type.is_some())
                    && figures[i].ends().into_iter().all(is_loose);
        }
    }
    let mut doomed = doomed.into_iter();
    for figure in sorted.cuts.extract_if(.., |_| doomed.next() == Some(true)) {
        found.annotations.add(figure.points[0]);
        sorted.annotations.extend(Line::all_of(figure));
    }
}

fn middle(figure: &Figure) -> Frame {
    Frame::of([figure.frame.centre()]).padded(NEAR * figure.frame.size())
}

/// Whether it runs through the centres of three or more equal circles, inside another loop. Round
/// an outline, such circles would be notches.
fn is_pitch_circle(circle: &Figure, loops: &[&Figure], middles: &Index) -> bool {
    let (centre, radius) = (circle.frame.centre(), circle.frame.size() / 2.0);
    let near = middles.meeting(circle.frame.padded(NEAR * radius)).map(|i| loops[i]);
    let on: Vec<&Figure> = near
        .filter(|own| (own.frame.centre().distance(centre) - radius).abs() <= NEAR * radius)
        .filter(|own| own.frame.size() < radius && own.is_circle())
        .collect();
    let is_like_first = |own: &&Figure| (own.area / on[0].area).abs().sqrt() > 1.0 - 10.0 * NEAR;
    on.iter().copied().filter(is_like_first).count() >= 3
        && loops.iter().any(|outer| outer.holds(circle) && outer.holds(on[0]))
}
