//! Pictures, plots and the viewer, each as the bytes of a file. Nothing here needs a GPU.
//!
//! This crate is internal and may change in any version; depend on `cairnpack` instead.

mod image;
pub mod picture;
pub mod plot;
pub mod viewer;
