//! Lays out the contents of buffers, and checks the offsets that the source gives.
//!
//! Invariant: in a buffer that passes, no two members overlap and each is aligned to its scalars.

use super::rules::{Extent, Packer, Part, Rule, fixed_offset, slot_variables};
use crate::MatrixOrder;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::ir::memory::Memory;

use crate::sema::Checked;
use crate::sema::tree::{GlobalId, Variable};
use crate::sema::types::{ObjectKind, Type, TypeId};
use crate::source::Span;

pub(crate) struct Checker<'a> {
    pub cx: Checked<'a>,
    pub packer: Packer<'a>,
    pub diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    /// The layout of a `cbuffer`, a `tbuffer` or `$Globals`; only the last heeds `register(c1)`.
    pub(super) fn block(&mut self, members: &[GlobalId], is_globals: bool) -> Extent {
        let (mut variables, mut parts, mut sequence) = (Vec::new(), Vec::new(), Vec::new());
        for member in members {
            let variable = &self.cx.program.globals[member.index()].variable;
            self.check(variable.ty, variable.span);
            let register = constant_register(variable).filter(|_| is_globals);
            sequence.push((register.unwrap_or(u32::MAX), parts.len()));
            let extent = self.packer.measure(variable.ty, variable.order);
            parts.push(Part { extent, fixed_offset: fixed_offset(variable).or(register) });
            variables.push(Some(variable));
        }
        sequence.sort_unstable();
        let extent = self.packer.record(&parts, &mut sequence.iter().map(|it| it.1));
        self.check_offsets(&variables, &parts, extent);
        extent
    }

    /// Reports what keeps `ty`, declared at `span`, out of a buffer.
    pub(crate) fn check(&mut self, ty: TypeId, span: Span) {
        let types = &self.cx.program.types;
        match types.get(ty) {
            Type::Array(element, Some(length)) => {
                self.check(element, span);
                let one = self.packer.measure(element, MatrixOrder::ColumnMajor);
                let (stride, dense) =
                    (self.packer.array_stride(one, length), one.stride(self.packer.rule));
                if stride != dense {
                    self.warn_of_move(
                        span,
                        format!("its elements are {stride} bytes apart, not {dense}"),
                    );
                }
            }
            Type::Array(_, None) => {
                self.diagnostics.error(span, "an array in a buffer needs a length");
            }
            Type::Struct(id) if self.packer.extents.checked.insert((ty, self.packer.rule)) => {
                let definition = &types.structs[id.index()];
                let variables = slot_variables(definition);
                for (&slot, variable) in definition.slots.iter().zip(&variables) {
                    self.check(slot, variable.map_or(span, |variable| variable.span));
                }
                let parts = self.packer.slots(definition);
                let extent = self.packer.record(&parts, &mut (0..parts.len()));
                self.check_offsets(&variables, &parts, extent);
            }
            Type::Object(object) => match object.kind {
                ObjectKind::BufferPointer => self.check(object.element, span),
                ObjectKind::Spirv(id) if types.spirv[id.index()].extent.is_some() => {}
                _ => {
                    let text = format!("a buffer cannot hold a `{}`", types.name(ty));
                    self.diagnostics.error(span, text);
                }
            },
            _ => {}
        }
    }

    fn check_offsets(&mut self, variables: &[Option<&Variable>], parts: &[Part], whole: Extent) {
        let Memory::Struct(slots) = self.packer.memories.get(whole.memory) else { return };
        let mut by_offset: Vec<_> = slots.iter().map(|slot| slot.0).zip(0..).collect();
        by_offset.sort_unstable();
        let (mut end, mut last) = (0, 0);
        for (offset, index) in by_offset {
            let extent = parts[index].extent;
            if offset < end && extent.size > 0 && end != u32::MAX {
                self.report_overlap(variables[last.min(index)], variables[last.max(index)], offset);
            }
            if let Some(variable) = variables[index] {
                let dense = self.packer.rule.place_as_dxc(end, extent);
                if parts[index].fixed_offset.is_some() {
                    self.check_alignment(variable, offset, extent);
                } else if offset == self.packer.rule.place(end, extent) && offset != dense {
                    self.warn_of_move(
                        variable.span,
                        format!("it is at byte {offset}, not {dense}"),
                    );
                }
            }
            if offset.saturating_add(extent.size) > end {
                (end, last) = (offset.saturating_add(extent.size), index);
            }
        }
    }

    fn warn_of_move(&mut self, span: Span, outcome: String) {
        let text = format!("a vector in this member would cross a 16-byte boundary, so {outcome}");
        let help = "Vulkan forbids the denser layout, which DXC gives; the GL or scalar layout rules avoid the question";
        self.diagnostics.warn(Diagnostic::warning("offset", span, text).help(help));
    }

    fn report_overlap(&mut self, first: Option<&Variable>, second: Option<&Variable>, offset: u32) {
        let Some(second) = second else { return };
        let name = |variable: &Variable| format!("`{}`", self.cx.symbols.text(variable.name));
        let other = first.map_or_else(|| "the base struct".to_owned(), name);
        let text = format!("{} overlaps {other} at byte {offset}", name(second));
        let mut error = Diagnostic::error(second.span, text);
        if let Some(first) = first {
            error = error.label(first.span, "the other member");
        }
        self.diagnostics.report(error);
    }

    fn check_alignment(&mut self, variable: &Variable, offset: u32, extent: Extent) {
        let proper = self.packer.rule.place(offset, extent);
        let is_reported = !super::registers::fits_its_register(&self.cx.program.types, variable);
        if proper == offset || proper == u32::MAX || is_reported {
            return;
        }
        let name = self.cx.symbols.text(variable.name);
        let text = format!("`{name}` is not aligned at byte {offset}");
        let help = format!("the next offset that the layout rules allow is {proper}");
        let is_valid = match self.packer.rule {
            // These need `scalarBlockLayout` anyway.
            Rule::Registers | Rule::Scalar => offset.is_multiple_of(extent.widest),
            Rule::Std140 { .. } => Rule::Std140 { relaxed: true }.place(offset, extent) == offset,
            Rule::Std430 { .. } => Rule::Std430 { relaxed: true }.place(offset, extent) == offset,
        };
        if is_valid {
            self.diagnostics.warn(Diagnostic::warning("offset", variable.span, text).help(help));
        } else {
            let mut error = Diagnostic::error(variable.span, text).help(help);
            if offset.is_multiple_of(extent.widest) {
                error = error.help_option("it is allowed with", "layout = scalar");
            }
            self.diagnostics.report(error);
        }
    }
}

/// The offset that `register(c1)` means.
fn constant_register(variable: &Variable) -> Option<u32> {
    match variable.notes.as_ref()?.register?.slot? {
        (b'c', number) => Some(number.saturating_mul(16)),
        _ => None,
    }
}
