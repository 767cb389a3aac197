//! Nesting: copies of an outline on the shortest strip.
//!
//! This crate is internal and may change in any version; depend on `cairnpack` instead.
//!
//! Parts may overlap at a cost, a pressure shortens the strip, and the sum is minimised over every
//! position and angle (`engine`). The `search` tries many starts and changes, first of cells that
//! repeat along the strip and then of whole strips. Inside, a part has an area of 1 and its centre
//! of mass at the origin, and the strip is without its margins.

mod arrangement;
mod engine;
mod job;
mod options;
mod part;
mod problem;
mod search;

pub use job::{NestReport, nest};
pub use options::{Effort, NestOptions, Rotations};
