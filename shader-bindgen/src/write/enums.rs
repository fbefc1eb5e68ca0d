//! Enums, as structs with a constant for each enumerator.
//!
//! Invariant: every value is valid, because a shader can write any.

use crate::error::Result;
use crate::names::type_name;
use crate::number::Number;
use crate::text::{doc_or, emit};
use crate::tree::Scope;
use crate::types::Definition;
use compiler_core::interface::Variant;

pub(super) fn write(
    definition: &Definition,
    name: &str,
    number: Number,
    variants: &[Variant],
) -> Result<String> {
    let mut code = String::from("\n");
    code += &doc_or(&definition.doc, &format!("The shader's enum `{}`.", definition.name));
    emit!(code, "#[repr(transparent)]\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]");
    emit!(code, "pub struct {name} {{\n/// The number, which need not be an enumerator's.");
    emit!(code, "pub value: {},\n}}\n::include_hlsl::__pod!({name});\n", number.plain());
    emit!(code, "impl {name} {{");
    let mut scope = Scope::default();
    for variant in variants {
        let constant = type_name(&variant.name);
        scope.claim(&constant, format!("the enumerator `{}.{}`", definition.name, variant.name))?;
        code += &doc_or(&variant.doc, &format!("The shader's `{}`.", variant.name));
        emit!(
            code,
            "pub const {constant}: Self = Self {{ value: {} }};",
            number.literal(variant.bits)
        );
    }
    Ok(code + "}\n")
}
