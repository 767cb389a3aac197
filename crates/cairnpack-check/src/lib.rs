//! What is measured on a finished layout, from its true shapes and nothing that a solver kept.
//!
//! This crate is internal and may change in any version; depend on `cairnpack` instead.

mod body;
mod bulk;
mod check;
mod clip;
mod closed_mesh;
mod contact;
mod convex;
mod density;
mod depth;
mod edge_tree;
mod patch;
mod probe;
mod regions;
mod repeats;
mod surface;
mod walls;

pub use check::{CheckOptions, CheckReport, Problem, ProblemKind, check};
pub use density::{DISTURBED_LENGTHS, Densities, densities};
pub use probe::Probe;
