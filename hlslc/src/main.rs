//! The `hlslc` command.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

fn main() -> std::process::ExitCode {
    hlslc::run(std::env::args_os().skip(1).collect())
}
