//! Patterns: a cell of one or two parts that repeats across the floor, in layers that alternate.

mod cut;
mod lattice;
mod library;
mod recipe;
mod stacking;

pub use cut::Block;
pub use library::Library;
