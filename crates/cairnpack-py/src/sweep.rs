//! The bridge from a sweep to its executor, and the work that this is given.

use cairnpack::{Error, Result, SweepExecutor, SweepWorker};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::error::exception;

/// A `Dispatcher` of `cairnpack._executor`.
struct Dispatcher(Py<PyAny>);

impl Dispatcher {
    fn call(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) -> Result<()> {
        attached(|py| self.0.call_method1(py, method, arguments).map(drop))
    }
}

impl SweepExecutor for Dispatcher {
    fn begin(&mut self, messages: Vec<String>) -> Result<()> {
        self.call("begin", (messages,))
    }

    fn submit(&mut self, ticket: u64, seed: u64) -> Result<()> {
        self.call("submit", (ticket, seed))
    }

    fn receive(&mut self, waits: bool) -> Result<Option<(u64, Result<String>)>> {
        attached(|py| {
            let received = self.0.bind(py).call_method1("receive", (waits,))?;
            let received: Option<(u64, Bound<'_, PyAny>)> = received.extract()?;
            let text = |answer: Bound<'_, PyAny>| answer.extract().map_err(|_| error(&answer));
            Ok(received.map(|(ticket, answer)| (ticket, text(answer))))
        })
    }
}

impl Drop for Dispatcher {
    fn drop(&mut self) {
        // The finished runs are saved, so tasks that can't be withdrawn only waste time.
        let _ = self.call("close", ());
    }
}

fn attached<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
    Python::attach(|py| call(py).map_err(|raised| error(raised.value(py).as_any())))
}

/// What an exception says.
fn error(raised: &Bound<'_, PyAny>) -> Error {
    let part = |name| raised.getattr(name).and_then(|text| text.extract::<String>()).ok();
    let (Some(cause), Some(remedy)) = (part("cause"), part("remedy")) else {
        let cause = format!("the executor failed with {raised:?}");
        return Error::new(cause, "see to it, and sweep again to go on");
    };
    Error::new(cause, remedy)
}

pub fn connect(address: &str) -> Result<Box<dyn SweepExecutor>> {
    attached(|py| {
        let dispatcher = py.import("cairnpack._dask")?.call_method1("connect", (address,))?;
        Ok(Box::new(Dispatcher(dispatcher.unbind())) as Box<dyn SweepExecutor>)
    })
}

/// The caller's dispatcher, or else one for the scheduler.
pub fn executor(
    dispatcher: Option<&Py<PyAny>>,
    scheduler: Option<&str>,
) -> Result<Option<Box<dyn SweepExecutor>>> {
    match dispatcher {
        Some(own) => Ok(Some(Box::new(Dispatcher(Python::attach(|py| own.clone_ref(py)))))),
        None => scheduler.map(connect).transpose(),
    }
}

/// One combination, prepared on a worker.
#[pyclass(frozen, module = "cairnpack._native")]
pub struct Combination(SweepWorker);

#[pymethods]
impl Combination {
    #[new]
    fn new(messages: Vec<String>) -> PyResult<Self> {
        SweepWorker::new(messages).map(Self).map_err(exception)
    }

    /// The answer for one seed; `None` if `is_wanted()` turns false first.
    fn run(&self, py: Python<'_>, seed: u64, is_wanted: Py<PyAny>) -> PyResult<Option<String>> {
        let mut raised = None;
        let ask = |py: Python<'_>| {
            py.check_signals()?;
            is_wanted.call0(py)?.is_truthy(py)
        };
        let goes_on = || Python::attach(ask).map_err(|error| raised = Some(error)) == Ok(true);
        let answer = py.detach(|| self.0.run(seed, goes_on));
        raised.map_or_else(|| answer.map_err(exception), Err)
    }
}
