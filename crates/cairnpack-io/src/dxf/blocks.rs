//! Writes out a document's blocks, leaving what its layers hide.

use std::collections::{BTreeMap, BTreeSet};

use cairnpack_core::drawing::{Curve, Pen, Stroke};
use cairnpack_core::{Error, Result, Unit};
use glam::{DAffine2, DVec2};

use super::UNITS;
use super::document::{Block, Document, Entity, Layer};
use super::entities::{Content, Insert};
use super::palette::{self, Colour};
use super::records::EXPORT_AGAIN;
use crate::Sketch;
use crate::assemble::{holds_dimensions, require_few_curves, weight};

const DEEPEST: usize = 100;

pub fn sketch(document: &Document) -> Result<Sketch> {
    let mut walk = Walk {
        document,
        weights: BTreeMap::new(),
        strokes: Vec::new(),
        others: BTreeMap::new(),
        hidden: BTreeSet::new(),
        slopes: false,
    };
    require_few_curves(walk.weigh(&document.model, 0)?)?;
    let (unit, factor) = unit(document.units)?;
    let map = DAffine2::from_scale(DVec2::splat(factor));
    walk.draw(
        &document.model,
        &Inherited { map, depth: 0, layer: None, colour: Colour::FOREGROUND },
    )?;
    Ok(Sketch { notes: walk.notes(), strokes: walk.strokes, unit })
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
                let remedy = "set the drawing's units to millimetres or inches";
                Error::new(format!("its $INSUNITS is {code}, which is no unit for a part"), remedy)
            })?
        }
    };
    Ok((Some(unit), factor))
}

/// What a block's entities take from the entity that inserts it.
struct Inherited<'a> {
    map: DAffine2,
    depth: usize,
    /// In place of layer 0.
    layer: Option<&'a Layer>,
    /// In place of "by block".
    colour: Colour,
}

struct Walk<'a> {
    document: &'a Document,
    weights: BTreeMap<String, usize>,
    strokes: Vec<Stroke>,
    others: BTreeMap<&'a str, usize>,
    hidden: BTreeSet<&'a str>,
    slopes: bool,
}

impl<'a> Walk<'a> {
    /// The work of drawing a block, found without drawing it.
    fn weigh(&mut self, block: &Block, depth: usize) -> Result<usize> {
        let mut total: usize = 1;
        for entity in &block.entities {
            let own = match &entity.content {
                Ok(Content::Curves(curves, _)) => weight(curves),
                Ok(Content::Insert(insert)) if !self.document.layers[&entity.layer].frozen => {
                    let each = self.weigh_insert(entity, insert, depth)?;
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
            let is_insert = matches!(entity.content, Ok(Content::Insert(_)));
            let annotates = holds_dimensions(&layer.name);
            if layer.frozen || is_insert && own.frozen || annotates || layer.off && !is_insert {
                self.hidden.insert(&layer.name);
                continue;
            }
            match entity.content.as_ref().map_err(Error::clone)? {
                Content::Curves(curves, slopes) => {
                    let curves: Vec<Curve> = curves.iter().map(|c| c.mapped(&from.map)).collect();
                    curves.iter().try_for_each(Curve::validate).map_err(|e| e.at(entity.place))?;
                    self.strokes.push(Stroke { pen: pen(layer, colour), curves });
                    self.slopes |= slopes;
                }
                Content::Insert(insert) => {
                    self.insert(entity, insert, Inherited { layer: Some(layer), colour, ..*from })?;
                }
                Content::Other(kind) => *self.others.entry(kind).or_default() += 1,
            }
        }
        Ok(())
    }

    fn insert(&mut self, entity: &Entity, insert: &Insert, from: Inherited<'a>) -> Result<()> {
        require_shallow(entity, insert, from.depth)?;
        let Some(block) = self.document.blocks.get(&insert.block.to_uppercase()) else {
            let cause = format!("the block `{}` is not defined", shown(&insert.block));
            return Err(Error::new(cause, EXPORT_AGAIN).at(entity.place));
        };
        if block.external {
            *self.others.entry("external reference").or_default() += 1;
        }
        let own = DAffine2::from_scale(insert.scale) * DAffine2::from_translation(-block.base);
        for row in 0..insert.counts[1] {
            for column in 0..insert.counts[0] {
                let offset = insert.pitch * DVec2::new(column as f64, row as f64);
                let map = from.map * insert.frame * DAffine2::from_translation(offset) * own;
                self.draw(block, &Inherited { map, depth: from.depth + 1, ..from })?;
            }
        }
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        let is_text = |kind: &str| ["TEXT", "MTEXT", "ATTRIB"].contains(&kind);
        let (texts, others): (Vec<_>, Vec<_>) =
            self.others.iter().partition(|other| is_text(other.0));
        let mut notes = Vec::new();
        match texts.iter().map(|text| text.1).sum::<usize>() {
            0 => {}
            1 => notes.push("left out a text; to cut or engrave it, turn it into outlines".into()),
            count => notes.push(format!(
                "left out {count} texts; to cut or engrave them, turn them into outlines"
            )),
        }
        if !others.is_empty() {
            let list = listed(others.iter().map(|(kind, count)| format!("{count} {kind}")));
            notes.push(format!("left out what is no line or curve: {list}"));
        }
        if !self.hidden.is_empty() {
            let list = listed(self.hidden.iter().map(|name| format!("`{}`", shown(name))));
            notes.push(format!("left out layers that are hidden or hold dimensions: {list}"));
        }
        if self.slopes {
            notes.push("some lines rise or fall along z, and are taken as seen from above".into());
        }
        notes
    }
}

fn require_shallow(entity: &Entity, insert: &Insert, depth: usize) -> Result<()> {
    if depth < DEEPEST {
        return Ok(());
    }
    let name = shown(&insert.block);
    let cause = format!("the block `{name}` holds itself, or lies more than {DEEPEST} blocks deep");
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

/// A user's name, fit for a terminal.
fn shown(name: &str) -> String {
    name.chars().filter(|letter| !letter.is_control()).take(60).collect()
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 8;
    let more = (items.len() > MOST).then(|| format!("and {} more", items.len() - MOST));
    items.take(MOST).chain(more).collect::<Vec<_>>().join(", ")
}
