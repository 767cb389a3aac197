//! Studies: every combination of some settings.
