//! Writes out a document's blocks, leaving what its layers hide.

use std::collections::{BTreeMap, BTreeSet};

use cairnpack_core::drawing::Pen;
use cairnpack_core::{Error, Result, Unit};
use glam::{DAffine3, DVec2};

use super::UNITS;
use super::document::{Block, Document, Entity, Layer};
use super::entities::{Content, Insert};
use super::palette::{self, Colour};
use super::records::EXPORT_AGAIN;
use super::view::{self, Boundary, Placed};
use crate::assemble::{
    DrawnIn, Sketch, Source, Within, holds_border, holds_dimensions, listed, require_few_curves,
    shown, weight,
};

const DEEPEST: usize = 100;
/// Entities that may be the outline of a part, in forms that are not open.
const OPAQUE: [&str; 6] =
    ["REGION", "3DSOLID", "BODY", "mesh", "ACAD_PROXY_ENTITY", "external reference"];

pub fn sketch(document: &Document, drawn_in: Option<DrawnIn>) -> Result<Sketch> {
    let mut walk = Walk {
        document,
        weights: BTreeMap::new(),
        placed: Vec::new(),
        boundaries: Vec::new(),
        others: BTreeMap::new(),
        hidden: BTreeSet::new(),
    };
    require_few_curves(walk.weigh(&document.model, 0)?)?;
    let (unit, factor) = match drawn_in.map(DrawnIn::size) {
        Some((unit, factor)) => (Some(unit), factor),
        None => unit(document.units)?,
    };
    let top = Inherited {
        map: DAffine3::IDENTITY,
        depth: 0,
        layer: None,
        colour: Colour::FOREGROUND,
        line_type: "",
        within: Within::Drawing,
        clip: None,
    };
    walk.draw(&document.model, &top)?;
    let unread = OPAQUE.into_iter().find(|kind| walk.others.contains_key(kind)).map(String::from);
    let mut sketch = Sketch { notes: walk.notes(), unit, unread, ..Sketch::default() };
    view::fill(&mut sketch, walk.placed, &walk.boundaries, factor)?;
    Ok(sketch)
}

/// A unit of ours, and how many of it make the file's.
fn unit(code: i64) -> Result<(Option<Unit>, f64)> {
    let (unit, factor) = match code {
        0 => return Ok((None, 1.0)),
        3 => (Unit::Foot, 5280.0),
        7 => (Unit::Metre, 1e3),
        8 => (Unit::Inch, 1e-6),
        9 => (Unit::Inch, 1e-3),
        10 => (Unit::Foot, 3.0),
        11 => (Unit::Micrometre, 1e-4),
        12 => (Unit::Micrometre, 1e-3),
        14 => (Unit::Centimetre, 10.0),
        15 => (Unit::Metre, 10.0),
        16 => (Unit::Metre, 100.0),
        21 => (Unit::Metre, 1200.0 / 3937.0),
        _ => {
            UNITS.iter().find(|unit| unit.0 == code).map(|unit| (unit.1, 1.0)).ok_or_else(|| {
                let remedy = "set the drawing's units to millimetres or inches, or give --drawn-in";
                Error::new(format!("its $INSUNITS is {code}, which is no unit for a part"), remedy)
            })?
        }
    };
    Ok((Some(unit), factor))
}

/// What a block's entities take from the entity that inserts it.
struct Inherited<'a> {
    map: DAffine3,
    depth: usize,
    /// In place of layer 0.
    layer: Option<&'a Layer>,
    /// In place of "by block".
    colour: Colour,
    line_type: &'a str,
    within: Within,
    clip: Option<usize>,
}

struct Walk<'a> {
    document: &'a Document,
    weights: BTreeMap<String, usize>,
    placed: Vec<Placed<'a>>,
    boundaries: Vec<Boundary<'a>>,
    others: BTreeMap<&'a str, usize>,
    hidden: BTreeSet<&'a str>,
}

impl<'a> Walk<'a> {
    /// The work of drawing a block, found without drawing it.
    fn weigh(&mut self, block: &Block, depth: usize) -> Result<usize> {
        let mut total: usize = 1;
        for entity in &block.entities {
            let own = match entity.drawn.as_ref().map(|drawn| &drawn.content) {
                Ok(Content::Curves(curves)) => weight(curves),
                Ok(Content::Text(text)) => 4 + text.content.len() / 16,
                Ok(Content::Hatch(rings)) => rings.iter().map(Vec::len).sum(),
                Ok(Content::Insert(insert)) if !self.document.layers[&entity.layer].frozen => {
                    let corners = self.document.clips.get(&insert.dictionary).map_or(0, Vec::len);
                    let each = self.weigh_insert(entity, insert, depth)?.saturating_add(corners);
                    insert.counts.iter().fold(each, |all, &count| all.saturating_mul(count))
                }
                _ => 1,
            };
            total = total.saturating_add(own.max(1));
        }
        Ok(total)
    }

    fn weigh_insert(&mut self, entity: &Entity, insert: &Insert, depth: usize) -> Result<usize> {
        let key = insert.block.to_uppercase();
        let Some(block) = self.document.blocks.get(&key) else { return Ok(1) };
        if let Some(&known) = self.weights.get(&key) {
            return Ok(known);
        }
        require_shallow(entity, insert, depth)?;
        let weight = self.weigh(block, depth + 1)?;
        self.weights.insert(key, weight);
        Ok(weight)
    }

    fn draw(&mut self, block: &'a Block, from: &Inherited<'a>) -> Result<()> {
        for entity in &block.entities {
            let own = &self.document.layers[&entity.layer];
            let layer = from.layer.filter(|_| entity.layer == "0").unwrap_or(own);
            let colour = match entity.colour {
                Colour::ByLayer => layer.colour,
                Colour::ByBlock => from.colour,
                colour => colour,
            };
            let line_type = match entity.line_type.as_str() {
                "" => &layer.line_type,
                "BYBLOCK" => from.line_type,
                own => own,
            };
            let content = entity.drawn.as_ref().map(|drawn| &drawn.content);
            let is_insert = matches!(content, Ok(Content::Insert(_)));
            let is_spare = layer.name.eq_ignore_ascii_case("Defpoints")
                || content.is_err() && holds_dimensions(&layer.name);
            if layer.frozen || is_insert && own.frozen || is_spare || layer.off && !is_insert {
                self.hidden.insert(&layer.name);
                continue;
            }
            let drawn = entity.drawn.as_ref().map_err(Error::clone)?;
            let map = from.map * drawn.plane;
            match &drawn.content {
                Content::Insert(insert) => {
                    let inner = Inherited { map, layer: Some(layer), colour, line_type, ..*from };
                    self.insert(entity, insert, inner)?;
                    continue;
                }
                Content::Other(kind) => *self.others.entry(kind).or_default() += 1,
                Content::Hatch(_) => *self.others.entry("HATCH").or_default() += 1,
                Content::Curves(_) | Content::Text(_) => {}
            }
            let line_type = self.document.line_type(line_type, entity.line_scale).map(Box::new);
            let within = if drawn.is_arrowhead { Within::Arrowhead } else { from.within };
            let source = Source { element: self.placed.len(), within, label: entity.label };
            let pen = Pen { line_type, ..pen(layer, colour) };
            self.placed.push(Placed { entity, drawn, map, pen, source, clip: from.clip });
        }
        Ok(())
    }

    fn insert(&mut self, entity: &Entity, insert: &Insert, mut from: Inherited<'a>) -> Result<()> {
        require_shallow(entity, insert, from.depth)?;
        let Some(block) = self.document.blocks.get(&insert.block.to_uppercase()) else {
            let cause = format!("the block {} is not defined", shown(&insert.block));
            return Err(Error::new(cause, EXPORT_AGAIN).at(entity.place));
        };
        if block.external {
            *self.others.entry("external reference").or_default() += 1;
        }
        // A dimension's own lines are in a block named *D and a number.
        if holds_dimensions(&insert.block) || insert.block.starts_with("*D") {
            from.within = Within::Dimension;
        } else if holds_border(&insert.block) {
            from.within = Within::Border;
        }
        let own = DAffine3::from_scale(insert.scale) * DAffine3::from_translation(-block.base);
        for row in 0..insert.counts[1] {
            for column in 0..insert.counts[0] {
                let offset = insert.pitch * DVec2::new(column as f64, row as f64);
                let map = from.map * DAffine3::from_translation(offset.extend(0.0)) * own;
                let mut clip = from.clip;
                if let Some(corners) = self.document.clips.get(&insert.dictionary) {
                    self.boundaries.push(Boundary { corners, map, outer: clip });
                    clip = Some(self.boundaries.len() - 1);
                }
                self.draw(block, &Inherited { map, depth: from.depth + 1, clip, ..from })?;
            }
        }
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.others.is_empty() {
            let list = listed(self.others.iter().map(|(kind, count)| format!("{count} {kind}")));
            notes.push(format!("left out what is no line or curve: {list}"));
        }
        if !self.hidden.is_empty() {
            let list = listed(self.hidden.iter().map(|name| shown(name)));
            notes.push(format!("left out layers that are hidden: {list}"));
        }
        notes
    }
}

fn require_shallow(entity: &Entity, insert: &Insert, depth: usize) -> Result<()> {
    if depth < DEEPEST {
        return Ok(());
    }
    let name = shown(&insert.block);
    let cause = format!("the block {name} holds itself, or lies more than {DEEPEST} blocks deep");
    Err(Error::new(cause, "explode the blocks, and export the drawing again").at(entity.place))
}

fn pen(layer: &Layer, colour: Colour) -> Pen {
    let (colour, colour_index) = match colour {
        Colour::True(rgb) => (rgb, None),
        Colour::Numbered(number) => (palette::rgb(number), Some(number)),
        Colour::ByLayer | Colour::ByBlock => return pen(layer, Colour::FOREGROUND),
    };
    Pen { layer: layer.name.clone(), colour: Some(colour), colour_index, ..Pen::default() }
}
