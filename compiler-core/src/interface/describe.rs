//! Puts the [`Interface`] of a module together.
//!
//! Invariant: all but capabilities, extensions and the device, which follow from the words, is filled in.

use super::bindings::Binder;
use super::data::Describer;
use super::usage::Usage;
use super::{Constant, EntryPoint, Interface, SpecConstant, StageVariable};
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::{self, Module};
use crate::layout::{Content, Layout};
use crate::lower::externals::{EntryRecord, Externals};
use crate::sema::Checked;
use crate::sema::tree::{Expr, ExprKind, Function, Global, GlobalKind, Modifiers};
use crate::sema::types::{EnumId, ObjectKind};
use crate::source::Span;
use crate::symbol::Symbol;
use crate::{Stage, sort};

/// Describes `module`, after its passes and once its bindings are final.
pub(crate) fn describe(
    cx: Checked,
    layout: &Layout,
    externals: &Externals,
    module: &Module,
    usage: &Usage,
    sites: super::Sites,
    diagnostics: &mut Diagnostics,
) -> Result<Interface> {
    let mut data = Describer::new(cx, module.memories.clone(), externals.extents.clone());
    let mut interface = Interface::default();

    let mut binder = Binder { data: &mut data, module, usage, interface: &mut interface };
    for (resource, &global) in layout.resources.iter().zip(&externals.globals) {
        binder.add(resource, global, false);
    }
    for (_, view, global) in &externals.heaps {
        match view.content {
            // It has no binding, but the host needs the types in it.
            Content::Object(ty, _) if module.globals[global.index()].in_native_heap => {
                binder.data.handles.push(ty)
            }
            _ => binder.add(view, Some(*global), true),
        }
    }
    binder.add_unbound(layout, externals, diagnostics);
    sort::by_number(&mut interface.bindings, &|it| sort::pair(it.set, it.binding));

    for (entry, record) in module.entry_points.iter().zip(&externals.entries) {
        interface.entry_points.push(entry_point(&mut data, usage, module, entry, record));
    }
    interface.spec_constants = spec_constants(cx, layout);
    interface.constants =
        cx.program.globals.iter().filter_map(|global| constant(&mut data, global)).collect();
    interface.enums = (0..cx.program.types.enums.len())
        .map(|index| data.enumeration(EnumId::new(index)))
        .collect();
    interface.macros =
        cx.program.macros.iter().filter_map(|it| macro_value(&mut data, it)).collect();
    super::checks::describe(cx.options, module, sites, &mut interface, diagnostics);
    diagnostics.check().map(|()| interface)
}

fn entry_point(
    data: &mut Describer,
    usage: &Usage,
    module: &ir::Module,
    entry: &ir::EntryPoint,
    record: &EntryRecord,
) -> EntryPoint {
    let cx = data.cx;
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for located in &record.located {
        let name = cx.symbols.text(located.name).to_owned();
        let variable = StageVariable {
            doc: if name.is_empty() { String::new() } else { cx.sources.comment(located.span) },
            name,
            parent: located.parent.map(|parent| cx.program.types.name(parent)),
            declared_at: cx.sources.location(located.span),
            parent_declared_at: located
                .parent
                .and_then(|parent| cx.sources.location(cx.program.types.as_struct(parent)?.span)),
            semantic: located.semantic.clone(),
            location: located.location,
            blend_index: module.globals[located.globals.clone()]
                .iter()
                .find_map(ir::Global::blend_index)
                .unwrap_or(0),
            ty: data.packed(located.ty),
            used: usage.uses[located.globals.clone()].iter().any(|it| it.used),
        };
        if located.is_output { &mut outputs } else { &mut inputs }.push(variable);
    }
    let function = &cx.program.functions[record.function.index()];
    let doc = cx.sources.comment(function.span);
    EntryPoint {
        name: entry.name.clone(),
        stage: entry.stage,
        workgroup_size: module.workgroup_size(entry),
        wave_size: crate::layout::wave_size::declared(function),
        patch_size: patch_size(cx, function).filter(|_| entry.stage == Stage::Hull),
        early_depth_test: entry.modes.iter().any(|mode| mode.allows_early_depth_test()),
        inputs,
        outputs,
        declared_at: cx.sources.location(function.result.span),
        doc,
    }
}

fn patch_size(cx: Checked, function: &Function) -> Option<u32> {
    let mut objects =
        function.parameters().iter().filter_map(|it| cx.program.types.as_object(it.variable.ty));
    objects.find(|object| object.kind == ObjectKind::InputPatch).map(|patch| patch.count)
}

fn macro_value(
    data: &mut Describer,
    (name, span, value): &(Symbol, Span, Expr),
) -> Option<Constant> {
    Some(Constant {
        name: data.cx.symbols.text(*name).to_owned(),
        ty: data.packed(value.ty),
        scalars: scalars(value)?,
        declared_at: data.cx.sources.location(*span),
        doc: data.cx.sources.comment(*span),
    })
}

fn spec_constants(cx: Checked, layout: &Layout) -> Vec<SpecConstant> {
    let constants = layout.spec_constants.iter().map(|constant| SpecConstant {
        name: constant.name.clone(),
        id: constant.id,
        scalar: constant.scalar,
        default: constant.default,
        declared_at: cx.sources.location(constant.span),
        doc: cx.sources.comment(constant.span),
    });
    let mut constants: Vec<_> = constants.collect();
    sort::by_number(&mut constants, &|constant| constant.id.into());
    constants
}

fn constant(data: &mut Describer, global: &Global) -> Option<Constant> {
    let (cx, variable) = (data.cx, &global.variable);
    if global.kind != GlobalKind::Static || !variable.modifiers.has(Modifiers::CONST) {
        return None;
    }
    cx.program.types.arithmetic(cx.program.types.innermost(variable.ty))?;
    let scalars = scalars(global.initializer.as_ref()?)?;
    Some(Constant {
        name: format!("{}{}", global.prefix, cx.symbols.text(variable.name)),
        ty: data.packed(variable.ty),
        scalars,
        declared_at: cx.sources.location(variable.span),
        doc: cx.sources.comment(variable.span),
    })
}

/// The value of a constant expression, in the order of an initializer list.
pub(super) fn scalars(value: &Expr) -> Option<Vec<u64>> {
    match &value.kind {
        ExprKind::Scalar(bits) => Some(vec![*bits]),
        ExprKind::Constant(scalars) => Some(scalars.to_vec()),
        _ => None,
    }
}
