//! Drives the real binary as an editor does.
//!
//! In a test's text, `‸` marks the position that is asked about.

mod client;

mod completion;
mod diagnostics;
mod names;
mod neovim;
mod options;
mod rename;
mod robustness;
mod views;
