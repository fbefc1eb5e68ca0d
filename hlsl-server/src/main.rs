//! A language server for HLSL, over standard input and output.
//!
//! Invariant: it runs none of the workspace's code, writes no file, and ends only when its client does.

#![forbid(unsafe_code)]

// In dependency order: each module uses only those before it.

mod text;
mod uri;
mod words;

mod documents;
mod project;
mod workspace;

mod diagnostics;
mod features;

mod server;
mod transport;

use std::process::ExitCode;

fn main() -> ExitCode {
    match std::env::args_os().nth(1).as_deref().map(|it| it.to_string_lossy()).as_deref() {
        None | Some("--stdio") => {
            compiler_core::with_large_stack(&server::run).unwrap_or_else(|cause| {
                eprintln!("{cause}");
                ExitCode::FAILURE
            })
        }
        Some("--version") => {
            println!("hlsl-server {}", env!("CARGO_PKG_VERSION"));
            ExitCode::SUCCESS
        }
        Some(_) => {
            eprintln!(
                "usage: hlsl-server\nAn editor starts it, and speaks the Language Server Protocol over its standard input and output."
            );
            ExitCode::from(2)
        }
    }
}
