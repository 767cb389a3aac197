//! Commands, run for Python in place of a terminal.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cairnpack::cli::{self, Host, Tone};
use cairnpack::{Error, Monitor, Result, SweepExecutor};
use pyo3::prelude::*;

use crate::error::exception;
use crate::layout::Layout;
use crate::sweep::Loan;
use crate::watch::{Watch, watched};

/// What a command had to say.
#[derive(Default)]
#[pyclass(frozen, module = "cairnpack._native")]
pub struct Reply {
    #[pyo3(get)]
    json: String,
    #[pyo3(get)]
    summary: String,
    #[pyo3(get)]
    notes: Vec<String>,
    #[pyo3(get)]
    warnings: Vec<String>,
    layout: Option<Layout>,
    picture: Option<cli::Picture>,
}

#[pymethods]
impl Reply {
    #[getter]
    fn layout(&self) -> Option<Layout> {
        self.layout.clone()
    }

    /// Writes the picture, if the result has one besides that of its layout.
    fn draw(&self, py: Python<'_>, path: PathBuf) -> PyResult<bool> {
        let Some(picture) = &self.picture else { return Ok(false) };
        py.detach(|| picture(&path)).map(|()| true).map_err(exception)
    }
}

struct Caller<'a> {
    watch: &'a Watch,
    layouts: Vec<(PathBuf, Layout)>,
    loan: Loan,
    reply: RefCell<Reply>,
}

impl Host for Caller<'_> {
    fn watch(&self, _: bool) -> Box<dyn Monitor + '_> {
        let watch = self.watch;
        Box::new(move |fraction| watch.report(fraction))
    }

    fn tell(&self, tone: Tone, message: &str) {
        let mut reply = self.reply.borrow_mut();
        match tone {
            Tone::Remark => {}
            Tone::Note => reply.notes.push(message.into()),
            Tone::Warning => reply.warnings.push(message.trim_start_matches("warning: ").into()),
        }
    }

    fn print(
        &self,
        _: bool,
        json: &dyn Fn() -> serde_json::Result<String>,
        summary: &dyn Fn() -> String,
    ) -> Result<()> {
        let json = json().map_err(|error| Error::new(error.to_string(), "report this as a bug"))?;
        let mut reply = self.reply.borrow_mut();
        (reply.json, reply.summary) = (json, summary());
        Ok(())
    }

    fn held(&self, name: &Path) -> Option<cairnpack::Layout> {
        self.layouts.iter().find(|own| own.0 == name).map(|own| own.1.to_owned_layout())
    }

    fn held_text(&self) -> Option<&str> {
        self.loan.text.as_deref()
    }

    fn executor(&self, scheduler: Option<&str>) -> Result<Option<Box<dyn SweepExecutor>>> {
        self.loan.executor(scheduler)
    }

    fn keeps(&self) -> bool {
        true
    }

    fn keep(&self, layout: Option<cairnpack::Layout>, picture: Option<cli::Picture>) {
        let mut reply = self.reply.borrow_mut();
        (reply.layout, reply.picture) = (layout.map(Layout::from), picture);
    }

    fn require_waiting(&self) -> Result<()> {
        match self.watch.is_abandoned() {
            true => Err(Error::new("it was interrupted", "call it again")),
            false => Ok(()),
        }
    }
}

/// Runs a command, for which `layouts` stand in for the files of those names.
#[pyfunction]
pub fn call(
    py: Python<'_>,
    arguments: Vec<OsString>,
    layouts: Vec<(PathBuf, Py<Layout>)>,
    progress: Option<Bound<'_, PyAny>>,
    loan: Option<Loan>,
) -> PyResult<Reply> {
    let layouts = layouts.into_iter().map(|(name, own)| (name, own.get().clone())).collect();
    let work = move |watch: &Watch| {
        let caller =
            Caller { watch, layouts, loan: loan.unwrap_or_default(), reply: RefCell::default() };
        cli::call(arguments, &caller).map(|()| caller.reply.take())
    };
    watched(py, progress.as_ref(), work)?.map_err(exception)
}

/// The long flags of each command, and whether they take a value.
#[pyfunction]
pub fn flags() -> Vec<(String, Vec<(String, bool)>)> {
    cli::flags()
}
