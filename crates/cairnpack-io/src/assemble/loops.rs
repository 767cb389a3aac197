//! Decides which closed lines are outlines, which are holes, and which only stay with a part.

use cairnpack_core::drawing::Role;
use cairnpack_core::{Error, Result};
use cairnpack_geom::polygon;

use super::Fit;
use super::figure::Figure;
use super::index::Index;
use super::notes::{self, Findings};
use super::purpose::Purpose;
use super::region::Shares;
use crate::colours::WHITE;

/// A loop across or along an outline's edge is no notch if it has more than this share of its area.
const LARGEST_NOTCH: f64 = 0.1;
/// A countersink is at most so many times as wide as its hole, and its part at least as many.
const COUNTERSINK: f64 = 3.0;

/// What a loop is, and the outline of its part.
#[derive(Clone, Copy)]
pub struct Place {
    pub role: Role,
    pub part: usize,
    /// Whether it is a hole in which nothing may be nested.
    pub sealed: bool,
}

/// Closed figures, the largest first, so that each comes after any that holds it.
pub struct Loops {
    pub figures: Vec<Figure>,
    /// As far as they are decided; `None` if doubled.
    pub places: Vec<Option<Place>>,
    index: Index,
    fit: Fit,
}

impl Loops {
    pub fn new(mut figures: Vec<Figure>, fit: Fit, found: &mut Findings) -> Result<Self> {
        figures.sort_by(|a, b| b.area.abs().total_cmp(&a.area.abs()));
        let index = Index::new(figures.iter().map(|figure| figure.frame));
        let mut loops = Self { figures, places: Vec::new(), index, fit };
        for own in 0..loops.figures.len() {
            let place = loops.place(own, found)?;
            loops.places.push(place);
        }
        Ok(loops)
    }

    /// The decided loops near a figure, the smallest first.
    fn near(&self, figure: &Figure) -> impl Iterator<Item = (usize, Place)> {
        let frame = figure.frame.padded(1e-4 * figure.frame.size());
        let mut near: Vec<usize> =
            self.index.meeting(frame).filter(|&i| i < self.places.len()).collect();
        near.sort_unstable();
        near.into_iter().rev().filter_map(|i| Some((i, self.places[i]?)))
    }

    /// The outlines and holes near a figure, the smallest first, and how it lies to each.
    pub fn around(&self, figure: &Figure) -> impl Iterator<Item = (usize, Place, Shares)> {
        let number = |figure: &Figure| figure.origin.source.label.map(|label| label.part);
        let may_hold = move |place: Place| {
            let numbers = number(figure).zip(number(&self.figures[place.part]));
            place.role != Role::Engraving && numbers.is_none_or(|(own, other)| own == other)
        };
        let near = self.near(figure).filter(move |own| may_hold(own.1));
        near.map(|(i, place)| (i, place, figure.shares_in(&self.figures[i])))
    }

    /// Keeps other parts out of a hole that something lies in.
    pub fn seal(&mut self, hole: usize) {
        if let Some(place) = &mut self.places[hole] {
            place.sealed = true;
        }
    }

    fn place(&mut self, own: usize, found: &mut Findings) -> Result<Option<Place>> {
        let figure = &self.figures[own];
        let (at, label) = (figure.points[0], figure.origin.source.label);
        let placed = |role, part| Ok(Some(Place { role, part, sealed: false }));
        if label.is_some_and(|label| label.role == Role::Outline) {
            return placed(Role::Outline, own);
        }
        let mut overlaps = false;
        let holder = self.around(figure).find(|(.., shares)| {
            overlaps |= !shares.belongs() && shares.inside > 0.0;
            shares.belongs()
        });
        let Some((i, Place { role, part, sealed }, shares)) = holder else {
            if overlaps {
                found.overlaps.add(at);
            }
            return placed(Role::Outline, own);
        };
        let (holder, outline) = (&self.figures[i], &self.figures[part]);
        let is_told = figure.origin.purpose == Purpose::Cut;
        if shares.retraces() && figure.pen() == holder.pen() {
            found.doubled.add(at);
            return Ok(None);
        } else if shares.retraces() {
            return placed(Role::Engraving, part);
        } else if label.is_some() && !is_told {
            return placed(Role::Hole, part);
        }
        let cuts = self.fit == Fit::Within || cuts_through(figure, outline);
        if role == Role::Hole && shares.outside == 0.0 {
            if self.fit == Fit::Within {
                return Ok(None);
            } else if is_told || !sealed && self.is_loose(own, holder, outline) {
                found.islands.add(at);
                return placed(Role::Outline, own);
            } else if cuts && !sealed && is_countersunk(figure, holder, outline) {
                found.countersinks.add(at);
                self.places[i] = Some(Place { role: Role::Engraving, part, sealed });
                return placed(Role::Hole, part);
            }
            found.kept_in_holes.add(at);
            self.seal(i);
            return placed(Role::Engraving, part);
        }
        if !cuts {
            if figure.pen().colour.is_some() {
                found.other_pens.add(at);
            }
            return placed(Role::Engraving, part);
        }
        if !is_told && self.fit == Fit::Around && role == Role::Outline {
            self.require_one_holder(own, part, shares)?;
        }
        if shares.meets {
            found.crossings.add(at);
        }
        let is_in_doubt = |(i, place): (usize, Place)| {
            let other = &self.figures[i];
            place.role == Role::Engraving && !cuts_through(other, outline) && other.holds(figure)
        };
        let sealed = !is_told && self.near(figure).any(is_in_doubt);
        Ok(Some(Place { role: Role::Hole, part, sealed }))
    }

    /// Refuses parts that are drawn on top of each other, since no rule can tell them apart.
    fn require_one_holder(&self, own: usize, part: usize, shares: Shares) -> Result<()> {
        let (figure, outline) = (&self.figures[own], &self.figures[part]);
        let is_flush = shares.inside < 0.95 * figure.length();
        let is_rival = |(i, place): (usize, Place)| {
            let other = &self.figures[i];
            place.role == Role::Outline && i != part && other.holds(figure) && !other.holds(outline)
        };
        let is_piled = is_flush && figure.area.abs() > LARGEST_NOTCH * outline.area.abs();
        if !is_piled && !self.near(figure).any(is_rival) {
            return Ok(());
        }
        let name = notes::name_of(figure.pen());
        let error = Error::new(
            "outlines lie on top of each other here, so this one may be a part or be cut out of one",
            format!("move the parts apart; if it is cut out, give --layer {name}=cut"),
        );
        Err(error.at(format!("at {}", notes::place(figure.points[0]))))
    }

    /// Whether a loop in a hole is plainly a part, and not the floor of a pocket or a hole in that.
    fn is_loose(&self, own: usize, hole: &Figure, outline: &Figure) -> bool {
        let figure = &self.figures[own];
        if !figure.is_drawn_like(outline) || figure.is_concentric_with(hole) {
            return false;
        }
        if figure.pen().colour.is_none() {
            // The counter of a letter is a subpath of it; a patch of its own shows as material.
            return figure.origin.source.element != hole.origin.source.element
                && figure.pen().fill == outline.pen().fill;
        }
        let mut inner =
            self.index.meeting(figure.frame).filter(|&i| i > own).map(|i| &self.figures[i]);
        let has_holes = inner.any(|own| figure.holds(own) && !own.is_concentric_with(figure));
        let hull = polygon::signed_area(&polygon::convex_hull(figure.points.iter().copied()));
        let is_shaped =
            figure.area.abs() < 0.98 * hull && figure.frame.size() > 0.1 * outline.frame.size();
        has_holes || is_shaped || !figure.is_circle() && self.has_free_twin(own)
    }

    /// Whether a loop of the same area and length lies in no other.
    fn has_free_twin(&self, own: usize) -> bool {
        let figure = &self.figures[own];
        let is_twin = |other: &&Figure| ((other.area / figure.area).abs() - 1.0).abs() < 1e-5;
        let before = self.figures[..own].iter().rev().take(32).take_while(is_twin);
        let twins = before.chain(self.figures[own + 1..].iter().take(32).take_while(is_twin));
        twins
            .filter(|twin| (twin.length() / figure.length() - 1.0).abs() < 1e-3)
            .any(|twin| !self.index.meeting(twin.frame).any(|i| self.figures[i].holds(twin)))
    }
}

/// Whether the drawing surely means a loop within an outline to be cut through.
fn cuts_through(figure: &Figure, outline: &Figure) -> bool {
    let (pen, outer) = (figure.pen(), outline.pen());
    match figure.origin.purpose {
        Purpose::Cut => true,
        // A patch shows a hole if it is white, or a subpath that leaves the outline's paint out.
        _ if pen.colour.is_none() && pen.fill.is_some() => {
            figure.origin.source.element == outline.origin.source.element
                || pen.fill == Some(WHITE) && outer.fill.is_some_and(|fill| fill != WHITE)
                || figure.origin.purpose == Purpose::NamedCut && pen.layer != outer.layer
        }
        Purpose::NamedCut => true,
        // Routers take a filled shape for a pocket.
        _ if pen.fill.is_some_and(|fill| fill != WHITE && Some(fill) != outer.fill) => false,
        _ => figure.is_drawn_like(outline),
    }
}

fn is_countersunk(hole: &Figure, rim: &Figure, outline: &Figure) -> bool {
    hole.is_concentric_with(rim)
        && rim.frame.size() <= COUNTERSINK * hole.frame.size()
        && COUNTERSINK * rim.frame.size() <= outline.frame.size()
}
