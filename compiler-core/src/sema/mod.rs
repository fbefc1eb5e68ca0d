//! The sema module.
