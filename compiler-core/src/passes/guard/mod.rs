//! Gives a shader defined behaviour, and makes it report its faults.
//!
//! Direct3D's conventions guard resources and arithmetic. A safe shader also has its variables,
//! descriptors and lane indices guarded, and a checked one reports each check that fails.
//!
//! Invariant: a guard never puts a derivative or a wave operation under a branch that threads of
//! one quad may take differently. Until [`Guard::finish`], a report is one `Op::Report`.

mod accesses;
mod arithmetic;
mod bounds;
mod descriptors;
pub(super) mod fuse;
mod interval;
mod lanes;
mod offsets;
mod proofs;
mod records;
mod texels;
mod variables;
mod zeroing;

use super::rebuild::rebuild;
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::{self, Builder, GlobalId, Module, Op, TypeId, Value};
use crate::ops::{AddressSpace, Binary};
use crate::sites::{Bound, Sites, Verb};
use crate::source::{Sources, Span};
use crate::{Checks, Options, Slot};
use variables::References;

/// What a check is about, until it is known to have survived the optimizer.
#[derive(Clone, Copy)]
struct Pending {
    verb: Verb,
    bound: Bound,
    /// The subscript, where that names the object better than a global does.
    subscript: Span,
    resource: Option<GlobalId>,
    /// Whether the report starts with an index into the resource's array of descriptors.
    in_array: bool,
    /// Whether the report ends with an offset in bytes.
    has_offset: bool,
}

/// A condition that an access needs, and what is reported if it is false.
struct Check {
    holds: Value,
    site: Pending,
    /// The index and its limit, between what `site` says is around them. A check without them
    /// has been reported elsewhere.
    numbers: Vec<Value>,
}

pub(super) struct Guard<'a> {
    options: &'a Options,
    /// What each `Op::Report` from `Op::GUARD_REPORTS` on is about.
    pending: Vec<Pending>,
    /// The descriptor table of each set that has needed one.
    tables: Vec<(u32, GlobalId)>,
    references: References,
}

impl<'a> Guard<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        Self { options, pending: Vec::new(), tables: Vec::new(), references: References::default() }
    }

    /// Guards variables, while the optimizer has assumed nothing about them.
    pub(super) fn variables(&mut self, module: &mut Module) {
        self.references = References::new(module);
        for function in (0..module.functions.len()).map(ir::FunctionId::new) {
            if module.functions[function.index()].body.blocks.is_empty() {
                continue;
            }
            rebuild(module, function, &mut |b, visit| {
                zeroing::rewrite(b, visit).or_else(|| self.variable_access(b, visit, function))
            });
        }
    }

    /// Guards arithmetic, and accesses through descriptors, once it is known which they are.
    /// Gives whether there was anything to guard, which leaves branches on constants behind.
    pub(super) fn accesses(&mut self, module: &mut Module) -> bool {
        let mut has_guards = self.options.is_safe();
        let entries = module.entry_roots().into_iter().map(|(entry, root)| (Some(entry), root));
        for (entry, function) in
            entries.chain(module.exports.clone().into_iter().map(|root| (None, root)))
        {
            let body = &module.functions[function.index()].body;
            let is_risky = body.insts.iter().any(|inst| arithmetic::is_risky(module, body, inst));
            let accesses = self.options.is_safe()
                || body.insts.iter().any(|inst| self.may_be_out_of_range(module, body, inst));
            if accesses {
                rebuild(module, function, &mut |b, visit| {
                    entry
                        .and_then(|entry| self.lane_access(b, visit, entry))
                        .or_else(|| self.resource_access(b, visit))
                });
            }
            if accesses || is_risky {
                apply_proofs(module, entry, function);
                has_guards = true;
            }
        }
        if self.options.is_safe() {
            zeroing::clear_groupshared(module);
        }
        has_guards
    }

    /// Turns the reports that are left into code, and gives their sites.
    pub(super) fn finish(
        &self,
        module: &mut Module,
        sources: &Sources,
        diagnostics: &mut Diagnostics,
    ) -> Result<Sites> {
        records::write(module, &self.pending, self.options, sources, diagnostics)
    }

    fn reports(&self) -> bool {
        self.options.checks == Checks::On
    }

    fn report(&mut self, b: &mut Builder, check: &Check) {
        if self.reports() && !check.numbers.is_empty() {
            let number = Op::GUARD_REPORTS + self.pending.len() as u32;
            self.pending.push(check.site);
            b.op(Op::Report(number), TypeId::VOID, &check.numbers);
        }
    }

    /// Reports the first check that fails, and goes on.
    fn report_first(&mut self, b: &mut Builder, checks: &[Check]) {
        if self.reports() {
            self.unless_faulty(b, checks, TypeId::VOID, &mut |_, b| b.undefined(TypeId::VOID));
        }
    }

    /// Runs `access` if all checks hold. Otherwise reports the first that fails, and gives zero.
    fn unless_faulty(
        &mut self,
        b: &mut Builder,
        checks: &[Check],
        ty: TypeId,
        access: &mut dyn FnMut(&mut Self, &mut Builder) -> Value,
    ) -> Value {
        let Some((check, rest)) = checks.split_first() else { return access(self, b) };
        if b.as_scalar(check.holds) == Some(1) {
            return self.unless_faulty(b, rest, ty, access);
        }
        let (label, count) = (b.label(), usize::from(ty != TypeId::VOID));
        b.open_branch();
        let value = self.unless_faulty(b, rest, ty, access);
        b.terminate(Op::Exit(label), &[value][..count]);
        let passed = b.close();
        b.open_branch();
        self.report(b, check);
        let zero = b.zero(ty);
        b.terminate(Op::Exit(label), &[zero][..count]);
        let failed = b.close();
        let branch = Op::If(label, passed, failed, ir::Hint::None);
        b.control(branch, &[check.holds], &[ty][..count]).pop().unwrap_or(zero)
    }
}

/// Removes the checks that cannot fail, and guards the arithmetic that may be undefined.
fn apply_proofs(module: &mut Module, entry: Option<usize>, function: ir::FunctionId) {
    let unknown = ir::EntryPoint::new(String::new(), crate::Stage::Compute, function);
    let proofs =
        proofs::prove(module, entry.map_or(&unknown, |it| &module.entry_points[it]), function);
    rebuild(module, function, &mut |b, visit| {
        let result = Value(visit.inst.results.start);
        match visit.inst.op {
            Op::If(label, ..) if proofs.branches[label.index()] => {
                visit.arguments[0] = b.bool(true);
                None
            }
            Op::Binary(Binary::Lt) if proofs.comparisons[result.index()] => {
                Some(b.number(visit.ty, 1))
            }
            Op::Binary(_) | Op::Convert => {
                arithmetic::rewrite(b, visit, *proofs.operands.get(&result)?)
            }
            _ => None,
        }
    });
}

/// The place of the report buffer.
pub(crate) fn report_slot(options: &Options) -> Slot {
    options.bindings.reports.unwrap_or(Slot { set: 0, binding: 999 })
}

/// The place of a set's descriptor table, unless the API checks descriptors itself.
pub(crate) fn table_slot(options: &Options, set: u32) -> Option<Slot> {
    let binding = report_slot(options).binding.checked_sub(1).unwrap_or(1);
    (!options.abilities().checks_descriptors).then_some(Slot { set, binding })
}

/// Declares a storage buffer of words.
fn word_buffer(module: &mut Module, name: &str, slot: Slot) -> GlobalId {
    use crate::ir::memory::{Memory, MemoryId};
    let words = module.types.intern(ir::Type::Array(TypeId::U32, None));
    let ty = module.types.intern(ir::Type::Handle(ir::Handle::Buffer(words)));
    let mut global = ir::Global::new(name.to_owned(), ty, AddressSpace::Storage, Span::NONE);
    global.memory =
        Some(module.memories.intern(Memory::Array { stride: 4, element: MemoryId::PLAIN }));
    global.slot = Some(slot);
    module.add_global(global)
}

/// A pointer to the words of such a buffer, and their number.
fn open_words(b: &mut Builder, buffer: GlobalId) -> (Value, Value) {
    let handle = b.op(Op::Resource(buffer), b.module.globals[buffer.index()].ty, &[]);
    let words = b.module.types.intern(ir::Type::Array(TypeId::U32, None));
    let pointer = b.pointer_type(words);
    (b.op(Op::Contents, pointer, &[handle]), b.op(Op::BufferLength, TypeId::U32, &[handle]))
}
