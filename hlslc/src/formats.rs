//! The forms in which results are written.
//!
//! Invariant: a name or a path is written only with its format's escapes.

use compiler_core::{DiskFiles, Message, Module};
use include_hlsl_bindgen::{Bindings, Code, Options, Program, spirv_bytes};
use std::fmt::Write;
use std::path::{Path, PathBuf};

pub(crate) fn bytes(module: &Module) -> Vec<u8> {
    match &module.wgsl {
        Some(wgsl) => wgsl.text.clone().into_bytes(),
        None => spirv_bytes(&module.words),
    }
}

/// DXC's array of bytes, but aligned so that Vulkan can take it as words.
pub(crate) fn c_header(variable: &str, module: &Module) -> String {
    let mut text = format!(
        "#if defined(_MSC_VER)\n__declspec(align(4))\n\
         #elif defined(__GNUC__)\n__attribute__((aligned(4)))\n#endif\n\
         const unsigned char {variable}[] = {{\n"
    );
    for row in bytes(module).chunks(12) {
        text.push(' ');
        for byte in row {
            _ = write!(text, " 0x{byte:02x},");
        }
        text.push('\n');
    }
    text + "};\n"
}

/// The module that `include_hlsl!` would make, named after the input.
pub(crate) fn rust(
    input: &Path,
    options: &Options,
    modules: &[Module],
) -> Result<String, Vec<Message>> {
    let name = input.file_stem().unwrap_or_default().to_string_lossy();
    let mut program = Program::new(&[&name], options);
    for module in modules {
        program.add(&module.interface, Code::of(module));
    }
    let generated = Bindings::new().program(program).print().map(|it| it.rust);
    generated.map_err(|errors| errors.into_iter().map(|error| error.quoting(&DiskFiles)).collect())
}

/// A rule that Make, Ninja and CMake read.
pub(crate) fn depfile(target: &Path, files: &[PathBuf]) -> Result<String, String> {
    let mut text = make_word(target)? + ":";
    // Make would take the rule for a pattern.
    if text.contains('%') {
        return Err(format!("a dependency file cannot have the target `{}`", target.display()));
    }
    for file in files {
        _ = write!(text, " \\\n  {}", make_word(file)?);
    }
    Ok(text + "\n")
}

fn make_word(path: &Path) -> Result<String, String> {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // Make would run what follows a `;`, and no escape for these is understood by every reader.
    if path.to_str().is_none() || text.contains(|c: char| c.is_control() || ";|=\\".contains(c)) {
        return Err(format!("a dependency file cannot name `{}`", text.escape_debug()));
    }
    let mut word = String::new();
    for (index, character) in text.char_indices() {
        match character {
            ':' if cfg!(windows) && index == 1 => {}
            ' ' | '#' | ':' => word.push('\\'),
            '$' => word.push('$'),
            _ => {}
        }
        word.push(character);
    }
    Ok(word)
}

/// What DXC prints of the files after the first, which build tools read.
pub(crate) fn include_list(read: &[std::path::PathBuf]) -> String {
    let line = |(index, path): (usize, &std::path::PathBuf)| {
        format!("; Opening file [{}], stack top [{index}]\n", path.display())
    };
    read.iter().skip(1).enumerate().map(line).collect()
}
