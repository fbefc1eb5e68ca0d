//! The lower module.
