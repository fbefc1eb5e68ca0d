//! Rewrites the operations that the target has no instruction for.
//!
//! Invariant: afterwards bit scans, counts and reversals are on 32-bit integers, derivatives on
//! 32-bit floats, and transcendental functions on floats of at most 32 bits. No remainder is of
//! signed integers.

mod bits;

use super::rebuild::{Visit, rebuild_where};
use crate::Options;
use crate::ir::{Body, Builder, Inst, Module, Op, TypeId, Value};
use crate::ops::{Binary, ScalarType};
use bits::BitOp;

enum Expansion {
    Bits(BitOp),
    /// The same operation on 32-bit floats.
    Narrowed,
    SignedRemainder,
    PackedDot {
        signed: bool,
    },
}

pub(super) fn run(module: &mut Module, options: &Options) {
    let wanted = |module: &Module, body: &Body, inst: &Inst| {
        matches!(inst.op, Op::Core(_) | Op::Glsl(_) | Op::Binary(Binary::Rem))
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
            Expansion::PackedDot { signed } => packed_dot(b, signed, visit),
        })
    });
}

/// How `op` is rewritten, when its first operand has the type `operand`.
fn expansion(op: Op, operand: TypeId, options: &Options) -> Option<Expansion> {
    use spirv::GlslStd450Op as Glsl;
    use spirv::Op as Core;
    let (scalar, _) = operand.lanes()?;
    let bits = |op| (scalar.size() != 4).then_some(Expansion::Bits(op));
    match op {
        Op::Binary(Binary::Rem) => scalar.is_signed().then_some(Expansion::SignedRemainder),
        Op::Core(Core::BitCount) => bits(BitOp::Count),
        Op::Core(Core::BitReverse) => bits(BitOp::Reverse),
        Op::Glsl(Glsl::FindILsb) => bits(BitOp::Lowest),
        Op::Glsl(Glsl::FindUMsb) => bits(BitOp::Highest),
        Op::Glsl(Glsl::FindSMsb) => bits(BitOp::HighestSigned),
        Op::Core(op @ (Core::SDot | Core::UDot))
            if !options.abilities().has_packed_dot_products =>
        {
            Some(Expansion::PackedDot { signed: op == Core::SDot })
        }
        _ if op.is_core_in(Core::DPdx, Core::FwidthCoarse) => {
            (scalar != ScalarType::F32).then_some(Expansion::Narrowed)
        }
        _ if op.is_glsl_in(Glsl::Radians, Glsl::Log2) => {
            (scalar == ScalarType::F64).then_some(Expansion::Narrowed)
        }
        _ => None,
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
fn packed_dot(b: &mut Builder, signed: bool, visit: &Visit) -> Value {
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
