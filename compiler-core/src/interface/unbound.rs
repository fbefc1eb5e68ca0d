//! The structs that the host shares with a shader though no binding has their type.
//!
//! Invariant: each has the layout of the access that reaches it, and is listed once.

use super::Interface;
use super::data::Describer;
use crate::diagnostic::Diagnostics;
use crate::hash::HashSet;
use crate::layout::rules::{Raw, Rule};
use crate::lower::externals::Externals;
use crate::sema::types::{Type, TypeId};

/// Requires: the bindings are described, so that the addresses in them are known.
pub(super) fn describe(
    data: &mut Describer,
    externals: &Externals,
    interface: &mut Interface,
    diagnostics: &mut Diagnostics,
) {
    let (types, options) = (&data.cx.program.types, data.cx.options);
    let (raw, rule) = (Raw::of(options), Rule::of_storage_buffers(options.layout_rules()));
    let mut loaded = HashSet::default();
    for ty in externals.raw_types.iter().map(|&ty| types.innermost(ty)) {
        if let Some(definition) = types.as_struct(ty).filter(|_| loaded.insert(ty)) {
            interface.raw_structs.push(data.raw_structure(ty, definition, raw, rule));
        }
    }
    for name in &options.exported_structs {
        let is_wanted = |&ty: &TypeId| matches!(types.get(ty), Type::Struct(id) if types.structs[id.index()].name == *name);
        let Some(ty) = (0..types.len()).map(TypeId::new).find(is_wanted) else { continue };
        let Some(definition) = types.as_struct(ty) else { continue };
        if definition.summary.has_resources {
            let text = format!("`{name}` holds a resource, so it has no layout to export");
            diagnostics.error(definition.span, text);
        } else if data.is_described_raw(ty) {
            interface.exported_structs.push(data.raw_structure(ty, definition, raw, rule));
        } else {
            interface.exported_structs.push(data.structure(ty, definition, rule));
        }
    }
    data.pointees.extend(externals.address_types.iter().rev());
    let mut seen = HashSet::default();
    while let Some(ty) = data.pointees.pop().map(|ty| types.innermost(ty)) {
        if let Some(definition) = types.as_struct(ty).filter(|it| !it.summary.has_resources)
            && seen.insert(ty)
        {
            interface.address_structs.push(data.structure(ty, definition, rule));
        }
    }
}
