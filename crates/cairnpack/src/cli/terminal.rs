//! The host of the `cairnpack` command: standard output, standard error and Ctrl-C.

use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use crate::cli::host::{Host, Tone};
use crate::cli::output::printable;
use crate::cli::watch::Watch;
use crate::{Error, Monitor, Result, SweepExecutor};

/// Connects to the Dask scheduler at an address.
type Connect = fn(&str) -> Result<Box<dyn SweepExecutor>>;

static DASK: OnceLock<Connect> = OnceLock::new();

/// Makes `--scheduler` work, which takes a Python interpreter.
pub fn lend_dask(connect: Connect) {
    DASK.get_or_init(|| connect);
}

pub struct Terminal;

impl Host for Terminal {
    fn watch(&self, quiet: bool) -> Box<dyn Monitor + '_> {
        Box::new(Watch::start(quiet))
    }

    fn tell(&self, tone: Tone, message: &str) {
        tell(&format!("{}{message}", if tone == Tone::Note { "note: " } else { "" }));
    }

    fn print(
        &self,
        as_json: bool,
        json: &dyn Fn() -> serde_json::Result<String>,
        summary: &dyn Fn() -> String,
    ) -> Result<()> {
        write_out(if as_json { json().map(|json| json + "\n") } else { Ok(summary()) })
    }

    fn executor(&self, scheduler: Option<&str>) -> Result<Option<Box<dyn SweepExecutor>>> {
        let Some(address) = scheduler else { return Ok(None) };
        let cause = "--scheduler needs Dask, which only the Python package's command can use";
        let remedy = "install that with `pip install \"cairnpack[dask]\"`, and run `python -m cairnpack sweep`";
        DASK.get().ok_or_else(|| Error::new(cause, remedy))?(address).map(Some)
    }
}

/// Writes on standard output. A reader that has gone away is no error.
fn write_out(text: serde_json::Result<String>) -> Result<()> {
    match text.map_err(Into::into).and_then(|text| std::io::stdout().write_all(text.as_bytes())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(
            format!("the result can't be printed: {error}"),
            "check where the output goes",
        )),
        _ => Ok(()),
    }
}

/// Writes a line on standard error. If that fails, there is nowhere left to say so.
pub fn tell(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}
