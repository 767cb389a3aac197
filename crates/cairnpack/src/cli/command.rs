//! What a command is, to the command line and to Python alike.

use cairnpack_core::request::{Field, Value};

use crate::Result;
use crate::cli::host::Host;

/// Options by their fields' names.
pub type Values = [(String, Value)];

/// How a command ended, as its exit status.
#[derive(Clone, Copy)]
pub enum Outcome {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Interrupted = 130,
}

/// A command, with its help.
#[derive(Clone, Copy)]
pub struct Command {
    /// What is typed for it.
    pub name: &'static str,
    /// What it does, in a line.
    pub about: &'static str,
    /// What the help says after the options.
    pub more: &'static str,
    /// Its options.
    pub fields: fn() -> Vec<&'static Field>,
    pub(super) run: fn(&Values, &dyn Host) -> Result<Outcome>,
}

impl Command {
    /// Runs it for a program. An answer of no is the result's to tell.
    pub fn call(&self, values: &Values, host: &dyn Host) -> Result<()> {
        (self.run)(values, host).map(drop)
    }
}

/// Makes this module's `run`, which takes a request of the given type, a command.
macro_rules! command {
    ($name:literal, $request:ty, $about:literal, $more:expr) => {
        pub const COMMAND: $crate::cli::command::Command = $crate::cli::command::Command {
            name: $name,
            about: $about,
            more: $more,
            fields: <$request as cairnpack_core::request::Request>::fields,
            run: |values, host| {
                run(<$request as cairnpack_core::request::Request>::of(values)?, host)
            },
        };
    };
}
pub(super) use command;
