//! What is measured on a finished layout, from its true shapes and nothing that a solver kept.

mod body;
mod check;
mod clip;
mod convex;
mod density;
mod depth;
mod patch;
mod regions;
mod surface;
mod walls;

pub use check::{CheckOptions, CheckReport, Problem, ProblemKind, check};
pub use density::{Densities, densities};
