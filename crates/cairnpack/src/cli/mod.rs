//! The `cairnpack` command: flags in, a call to the library, a summary out.

mod check;
mod export;
mod figures;
mod measure;
mod nest;
mod nest_summary;
mod output;
mod pour;
mod pour_summary;
mod scatter;
mod stand;
mod stand_summary;
mod sweep;
mod watch;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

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
    /// Write a layout as files to cut from (SVG, DXF), as a picture, or for an engine (GLB, CSV)
    Export(export::Arguments),
}

/// How a command ended.
#[derive(Clone, Copy)]
enum Outcome {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Interrupted = 130,
}

/// Runs the command whose name and arguments these are, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Cli::parse_from(arguments).command {
        Command::Pour(arguments) => pour::run(&arguments),
        Command::Sweep(arguments) => sweep::run(&arguments),
        Command::Nest(arguments) => nest::run(&arguments),
        Command::Scatter(arguments) => scatter::run(&arguments),
        Command::Stand(arguments) => stand::run(&arguments),
        Command::Measure(arguments) => measure::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
    };
    outcome.map_or_else(
        |error| {
            output::tell(&format!("error: {error}"));
            Outcome::BadInput as u8
        },
        |outcome| outcome as u8,
    )
}
