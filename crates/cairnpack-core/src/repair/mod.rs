//! From the triangles of a file to closed solids, or to the space inside a bin.

mod bodies;
mod boolean;
mod caps;
mod cavity;
mod cracks;
mod doubling;
mod lining;
mod mend;
mod seams;
mod shells;

pub use bodies::bodies;
pub use cavity::cavity;
pub use mend::{cut, mend};
