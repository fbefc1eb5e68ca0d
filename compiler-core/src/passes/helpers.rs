//! Gives a pixel shader's helper lanes the part that they have in Direct3D.
//!
//! Requires: calls inlined, and each `discard` lowered as a demotion.
//! Invariant: a demotion remains only if a derivative can follow one. A helper changes the result of
//! no wave operation, but gets that result, so it takes the branches that its quad takes. When only
//! helpers are left they count, so that a loop which ends lane by lane ends for them too.

use super::flow::Flow;
use super::inputs::builtin_input;
use super::rebuild::{Visit, rebuild};
use crate::ir::{Body, Builder, EntryPoint, ImageOp, Module, Op, TypeId, Value};
use crate::ops::{Binary, Effect, ScalarType, Unary, fold};
use crate::{Options, Stage};
use spirv::{BuiltIn, ExecutionMode, GroupOperation, Op as Core};

const DEMOTE: Op = Op::Core(Core::DemoteToHelperInvocation);
const IS_HELPER: Op = Op::Core(Core::IsHelperInvocationEXT);
const MASK: TypeId = TypeId::vector(ScalarType::U32, 4);

pub(super) fn run(module: &mut Module, options: &Options) {
    for index in 0..module.entry_points.len() {
        let entry = &module.entry_points[index];
        let body = &module.functions[entry.function.index()].body;
        let matters = |op| op == DEMOTE || op == IS_HELPER || counts_lanes(op);
        if entry.stage != Stage::Pixel || !body.insts.iter().any(|inst| matters(inst.op)) {
            continue;
        }
        // From Vulkan 1.3 on every device can demote, and the built-in follows a demotion.
        let is_core = options.abilities().always_demotes;
        let demotes = is_core || needs_demotion(module, body, includes_helpers(entry));
        let lanes = Lanes { entry: index, asks_instruction: demotes && !is_core };
        let excludes = !includes_helpers(entry);
        rebuild(module, entry.function, &mut |b, visit| match visit.inst.op {
            DEMOTE if !demotes => {
                b.terminate(Op::Terminate(Core::Kill), &[]);
                None
            }
            IS_HELPER => Some(lanes.is_helper(b)),
            Op::Core(op) if excludes && counts_lanes(visit.inst.op) => lanes.exclude(b, op, visit),
            _ => None,
        });
    }
}

/// `[WaveOpsIncludeHelperLanes]` asks for this mode.
fn includes_helpers(entry: &EntryPoint) -> bool {
    entry.modes.iter().any(|mode| mode.kind == ExecutionMode::RequireFullQuadsKHR as u32)
}

/// Whether the result depends on which lanes of the wave take part.
fn counts_lanes(op: Op) -> bool {
    use Core::*;
    op.is_core_in(GroupNonUniformElect, GroupNonUniformAllEqual)
        || op.is_core_in(GroupNonUniformBroadcastFirst, GroupNonUniformBallot)
        || op.is_core_in(GroupNonUniformIAdd, GroupNonUniformLogicalXor)
        || op == Op::Core(GroupNonUniformPartitionEXT)
}

/// Whether another lane can need a discarded one.
fn needs_demotion(module: &Module, body: &Body, includes_helpers: bool) -> bool {
    let needs_neighbours = |op: Op| match op {
        Op::Image(ImageOp::Sample | ImageOp::QueryLod, _) | Op::Glsl(_) => {
            op.effect(module) == Effect::Convergent
        }
        Op::Inline(_) => true,
        _ => {
            op.is_core_in(Core::DPdx, Core::FwidthCoarse)
                || op.is_core_in(Core::GroupNonUniformQuadBroadcast, Core::GroupNonUniformQuadSwap)
                || includes_helpers && op.effect(module) == Effect::Convergent
        }
    };
    let flow = Flow::new(module, body);
    let Some(first) = flow.order.iter().position(|&id| body.inst(id).op == DEMOTE) else {
        return false;
    };
    // In a loop, what comes before also comes after.
    let around = std::iter::successors(Some(flow.order[first]), |&inner| flow.parent(inner));
    let outermost = around.filter(|&id| matches!(body.inst(id).op, Op::Loop(..))).last();
    let start = flow.order.iter().position(|&id| Some(id) == outermost).unwrap_or(first);
    flow.order[start..].iter().any(|&id| needs_neighbours(body.inst(id).op))
}

struct Lanes {
    entry: usize,
    asks_instruction: bool,
}

impl Lanes {
    fn is_helper(&self, b: &mut Builder) -> Value {
        if self.asks_instruction {
            return b.op(IS_HELPER, TypeId::BOOL, &[]);
        }
        let flag = builtin_input(b, self.entry, BuiltIn::HelperInvocation, TypeId::BOOL);
        b.convert(flag, ScalarType::Bool)
    }

    /// Changes the operands of a wave operation, or replaces it.
    fn exclude(&self, b: &mut Builder, op: Core, visit: &mut Visit) -> Option<Value> {
        use Core::*;
        let (scope, helper) = (b.u32(spirv::Scope::Subgroup as u32), self.is_helper(b));
        let only_helpers = b.core(GroupNonUniformAll, TypeId::BOOL, &[scope, helper]);
        let counts = b.binary(Binary::Eq, helper, only_helpers);
        let ballot = |b: &mut Builder| b.core(GroupNonUniformBallot, MASK, &[scope, counts]);
        let (position, neutral) = match op {
            GroupNonUniformElect => {
                let operands = [scope, b.literal(GroupOperation::ExclusiveScan as u32), ballot(b)];
                let before = b.core(GroupNonUniformBallotBitCount, TypeId::U32, &operands);
                let is_first = b.with_number(Binary::Eq, before, 0);
                return Some(b.binary(Binary::And, counts, is_first));
            }
            GroupNonUniformPartitionEXT => {
                let (same, counted) = (b.core(op, MASK, visit.arguments), ballot(b));
                return Some(b.binary(Binary::And, same, counted));
            }
            GroupNonUniformAllEqual | GroupNonUniformBroadcastFirst => {
                let (value, counted) = (visit.arguments[1], ballot(b));
                let first = b.core(GroupNonUniformBallotFindLSB, TypeId::U32, &[scope, counted]);
                (1, b.core(GroupNonUniformShuffle, b.ty(value), &[scope, value, first]))
            }
            GroupNonUniformAll => (1, b.bool(true)),
            GroupNonUniformAny | GroupNonUniformBallot => (1, b.bool(false)),
            _ => (2, identity(b, op, visit.ty)?),
        };
        visit.arguments[position] = b.select(counts, visit.arguments[position], neutral);
        None
    }
}

/// The operand that changes nothing in a reduction.
fn identity(b: &mut Builder, op: Core, ty: TypeId) -> Option<Value> {
    use Core::*;
    let (scalar, _) = ty.lanes()?;
    let lowest = b.number(ty, fold::sign_bit(scalar));
    Some(match op {
        GroupNonUniformFAdd | GroupNonUniformSMax => lowest,
        GroupNonUniformSMin => b.unary(Unary::Not, lowest),
        GroupNonUniformFMin => b.float(ty, f64::INFINITY),
        GroupNonUniformFMax => b.float(ty, f64::NEG_INFINITY),
        GroupNonUniformFMul | GroupNonUniformIMul => b.float(ty, 1.0),
        GroupNonUniformUMin | GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => {
            b.number(ty, fold::mask(scalar))
        }
        _ => b.zero(ty),
    })
}
