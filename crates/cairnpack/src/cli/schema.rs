//! `cairnpack schema`.

use crate::Result;
use crate::cli::{Host, Outcome};

#[derive(clap::Args)]
pub struct Arguments {
    /// The kind of file
    kind: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Placed shapes, in JSON
    Layout,
    /// What `sweep` reads, in TOML
    Study,
    /// What `scatter` reads, in TOML
    Scene,
}

pub fn run(arguments: &Arguments, host: &dyn Host) -> Result<Outcome> {
    let schema = match arguments.kind {
        Kind::Layout => include_str!("../../schemas/layout.schema.json"),
        Kind::Study => include_str!("../../schemas/study.schema.json"),
        Kind::Scene => include_str!("../../schemas/scene.schema.json"),
    };
    host.print(false, &|| Ok(String::new()), &|| schema.into()).map(|()| Outcome::Yes)
}
