//! The module of a descriptor set.
//!
//! Invariant: `BINDINGS` and the fields of `Resources` are in the order of the binding numbers.

use super::{Writer, re_export, stages};
use crate::api;
use crate::error::Result;
use crate::input::Program;
use crate::model::{Descriptor, Set};
use crate::names::{camel_name, type_name};
use crate::text::{doc_comment, emit};
use crate::tree::{Module, child_path, relative_path};
use crate::types::Speller;
use compiler_core::interface::{BindingKind, Count};

impl Writer<'_> {
    pub(super) fn set(&mut self, set: &Set, program: &Program) -> Result<()> {
        let name = set.module();
        let owner = format!("descriptor set {}", set.number);
        let home = set.header.as_deref().unwrap_or(&program.path);
        if home != program.path {
            let module = self.root.at(&program.path);
            module.types.claim(&name, owner.clone())?;
            re_export(&mut module.code, &relative_path(&program.path, home, &name), &name);
        }
        if set.is_written {
            return Ok(());
        }
        let path = child_path(home, &name);
        let speller = self.speller(home, &path);
        let module = self.root.claim_module(&path, owner)?;
        module.types.check_free(&["Resources", "DescriptorTable"])?;
        module.values.check_free(Set::RESERVED)?;
        module.doc = doc_comment(&format!("Descriptor set {}.", set.number));
        emit!(module.code, "/// The set's number.\npub const SET: u32 = {};", set.number);
        for descriptor in &set.descriptors {
            binding(module, descriptor, speller)?;
        }
        let all: Vec<_> =
            set.descriptors.iter().map(|descriptor| descriptor.constant.as_str()).collect();
        emit!(module.code, "\n/// Every binding that the shader declares in this set.");
        emit!(
            module.code,
            "pub const BINDINGS: &[::include_hlsl::Binding] = &[{}];\n",
            all.join(", ")
        );
        module.code += &match program.options.api {
            Some(api) => api::helpers(api).set(set, speller)?,
            None => generic_resources(set),
        };
        Ok(())
    }
}

fn binding(module: &mut Module, descriptor: &Descriptor, speller: Speller) -> Result<()> {
    let Descriptor { binding, constant, min_size, .. } = descriptor;
    let owner = format!("`{}` at binding {}", binding.name, binding.binding);
    module.values.claim(constant, owner.clone())?;
    let count = match (binding.count, descriptor.capacity) {
        (Count::One, _) => "One".into(),
        (Count::Array(length), _) => format!("Array({length})"),
        (Count::Unbounded, capacity) => format!("Unbounded({})", option(capacity)),
    };
    let format = descriptor.image().and_then(|image| image.format.as_ref());
    let format = option(format.map(|format| format!("{:?}", format.to_ascii_lowercase())));
    let code = &mut module.code;
    emit!(
        code,
        "\n{}pub const {constant}: ::include_hlsl::Binding = ::include_hlsl::Binding::new(",
        descriptor.doc()
    );
    emit!(
        code,
        "{:?},\n{},\n::include_hlsl::BindingKind::{},",
        binding.name,
        binding.binding,
        descriptor.kind()
    );
    emit!(
        code,
        "::include_hlsl::Count::{count},\n{},\n{min_size},\n{format},\n);",
        stages(&descriptor.stages)
    );

    let is_structured = matches!(&binding.kind, BindingKind::StorageBuffer(buffer) if !buffer.raw);
    if let Some(content) =
        descriptor.content.as_ref().filter(|content| content.is_array && is_structured)
    {
        let alias = type_name(&format!("{}Element", camel_name(&descriptor.field)));
        module.types.claim(&alias, format!("the element of {owner}"))?;
        let doc =
            doc_comment(&format!("An element of `{}`, whose size is the stride.", binding.name));
        emit!(module.code, "\n{doc}pub type {alias} = {};", speller.stored(&content.ty));
    }
    Ok(())
}

fn option(value: Option<impl std::fmt::Display>) -> String {
    match value {
        Some(value) => format!("::core::option::Option::Some({value})"),
        None => "::core::option::Option::None".into(),
    }
}

/// `Resources` for an engine with its own type of resource.
fn generic_resources(set: &Set) -> String {
    let mut code = String::from(api::RESOURCES_DOC);
    emit!(code, "#[derive(Clone, Copy, Debug)]\npub struct Resources<R> {{");
    let mut pairs = String::new();
    for descriptor @ Descriptor { field, constant, .. } in &set.descriptors {
        emit!(code, "{}pub {field}: R,", descriptor.doc());
        emit!(pairs, "({constant}, self.{field}),");
    }
    emit!(
        code,
        "}}\n\nimpl<R> Resources<R> {{\n/// Each resource with its binding.\n#[inline]\n#[must_use]"
    );
    let count = set.descriptors.len();
    emit!(
        code,
        "pub fn into_array(self) -> [(::include_hlsl::Binding, R); {count}] {{\n[\n{pairs}]\n}}\n}}"
    );
    code
}
