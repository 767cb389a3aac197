//! The `cairnpack` command: flags in, a call to the library, a summary out.

mod call;
mod check;
mod completions;
mod export;
mod figures;
mod host;
mod measure;
mod nest;
mod nest_summary;
mod output;
mod pour;
mod pour_summary;
mod scatter;
mod schema;
mod stand;
mod stand_summary;
mod sweep;
mod terminal;
mod watch;

use std::ffi::OsString;

pub use call::{call, flags, read_shapes};
use clap::{CommandFactory, Parser, Subcommand};
pub use host::{Host, Picture, Tone};
pub use terminal::lend_dask;

/// Sets on a request those of the flags that were given.
macro_rules! pass_on {
    ($arguments:ident, $request:ident: $($flag:ident),+) => {$(
        if let Some(value) = &$arguments.$flag {
            $request.set(stringify!($flag), value)?;
        }
    )+};
}
use pass_on;

/// Put things in a space.
#[derive(Parser)]
#[command(
    name = "cairnpack",
    version,
    after_help = "Exit status: 0 done or yes; 1 the answer is no; 2 bad input; 130 interrupted."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Throw objects into a container: how many fit with the lid closed?
    Pour(Box<pour::Arguments>),
    /// Pour every combination of a study's settings, and plot the results
    Sweep(sweep::Arguments),
    /// How little strip or how few sheets do these outlines take?
    Nest(nest::Arguments),
    /// Strew natural clusters of objects over endless terrain
    Scatter(scatter::Arguments),
    /// Will this stack stay up, by how much, and what falls?
    Stand(stand::Arguments),
    /// How dense and how ordered are one or more layouts?
    Measure(measure::Arguments),
    /// Verify that no bodies of a layout overlap or stick out
    Check(check::Arguments),
    /// Write a layout as a mesh, particles, a table, files to cut from, a picture or the viewer
    Export(export::Arguments),
    /// Print the JSON Schema of a layout, a study or a scene
    Schema(schema::Arguments),
    /// Print a script with which a shell completes commands and flags
    Completions(completions::Arguments),
}

/// How a command ended.
#[derive(Clone, Copy)]
enum Outcome {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl Command {
    fn run(&self, host: &dyn Host) -> crate::Result<Outcome> {
        match self {
            Self::Pour(arguments) => pour::run(arguments, host),
            Self::Sweep(arguments) => sweep::run(arguments, host),
            Self::Nest(arguments) => nest::run(arguments, host),
            Self::Scatter(arguments) => scatter::run(arguments, host),
            Self::Stand(arguments) => stand::run(arguments, host),
            Self::Measure(arguments) => measure::run(arguments, host),
            Self::Check(arguments) => check::run(arguments, host),
            Self::Export(arguments) => export::run(arguments, host),
            Self::Schema(arguments) => schema::run(arguments, host),
            Self::Completions(arguments) => completions::run(arguments, Cli::command(), host),
        }
    }
}

/// Runs the command whose name and arguments these are, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    cairnpack_io::hush_reader_panics();
    Cli::parse_from(arguments).command.run(&terminal::Terminal).map_or_else(
        |error| {
            terminal::tell(&format!("error: {error}"));
            Outcome::BadInput as u8
        },
        |outcome| outcome as u8,
    )
}
