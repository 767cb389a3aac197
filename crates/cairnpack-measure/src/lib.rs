//! How dense and how ordered a layout is.
//!
//! This crate is internal and may change in any version; depend on `cairnpack` instead.

mod bonds;
mod contacts;
mod correlation;
mod direction;
mod edges;
mod entropy;
mod grid;
mod histogram;
mod hull;
mod job;
mod options;
mod orientation;
mod pairs;
mod pool;
mod profiles;
mod report;
mod sample;
mod symmetry;
mod window;
mod work;

pub use job::measure;
pub use options::MeasureOptions;
pub use pool::admit;
pub use report::{
    BondOrder, Contacts, Correlation, Entropy, MeasureReport, ObservationWindow, Orientations,
    Profile, Voidage,
};
