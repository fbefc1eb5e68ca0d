//! The `hlslc` command.
//!
//! Invariant: the modules here only make the process cheaper. What it does is in the library.

#![cfg_attr(all(quick_start, not(test)), no_main)]

// Unoptimized, it would be slower than the system's.
#[cfg(any(test, not(debug_assertions)))]
mod allocator;

#[cfg(all(quick_start, not(test)))]
mod start;

#[cfg(any(test, not(quick_start)))]
fn main() -> std::process::ExitCode {
    hlslc::run(std::env::args_os().skip(1).collect()).into()
}
