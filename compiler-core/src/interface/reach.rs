//! What each function uses of the world outside it.
//!
//! Invariant: code counts whether or not it can run, so an answer may say too much but never too little.

use super::Reach;
use crate::layout::{Layout, Role};
use crate::sema::Checked;
use crate::sema::builtins::Builtin;
use crate::sema::builtins::intrinsics::INTRINSICS;
use crate::sema::builtins::operation::{Operation, Wave};
use crate::sema::builtins::textures::Action;
use crate::sema::builtins::vulkan::Call;
use crate::sema::tree::{
    AttributeKind, Expr, ExprKind, FunctionId, GlobalId, GlobalKind, Stmt, StmtKind,
};
use crate::sema::types::ObjectKind;
use crate::source::Span;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub(super) struct Uses {
    /// Indices into the layout's.
    resources: BTreeSet<usize>,
    /// Without their names.
    reach: Reach,
    /// The first thing that the CPU cannot do.
    pub lack: Option<(Span, &'static str)>,
}

impl Uses {
    fn add(&mut self, other: &Self) {
        self.resources.extend(&other.resources);
        self.reach.add(&other.reach);
        self.lack = self.lack.or(other.lack);
    }

    pub(super) fn named(self, layout: &Layout) -> Reach {
        Reach {
            resources: self.resources.iter().map(|&it| layout.resources[it].name.clone()).collect(),
            ..self.reach
        }
    }

    fn lacks(&mut self, span: Span, what: &'static str) {
        self.lack.get_or_insert((span, what));
    }

    fn add_builtin(&mut self, builtin: Builtin, span: Span) {
        match builtin {
            Builtin::Intrinsic(row) => match INTRINSICS[usize::from(row)].operation {
                Operation::Derivative(_) | Operation::Clip => self.reach.needs_quad = true,
                Operation::Wave(Wave::QuadSwap(_) | Wave::QuadRead | Wave::QuadVote(_)) => {
                    self.reach.needs_quad = true
                }
                Operation::Stage(_) => self.lacks(span, "what needs a rasterizer"),
                _ => {}
            },
            Builtin::Texture(call) if call.action() == Action::SubpassLoad => {
                self.lacks(span, "what needs a rasterizer")
            }
            Builtin::Texture(call) => self.reach.needs_quad |= call.takes_derivatives(),
            Builtin::Stream(_) => self.lacks(span, "what needs a rasterizer"),
            Builtin::HeapResource { samplers: true } => self.reach.has_sampler_heap = true,
            Builtin::HeapResource { samplers: false } => self.reach.has_resource_heap = true,
            Builtin::Vulkan(Call::RawBufferLoad | Call::RawBufferStore) => {
                self.reach.has_addresses = true
            }
            Builtin::Vulkan(Call::ReadClock | Call::Printf | Call::ExecutionMode { .. }) => {}
            Builtin::Vulkan(_) => self.lacks(span, "rays"),
            Builtin::Buffer(_) | Builtin::Heap | Builtin::HeapElement => {}
        }
    }
}

impl Reach {
    /// Adds what another function, or another permutation of this one, uses.
    pub fn add(&mut self, other: &Self) {
        let new: Vec<_> =
            other.resources.iter().filter(|it| !self.resources.contains(it)).cloned().collect();
        self.resources.extend(new);
        self.has_spec_constants |= other.has_spec_constants;
        self.has_resource_heap |= other.has_resource_heap;
        self.has_sampler_heap |= other.has_sampler_heap;
        self.has_addresses |= other.has_addresses;
        self.needs_quad |= other.needs_quad;
    }
}

pub(super) struct Search<'a> {
    cx: Checked<'a>,
    layout: &'a Layout,
    functions: Vec<Option<Uses>>,
    globals: Vec<Option<Uses>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(cx: Checked<'a>, layout: &'a Layout) -> Self {
        Self {
            cx,
            layout,
            functions: vec![None; cx.program.functions.len()],
            globals: vec![None; cx.program.globals.len()],
        }
    }

    pub(super) fn function(&mut self, id: FunctionId) -> Uses {
        if let Some(known) = &self.functions[id.index()] {
            return known.clone();
        }
        // This ends any recursion.
        self.functions[id.index()] = Some(Uses::default());
        let mut uses = Uses::default();
        Stmt::any(
            self.cx.program.functions[id.index()].body.as_deref().unwrap_or_default(),
            &mut |statement| {
                uses.reach.needs_quad |= matches!(statement.kind, StmtKind::Discard);
                if let StmtKind::InitializeOnce(id) = statement.kind {
                    uses.add(&self.global(id));
                }
                statement.expressions().for_each(|expr| self.expression(expr, &mut uses));
                false
            },
        );
        self.functions[id.index()].insert(uses).clone()
    }

    fn expression(&mut self, expr: &Expr, uses: &mut Uses) {
        let program = self.cx.program;
        expr.any(&mut |expr| {
            match &expr.kind {
                ExprKind::Global(id) => uses.add(&self.global(*id)),
                ExprKind::Call(id, _)
                    if program.functions[id.index()]
                        .result
                        .attribute(AttributeKind::ExtInstruction)
                        .is_some() =>
                {
                    uses.lacks(expr.span, "inline SPIR-V")
                }
                ExprKind::Call(id, _) => uses.add(&self.function(*id)),
                ExprKind::Builtin(builtin, _) => uses.add_builtin(*builtin, expr.span),
                ExprKind::Contents(holder) => {
                    uses.reach.has_addresses |= program
                        .types
                        .as_object(holder.ty)
                        .is_some_and(|it| it.kind == ObjectKind::BufferPointer)
                }
                _ => {}
            }
            false
        });
    }

    fn global(&mut self, id: GlobalId) -> Uses {
        if let Some(known) = &self.globals[id.index()] {
            return known.clone();
        }
        self.globals[id.index()] = Some(Uses::default());
        let (global, mut uses) = (&self.cx.program.globals[id.index()], Uses::default());
        match self.layout.roles[id.index()] {
            Role::Resources(first) => {
                let parts =
                    self.layout.resources[first..].iter().take_while(|it| it.global == Some(id));
                uses.resources.extend(first..first + parts.count().max(1));
            }
            Role::Member(resource, _) => _ = uses.resources.insert(resource),
            Role::Spec(_) => uses.reach.has_spec_constants = true,
            Role::Builtin(..) | Role::Storage => uses.lacks(global.variable.span, "inline SPIR-V"),
            Role::Internal if global.kind == GlobalKind::Groupshared => {}
            Role::Internal => {
                global.initializer.iter().for_each(|it| self.expression(it, &mut uses))
            }
        }
        self.globals[id.index()].insert(uses).clone()
    }
}
