//! Gives a pixel shader's helper lanes the part that they have in Direct3D.
//!
//! Requires: calls inlined, and each `discard` lowered as a demotion.
//! Invariant: a demotion remains only if a derivative can follow one. A helper changes the result of
//! no wave operation, but gets that result, so it takes the branches that its quad takes. When only
//! helpers are left they count, so that a loop which ends lane by lane ends for them too.

use super::Context;
use super::flow::Flow;
use super::inputs::builtin_input;
use super::rebuild::{Visit, rebuild};
use crate::Stage;
use crate::ir::{Body, Builder, Ending, EntryPoint, Module, Op, TypeId, Value};
use crate::ops::{Binary, BuiltIn, Effect, Mode, Needs, Primop, ScalarType, fold};

const DEMOTE: Op = Op::Primop(Primop::Demote);
const IS_HELPER: Op = Op::Primop(Primop::IsHelper);
const MASK: TypeId = TypeId::vector(ScalarType::U32, 4);

pub(super) fn run(module: &mut Module, Context { options, .. }: &Context) {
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
                b.terminate(Op::Terminate(Ending::Discard), &[]);
                None
            }
            IS_HELPER => Some(lanes.is_helper(b)),
            Op::Primop(op) if excludes && counts_lanes(visit.inst.op) => {
                lanes.exclude(b, op, visit)
            }
            _ => None,
        });
    }
}

/// `[WaveOpsIncludeHelperLanes]` asks for this mode.
fn includes_helpers(entry: &EntryPoint) -> bool {
    entry.modes.contains(&Mode::RequireFullQuads)
}

/// Whether the result depends on which lanes of the wave take part.
fn counts_lanes(op: Op) -> bool {
    matches!(op.needs(), Needs::ActiveLanes | Needs::Partitions)
}

/// Whether another lane can need a discarded one.
pub(super) fn needs_demotion(module: &Module, body: &Body, includes_helpers: bool) -> bool {
    let needs_neighbours = |op: Op| {
        matches!(op.needs(), Needs::Derivatives | Needs::Quads | Needs::Interpolation)
            || matches!(op, Op::Inline(_) | Op::Call(_))
            || includes_helpers && op.effect(module) == Effect::Convergent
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
    fn exclude(&self, b: &mut Builder, op: Primop, visit: &mut Visit) -> Option<Value> {
        use Primop::*;
        let helper = self.is_helper(b);
        let only_helpers = b.primop(WaveAll, TypeId::BOOL, &[helper]);
        let counts = b.binary(Binary::Eq, helper, only_helpers);
        let ballot = |b: &mut Builder| b.primop(Ballot, MASK, &[counts]);
        let neutral = match op {
            IsFirstLane => {
                let counted = ballot(b);
                let before = b.primop(CountLanesBefore, TypeId::U32, &[counted]);
                let is_first = b.with_number(Binary::Eq, before, 0);
                return Some(b.binary(Binary::And, counts, is_first));
            }
            MatchLanes => {
                let (same, counted) = (b.primop(op, MASK, visit.arguments), ballot(b));
                return Some(b.binary(Binary::And, same, counted));
            }
            WaveAllEqual | ReadFirstLane => {
                let (value, counted) = (visit.arguments[0], ballot(b));
                let first = b.primop(FirstLane, TypeId::U32, &[counted]);
                b.primop(ReadLane, b.ty(value), &[value, first])
            }
            _ => identity(b, op, b.ty(visit.arguments[0]))?,
        };
        visit.arguments[0] = b.select(counts, visit.arguments[0], neutral);
        None
    }
}

/// The operand that changes nothing in a vote or a reduction.
fn identity(b: &mut Builder, op: Primop, ty: TypeId) -> Option<Value> {
    use Primop::*;
    let (scalar, _) = ty.lanes()?;
    let (sign, is_float) = (fold::sign_bit(scalar), scalar.is_float());
    Some(match op {
        WaveSum | PrefixSum | PartitionSum if is_float => b.number(ty, sign),
        WaveProduct | PrefixProduct | PartitionProduct => b.float(ty, 1.0),
        WaveMin if is_float => b.float(ty, f64::INFINITY),
        WaveMax if is_float => b.float(ty, f64::NEG_INFINITY),
        WaveMin if scalar.is_signed() => b.number(ty, sign - 1),
        WaveMax if scalar.is_signed() => b.number(ty, sign),
        WaveMin | WaveAnd | PartitionAnd | WaveAll => b.number(ty, fold::mask(scalar)),
        _ => b.zero(ty),
    })
}
