//! Commands as functions, so that a program gets the same options, checks and results.

use std::error::Error as _;
use std::ffi::OsString;
use std::path::Path;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser};

use crate::cli::{Cli, Host};
use crate::inputs::Reader;
use crate::{Error, Layout, Result, Unit};

/// Runs a command, given its name and arguments. An answer of no is the result's to tell.
pub fn call(arguments: Vec<OsString>, host: &dyn Host) -> Result<()> {
    let arguments = [OsString::from("cairnpack")].into_iter().chain(arguments);
    Cli::try_parse_from(arguments).map_err(|error| refusal(&error))?.command.run(host).map(drop)
}

/// The long flags of each command, and whether they take a value.
pub fn flags() -> Vec<(String, Vec<(String, bool)>)> {
    let of = |command: &clap::Command| {
        let flags = command.get_arguments().filter_map(|flag| {
            Some((flag.get_long()?.to_owned(), flag.get_action().takes_values()))
        });
        (command.get_name().to_owned(), flags.collect())
    };
    Cli::command().get_subcommands().map(of).collect()
}

/// A layout with no bodies yet, from words and files as `pour` reads them, but in `units`, and
/// the notes on them.
pub fn read_shapes(
    shapes: &[String],
    container: Option<&str>,
    units: Option<Unit>,
) -> Result<(Layout, Vec<String>)> {
    let reader = Reader { folder: Path::new(""), units, container_is: None };
    let read = reader.in_one_unit(shapes, container, units)?;
    let mut layout = Layout::new(read.dimension.unwrap_or(3), read.container, read.shapes);
    layout.units = read.units;
    Ok((layout, read.notes))
}

fn refusal(error: &clap::Error) -> Error {
    if let Some(own) = error.source().and_then(|source| source.downcast_ref::<Error>()) {
        let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
        return own.clone().at(flag.split(' ').next().unwrap_or_default());
    }
    let text = error.render().to_string();
    let paragraph = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    Error::new(
        paragraph.split_whitespace().collect::<Vec<_>>().join(" "),
        "see the function's help",
    )
}
