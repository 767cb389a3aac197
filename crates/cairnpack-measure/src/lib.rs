//! How dense and how ordered a layout is.
//!
//! This crate is internal and may change in any version; depend on `cairnpack` instead.
