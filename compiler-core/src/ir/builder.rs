//! Builds functions.
