//! `cairnpack measure`.

use cairnpack::{Error, Result};

use crate::Outcome;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Result<Outcome> {
    Err(Error::new("`measure` is not built yet", "use `pour`"))
}
