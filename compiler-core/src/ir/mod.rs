//! The ir module.
