//! The vocabulary that cairnpack's generators and analysers share: shapes, containers, layouts,
//! units, seeds and progress.
//!
//! This crate is internal and may change in any version; depend on `cairnpack` instead.
//!
//! The `queries` feature adds what is measured on a finished layout: its `check` and densities.

mod box_tree;
pub mod drawing;
mod error;
mod layout;
pub mod mass;
pub mod mesh;
pub mod metrics;
pub mod polygon;
mod progress;
#[cfg(feature = "queries")]
pub mod queries;
pub mod random;
mod scale;
mod shape;
pub mod solids;
pub mod transform;
pub mod union_find;
mod units;
pub mod words;

pub use error::{Error, Result};
pub use layout::{Layout, Placement, Provenance, Rotation};
pub use progress::{Monitor, Unwatched};
pub use scale::Scale;
pub use shape::{Geometry, Shape, require_size};
pub use units::Unit;
