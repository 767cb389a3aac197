//! The sizes and numbers of things that can be computed with.

use crate::{Error, Result};

/// Beyond these sizes, the powers that volume and inertia need would leave the range of `f64`.
const SIZE_RANGE: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// The most triangles, or vertices, that a file's mesh may have.
const MAX_ELEMENTS: usize = 10_000_000;

/// Refuses a size that is zero, negative, not a number, or too extreme to compute with.
pub fn require_size(what: &str, value: f64) -> Result<()> {
    if SIZE_RANGE.contains(&value) {
        Ok(())
    } else if value > 0.0 && value.is_finite() {
        let remedy = "choose a unit in which it lies between 1e-30 and 1e30";
        Err(Error::new(format!("the {what} {value:e} is out of range"), remedy))
    } else {
        Err(Error::new(format!("the {what} is {value}"), "give a positive, finite number"))
    }
}

/// Refuses too many triangles or vertices.
pub fn require_few(count: usize, what: &str) -> Result<()> {
    if count <= MAX_ELEMENTS {
        return Ok(());
    }
    let cause = format!("it has more than the limit of {MAX_ELEMENTS} {what}");
    Err(Error::beyond_limit(cause, "export the part with a coarser mesh"))
}
