//! Barriers and atomic operations.
//!
//! Invariant: an atomic operation works on the memory that its argument names, never on a copy.

use super::{Lowerer, lanes};
use crate::Stage;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, Barrier, Op, Value};
use crate::lower::place::{Place, PlaceKind};
use crate::sema::builtins::intrinsics::GROUP_STAGES;
use crate::sema::builtins::operation::{Atomic, barrier};
use crate::sema::tree::Expr;

impl Atomic {
    fn instruction(self) -> Op {
        Op::Atomic(match self {
            Self::Add => ir::Atomic::Add,
            Self::Min => ir::Atomic::Min,
            Self::Max => ir::Atomic::Max,
            Self::And => ir::Atomic::And,
            Self::Or => ir::Atomic::Or,
            Self::Xor => ir::Atomic::Xor,
            Self::Exchange => ir::Atomic::Exchange,
            Self::CompareExchange => ir::Atomic::CompareExchange,
        })
    }

    /// How many arguments come between the destination and the output.
    pub(super) fn inputs(self) -> usize {
        1 + usize::from(self == Self::CompareExchange)
    }
}

impl Lowerer<'_> {
    /// `memory` and `semantics` are `Barrier`'s flags.
    pub(super) fn barrier(&mut self, name: &str, memory: u8, semantics: u8) -> Value {
        let waits = semantics & barrier::GROUP_SYNC != 0;
        let device_wide =
            semantics & barrier::DEVICE_SCOPE != 0 && memory & barrier::UAV_MEMORY != 0;
        let needs_group = waits || (!device_wide && memory != 0 && semantics != 0);
        if needs_group && self.stage != Stage::Hull {
            self.expect_stage(name, GROUP_STAGES);
        }
        // A hull shader's threads can wait for each other, but share no memory.
        let shares = self.stage.has_groups() || (needs_group && self.stage != Stage::Hull);
        let has_scope = semantics & !barrier::GROUP_SYNC != 0;
        let barrier = Barrier {
            waits,
            resources: has_scope && memory & barrier::UAV_MEMORY != 0,
            groupshared: has_scope && memory & barrier::GROUP_SHARED_MEMORY != 0 && shares,
            device_wide,
        };
        if waits || barrier.is_fence() {
            self.b.barrier(barrier);
        }
        self.nothing()
    }

    pub(super) fn atomic_on_place(
        &mut self,
        name: &str,
        op: Atomic,
        arguments: &[Expr],
    ) -> Result<Value> {
        let target = self.place(&arguments[0])?;
        if op == Atomic::CompareExchange && lanes(self.ty(target.ty)).0.is_float() {
            let text = format!("`{name}` is supported only on an `RWByteAddressBuffer`");
            let help = "Vulkan compares and exchanges only integers: store the bits as `uint`";
            return Err(self.diagnostics.report(Diagnostic::error(self.b.span, text).help(help)));
        }
        let inputs = self.values(&arguments[1..=op.inputs()])?;
        let output = arguments.get(op.inputs() + 1).map(|output| self.place(output)).transpose()?;
        let old = self.atomic_at(name, op, &target, &inputs)?;
        if let Some(output) = output {
            self.write_converted(&output, old, arguments[1].ty)?;
        }
        Ok(self.nothing())
    }

    fn atomic_at(
        &mut self,
        name: &str,
        op: Atomic,
        target: &Place,
        inputs: &[Value],
    ) -> Result<Value> {
        match &target.kind {
            PlaceKind::Part(..) => {
                Err(self.fail(format!("`{name}` needs a texture whose texels are scalars")))
            }
            PlaceKind::Bounded(inner, subscript) => {
                let mut change = |this: &mut Self| this.atomic_at(name, op, inner, inputs);
                let ty = self.b.ty(inputs[0]);
                self.if_in_range(*subscript, Op::COMPONENT_WRITE, ty, &mut change)
            }
            _ => self.pointer(target).map(|pointer| self.atomic(op, pointer, inputs)),
        }
    }

    /// Takes the inputs in HLSL's order, and gives the value from before.
    pub(super) fn atomic(&mut self, op: Atomic, pointer: Value, inputs: &[Value]) -> Value {
        let operands = [pointer, inputs[inputs.len() - 1], inputs[0]];
        self.b.op(op.instruction(), self.b.ty(inputs[0]), &operands[..=inputs.len()])
    }
}
