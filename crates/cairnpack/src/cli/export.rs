//! `cairnpack export`.

use std::path::PathBuf;

use cairnpack::Result;

use crate::Outcome;
use crate::output::{Output, listed, printable};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["output", "picture"]).required(true).multiple(true))]
pub struct Arguments {
    /// A layout, a tower (.json), a list of boxes (.csv) or an assembly (.obj)
    layout: PathBuf,
    #[command(flatten)]
    output: Output,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { layout, output } = arguments;
    output.prepare(&[layout])?;
    let layout = output.read_stack(layout)?;
    let written = output.save(&layout)?;
    let count = layout.placements.len();
    let files: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
    output.print(&serde_json::json!({ "count": count, "files": files }), || {
        let bodies = if count == 1 { "body" } else { "bodies" };
        format!("exported {count} {bodies} to {}\n", printable(&listed(&written)))
    })?;
    Ok(Outcome::Yes)
}
