//! `cairnpack export`.

use std::path::PathBuf;

use crate::Result;
use crate::scatter::export_layout;
use cairnpack_io::landscape::Landscape;

use crate::cli::output::{OutputFlags, listed, printable};
use crate::cli::scatter::{self, GlbFlags};
use crate::cli::{Host, Outcome};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").args(["output", "picture"]).required(true).multiple(true))]
pub struct Arguments {
    /// A layout, a tower (.json), a list of boxes (.csv) or an assembly (.obj)
    layout: PathBuf,
    #[command(flatten)]
    glb: GlbFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    let Arguments { layout: input, glb, output } = arguments;
    let output = &output.to(host);
    let (layout, options) = (output.read_stack(input)?, glb.options(Some(input), output)?);
    let written = if Landscape::suits(&layout) {
        scatter::prepare(output, &layout, Some(input), &options.folder)?;
        output.save_each(|path| {
            let notes = export_layout(&layout, path, &options);
            for note in notes.map_err(|error| error.in_file(input.display()))? {
                output.note(&note);
            }
            Ok(())
        })?
    } else {
        output.prepare(&[input])?;
        output.save(&layout)?
    };
    let count = layout.placements.len();
    let files: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
    output.print(&serde_json::json!({ "count": count, "files": files }), || {
        let bodies = if count == 1 { "body" } else { "bodies" };
        format!("exported {count} {bodies} to {}\n", printable(&listed(&written)))
    })?;
    Ok(Outcome::Yes)
}
