//! Sorts figures into parts, by what lies inside what.

use cairnpack_core::drawing::{Pen, Role};
use cairnpack_core::{Error, Result, Unit};
use cairnpack_geom::polygon;

use super::figure::Figure;
use super::index::Index;
use super::notes::{self, Findings};
use super::region::Shares;

/// An open line whose ends are nearer than this share of its length was meant to be closed.
const NEARLY_CLOSED: f64 = 0.25;

/// The figures of one part.
pub struct Group {
    pub outline: Figure,
    pub holes: Vec<Figure>,
    pub engravings: Vec<Figure>,
}

/// Closed figures, the largest first, so that each comes after any that holds it.
struct Loops {
    figures: Vec<Figure>,
    index: Index,
    /// The role of each and its part's outline, as far as they are decided; `None` if doubled.
    places: Vec<Option<(Role, usize)>>,
}

impl Loops {
    /// The outlines and holes near a figure, the smallest first, and how it lies to each.
    fn around(&self, figure: &Figure) -> impl Iterator<Item = (usize, Role, usize, Shares)> {
        let frame = figure.frame.padded(1e-4 * figure.frame.size());
        let mut near: Vec<usize> =
            self.index.meeting(frame).filter(|&i| i < self.places.len()).collect();
        near.sort_unstable();
        near.into_iter().rev().filter_map(|i| {
            let (role, part) = self.places[i].filter(|place| place.0 != Role::Engraving)?;
            Some((i, role, part, figure.shares_in(&self.figures[i])))
        })
    }

    fn place(&self, own: usize, found: &mut Findings) -> Option<(Role, usize)> {
        let figure = &self.figures[own];
        let (at, mut overlaps) = (figure.points[0], false);
        for (i, role, part, shares) in self.around(figure) {
            if !shares.belongs() {
                overlaps |= shares.inside > 0.0;
                continue;
            }
            let outline = self.figures[part].pen();
            if shares.retraces() && figure.pen() == self.figures[i].pen() {
                found.doubled.add(at);
                return None;
            } else if shares.retraces()
                || role == Role::Outline && is_painted_on(figure.pen(), outline)
            {
                return Some((Role::Engraving, part));
            } else if shares.meets {
                found.crossings.add(at);
            } else if role == Role::Hole {
                found.islands.add(at);
                return Some((Role::Outline, own));
            } else if (&figure.pen().layer, figure.pen().colour) != (&outline.layer, outline.colour)
            {
                found.other_pens.add(at);
            }
            return Some((Role::Hole, part));
        }
        if overlaps {
            found.overlaps.add(at);
        }
        Some((Role::Outline, own))
    }
}

/// Whether a figure is a patch of colour with no line, such as lettering, in a part that is drawn
/// with a line. White stands for a hole.
fn is_painted_on(pen: &Pen, outline: &Pen) -> bool {
    outline.colour.is_some()
        && pen.colour.is_none()
        && pen.fill.is_some_and(|fill| fill != [255; 3])
}

/// The parts in the order of the file. `marks` are engravings even if they are closed.
pub fn groups(
    cuts: Vec<Figure>,
    marks: Vec<Figure>,
    unit: Option<Unit>,
    found: &mut Findings,
) -> Result<Vec<Group>> {
    let (mut figures, open): (Vec<_>, Vec<_>) = cuts.into_iter().partition(Figure::is_loop);
    figures.sort_by(|a, b| b.area.abs().total_cmp(&a.area.abs()));
    let index = Index::new(figures.iter().map(|figure| figure.frame));
    let mut loops = Loops { figures, index, places: Vec::new() };
    for own in 0..loops.figures.len() {
        loops.places.push(loops.place(own, found));
    }

    let (mut members, mut strays) = (Vec::new(), Vec::new());
    let open = open.into_iter().map(|figure| (figure, true));
    for (figure, is_cut) in open.chain(marks.into_iter().map(|figure| (figure, false))) {
        let holder = loops.around(&figure).find(|(.., shares)| shares.belongs());
        match holder {
            Some((i, .., shares))
                if shares.retraces() && figure.pen() == loops.figures[i].pen() =>
            {
                found.doubled.add(figure.points[0]);
            }
            Some((_, _, part, _)) => {
                if is_cut && !figure.path.closed && is_nearly_closed(&figure) && is_hollow(&figure)
                {
                    found.open_holes.add_sized(figure.points[0], figure.opening());
                }
                members.push((figure, Role::Engraving, part));
            }
            None => {
                found.strays.add_sized(figure.points[0], figure.length());
                strays.extend((is_cut && !figure.path.closed).then_some(figure));
            }
        }
    }

    let mut groups: Vec<Option<Group>> = loops.figures.iter().map(|_| None).collect();
    for (figure, place) in loops.figures.into_iter().zip(loops.places) {
        match place {
            Some((Role::Outline, own)) => {
                groups[own] = Some(Group { outline: figure, holes: vec![], engravings: vec![] });
            }
            Some((role, part)) => members.push((figure, role, part)),
            None => {}
        }
    }
    members.sort_by_key(|member| member.0.order);
    for (figure, role, part) in members {
        if let Some(group) = &mut groups[part] {
            if role == Role::Hole { &mut group.holes } else { &mut group.engravings }.push(figure);
        }
    }
    let mut groups: Vec<Group> = groups.into_iter().flatten().collect();
    groups.sort_by_key(|group| group.outline.order);
    refuse_broken_outlines(&strays, &groups, unit)?;
    Ok(groups)
}

/// Whether an open line goes round something, unlike a zigzag or a hatching.
fn is_hollow(figure: &Figure) -> bool {
    let area = polygon::signed_area(&figure.points).abs();
    figure.opening() > 0.0 && area > 0.02 * figure.length().powi(2)
}

fn is_nearly_closed(figure: &Figure) -> bool {
    figure.opening() <= NEARLY_CLOSED * figure.length()
}

/// An open line outside the parts is an error if it may be a part, or a piece of one.
fn refuse_broken_outlines(strays: &[Figure], parts: &[Group], unit: Option<Unit>) -> Result<()> {
    let smallest = parts.iter().map(|part| part.outline.frame.size()).reduce(f64::min);
    let ends: Vec<_> = strays.iter().flat_map(Figure::ends).collect();
    let index = Index::of_points(&ends);
    let gap_at = |end: usize| {
        let other = index.nearest(ends[end]).find(|&other| other != end).unwrap_or(end);
        (ends[end].distance(ends[other]), ends[end], ends[other])
    };
    let broken = strays.iter().enumerate().filter_map(|(i, stray)| {
        let (a, b) = (gap_at(2 * i), gap_at(2 * i + 1));
        // An end at a junction is no gap.
        let gap = if a.0 > 0.0 && (a.0 <= b.0 || b.0 == 0.0) { a } else { b };
        let length = stray.length();
        let is_large = smallest.is_none_or(|size| stray.frame.size() >= size / 2.0);
        let goes_round = length > 1.2 * stray.opening() || gap.0 < 0.1 * length;
        (is_nearly_closed(stray) || is_large && goes_round).then_some((length, gap))
    });
    let Some((_, (width, from, to))) = broken.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(());
    };
    let (width, to) = (notes::length(width, unit), notes::place(to));
    let cause = format!("an outline is open: there is a gap of {width} from here to {to}");
    let remedy = "join its ends; if the line belongs to no part, delete it or hide its layer";
    Err(Error::new(cause, remedy).at(format!("at {}", notes::place(from))))
}
