//! The outside programs that judge a module.
//!
//! Invariant: they are looked for where `scripts/environment.sh` looks, in the same order.

use crate::{Result, fail};
use compiler_core::{LayoutRules, Options, Target};
use std::env;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub(crate) const REMEDY: &str = "run `scripts/install-tools`";

/// The folder that `scripts/install-tools` fills.
pub(crate) fn prefix() -> PathBuf {
    let default = || env::home_dir().unwrap_or_default().join(".cache/include-hlsl-tools");
    env::var_os("INCLUDE_HLSL_TOOLS").map_or_else(default, PathBuf::from)
}

/// A command that runs one of the installed tools, such as `spirv-as`.
pub fn tool(name: &str) -> Command {
    let installed = prefix().join("bin").join(name);
    if installed.exists() { Command::new(installed) } else { Command::new(name) }
}

/// What a tool prints for a module on its standard input.
fn run(name: &str, arguments: &[&str], words: &[u32]) -> Result<String> {
    let mut command = tool(name);
    command.args(arguments).arg("-");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child =
        command.spawn().map_err(|cause| format!("cannot start {name} ({cause}): {REMEDY}"))?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let written = child.stdin.take().ok_or("no pipe to the tool")?.write_all(&bytes);
    let output = child.wait_with_output()?;
    if !output.status.success() {
        fail!("{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    written?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Has `spirv-val` check a module under the rules that `options` select.
pub fn validate(words: &[u32], options: &Options) -> Result<()> {
    let environment = match options.target {
        Target::Vulkan1_0 => "vulkan1.0",
        Target::Vulkan1_1 => "vulkan1.1",
        Target::Vulkan1_1Spirv1_4 => "vulkan1.1spv1.4",
        Target::Vulkan1_2 => "vulkan1.2",
        Target::Universal1_5 => "spv1.5",
        Target::Vulkan1_3 => "vulkan1.3",
        _ => "vulkan1.4",
    };
    let mut arguments = vec!["--target-env", environment];
    match options.layout_rules() {
        LayoutRules::Gl => {}
        LayoutRules::Relaxed => arguments.push("--relax-block-layout"),
        _ => arguments.push("--scalar-block-layout"),
    }
    run("spirv-val", &arguments, words).map(drop)
}

/// The text that `spirv-dis` gives for a module.
pub fn disassemble(words: &[u32]) -> Result<String> {
    run("spirv-dis", &["--no-color", "--no-indent"], words)
}
