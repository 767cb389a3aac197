//! The header, tables and objects that CAD programs expect around a drawing's entities.

use std::fmt::{Display, Write};

use cairnpack_core::Unit;
use cairnpack_core::drawing::{LineType, Rgb};
use glam::DVec2;

use super::{APPLICATION, UNITS};

/// Handles of what every file holds; others are counted from `FIRST_FREE`.
const ROOT: usize = 1;
const GROUPS: usize = 2;
const PLOT_STYLES: usize = 3;
const PLOT_STYLE: usize = 4;
const SPACES: [(&str, usize); 2] = [("*Model_Space", 5), ("*Paper_Space", 6)];
const FIRST_FREE: usize = 0x20;

/// A colour's number, and the true colour if the number only comes near it.
pub type Ink = (u8, Option<Rgb>);

/// What the entities of a file name.
#[derive(Default)]
pub struct Tables {
    /// Each has the colour of its first entity.
    pub layers: Vec<(String, Ink)>,
    pub line_types: Vec<LineType>,
    /// The name of each text style, and its font's file.
    pub styles: Vec<(String, String)>,
}

/// Group codes and their values, as text.
#[derive(Default)]
pub struct Tags {
    text: String,
    /// How many handles have been given out.
    handles: usize,
}

impl Tags {
    pub fn put(&mut self, code: u16, value: impl Display) -> &mut Self {
        // Writing to a string can't fail.
        let _ = write!(self.text, "{code:>3}\r\n{value}\r\n");
        self
    }

    /// Short enough for any reader's buffer, and exact.
    pub fn real(&mut self, code: u16, value: f64) -> &mut Self {
        self.put(code, format_args!("{:?}", value + 0.0))
    }

    pub fn flat(&mut self, code: u16, point: DVec2) -> &mut Self {
        self.real(code, point.x).real(code + 10, point.y)
    }

    pub fn point(&mut self, code: u16, point: DVec2) -> &mut Self {
        self.flat(code, point).real(code + 20, 0.0)
    }

    pub fn ink(&mut self, (number, exact): Ink) -> &mut Self {
        self.put(62, number);
        match exact {
            Some([red, green, blue]) => self.put(420, u32::from_be_bytes([0, red, green, blue])),
            None => self,
        }
    }

    fn handle(&mut self, code: u16, handle: usize) -> &mut Self {
        self.put(code, format_args!("{handle:X}"))
    }

    fn fresh(&mut self) -> usize {
        self.handles += 1;
        FIRST_FREE + self.handles - 1
    }

    fn object(&mut self, kind: &str, handle: usize, owner: usize) -> &mut Self {
        self.put(0, kind)
            .handle(if kind == "DIMSTYLE" { 105 } else { 5 }, handle)
            .handle(330, owner)
    }

    /// Starts an entity in model space.
    pub fn entity(&mut self, kind: &str, layer: &str) -> &mut Self {
        let handle = self.fresh();
        self.object(kind, handle, SPACES[0].1).put(100, "AcDbEntity").put(8, layer)
    }

    fn section(&mut self, name: &str) -> &mut Self {
        self.put(0, "SECTION").put(2, name)
    }

    /// `fill` completes each entry, given its position.
    fn table(
        &mut self,
        kind: &str,
        class: &str,
        names: &[&str],
        fill: impl Fn(&mut Self, usize) -> &mut Self,
    ) {
        let table = self.fresh();
        self.put(0, "TABLE").put(2, kind).handle(5, table).put(330, 0);
        self.put(100, "AcDbSymbolTable").put(70, names.len().min(i16::MAX as usize));
        if kind == "DIMSTYLE" {
            self.put(100, "AcDbDimStyleTable");
        }
        for (i, name) in names.iter().enumerate() {
            let is_block = kind == "BLOCK_RECORD";
            let handle = if is_block { SPACES[i].1 } else { self.fresh() };
            self.object(kind, handle, table).put(100, "AcDbSymbolTableRecord");
            self.put(100, format_args!("AcDb{class}TableRecord")).put(2, name);
            if !is_block {
                fill(self.put(70, 0), i);
            }
        }
        self.put(0, "ENDTAB");
    }

    fn tables(&mut self, Tables { layers, line_types, styles }: &Tables, [low, high]: [DVec2; 2]) {
        self.section("TABLES").table("VPORT", "Viewport", &["*Active"], |tags, _| {
            tags.flat(10, DVec2::ZERO).flat(11, DVec2::ONE).flat(12, low.midpoint(high));
            tags.real(40, 1.1 * (high - low).max_element()).real(41, 1.0)
        });
        let plain = ["ByBlock", "ByLayer", "Continuous"];
        let names: Vec<&str> =
            plain.into_iter().chain(line_types.iter().map(|own| &*own.name)).collect();
        self.table("LTYPE", "Linetype", &names, |tags, i| {
            let dashes = i.checked_sub(plain.len()).map_or(&[][..], |own| &line_types[own].dashes);
            tags.put(3, "").put(72, 65).put(73, dashes.len()).real(40, dashes.iter().sum());
            for (dash, sign) in dashes.iter().zip([1.0, -1.0].into_iter().cycle()) {
                tags.real(49, dash * sign).put(74, 0);
            }
            tags
        });
        let names: Vec<&str> = layers.iter().map(|layer| layer.0.as_str()).collect();
        self.table("LAYER", "Layer", &names, |tags, i| {
            tags.ink(layers[i].1).put(6, "Continuous").put(370, -3).handle(390, PLOT_STYLE)
        });
        let names: Vec<&str> =
            ["Standard"].into_iter().chain(styles.iter().map(|own| &*own.0)).collect();
        self.table("STYLE", "TextStyle", &names, |tags, i| {
            let font = i.checked_sub(1).map_or("txt", |own| &styles[own].1);
            tags.real(40, 0.0).real(41, 1.0).real(50, 0.0).put(71, 0).real(42, 2.5).put(3, font)
        });
        self.table("VIEW", "View", &[], |tags, _| tags);
        self.table("UCS", "UCS", &[], |tags, _| tags);
        self.table("APPID", "RegApp", &["ACAD", APPLICATION], |tags, _| tags);
        self.table("DIMSTYLE", "DimStyle", &["Standard"], |tags, _| tags);
        self.table("BLOCK_RECORD", "Block", &SPACES.map(|space| space.0), |tags, _| tags);
        self.put(0, "ENDSEC");
    }

    fn blocks(&mut self) {
        self.section("BLOCKS");
        for (name, owner) in SPACES {
            let (begin, end) = (self.fresh(), self.fresh());
            self.object("BLOCK", begin, owner).put(100, "AcDbEntity").put(8, 0);
            self.put(100, "AcDbBlockBegin").put(2, name).put(70, 0).point(10, DVec2::ZERO);
            self.put(3, name).put(1, "");
            self.object("ENDBLK", end, owner)
                .put(100, "AcDbEntity")
                .put(8, 0)
                .put(100, "AcDbBlockEnd");
        }
        self.put(0, "ENDSEC");
    }

    fn objects(&mut self) {
        self.section("OBJECTS").object("DICTIONARY", ROOT, 0).put(100, "AcDbDictionary");
        self.put(3, "ACAD_GROUP").handle(350, GROUPS);
        self.put(3, "ACAD_PLOTSTYLENAME").handle(350, PLOT_STYLES);
        self.object("DICTIONARY", GROUPS, ROOT).put(100, "AcDbDictionary");
        self.object("ACDBDICTIONARYWDFLT", PLOT_STYLES, ROOT).put(100, "AcDbDictionary");
        self.put(3, "Normal").handle(350, PLOT_STYLE);
        self.put(100, "AcDbDictionaryWithDefault").handle(340, PLOT_STYLE);
        self.object("ACDBPLACEHOLDER", PLOT_STYLE, PLOT_STYLES).put(0, "ENDSEC");
    }

    /// The whole file around these entities. It is of version 2000, which most machines read,
    /// unless true colours or names beyond ASCII need 2007.
    pub fn into_file(mut self, tables: &Tables, unit: Option<Unit>, sheet: [DVec2; 2]) -> Vec<u8> {
        let entities = std::mem::take(&mut self.text);
        self.section("CLASSES").put(0, "ENDSEC").tables(tables, sheet);
        self.blocks();
        self.section("ENTITIES").text.push_str(&entities);
        self.put(0, "ENDSEC").objects();
        self.put(0, "EOF");

        let is_plain = self.text.is_ascii() && !self.text.contains("\n420\r\n");
        let code = UNITS.iter().find(|known| Some(known.1) == unit).map_or(0, |known| known.0);
        let mut file = Self::default();
        file.section("HEADER")
            .put(9, "$ACADVER")
            .put(1, if is_plain { "AC1015" } else { "AC1021" });
        file.put(9, "$DWGCODEPAGE").put(3, "ANSI_1252");
        file.put(9, "$EXTMIN").point(10, sheet[0]).put(9, "$EXTMAX").point(10, sheet[1]);
        file.put(9, "$LIMMIN").flat(10, sheet[0]).put(9, "$LIMMAX").flat(10, sheet[1]);
        file.put(9, "$HANDSEED").handle(5, self.fresh()).put(9, "$INSUNITS").put(70, code);
        let imperial = matches!(unit, Some(Unit::Inch | Unit::Foot));
        file.put(9, "$MEASUREMENT").put(70, u8::from(!imperial)).put(0, "ENDSEC");
        (file.text + &self.text).into_bytes()
    }
}
