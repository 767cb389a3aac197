//! From the triangles of a file to a closed solid, or to the space inside a bin.

mod caps;
mod cavity;
mod cracks;
mod doubling;
mod lining;
mod mend;

pub use cavity::{ContainerIs, cavity};
pub use mend::mend;
