//! STEP files, meshed by `cairnpack._step`.

use cairnpack::{Error, Result};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// The text of an OBJ file in millimetres.
pub fn mesh(step: &[u8]) -> Result<String> {
    Python::attach(|py| {
        let module = py.import("cairnpack._step");
        let meshed = module.and_then(|own| own.call_method1("mesh", (PyBytes::new(py, step),)));
        meshed.and_then(|text| text.extract()).map_err(|failure| {
            let part = |name| failure.value(py).getattr(name).ok()?.extract::<String>().ok();
            let cause = part("cause").unwrap_or_else(|| format!("it can't be meshed: {failure}"));
            Error::new(cause, part("remedy").unwrap_or("export the part as STL or 3MF".into()))
        })
    })
}
