//! Reads finished SPIR-V, from this compiler or any other.
//!
//! Invariant: any words give an answer or an [`InvalidModule`], in time linear in their number.

mod binary;
mod declarations;
mod disassemble;
mod entry_points;
mod json;
mod resources;
mod types;
mod usage;

use crate::Interface;
pub use disassemble::disassemble;
pub use json::reflection_json;

/// Why some bytes or words cannot be read as a shader module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidModule(String);

impl std::fmt::Display for InvalidModule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InvalidModule {}

type Result<T> = std::result::Result<T, InvalidModule>;

fn damaged(what: impl std::fmt::Display) -> InvalidModule {
    InvalidModule(format!("the SPIR-V module is damaged: {what}"))
}

fn unsupported(what: impl std::fmt::Display) -> InvalidModule {
    InvalidModule(format!("the SPIR-V module cannot be reflected: {what}"))
}

/// The words of a `.spv` file, which may have either byte order.
///
/// ```
/// let error = compiler_core::spirv_words(b"float4 main()").unwrap_err();
/// assert!(error.to_string().starts_with("this is not a SPIR-V module"));
/// ```
pub fn spirv_words(bytes: &[u8]) -> Result<Vec<u32>> {
    let word = match bytes.first_chunk() {
        Some(&first) if u32::from_le_bytes(first) == spirv::MAGIC_NUMBER => u32::from_le_bytes,
        Some(&first) if u32::from_be_bytes(first) == spirv::MAGIC_NUMBER => u32::from_be_bytes,
        _ => return Err(binary::not_spirv()),
    };
    let (words, []) = bytes.as_chunks() else {
        return Err(damaged(format_args!("its size, {} bytes, is no multiple of 4", bytes.len())));
    };
    Ok(words.iter().copied().map(word).collect())
}

/// The interface of a module from any compiler.
///
/// SPIR-V keeps less than the source said: there are no comments, constants or enums, a `bool` in a
/// buffer is a `uint`, and what has no name in the module is named after its number.
pub fn reflect(words: &[u32]) -> Result<Interface> {
    let binary = binary::Binary::parse(words)?;
    let module = declarations::Declarations::new(&binary)?;
    let usage = usage::Usage::new(&binary);
    let mut types = types::Types::new(&module);
    let mut interface = Interface {
        entry_points: entry_points::entry_points(&module, &usage, &mut types)?,
        spec_constants: resources::spec_constants(&module)?,
        capabilities: module.capabilities.clone(),
        extensions: module.extensions.clone(),
        ..Interface::default()
    };
    resources::add_resources(&module, &usage, &mut types, &mut interface)?;
    interface.device = crate::device::needs(words, &interface);
    Ok(interface)
}
