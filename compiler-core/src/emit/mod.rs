//! The emit module.
