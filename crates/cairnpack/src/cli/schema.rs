//! `cairnpack schema`.

use cairnpack_core::{choices, request};

use crate::Result;
use crate::cli::command::{Outcome, command};
use crate::cli::host::Host;

command!("schema", Arguments, "Print the JSON Schema of a layout, a study or a scene", "");

request! {
    struct Arguments {
        /// The kind of file: placed shapes in JSON, or the TOML that `sweep` or `scatter` reads.
        kind: Kind = Kind::Layout => operand("").required(),
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Layout,
    Study,
    Scene,
}

choices!(Kind, "kind of file", "layout" => Layout, "study" => Study, "scene" => Scene);

fn run(arguments: Arguments, host: &dyn Host) -> Result<Outcome> {
    let printed = match arguments.kind {
        Kind::Layout => host.print_text(include_str!("../../schemas/layout.schema.json")),
        Kind::Study => host.print_text(&crate::sweep::schema::study_schema()),
        Kind::Scene => host.print_text(include_str!("../../schemas/scene.schema.json")),
    };
    printed.map(|()| Outcome::Yes)
}
