//! What is measured on a finished layout, from its true shapes and nothing that a solver kept.

mod body;
mod bulk;
mod check;
mod clip;
mod convex;
mod density;
mod depth;
mod edge_tree;
pub mod halton;
mod patch;
mod probe;
mod regions;
mod surface;
mod touch;
mod walls;

pub use body::{aabb, tree};
pub use check::{CheckOptions, CheckReport, Problem, ProblemKind, check};
pub use density::{DISTURBED_LENGTHS, Densities, densities};
pub use probe::Probe;
