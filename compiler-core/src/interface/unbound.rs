//! The types that the host shares with a shader though no binding has them.
//!
//! Invariant: each has the layout of the access that reaches it, and is listed once.

use super::bindings::Binder;
use crate::diagnostic::Diagnostics;
use crate::hash::HashSet;
use crate::layout::Layout;
use crate::layout::rules::{Raw, Rule};
use crate::lower::externals::Externals;
use crate::sema::types::{ObjectKind, Struct, Type, TypeId, Types};
use std::sync::Arc;

/// No buffer is larger, and below it no size overflows.
const LARGEST: u64 = 1 << 27;

/// Whether a buffer could hold the type, which no declaration may have checked.
pub(super) fn has_layout(types: &Types, ty: TypeId) -> bool {
    let summary = types.summary(ty);
    let is_complete = types.as_struct(ty).is_none_or(|it| it.complete);
    is_complete && !summary.has_resources && summary.size < LARGEST && holds_only_data(types, ty)
}

fn holds_only_data(types: &Types, ty: TypeId) -> bool {
    match types.get(types.innermost(ty)) {
        Type::Object(object) => object.kind == ObjectKind::BufferPointer,
        Type::Struct(id) if types.structs[id.index()].summary.has_objects => {
            types.structs[id.index()].slots.iter().all(|&slot| holds_only_data(types, slot))
        }
        _ => true,
    }
}

impl<'a> Binder<'a, '_> {
    /// Requires: the bindings are described, so that the addresses and handles in them are known.
    pub(super) fn add_unbound(
        &mut self,
        layout: &Layout,
        externals: &Externals,
        diagnostics: &mut Diagnostics,
    ) {
        let mut loaded = HashSet::default();
        for ty in externals.raw_types.iter().map(|&ty| self.data.cx.program.types.innermost(ty)) {
            if let Some(definition) = self.plain_struct(ty).filter(|_| loaded.insert(ty)) {
                let described = self.data.raw_structure(ty, definition, self.raw(), self.rule());
                self.interface.raw_structs.push(described);
            }
        }
        self.add_exported(diagnostics);
        if self.data.cx.options.declarations_only {
            self.add_every_struct();
        }
        if self.data.cx.options.describes_functions {
            self.add_functions(layout, externals);
        }
        self.data.pointees.extend(externals.address_types.iter().rev());
        let (mut pointees, mut handles) = (HashSet::default(), HashSet::default());
        loop {
            if let Some(ty) = self.data.pointees.pop() {
                pointees.insert(ty).then(|| self.add_pointee(ty));
            } else if let Some(ty) = self.data.handles.pop() {
                handles.insert(ty).then(|| self.add_handle(ty, layout));
            } else {
                return;
            }
        }
    }

    fn rule(&self) -> Rule {
        Rule::of_storage_buffers(self.data.cx.options.layout_rules())
    }

    fn raw(&self) -> Raw {
        Raw::of(self.data.cx.options)
    }

    /// The definition of a struct that is no handle.
    fn plain_struct(&self, ty: TypeId) -> Option<&'a Struct> {
        self.data.cx.program.types.as_struct(ty).filter(|it| self.data.handled(it).is_none())
    }

    fn add_exported(&mut self, diagnostics: &mut Diagnostics) {
        let (types, raw, rule) = (&self.data.cx.program.types, self.raw(), self.rule());
        for name in &self.data.cx.options.exported_structs {
            let named = |ty| Some((ty, types.as_struct(ty).filter(|it| it.name == *name)?));
            let Some((ty, definition)) = (0..types.len()).map(TypeId::new).find_map(named) else {
                continue;
            };
            if definition.summary.has_resources {
                let text = format!("`{name}` holds a resource, so it has no layout to export");
                diagnostics.error(definition.span, text);
                continue;
            }
            self.interface.exported_structs.push(match self.data.is_described_raw(ty) {
                true => self.data.raw_structure(ty, definition, raw, rule),
                false => self.data.structure(ty, definition, rule),
            });
        }
    }

    /// Each struct that the user has named, in each layout that a shader could give it.
    fn add_every_struct(&mut self) {
        let (cx, raw, rule) = (self.data.cx, self.raw(), self.rule());
        let (types, uniform) =
            (&cx.program.types, Rule::of_uniform_buffers(cx.options.layout_rules()));
        for ty in (0..types.len()).map(TypeId::new).filter(|&ty| has_layout(types, ty)) {
            let is_wanted = |it: &&Struct| !it.name.is_empty() && it.summary.size > 0;
            let Some(definition) = self.plain_struct(ty).filter(is_wanted) else { continue };
            let Self { data, interface, .. } = self;
            interface.address_structs.push(data.structure(ty, definition, rule));
            interface.uniform_structs.push(data.structure(ty, definition, uniform));
            interface.raw_structs.push(data.raw_structure(ty, definition, raw, rule));
        }
    }

    fn add_pointee(&mut self, ty: TypeId) {
        let (cx, rule) = (self.data.cx, self.rule());
        let (types, innermost) = (&cx.program.types, cx.program.types.innermost(ty));
        if !has_layout(types, innermost) {
            return;
        }
        if let Some(definition) = self.plain_struct(innermost) {
            let described = self.data.structure(innermost, definition, rule);
            if !self.interface.address_structs.iter().any(|it| Arc::ptr_eq(it, &described)) {
                self.interface.address_structs.push(described);
            }
        }
        let described = self.data.data(ty, cx.options.matrix_order, rule);
        self.interface.pointees.push((types.name(ty), described));
    }
}
