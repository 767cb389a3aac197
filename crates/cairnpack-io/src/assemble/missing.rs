//! Refuses a drawing in which an outline is broken or was left out, so that its holes pass for parts.

use cairnpack_core::{Error, Result, Unit};
use cairnpack_geom::polygon;
use glam::DVec2;

use super::chain::{self, Gaps};
use super::figure::{Figure, Line};
use super::group::Group;
use super::index::{Frame, Index};
use super::notes::{self, Findings};
use super::purpose::Purpose;

/// What the drawing shows, and no part has.
pub struct LeftOut {
    pub lines: Vec<Figure>,
    pub annotations: Vec<Line>,
    pub areas: Vec<Vec<DVec2>>,
    pub unread: Option<String>,
}

fn is_open_cut(figure: &Figure) -> bool {
    figure.origin.purpose != Purpose::Engraving && !figure.path.closed
}

/// An open line outside the parts is an error if it may be a part, or a piece of one.
pub fn refuse_broken_outlines(
    strays: &[Figure],
    parts: &[Group],
    unit: Option<Unit>,
) -> Result<()> {
    let strays: Vec<&Figure> = strays.iter().filter(|stray| is_open_cut(stray)).collect();
    let smallest = parts.iter().map(|part| part.outline.frame.size()).reduce(f64::min);
    let ends: Vec<_> = strays.iter().flat_map(|stray| stray.ends()).collect();
    let index = Index::of_points(&ends);
    let gap_at = |end: usize| {
        let other = index.nearest(ends[end]).find(|&other| other != end).unwrap_or(end);
        (ends[end].distance(ends[other]), ends[end], ends[other])
    };
    let broken = strays.iter().enumerate().filter_map(|(i, stray)| {
        let length = stray.length();
        // An end at a junction is no gap.
        let gaps =
            [gap_at(2 * i), gap_at(2 * i + 1)].into_iter().filter(|gap| gap.0 > 1e-6 * length);
        let gap = gaps.reduce(|a, b| if a.0 <= b.0 { a } else { b })?;
        let is_large = smallest.is_none_or(|size| stray.frame.size() >= size / 2.0);
        let goes_round = length > 1.2 * stray.opening() || gap.0 < 0.1 * length;
        (stray.is_nearly_closed() || is_large && goes_round).then_some((length, gap))
    });
    let Some((_, (width, from, to))) = broken.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(());
    };
    let (width, to) = (notes::length(width, unit), notes::place(to));
    let cause = format!("an outline is open: there is a gap of {width} from here to {to}");
    let remedy = "join its ends, or bridge holding tabs with --join and their width; if the line \
                  belongs to no part, delete it or hide its layer";
    Err(Error::new(cause, remedy).at(format!("at {}", notes::place(from))))
}

/// A part that lies within something that was left out may be a hole of that.
pub fn refuse_orphaned_holes(left_out: LeftOut, parts: &[Group], gaps: Gaps) -> Result<()> {
    let may_be_hole = |part: &&Group| {
        part.outline.origin.source.label.is_none()
            && part.holes.iter().all(|hole| hole.is_concentric_with(&part.outline))
    };
    let plain: Vec<&Figure> = parts.iter().filter(may_be_hole).map(|part| &part.outline).collect();
    let index = Index::new(plain.iter().map(|figure| figure.frame));
    let within = |ring: &Vec<DVec2>| {
        let (area, rings) = (polygon::signed_area(ring).abs(), std::slice::from_ref(ring));
        let mut near = index.meeting(Frame::of(ring.iter().copied())).map(|i| plain[i]);
        near.find(|own| {
            let step = own.points.len().div_ceil(16);
            area > 1.5 * own.area.abs()
                && own.points.iter().step_by(step).all(|&point| polygon::contains(rings, point))
        })
    };
    let refuse = |hole: &Figure, what: &str, remedy: &str| {
        let cause = format!("this closed line may be a hole in {what}");
        Err(Error::new(cause, remedy).at(format!("at {}", notes::place(hole.points[0]))))
    };

    let (open, marks): (Vec<_>, Vec<_>) = left_out.lines.into_iter().partition(is_open_cut);
    let lines: Vec<Line> =
        marks.into_iter().flat_map(Line::all_of).chain(left_out.annotations).collect();
    for outline in chain::figures(&lines, gaps, &mut Findings::default()) {
        if let Some(hole) =
            Some(&outline).filter(|own| own.is_loop()).and_then(|own| within(&own.points))
        {
            let name = notes::name_of(outline.pen());
            let remedy = format!(
                "give --layer {name}=cut if that is an outline, or else --layer {name}=ignore"
            );
            return refuse(
                hole,
                "the one around it, whose layer or line type is not one to cut",
                &remedy,
            );
        }
    }
    let smallest = plain.iter().map(|figure| figure.frame.size()).fold(f64::MAX, f64::min);
    let sides =
        open.iter().filter(|own| own.frame.size() > smallest && own.pen().line_type.is_none());
    let hull = polygon::convex_hull(sides.flat_map(|side| side.points.iter().copied()));
    if let Some(hole) = Some(&hull).filter(|hull| hull.len() > 2).and_then(within) {
        let remedy =
            "close the outline; if the open lines around it belong to no part, delete them";
        return refuse(hole, "an outline that is open", remedy);
    }
    let draw_it = "draw the outline as lines, arcs or polylines, or delete what is no part";
    if let Some(hole) = left_out.areas.iter().filter(|ring| ring.len() > 2).find_map(within) {
        return refuse(hole, "a hatch that has no outline", draw_it);
    }
    match left_out.unread {
        Some(kind)
            if !parts.is_empty()
                && plain.len() == parts.len()
                && plain.iter().all(|own| own.is_circle()) =>
        {
            refuse(plain[0], &format!("a {kind}, whose outline can't be read"), draw_it)
        }
        _ => Ok(()),
    }
}
