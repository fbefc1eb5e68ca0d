//! The `hlslc` command.

fn main() -> std::process::ExitCode {
    hlslc::run(std::env::args_os().skip(1).collect())
}
