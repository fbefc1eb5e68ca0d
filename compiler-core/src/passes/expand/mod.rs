//! Rewrites the operations that the target has no instruction for.
//!
//! Invariant: afterwards bit scans, counts and reversals are on 32-bit integers, derivatives on
//! 32-bit floats, and transcendental functions on floats of at most 32 bits. No remainder is of
//! signed integers.

mod bits;

use super::Context;
use super::rebuild::{Visit, rebuild_where};
use crate::Options;
use crate::ir::{Body, Builder, Inst, Module, Op, TypeId, Value};
use crate::ops::{Binary, Needs, Primop, ScalarType};

enum Expansion {
    Bits(Primop),
    /// The same operation on 32-bit floats.
    Narrowed,
    SignedRemainder,
    PackedDot,
}

pub(super) fn run(module: &mut Module, Context { options, .. }: &Context) {
    let wanted = |module: &Module, body: &Body, inst: &Inst| {
        matches!(inst.op, Op::Primop(_) | Op::Binary(Binary::Rem))
            && body
                .arguments(inst)
                .first()
                .is_some_and(|&first| expansion(inst.op, body.ty(module, first), options).is_some())
    };
    rebuild_where(module, &wanted, &mut |b, visit| {
        let first = *visit.arguments.first()?;
        Some(match expansion(visit.inst.op, b.ty(first), options)? {
            Expansion::Bits(op) => bits::expand(b, op, first, visit.ty),
            Expansion::Narrowed => narrowed(b, visit),
            Expansion::SignedRemainder => signed_remainder(b, first, visit.arguments[1]),
            Expansion::PackedDot => packed_dot(b, visit),
        })
    });
}

/// How `op` is rewritten, when its first operand has the type `operand`.
fn expansion(op: Op, operand: TypeId, options: &Options) -> Option<Expansion> {
    let (scalar, _) = operand.lanes()?;
    let Op::Primop(op) = op else {
        return (op == Op::Binary(Binary::Rem) && scalar.is_signed())
            .then_some(Expansion::SignedRemainder);
    };
    match op {
        Primop::CountBits | Primop::ReverseBits | Primop::FirstBitLow | Primop::FirstBitHigh => {
            (scalar.size() != 4).then_some(Expansion::Bits(op))
        }
        Primop::DotBytes => {
            (!options.abilities().has_packed_dot_products).then_some(Expansion::PackedDot)
        }
        _ if op.row().needs == Needs::Derivatives => {
            (scalar != ScalarType::F32).then_some(Expansion::Narrowed)
        }
        _ => (op.is_transcendental() && scalar == ScalarType::F64).then_some(Expansion::Narrowed),
    }
}

fn narrowed(b: &mut Builder, visit: &Visit) -> Value {
    let operands: Vec<Value> =
        visit.arguments.iter().map(|&it| b.convert(it, ScalarType::F32)).collect();
    let result = b.op(visit.inst.op, visit.ty.with_scalar(ScalarType::F32), &operands);
    b.convert(result, visit.ty.lanes().map_or(ScalarType::F32, |lanes| lanes.0))
}

/// Without `maintenance8`, Vulkan leaves `OpSRem` undefined for a negative operand.
fn signed_remainder(b: &mut Builder, dividend: Value, divisor: Value) -> Value {
    let quotient = b.binary(Binary::Div, dividend, divisor);
    let whole = b.binary(Binary::Mul, quotient, divisor);
    b.binary(Binary::Sub, dividend, whole)
}

/// Before Vulkan 1.3 the instruction needs an extension that a device may lack.
fn packed_dot(b: &mut Builder, visit: &Visit) -> Value {
    let signed = visit.ty == TypeId::I32;
    let ty = TypeId::vector(if signed { ScalarType::I32 } else { ScalarType::U32 }, 4);
    let scalar = if signed { TypeId::I32 } else { TypeId::U32 };
    let shifts = [24, 16, 8, 0].map(|count| b.number(scalar, count));
    let (to_top, to_bottom) = (b.construct(ty, &shifts), b.number(ty, 24));
    let [left, right] = [visit.arguments[0], visit.arguments[1]].map(|packed| {
        let packed = b.bitcast(packed, scalar);
        let copies = b.splat(packed, 4);
        let raised = b.binary(Binary::Shl, copies, to_top);
        b.binary(Binary::Shr, raised, to_bottom)
    });
    let products = b.binary(Binary::Mul, left, right);
    let mut sum = b.extract(products, 0);
    for lane in 1..4 {
        let product = b.extract(products, lane);
        sum = b.binary(Binary::Add, sum, product);
    }
    b.bitcast(sum, visit.ty)
}
