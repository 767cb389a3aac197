//! Stowing.
