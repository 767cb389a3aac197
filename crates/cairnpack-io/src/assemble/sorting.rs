//! Sorts a sketch's strokes by their purpose, and makes figures of them.

use std::collections::{BTreeMap, BTreeSet};

use cairnpack_core::drawing::{Pen, Role, Stroke, Text};

use super::chain::{self, Gaps};
use super::figure::{Figure, Line, Origin};
use super::notes::Findings;
use super::purpose::{self, Purpose};
use super::reading::Reading;
use super::sketch::{Source, Within};
use super::{dimensions, lobes};

pub struct Sorted {
    /// What may be an outline or a hole.
    pub cuts: Vec<Figure>,
    /// Engravings and texts.
    pub marks: Vec<Figure>,
    /// What was left out for its layer's name or its line type.
    pub annotations: Vec<Line>,
}

pub fn sorted(
    strokes: Vec<(Stroke, Source)>,
    texts: Vec<(Text, Source)>,
    reading: &Reading,
    gaps: Gaps,
    found: &mut Findings,
) -> Sorted {
    let mut purposes: BTreeMap<Pen, Purpose> = BTreeMap::new();
    let mut order = 0..;
    let mut origin = |pen: &Pen, source: Source| {
        let known = purposes.get(pen).copied();
        let told = known
            .unwrap_or_else(|| *purposes.entry(pen.clone()).or_insert(purpose::of(pen, reading)));
        let purpose = match (told, source.label.map(|label| label.role)) {
            (Purpose::Cut | Purpose::Ignored | Purpose::Engraving, _) => told,
            (_, Some(Role::Engraving)) => Purpose::Engraving,
            (_, Some(_)) => Purpose::NamedCut,
            _ if source.within == Within::Dimension => Purpose::Annotation,
            _ => told,
        };
        Origin { order: order.next().unwrap_or(0), purpose, source }
    };
    let mut lines: Vec<Line> = (strokes.into_iter())
        .map(|(stroke, source)| Line { origin: origin(&stroke.pen, source), stroke })
        .collect();
    let mut texts: Vec<Figure> = (texts.into_iter())
        .filter(|own| own.0.is_proper() && !own.0.content.trim().is_empty())
        .map(|(text, source)| (origin(&text.pen, source), text))
        .filter(|own| {
            !matches!(own.0.purpose, Purpose::Ignored | Purpose::Annotation | Purpose::Axis)
        })
        .map(|(origin, text)| Figure::of_text(text, origin))
        .collect();
    lines.retain(|line| line.origin.purpose != Purpose::Ignored);
    let is_annotation =
        |line: &mut Line| matches!(line.origin.purpose, Purpose::Annotation | Purpose::Axis);
    let mut annotations: Vec<Line> = lines.extract_if(.., is_annotation).collect();
    // A layer such as `Centre 2` holds a part if it has a plain outline that is no circle.
    let is_plain =
        |own: &Figure| own.origin.purpose == Purpose::Axis && own.pen().line_type.is_none();
    let figures = chain::figures(&annotations, gaps, &mut Findings::default());
    let outlines = figures.iter().filter(|own| is_plain(own) && own.is_loop() && !own.is_circle());
    let layers: BTreeSet<&str> = outlines.map(|own| own.pen().layer.as_str()).collect();
    let is_part = |line: &mut Line| {
        line.stroke.pen.line_type.is_none() && layers.contains(line.stroke.pen.layer.as_str())
    };
    for mut line in annotations.extract_if(.., is_part) {
        line.origin.purpose = Purpose::Untold;
        lines.push(line);
    }
    dimensions::leave_out(&mut lines, &mut texts, found);

    let (mut marks, mut cuts): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|line| line.origin.purpose == Purpose::Engraving);
    if cuts.is_empty() {
        cuts = std::mem::take(&mut marks);
        cuts.iter_mut().for_each(|line| line.origin.purpose = Purpose::Untold);
    }
    // The parts of our own files may touch, so each is chained apart from the others.
    let mut by_label: BTreeMap<_, Vec<Line>> = BTreeMap::new();
    for line in cuts {
        let label = line.origin.source.label.map(|label| (label.part, label.role as u8));
        by_label.entry(label).or_default().push(line);
    }
    let chained = by_label.values().flat_map(|lines| chain::figures(lines, gaps, found));
    let cuts = lobes::merged(chained.collect(), gaps);
    Sorted {
        cuts,
        marks: marks.into_iter().filter_map(chain::alone).chain(texts).collect(),
        annotations,
    }
}
