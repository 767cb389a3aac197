//! Settings as users write them: names and values, all as text.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags(BTreeMap<&'static str, String>);

impl Flags {
    /// Sets one of the `known` flags, named with `-` or `_` between its words.
    pub fn set(&mut self, known: &[&'static str], flag: &str, value: String) -> Result<()> {
        let name = flag.replace('_', "-");
        let found = known.iter().find(|&&own| own == name).ok_or_else(|| {
            let remedy = format!("use one of {}", known.join(", "));
            Error::new(format!("there is no setting `{flag}`"), remedy)
        })?;
        self.0.insert(found, value);
        Ok(())
    }

    pub fn get(&self, flag: &str) -> Option<&String> {
        self.0.get(flag)
    }

    pub fn value<T>(&self, flag: &str, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let parsed = self.get(flag).map(|text| parse(text.trim()));
        parsed.transpose().map_err(|error| error.at(format!("--{flag}")))
    }
}

pub fn number(text: &str) -> Result<f64> {
    let remedy = "write numbers like 12, 0.5 or 1e-3";
    text.parse().map_err(|_| Error::new(format!("`{text}` is not a number"), remedy))
}

pub fn whole<T: FromStr>(text: &str) -> Result<T> {
    let cause = format!("`{text}` is not a whole number from 0 up, or is too large");
    text.parse().map_err(|_| Error::new(cause, "write it in digits, like 30"))
}

pub fn yes_or_no(text: &str) -> Result<bool> {
    text.parse().map_err(|_| Error::new(format!("`{text}` is no answer"), "write true or false"))
}
