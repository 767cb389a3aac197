//! `cairnpack sweep`.
