//! The compiled part of the Python package. Only `python/cairnpack` calls it.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cairnpack::cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(run_command, module)?)
}
