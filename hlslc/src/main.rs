//! The `hlslc` command.

// Unoptimized, it would be slower than the system's.
#[cfg(any(test, not(debug_assertions)))]
mod allocator;

fn main() -> std::process::ExitCode {
    hlslc::run(std::env::args_os().skip(1).collect())
}
