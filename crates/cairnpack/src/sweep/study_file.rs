//! A study's TOML.

use std::collections::BTreeSet;
use std::path::Path;

use cairnpack_io::SizeLimit;
use toml::de::{DeTable, DeValue};

use super::setting::{Setting, flag_named};
use crate::{Error, Result};

const VERSION: u64 = 1;
const SIZE_LIMIT: SizeLimit = SizeLimit::new(1, "name a TOML file of settings");
/// Every combination holds a copy of each of its values.
const MAX_VALUE_BYTES: usize = 4096;
/// The settings whose one value can be a list.
const LISTS: [&str; 3] = ["shape", "mix", "part-mass"];

pub fn read(path: &Path) -> Result<Vec<Setting>> {
    cairnpack_io::read_text(path, SIZE_LIMIT, |text| parse(text, true))
}

pub fn parse(text: &str, names_lines: bool) -> Result<Vec<Setting>> {
    let at = |offset: usize| {
        let breaks = move || text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        move |error: Error| {
            if names_lines { error.at(format!("line {}", breaks() + 1)) } else { error }
        }
    };
    let table = DeTable::parse(text).map_err(|error| {
        let remedy = "write TOML, with text in quotes, like shape = \"cube:16mm\"";
        at(error.span().unwrap_or_default().start)(Error::new(error.message(), remedy))
    })?;
    let table = table.get_ref();
    // First, since a newer study may hold keys that this program doesn't know.
    if let Some(version) = table.get("version") {
        check_version(version.get_ref()).map_err(at(version.span().start))?;
    }
    let mut entries = Vec::new();
    for (key, value) in table {
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("version", _) => {}
            ("vary", DeValue::Table(varied)) => entries.extend(varied.iter().map(|e| (e, true))),
            ("vary", _) => {
                let remedy =
                    "write [vary] on a line, and below it lists like friction = [0.2, 0.6]";
                return Err(at(key.span().start)(Error::new("`vary` is not a table", remedy)));
            }
            _ => entries.push(((key, value), false)),
        }
    }
    let mut settings = Vec::new();
    for ((key, value), is_varied) in entries {
        let next = setting(key.get_ref(), value.get_ref(), is_varied, &settings);
        settings.push(next.map_err(at(key.span().start))?);
    }
    Ok(settings)
}

fn check_version(value: &DeValue) -> Result<()> {
    match word(value).ok().and_then(|text| text.parse::<u64>().ok()) {
        Some(1..=VERSION) => Ok(()),
        Some(newer @ 1..) => Err(Error::new(
            format!("the study is of version {newer}, and this program reads version {VERSION}"),
            "use a newer cairnpack",
        )),
        _ => Err(Error::new("the version is not a whole number from 1 up", "write version = 1")),
    }
}

fn setting(name: &str, value: &DeValue, is_varied: bool, earlier: &[Setting]) -> Result<Setting> {
    let flag = flag_named(name)?;
    if earlier.iter().any(|setting| setting.flag == flag) {
        return Err(Error::new(format!("`{name}` is set twice"), "remove one of the two"));
    }
    if !is_varied {
        return Setting::new(name, vec![words(name, flag, value)?], false);
    }
    if flag == "threads" {
        return Err(Error::new("the threads change no result", "move the line above [vary]"));
    }
    let Some(list) = value.as_array().filter(|list| !list.is_empty()) else {
        let remedy = "list its values in [ ], or move the line above [vary]";
        return Err(Error::new(format!("`{name}` has no list of values to vary"), remedy));
    };
    let values = list.iter().map(|value| words(name, flag, value.get_ref()));
    let values = values.collect::<Result<Vec<_>>>()?;
    let mut seen = BTreeSet::new();
    if let Some(again) = values.iter().find(|&value| !seen.insert(value)) {
        let cause = format!("`{name}` has the value {:.40} twice", again.join(", "));
        return Err(Error::new(cause, "remove one; for more runs, raise `runs`"));
    }
    Setting::new(name, values, true)
}

/// One value of a setting.
fn words(name: &str, flag: &str, value: &DeValue) -> Result<Vec<String>> {
    let words: Vec<String> = match value.as_array() {
        None => Ok(vec![word(value)?]),
        Some(list) if list.is_empty() => {
            Err(Error::new(format!("`{name}` has an empty list"), "give it a value"))
        }
        Some(list) if LISTS.contains(&flag) => list.iter().map(|v| word(v.get_ref())).collect(),
        Some(_) => Err(Error::new(
            format!("a value of `{name}` can't be a list"),
            "to try several values, put one plain list of them below a line [vary]",
        )),
    }?;
    if words.iter().map(|word| word.len() + 1).sum::<usize>() > MAX_VALUE_BYTES {
        let cause =
            format!("a value of `{name}` is over the limit of {MAX_VALUE_BYTES} characters");
        return Err(Error::new(cause, "shorten it"));
    }
    Ok(words)
}

/// A plain value, as it would be typed after a flag.
fn word(value: &DeValue) -> Result<String> {
    match value {
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Boolean(answer) => Ok(answer.to_string()),
        DeValue::Float(number) => Ok(number.as_str().into()),
        DeValue::Integer(number) => Ok(i128::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |whole| whole.to_string())),
        _ => Err(Error::new(
            format!("a value here can't be of the type {}", value.type_str()),
            "give a number, true, false, or text in quotes",
        )),
    }
}
