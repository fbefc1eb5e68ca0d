//! Links a release build of `hlslc` statically on Linux, where that works. Loading and relocating
//! shared libraries takes a quarter of the time of an average shader.
//!
//! Cargo cannot set `crt-static` for one program, so stand-ins for the shared libraries send the
//! linker to the static ones. `HLSLC_DYNAMIC=1` turns this off.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// The targets for `src/start.rs`, which needs `makecontext`.
const HAVE_CONTEXTS: [&str; 2] = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"];
const LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const STAND_IN: &str = "GROUP(-l:libm.a -l:libc.a -l:libgcc_eh.a -l:libgcc.a)";
/// Starts a thread and unwinds, which is what static linking can break.
const PROBE: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=HLSLC_DYNAMIC");
    println!("cargo::rustc-check-cfg=cfg(quick_start)");
    if HAVE_CONTEXTS.contains(&setting("TARGET").as_str()) {
        println!("cargo::rustc-cfg=quick_start");
    }
    let is_wanted = setting("PROFILE") == "release"
        && setting("TARGET") == setting("HOST")
        && setting("TARGET").ends_with("linux-gnu")
        && setting("HLSLC_DYNAMIC").is_empty();
    if !is_wanted {
        return Ok(());
    }
    let folder = setting("OUT_DIR");
    for library in LIBRARIES {
        fs::write(format!("{folder}/lib{library}.so"), STAND_IN)?;
    }
    let arguments = ["-static".into(), "-no-pie".into(), format!("-L{folder}")];
    if makes_a_working_program(&arguments, Path::new(&folder)).unwrap_or(false) {
        for argument in arguments {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}

fn makes_a_working_program(arguments: &[String], folder: &Path) -> io::Result<bool> {
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, PROBE)?;
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(source).arg("-o").arg(&program);
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1F'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    Ok(rustc.output()?.status.success() && Command::new(program).output()?.status.success())
}
