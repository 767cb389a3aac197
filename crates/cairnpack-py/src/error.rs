//! The commands' errors and messages, with the names that a caller in Python knows.

use cairnpack::cli::COMMANDS;
use pyo3::prelude::*;

/// The keyword that a flag stands for.
fn keyword(flag: &str) -> Option<&'static str> {
    let mut fields = COMMANDS.iter().flat_map(|command| (command.fields)());
    let found = fields.find(|field| {
        let mut spellings = field.long().map(|long| format!("--{long}")).into_iter();
        spellings.any(|own| own == flag) || field.short.is_some_and(|own| format!("-{own}") == flag)
    });
    found.map(|field| field.name)
}

/// A message with a keyword, between two of `quote`, for each flag.
pub fn with_keywords(message: &str, quote: &str) -> String {
    let word = |word: &str| {
        let flag = word.trim_start_matches('(').trim_end_matches([' ', ',', ';', ':', '.', ')']);
        match flag.starts_with('-').then(|| keyword(flag)).flatten() {
            Some(name) => word.replacen(flag, &format!("{quote}{name}{quote}"), 1),
            None => word.into(),
        }
    };
    message.split_inclusive(' ').map(word).collect()
}

/// The `cairnpack.InputError` that says the same.
pub fn exception(error: cairnpack::Error) -> PyErr {
    let [cause, remedy] = [error.cause(), error.remedy()].map(|own| with_keywords(own, "`"));
    let place = error.place().map(|own| with_keywords(own, ""));
    let kind = serde_json::json!(error.kind());
    Python::attach(|py| {
        let parts = (cause, remedy, error.file(), place, kind.as_str());
        let made = py.import("cairnpack._errors").and_then(|m| m.call_method1("InputError", parts));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}
