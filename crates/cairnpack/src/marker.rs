//! How a sweep's folder is known.

/// Says that a sweep wrote the tables and plots beside it, so that only a sweep may replace them.
pub const SWEEP_MARKER: &str = "cairnpack-sweep.json";
