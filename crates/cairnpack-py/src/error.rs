//! Bad input, as Python's exception.

use pyo3::prelude::*;

/// The `cairnpack.InputError` that says the same.
pub fn exception(error: cairnpack::Error) -> PyErr {
    Python::attach(|py| {
        let parts = (error.cause(), error.remedy(), error.file(), error.place());
        let made = py.import("cairnpack._errors").and_then(|m| m.call_method1("InputError", parts));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}
