//! Exact deposition, through the library.
