//! `cairnpack completions`.

use clap_complete::Shell;

use crate::Result;
use crate::cli::{Host, Outcome};

const AFTER_HELP: &str = "Add the line for your shell to its start-up file:
  ~/.bashrc                   eval \"$(cairnpack completions bash)\"
  ~/.zshrc, after compinit    eval \"$(cairnpack completions zsh)\"
  ~/.config/fish/config.fish  cairnpack completions fish | source";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut command: clap::Command, host: &dyn Host) -> Result<Outcome> {
    // Not straight to standard output, where the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "cairnpack", &mut script);
    host.print(false, &|| Ok(String::new()), &|| String::from_utf8_lossy(&script).into())
        .map(|()| Outcome::Yes)
}
