//! How dense and how ordered layouts are.
