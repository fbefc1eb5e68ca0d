//! The preprocess module.
