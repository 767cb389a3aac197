//! Gathers the figures of each part.

use cairnpack_core::Result;
use cairnpack_core::drawing::Role;

use super::Fit;
use super::figure::Figure;
use super::loops::{Loops, Place};
use super::notes::Findings;
use super::purpose::Purpose;

/// The figures of one part.
pub struct Group {
    pub outline: Figure,
    /// The holes in which other parts may lie.
    pub holes: Vec<Figure>,
    pub sealed_holes: Vec<Figure>,
    /// All other lines, and the room that texts take.
    pub engravings: Vec<Figure>,
}

/// The parts in the order of the file, and the lines that lie in none. `marks` are engravings even
/// if they are closed.
pub fn groups(
    cuts: Vec<Figure>,
    marks: Vec<Figure>,
    fit: Fit,
    found: &mut Findings,
) -> Result<(Vec<Group>, Vec<Figure>)> {
    let (closed, open): (Vec<_>, Vec<_>) = cuts.into_iter().partition(Figure::is_loop);
    let mut loops = Loops::new(closed, fit, found)?;
    let (mut members, mut strays) = (Vec::new(), Vec::new());
    for figure in open.into_iter().chain(marks) {
        let holder = loops.around(&figure).find(|(.., shares)| shares.belongs());
        let Some((i, place, shares)) = holder else {
            if figure.text.is_some() {
                found.stray_texts.add(figure.points[0]);
            } else {
                found.strays.add_sized(figure.points[0], figure.length());
                strays.push(figure);
            }
            continue;
        };
        if shares.retraces() && figure.pen() == loops.figures[i].pen() {
            found.doubled.add(figure.points[0]);
            continue;
        }
        let is_cut = figure.origin.purpose != Purpose::Engraving;
        if is_cut && !figure.path.closed && figure.is_nearly_closed() && figure.is_hollow() {
            found.open_holes.add_sized(figure.points[0], figure.opening());
        }
        if place.role == Role::Hole && shares.outside == 0.0 && !shares.retraces() {
            loops.seal(i);
        }
        members.push((figure, Place { role: Role::Engraving, ..place }));
    }

    let mut groups: Vec<Option<Group>> = loops.figures.iter().map(|_| None).collect();
    for (figure, place) in loops.figures.into_iter().zip(loops.places) {
        match place {
            Some(Place { role: Role::Outline, part, .. }) => {
                let (holes, sealed_holes, engravings) = Default::default();
                groups[part] = Some(Group { outline: figure, holes, sealed_holes, engravings });
            }
            Some(place) => members.push((figure, place)),
            None => {}
        }
    }
    members.sort_by_key(|member| member.0.origin.order);
    for (figure, place) in members {
        let Some(group) = &mut groups[place.part] else { continue };
        match place.role {
            Role::Hole if place.sealed && fit == Fit::Around => group.sealed_holes.push(figure),
            Role::Hole => group.holes.push(figure),
            _ => group.engravings.push(figure),
        }
    }
    let mut groups: Vec<Group> = groups.into_iter().flatten().collect();
    groups.sort_by_key(|group| group.outline.origin.order);
    Ok((groups, strays))
}
