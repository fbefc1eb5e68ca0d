//! The `hlslc` command. What it does is in the library.

#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    hlslc::run(std::env::args_os().skip(1).collect()).into()
}
