//! The types that each operation takes and gives.
//!
//! Invariant: every operation has a rule, and only inline SPIR-V is left to its author.

use super::{
    Atomic, Attribute, Body, Handle, ImageOp, ImageParts, Inst, Module, Op, Type, TypeId, Types,
};
use crate::ops::{Binary, Operand, Primop, ScalarType, Scalars};

/// Whether an instruction without blocks, which is no terminator, has the right types.
pub(super) fn fits(module: &Module, body: &Body, inst: &Inst, arguments: &[TypeId]) -> bool {
    let (types, result) = (&module.types, body.result_type(inst));
    let has_no_result = result == TypeId::VOID;
    match (inst.op, arguments) {
        (Op::Primop(op), _) => primop(types, op, arguments, result),
        (Op::Image(op, parts), [handle, ..]) => {
            let Type::Handle(Handle::Image(it)) = types.get(*handle) else { return false };
            image(types, it.scalar, op, parts, arguments, result)
        }
        (Op::Call(callee), _) => {
            let callee = &module.functions[callee.index()];
            let entry = callee.body.blocks.first();
            callee.result == result
                && entry.is_none_or(|it| callee.body.types(it.parameters) == arguments)
        }
        (Op::Access, &[base, index]) => pointee(types, base).is_some_and(|whole| {
            let member = match types.get(whole) {
                Type::Struct(_) => module.as_scalar(body.arguments(inst)[1]),
                _ => Some(0),
            };
            let found = member.zip(pointee(types, result));
            is_index(index)
                && found.is_some_and(|(at, part)| has_part(types, whole, at as u32, part))
        }),
        (Op::Resource(global), indices) => {
            let part =
                indices.iter().fold(module.globals[global.index()].ty, |ty, _| types.part(ty, 0));
            part == result && indices.iter().all(|&index| is_index(index))
        }
        (Op::NonUniform | Op::Chosen, &[value]) => value == result,
        (Op::Changed, &[new, old]) => new == result && old == result,
        (Op::Attribute(Attribute::Centroid), &[value]) => value == result,
        (Op::Attribute(Attribute::Offset), &[value, offset]) => {
            value == result && offset == TypeId::vector(ScalarType::F32, 2)
        }
        (Op::Attribute(_), &[value, index]) => value == result && is_index(index),
        (Op::Qualify(_), &[resource]) => has_no_result && types.is_opaque(resource),
        (Op::Barrier(_), []) | (Op::Note(_) | Op::Report(_), _) => has_no_result,
        (Op::Inline(_), _) => true,
        (op, _) => {
            arithmetic(types, op, arguments, result)
                || composite(types, op, arguments, result)
                || memory(types, op, arguments, result)
        }
    }
}

pub(super) fn is_index(ty: TypeId) -> bool {
    count(ty) == Some(1) && are_integers(ty)
}

fn are_integers(ty: TypeId) -> bool {
    ty.lanes().is_some_and(|(scalar, _)| scalar.is_signed() || scalar.is_unsigned())
}

fn count(ty: TypeId) -> Option<u8> {
    Some(ty.lanes()?.1)
}

fn pointee(types: &Types, ty: TypeId) -> Option<TypeId> {
    if let Type::Pointer(pointee) = types.get(ty) { Some(pointee) } else { None }
}

fn has_part(types: &Types, whole: TypeId, index: u32, part: TypeId) -> bool {
    types.part_count(whole).is_none_or(|count| index < count) && types.part(whole, index) == part
}

/// The size of what can be cast bit by bit.
fn bytes(types: &Types, ty: TypeId) -> Option<u32> {
    match ty.lanes() {
        Some((ScalarType::Bool, _)) => None,
        Some((scalar, count)) => Some(scalar.size() * u32::from(count)),
        None => matches!(types.get(ty), Type::Address(_)).then_some(8),
    }
}

fn arithmetic(types: &Types, op: Op, arguments: &[TypeId], result: TypeId) -> bool {
    let bools = |ty: TypeId| ty.with_scalar(ScalarType::Bool);
    match (op, arguments) {
        (Op::Unary(_), &[a]) => a == result && a.is_scalar_or_vector(),
        (Op::Binary(Binary::Shl | Binary::Shr), &[a, b]) => {
            a == result && are_integers(a) && are_integers(b) && count(a) == count(b)
        }
        (Op::Binary(op), &[a, b]) => {
            a == b
                && a.is_scalar_or_vector()
                && result == if op.is_comparison() { bools(a) } else { a }
        }
        (Op::Select, &[condition, a, b]) => {
            let is_wide = a.is_scalar_or_vector() && condition == bools(a);
            a == result && b == result && (condition == TypeId::BOOL || is_wide)
        }
        (Op::Convert, &[a]) => count(a).is_some() && count(a) == count(result),
        (Op::Bitcast, &[a]) => bytes(types, a).is_some() && bytes(types, a) == bytes(types, result),
        _ => false,
    }
}

fn composite(types: &Types, op: Op, arguments: &[TypeId], result: TypeId) -> bool {
    match (op, arguments) {
        (Op::Construct, _) => {
            types.part_count(result) == Some(arguments.len() as u32)
                && (0..).zip(arguments).all(|(at, &part)| types.part(result, at) == part)
        }
        (Op::Extract(index), &[whole]) => has_part(types, whole, index, result),
        (Op::Insert(index), &[whole, part]) => {
            whole == result && has_part(types, whole, index, part)
        }
        (Op::ExtractDynamic, &[whole, index]) => {
            is_index(index) && has_part(types, whole, 0, result)
        }
        (Op::Element(row, column), &[matrix]) => {
            let vector = types.part(matrix, 0);
            has_part(types, matrix, row.into(), vector)
                && has_part(types, vector, column.into(), result)
        }
        (Op::Shuffle(lanes), [_]) | (Op::Blend(lanes), [_, _]) => {
            let Some((scalar, used @ 2..)) = result.lanes() else { return false };
            let size =
                |ty: &TypeId| ty.lanes().filter(|it| it.0 == scalar && it.1 > 1).map(|it| it.1);
            let total: Option<u8> = arguments.iter().map(size).sum();
            total.is_some_and(|total| lanes[..used.into()].iter().all(|&lane| lane < total))
        }
        _ => false,
    }
}

fn memory(types: &Types, op: Op, arguments: &[TypeId], result: TypeId) -> bool {
    let contents = |ty| match types.get(ty) {
        Type::Handle(Handle::Buffer(contents)) => Some(contents),
        _ => None,
    };
    let target = pointee(types, result);
    match (op, arguments) {
        (Op::Variable, []) => target.is_some(),
        (Op::Load, &[pointer]) => pointee(types, pointer) == Some(result),
        (Op::Store, &[pointer, value]) => pointee(types, pointer) == Some(value),
        // The memory may have another sign, or be words of a byte-address buffer.
        (Op::Atomic(op), &[pointer, ref values @ ..]) => {
            let wanted = &[result; 2][..1 + usize::from(op == Atomic::CompareExchange)];
            pointee(types, pointer).and_then(count) == Some(1)
                && count(result) == Some(1)
                && values == wanted
        }
        (Op::Contents, &[buffer]) => target.is_some() && target == contents(buffer),
        (Op::Counter, &[buffer]) => contents(buffer).is_some() && target == Some(TypeId::I32),
        (Op::BufferLength, &[buffer]) => contents(buffer).is_some() && result == TypeId::U32,
        (Op::Dereference(..), &[address]) => bytes(types, address) == Some(8) && target.is_some(),
        _ => false,
    }
}

fn image(
    types: &Types,
    scalar: ScalarType,
    op: ImageOp,
    parts: ImageParts,
    arguments: &[TypeId],
    mut result: TypeId,
) -> bool {
    let operands = ImageParts(parts.0 & !ImageParts::SPARSE.0);
    if arguments.len() != operands.position(ImageParts::SPARSE) {
        return false;
    }
    if parts.has(ImageParts::SPARSE) {
        result = types.part(result, 1);
    }
    let is_sampler = |ty| types.get(ty) == Type::Handle(Handle::Sampler);
    let (samplers, numbers) = arguments[1..].split_at(parts.has(ImageParts::SAMPLER).into());
    let has_result = match op {
        ImageOp::Sample if parts.has(ImageParts::REFERENCE) => result == TypeId::scalar(scalar),
        ImageOp::Sample | ImageOp::Gather | ImageOp::Load => result == TypeId::vector(scalar, 4),
        ImageOp::Store => result == TypeId::VOID,
        ImageOp::Pointer => pointee(types, result) == Some(TypeId::scalar(scalar)),
        ImageOp::QueryLod => result == TypeId::vector(ScalarType::F32, 2),
        ImageOp::QuerySize => are_integers(result),
        ImageOp::QueryLevels | ImageOp::QuerySamples => is_index(result),
    };
    has_result
        && samplers.iter().all(|&ty| is_sampler(ty))
        && numbers.iter().all(|ty| ty.is_scalar_or_vector())
}

fn primop(types: &Types, op: Primop, arguments: &[TypeId], result: TypeId) -> bool {
    let row = op.row();
    let listed = row.operands.strip_suffix(&[Operand::Rest]);
    if listed.is_none() && arguments.len() != row.operands.len() {
        return false;
    }
    let pairs = row.operands.iter().copied().zip(arguments.iter().copied());
    let mut pairs = pairs.chain([(row.result, result)]);
    let generic = pairs.clone().find_map(|(operand, ty)| match operand {
        Operand::T | Operand::Each | Operand::Matrix => Some(ty),
        Operand::PointerToT => pointee(types, ty),
        _ => None,
    });
    let t = generic.unwrap_or(TypeId::F32);
    let (scalar, rows, columns) = match types.get(t) {
        Type::Scalar(scalar) => (scalar, 1, 1),
        Type::Vector(scalar, columns) => (scalar, 1, columns),
        Type::Matrix(scalar, rows, columns) => (scalar, rows, columns),
        _ => return false,
    };
    let width = |ty: Option<&TypeId>| ty.and_then(|&ty| count(types.part(ty, 0))).unwrap_or(0);
    let fits = |(operand, ty): (Operand, TypeId)| match operand {
        Operand::T | Operand::Each => ty == t && rows == 1,
        Operand::Component => ty == TypeId::scalar(scalar),
        Operand::Bools => ty == t.with_scalar(ScalarType::Bool),
        Operand::Counts => are_integers(ty) && count(ty) == Some(columns),
        Operand::PointerToT => pointee(types, ty) == Some(t),
        Operand::Matrix => rows > 1,
        Operand::Row => ty == TypeId::vector(scalar, columns),
        Operand::Column => ty == TypeId::vector(scalar, rows),
        Operand::Transposed => types.get(ty) == Type::Matrix(scalar, columns, rows),
        Operand::Factor => types.get(ty) == Type::Matrix(scalar, columns, width(Some(&ty))),
        Operand::Product => types.get(ty) == Type::Matrix(scalar, rows, width(arguments.last())),
        Operand::Is(scalar, count) => ty == TypeId::vector(scalar, count),
        Operand::Index => is_index(ty),
        Operand::Transform => types.get(ty) == Type::Matrix(ScalarType::F32, 4, 3),
        Operand::Query => pointee(types, ty).is_some_and(|it| types.get(it) == Type::RayQuery),
        Operand::Scene => types.get(ty) == Type::Handle(Handle::AccelerationStructure),
        Operand::Data => pointee(types, ty).is_some(),
        Operand::Rest => true,
        Operand::Void => ty == TypeId::VOID,
    };
    let is_allowed = match row.scalars {
        Scalars::Any => true,
        Scalars::Floats => scalar.is_float(),
        Scalars::Integers => scalar.is_signed() || scalar.is_unsigned(),
        Scalars::Numbers => scalar != ScalarType::Bool,
        Scalars::Flags => scalar == ScalarType::Bool,
    };
    is_allowed && pairs.all(fits)
}
