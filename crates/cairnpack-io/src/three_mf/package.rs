//! The ZIP archive of a 3MF file, whose parts are read as they are unpacked.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::str::FromStr;

use cairnpack_core::{Error, Result};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::{SIMPLIFY, malformed};
use crate::input::{self, SizeLimit};

/// Of all the parts that are read.
const MAX_UNZIPPED_MEGABYTES: u64 = 1024;
/// Of one tag or text, which is held in memory. A slicer may keep a thumbnail in one.
const MAX_EVENT_BYTES: u64 = 16 << 20;
const MAX_NESTING: usize = 64;
const RELATIONSHIPS: &str = "_rels/.rels";
const USUAL_ROOT: &str = "3d/3dmodel.model";

pub fn number<T: FromStr>(key: &str, text: Option<&str>) -> Result<T> {
    let text = text.ok_or_else(|| malformed(format!("`{key}` is missing")))?;
    text.trim().parse().map_err(|_| malformed(format!("`{key}` is `{text:.40}`")))
}

/// The form of a part's name in which equal names are equal.
pub fn part_name(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

/// An element's start, whose names are taken without their prefixes.
pub struct Tag<'a>(BytesStart<'a>, &'a str);

impl Tag<'_> {
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    /// The text of a `metadata` or `setting`, which is visited a second time if it has any.
    pub fn text(&self) -> &str {
        self.1
    }

    /// The namespace that this element binds to a prefix.
    pub fn namespace(&self, prefix: &str) -> Result<Option<String>> {
        let binding = self.0.try_get_attribute(&format!("xmlns:{prefix}")).map_err(malformed)?;
        Ok(binding.map(|own| own.value.into_owned()))
    }

    /// The values of some attributes.
    pub fn values<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<String>; N]> {
        let mut values = [const { None }; N];
        // The check for repeated keys takes quadratic time.
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(malformed)?;
            let key = attribute.key.local_name().into_inner();
            let place = keys.iter().position(|&wanted| wanted == key);
            if let Some(place) = place.filter(|_| attribute.key.as_namespace_binding().is_none()) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                values[place] = Some(value.map_err(malformed)?.into_owned());
            }
        }
        Ok(values)
    }
}

pub struct Package {
    archive: ZipArchive<BufReader<File>>,
    parts: BTreeMap<String, usize>,
    /// How many more bytes may be unzipped.
    allowance: u64,
}

impl Package {
    pub fn open(path: &Path) -> Result<Self> {
        let archive = ZipArchive::new(BufReader::new(input::open(path, SizeLimit::MESH)?.0));
        let archive =
            archive.map_err(|error| malformed(format!("it is no ZIP archive: {error}")))?;
        let named = |index| Some((part_name(&archive.name_for_index(index)?.ok()?), index));
        let parts = (0..archive.len()).filter_map(named).collect();
        Ok(Self { archive, parts, allowance: MAX_UNZIPPED_MEGABYTES << 20 })
    }

    /// The name of the part that says what to build.
    pub fn root(&mut self) -> Result<String> {
        let mut root = None;
        if self.parts.contains_key(RELATIONSHIPS) {
            self.read(RELATIONSHIPS, |tag| {
                if let [Some(kind), Some(target)] = tag.values(["Type", "Target"])?
                    && kind.ends_with("/3dmodel")
                {
                    root.get_or_insert_with(|| part_name(&target));
                }
                Ok(())
            })?;
        }
        Ok(root.unwrap_or_else(|| USUAL_ROOT.into()))
    }

    /// The names of all its parts.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.parts.keys()
    }

    /// Calls `visit` with each element of a part.
    pub fn read(&mut self, name: &str, visit: impl FnMut(&Tag) -> Result<()>) -> Result<()> {
        let missing = || malformed(format!("it has no part `{name}`"));
        let index = *self.parts.get(name).ok_or_else(missing)?;
        let part = self.archive.by_index(index).map_err(|error| malformed(error).at(name))?;
        let size = part.size();
        self.allowance = self.allowance.checked_sub(size).ok_or_else(|| {
            Error::new(format!("it unzips to more than {MAX_UNZIPPED_MEGABYTES} MB"), SIMPLIFY)
        })?;
        // One byte more, so that the end is met and the checksum is checked.
        elements(part.take(size + 1), visit).map_err(|error| error.at(name))
    }
}

fn elements(xml: impl Read, mut visit: impl FnMut(&Tag) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_reader(BufReader::new(xml).take(MAX_EVENT_BYTES));
    let (mut buffer, mut depth) = (Vec::new(), 0_usize);
    let mut awaits_text = None;
    loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_EVENT_BYTES);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            return Err(malformed("a tag or a text is longer than 16 MB"));
        }
        let at_byte = |error: Error| error.at(format!("byte {}", reader.buffer_position()));
        let before = awaits_text.take();
        match event.map_err(|error| at_byte(malformed(error)))? {
            Event::Start(_) if depth == MAX_NESTING => {
                return Err(at_byte(malformed("its elements are nested too deeply")));
            }
            Event::Start(start) => {
                depth += 1;
                let tag = Tag(start, "");
                visit(&tag).map_err(at_byte)?;
                if matches!(tag.name(), "metadata" | "setting") {
                    awaits_text = Some(tag.0.into_owned());
                }
            }
            Event::Text(text) => {
                before.map_or(Ok(()), |start| visit(&Tag(start, text.trim()))).map_err(at_byte)?;
            }
            Event::Empty(start) => visit(&Tag(start, "")).map_err(at_byte)?,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err(malformed("it is cut off")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
