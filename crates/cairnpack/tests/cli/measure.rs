//! `cairnpack measure`.
