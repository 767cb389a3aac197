//! The sections of a DXF file: its header, layers, blocks and entities.

use std::collections::BTreeMap;

use cairnpack_core::drawing::LineType;
use cairnpack_core::{Error, Result};
use encoding_rs::Encoding;
use glam::{DVec2, DVec3};

use super::APPLICATION;
use super::clips::Clips;
use super::entities::{self, Content, Drawn};
use super::palette::Colour;
use super::records::{EXPORT_AGAIN, Place, Record, Records};
use crate::assemble::Label;
use crate::text::{cut_off, decode_or};

pub struct Layer {
    pub name: String,
    pub colour: Colour,
    /// In capitals.
    pub line_type: String,
    /// Switched off, or never plotted. A block on it still shows what it has on other layers.
    pub off: bool,
    pub frozen: bool,
}

pub struct Entity {
    /// In capitals, as all names that are looked up.
    pub layer: String,
    pub colour: Colour,
    /// In capitals; empty for the layer's.
    pub line_type: String,
    pub line_scale: f64,
    pub label: Option<Label>,
    pub place: Place,
    /// A fault only matters if the entity is shown.
    pub drawn: Result<Drawn>,
}

#[derive(Default)]
pub struct Block {
    pub base: DVec3,
    pub entities: Vec<Entity>,
    /// Whether its entities are in another file.
    pub external: bool,
}

#[derive(Default)]
pub struct Document {
    /// `$INSUNITS`.
    pub units: i64,
    pub layers: BTreeMap<String, Layer>,
    pub blocks: BTreeMap<String, Block>,
    pub model: Block,
    /// The boundaries of clipped blocks, by the handle of their dictionaries.
    pub clips: BTreeMap<Vec<u8>, Vec<DVec2>>,
    line_types: BTreeMap<String, LineType>,
    /// `$LTSCALE`.
    line_scale: Option<f64>,
    /// The font of each text style.
    fonts: BTreeMap<String, String>,
    /// Whether anything is drawn in paper space.
    pub has_paper: bool,
    code_page: Option<&'static Encoding>,
}

impl Document {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (mut document, mut records) = (Self::default(), Records::new(bytes)?);
        let (mut section, mut any_section): (Option<Vec<u8>>, _) = (None, false);
        let mut block: Option<(String, Block)> = None;
        let mut clips = Clips::default();
        let mut next = records.next()?;
        while let Some(record) = next.take().filter(|record| record.kind != "EOF") {
            let mut vertices = Vec::new();
            next = records.next()?;
            while let Some(vertex) = next.take_if(|next| next.kind == "VERTEX") {
                vertices.push(vertex);
                next = records.next()?;
            }
            let locate = |error| record.locate(error);
            match (section.as_deref(), record.kind.as_str()) {
                (_, "SECTION") => {
                    (section, any_section) = (Some(record.text(2).to_ascii_uppercase()), true);
                    document.read_header(&record).map_err(locate)?;
                }
                (_, "ENDSEC") => section = None,
                (Some(b"TABLES"), "LAYER") => document.read_layer(&record).map_err(locate)?,
                (Some(b"TABLES"), "LTYPE") => document.read_line_type(&record).map_err(locate)?,
                (Some(b"TABLES"), "STYLE") => {
                    let family = record.attached("ACAD").map(str::as_bytes);
                    let font = document.name(family.unwrap_or(record.text(3)).trim_ascii());
                    document.fonts.insert(document.key(record.text(2)), font);
                }
                (Some(b"OBJECTS"), _) => clips.read(&record).map_err(locate)?,
                (Some(b"BLOCKS"), "BLOCK") => {
                    let base = record.spatial(10).map_err(locate)?;
                    let external = record.integer(70, 0).map_err(locate)? & 4 != 0;
                    let name = document.decoded(record.text(2)).to_uppercase();
                    block = Some((name, Block { base, entities: Vec::new(), external }));
                }
                (Some(b"BLOCKS"), "ENDBLK") => document.blocks.extend(block.take()),
                (Some(b"BLOCKS" | b"ENTITIES"), _) => {
                    let entity = document.entity(&record, &vertices).map_err(locate)?;
                    let owner = block.as_mut().map_or(&mut document.model, |(_, block)| block);
                    owner.entities.extend(entity);
                }
                _ => {}
            }
            if next.is_none() && section.is_some() {
                return Err(cut_off().at(records.place()));
            }
        }
        if !any_section {
            return Err(Error::new("it is empty, or no DXF file", EXPORT_AGAIN));
        }
        Ok(Self { clips: clips.by_dictionary(), ..document })
    }

    /// The dashes of a line type in capitals, at an entity's scale; none if it is continuous.
    pub fn line_type(&self, key: &str, scale: f64) -> Option<LineType> {
        let mut own = match self.line_types.get(key) {
            _ if ["", "CONTINUOUS", "BYLAYER", "BYBLOCK", "SOLID"].contains(&key) => return None,
            Some(known) if known.dashes.is_empty() && !key.contains("CENT") => return None,
            Some(known) => known.clone(),
            None => LineType { name: key.into(), dashes: Vec::new() },
        };
        let factor = (scale * self.line_scale.unwrap_or(1.0)).abs().min(1e9);
        own.dashes.iter_mut().for_each(|dash| *dash *= factor);
        Some(own)
    }

    fn read_line_type(&mut self, record: &Record) -> Result<()> {
        // A space is negative here, and a dot is 0.
        let mut dashes = vec![0.0];
        for length in record.numbers(49)?.into_iter().take(32) {
            if (length < 0.0) != dashes.len().is_multiple_of(2) {
                dashes.push(0.0);
            }
            dashes.last_mut().into_iter().for_each(|last| *last += length.abs().min(1e9));
        }
        if !dashes.len().is_multiple_of(2) {
            let last = dashes.pop().unwrap_or(0.0);
            dashes.first_mut().into_iter().for_each(|first| *first += last);
        }
        let name = self.name(record.text(2));
        self.line_types.insert(name.to_uppercase(), LineType { name, dashes });
        Ok(())
    }

    fn read_header(&mut self, record: &Record) -> Result<()> {
        for pair in record.tags.windows(2).filter(|pair| pair[0].0 == 9) {
            match pair[0].1.text() {
                b"$INSUNITS" => self.units = pair[1].1.number()? as i64,
                b"$DWGCODEPAGE" => self.code_page = code_page(pair[1].1.text().trim_ascii()),
                b"$LTSCALE" => self.line_scale = pair[1].1.number().ok(),
                _ => {}
            }
        }
        Ok(())
    }

    fn read_layer(&mut self, record: &Record) -> Result<()> {
        let name = self.name(record.text(2));
        let layer = Layer {
            colour: Colour::of(record)?,
            line_type: self.key(record.text(6)),
            off: record.integer(62, 7)? < 0 || record.integer(290, 1)? == 0,
            frozen: record.integer(70, 0)? & 1 != 0,
            name,
        };
        self.layers.insert(layer.name.to_uppercase(), layer);
        Ok(())
    }

    fn entity(&mut self, record: &Record, vertices: &[Record]) -> Result<Option<Entity>> {
        let in_paper_space = record.integer(67, 0)? != 0;
        let invisible = record.integer(60, 0)? != 0
            || record.kind == "ATTRIB" && record.integer(70, 0)? & 1 != 0;
        self.has_paper |= in_paper_space && !entities::is_annotation(&record.kind);
        if in_paper_space || invisible || entities::is_annotation(&record.kind) {
            return Ok(None);
        }
        let name = self.name(Some(record.text(8)).filter(|name| !name.is_empty()).unwrap_or(b"0"));
        let layer = name.to_uppercase();
        let (colour, line_type) = (Colour::FOREGROUND, String::new());
        let unlisted = || Layer { name, colour, line_type, off: false, frozen: false };
        self.layers.entry(layer.clone()).or_insert_with(unlisted);
        let mut drawn = entities::drawn(record, vertices, &|bytes| self.decoded(bytes));
        if let Ok(Drawn { content: Content::Text(text), .. }) = &mut drawn
            && text.font.is_empty()
        {
            let style = Some(record.text(7)).filter(|name| !name.is_empty()).unwrap_or(b"STANDARD");
            text.font = self.fonts.get(&self.key(style)).cloned().unwrap_or_default();
        }
        Ok(Some(Entity {
            layer,
            colour: Colour::of(record)?,
            line_type: Some(self.key(record.text(6)))
                .filter(|own| own != "BYLAYER")
                .unwrap_or_default(),
            line_scale: record.number(48, 1.0)?,
            label: record.attached(APPLICATION).and_then(|label| label.parse().ok()),
            place: record.place,
            drawn: drawn.map_err(|error| record.locate(error)),
        }))
    }

    /// DXF allows no longer names, and every copy of a block repeats its layers'.
    fn name(&self, bytes: &[u8]) -> String {
        self.decoded(bytes).chars().take(255).collect()
    }

    fn key(&self, bytes: &[u8]) -> String {
        self.name(bytes).to_uppercase()
    }

    /// Files are in UTF-8 since 2007, and so are many that claim a code page.
    fn decoded(&self, bytes: &[u8]) -> String {
        let page = self.code_page.unwrap_or(encoding_rs::WINDOWS_1252);
        let text = decode_or(bytes, page);
        let mut pieces = text.split("\\U+");
        let mut name = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let code = piece.get(..4).and_then(|digits| u32::from_str_radix(digits, 16).ok());
            match code.and_then(char::from_u32) {
                Some(letter) => name.extend([letter].into_iter().chain(piece[4..].chars())),
                None => name.extend(["\\U+", piece]),
            }
        }
        name
    }
}

fn code_page(name: &[u8]) -> Option<&'static Encoding> {
    let name = String::from_utf8_lossy(name).to_lowercase();
    let label = match name.trim_start_matches("ansi_").trim_start_matches("dos") {
        "932" => "shift_jis".into(),
        "936" => "gbk".into(),
        "950" => "big5".into(),
        "866" => "ibm866".into(),
        number if number.parse::<u16>().is_ok() => format!("windows-{number}"),
        other => other.into(),
    };
    Encoding::for_label(label.as_bytes())
}
