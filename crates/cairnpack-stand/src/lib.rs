//! Standing: whether a stack of blocks stays up.
//!
//! This crate is internal and may change in any version; depend on `cairnpack` instead.

mod contacts;
mod friction;
mod job;
mod judge;
mod options;
mod patch;
mod report;
mod structure;
mod tower;
mod upright;

pub use job::stand;
pub use options::{StandOptions, TiltAxis};
pub use report::{Force, Motion, SequenceFailure, StandBlock, StandContact, StandReport, Verdict};
pub use tower::Tower;
