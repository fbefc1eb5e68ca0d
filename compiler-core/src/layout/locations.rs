//! Numbers the inputs and outputs of one entry point.
//!
//! Invariant: no two varyings of one direction share a location or a semantic, and the numbers are
//! DXC's, so that stages from both compilers fit together.

use super::bindings::Slots;
use super::semantics::Point;
use super::signature::{Target, Varying};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ops::BuiltIn;
use crate::sema::Checked;
use crate::sema::tree::AttributeKind;
use crate::sema::types::{Shape, Type, TypeId, Types};
use crate::sort;
use crate::{MatrixOrder, Slot, Stage};

/// The locations that a value of type `ty` takes.
pub(super) fn count(types: &Types, ty: TypeId) -> u32 {
    match types.get(ty) {
        Type::Numeric(scalar, shape) => {
            let (rows, columns) = match shape {
                Shape::Matrix(rows, columns @ 2..) => (rows, columns),
                _ => (1, shape.count()),
            };
            u32::from(rows) * (scalar.stored().size() * u32::from(columns)).div_ceil(16)
        }
        Type::Array(element, length) => count(types, element).saturating_mul(length.unwrap_or(1)),
        Type::Struct(id) => {
            let slots = types.structs[id.index()].slots.iter();
            slots.map(|&slot| count(types, slot)).fold(0, u32::saturating_add)
        }
        _ => 1,
    }
}

pub(super) fn assign(
    cx: Checked,
    stage: Stage,
    varyings: &mut [Varying],
    diagnostics: &mut Diagnostics,
) {
    for is_output in [false, true] {
        let mut side: Vec<_> =
            varyings.iter_mut().filter(|it| it.point.is_output() == is_output).collect();
        report_duplicates(&side, diagnostics);
        report_overlaps(cx, &side, diagnostics);
        for builtin in [BuiltIn::ClipDistance, BuiltIn::CullDistance] {
            pack_distances(&cx.program.types, &mut side, builtin);
        }
        side.retain(|varying| matches!(varying.target, Target::Location(_)));
        // Control points and patch constants share the numbers, but not the order, of two stages.
        let between_tessellators = stage == if is_output { Stage::Hull } else { Stage::Domain };
        if cx.options.stage_io.alphabetical || between_tessellators {
            side.sort_by_cached_key(|varying| varying.semantic.spelling());
        }
        number(&cx.program.types, &mut side, diagnostics);
    }
}

fn direction(varying: &Varying) -> &'static str {
    if varying.point.is_output() { "output" } else { "input" }
}

fn report_duplicates(side: &[&mut Varying], diagnostics: &mut Diagnostics) {
    let key = |varying: &Varying| match varying.target {
        // Inputs can share a built-in.
        Target::Builtin(value) if varying.point.is_output() => format!(" {:?}", value.builtin),
        _ if varying.point.is_in(Point::SHARED) => varying.semantic.spelling() + " ",
        _ => varying.semantic.spelling(),
    };
    let mut keys: Vec<_> = side.iter().map(|varying| key(varying)).zip(0..).collect();
    keys.sort_unstable();
    for pair in keys.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let (first, second): (&Varying, &Varying) = (side[pair[0].1], side[pair[1].1]);
        let text =
            format!("the {} `{}` is declared twice", direction(second), second.semantic.spelling());
        diagnostics.report(
            Diagnostic::error(second.semantic.span, text).label(first.semantic.span, "first here"),
        );
    }
}

/// The indices of its semantic that a value takes in Direct3D: one for each register.
fn semantic_indices(cx: Checked, varying: &Varying) -> u32 {
    let types = &cx.program.types;
    let element = types.innermost(varying.ty);
    let registers = match element.as_numeric() {
        Some((_, Shape::Matrix(rows, _))) if varying.variable.order == MatrixOrder::RowMajor => {
            rows
        }
        Some((_, Shape::Matrix(_, columns))) => columns,
        _ => 1,
    };
    let elements = types.summary(varying.ty).leaves / types.summary(element).leaves.max(1);
    elements as u32 * u32::from(registers)
}

fn report_overlaps(cx: Checked, side: &[&mut Varying], diagnostics: &mut Diagnostics) {
    // The indices that a struct's semantic gives to its members are DXC's for SPIR-V.
    let is_own =
        |it: &Varying| it.variable.semantic().is_some_and(|own| own.span == it.semantic.span);
    let own = side.iter().filter(|it| !it.semantic.is_system_value() && is_own(it));
    let key = |it: &Varying| (it.semantic.name.to_ascii_uppercase(), it.point.description());
    let mut runs: Vec<_> = own.map(|it| (key(it), it.semantic.index, &**it)).collect();
    runs.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
    for pair in runs.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let (first, second, count) = (pair[0].2, pair[1].2, semantic_indices(cx, pair[0].2));
        let names = [first, second].map(|it| it.semantic.spelling());
        if pair[1].1 - pair[0].1 < count && names[0] != names[1] {
            let text = format!("the {} `{}` overlaps `{}`", direction(second), names[1], names[0]);
            let error = Diagnostic::error(second.semantic.span, text);
            let indices =
                if count == 1 { "the same index".to_owned() } else { format!("{count} indices") };
            diagnostics.report(error.label(first.semantic.span, format!("this takes {indices}")));
        }
    }
}

/// Puts all clip or all cull distances in one array, in the order of their semantics' indices.
fn pack_distances(types: &Types, side: &mut [&mut Varying], builtin: BuiltIn) {
    let is_wanted = |it: &Varying| matches!(it.target, Target::Distances { builtin: own, .. } if own == builtin);
    let mut runs: Vec<_> = side.iter_mut().filter(|varying| is_wanted(varying)).collect();
    sort::by_number(&mut runs, &|varying| varying.semantic.index.into());
    let length = |varying: &Varying| types.summary(varying.ty).leaves as u32;
    let (mut first, total) = (0, runs.iter().map(|varying| length(varying)).sum());
    for varying in runs {
        varying.target = Target::Distances { builtin, first, total };
        first += length(varying);
    }
}

fn attribute(varying: &Varying, kind: AttributeKind) -> Option<u32> {
    varying.variable.attribute(kind)?.int(0)
}

fn number(types: &Types, side: &mut [&mut Varying], diagnostics: &mut Diagnostics) {
    let explicit =
        side.iter().find(|it| attribute(it, AttributeKind::Location).is_some()).map(|it| it.span);
    let mut taken = Slots::default();
    let mut runs = Vec::with_capacity(side.len());
    for (position, varying) in side.iter_mut().enumerate() {
        let (length, index) = (count(types, varying.ty), blend_index(varying, diagnostics));
        let location = match (attribute(varying, AttributeKind::Location), explicit) {
            (Some(location), _) => location,
            (None, Some(other)) => {
                let text = format!(
                    "this {} needs a `vk::location`, because another has one",
                    direction(varying)
                );
                diagnostics.report(Diagnostic::error(varying.span, text).label(other, "this one"));
                continue;
            }
            (None, None) if varying.point == Point::PIXEL_OUT => varying.semantic.index,
            (None, None) => taken.take_free(Slot { set: 0, binding: 0 }, length).binding,
        };
        varying.target = Target::Location(location);
        runs.push((index, location, position, length));
    }
    runs.sort_unstable();
    for pair in runs.windows(2) {
        let ((index, start, first, length), (next_index, next_start, second, _)) =
            (pair[0], pair[1]);
        if index == next_index && next_start - start < length {
            let (first, second) = (&side[first.min(second)], &side[first.max(second)]);
            let text = format!(
                "`{}` and `{}` both have {} location {next_start}",
                first.semantic.spelling(),
                second.semantic.spelling(),
                direction(second)
            );
            diagnostics
                .report(Diagnostic::error(second.span, text).label(first.span, "the other one"));
        }
    }
}

/// Which source of dual-source blending an output is.
fn blend_index(varying: &Varying, diagnostics: &mut Diagnostics) -> u32 {
    let Some(index) = attribute(varying, AttributeKind::Index) else { return 0 };
    let fault = if varying.point != Point::PIXEL_OUT {
        "`vk::index` is only for the outputs of a pixel shader"
    } else if attribute(varying, AttributeKind::Location) != Some(0) {
        "dual-source blending needs `vk::location(0)`"
    } else if index > 1 {
        "`vk::index` must be 0 or 1"
    } else {
        return index;
    };
    diagnostics.error(varying.span, fault);
    index
}
