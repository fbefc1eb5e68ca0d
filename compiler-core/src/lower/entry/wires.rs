//! Moves values between their declared types and the variables of a stage.
//!
//! Invariant: a variable has either the shape of the declared type, with other scalars, or holds
//! its scalars in a row.

use crate::ir::{Builder, GlobalId, Type, TypeId, Types, Value, Wire};
use crate::ops::{Binary, ScalarType, Unary};

/// Builds a value of type `ty` from the next wires, at `vertex` if they have one element for each.
pub(super) fn gather(
    b: &mut Builder,
    ty: TypeId,
    wires: &mut dyn Iterator<Item = Wire>,
    vertex: Option<Value>,
) -> Value {
    if let Type::Struct(_) = b.module.types.get(ty) {
        let mut parts = Vec::new();
        for index in 0..b.module.types.part_count(ty).unwrap_or(0) {
            parts.push(gather(b, b.module.types.part(ty, index), wires, vertex));
        }
        return b.construct(ty, &parts);
    }
    match wires.next() {
        Some(wire) => load(b, wire, ty, vertex),
        None => b.undefined(ty),
    }
}

/// Stores the parts of `value` to the next wires.
pub(crate) fn scatter(
    b: &mut Builder,
    value: Value,
    wires: &mut dyn Iterator<Item = Wire>,
    vertex: Option<Value>,
) {
    let ty = b.ty(value);
    if let Type::Struct(_) = b.module.types.get(ty) {
        for index in 0..b.module.types.part_count(ty).unwrap_or(0) {
            let part = b.extract(value, index);
            scatter(b, part, wires, vertex);
        }
    } else if let Some(wire) = wires.next() {
        store(b, wire, ty, vertex, &[], value);
    }
}

fn pointer(b: &mut Builder, wire: Wire, vertex: Option<Value>) -> Value {
    let whole = b.global(wire.global);
    if !wire.per_vertex {
        return whole;
    }
    let vertex = vertex.unwrap_or_else(|| b.u32(0));
    b.access(whole, vertex)
}

fn load(b: &mut Builder, wire: Wire, ty: TypeId, vertex: Option<Value>) -> Value {
    if wire.is_split {
        return load_parts(b, &mut { wire.global }, ty);
    }
    let pointer = pointer(b, wire, vertex);
    let mut value = b.load(pointer);
    if wire.invert_w {
        let (one, w) = (b.float(TypeId::F32, 1.0), b.extract(value, 3));
        let w = b.binary(Binary::Div, one, w);
        value = b.insert(value, 3, w);
    }
    if let Some(base) = wire.base {
        let base = b.global(base);
        let base = b.load(base);
        // The instruction takes a base of either sign.
        value = b.core(spirv::Op::ISub, b.ty(value), &[value, base]);
    }
    match wire.first {
        None => recast(b, value, ty),
        Some(mut next) => refill(b, value, ty, &mut next),
    }
}

/// A `ty` made of the elements of `row` from `next` on.
fn refill(b: &mut Builder, row: Value, ty: TypeId, next: &mut u32) -> Value {
    let Some(count) = b.module.types.part_count(ty) else {
        *next += 1;
        let scalar = b.extract(row, *next - 1);
        return recast(b, scalar, ty);
    };
    let parts: Vec<_> =
        (0..count).map(|at| refill(b, row, b.module.types.part(ty, at), next)).collect();
    b.construct(ty, &parts)
}

/// Stores `value` to the part at `path` of a wire whose declared type is `ty`.
pub(crate) fn store(
    b: &mut Builder,
    wire: Wire,
    ty: TypeId,
    vertex: Option<Value>,
    path: &[Value],
    mut value: Value,
) {
    if wire.is_split {
        return store_parts(b, &mut { wire.global }, value);
    }
    let mut pointer = pointer(b, wire, vertex);
    if let Some(first) = wire.first {
        let (mut position, mut part) = (b.u32(first), ty);
        for &index in path {
            part = b.module.types.part(part, 0);
            let (index, stride) =
                (b.convert(index, ScalarType::U32), b.u32(scalar_count(&b.module.types, part)));
            let step = b.binary(Binary::Mul, index, stride);
            position = b.binary(Binary::Add, position, step);
        }
        return store_scalars(b, wire, pointer, value, &mut position);
    }
    for &index in path {
        pointer = b.access(pointer, index);
    }
    if wire.negate_y {
        value = match *path {
            [component] => negate_if_y(b, value, component),
            _ => {
                let y = b.extract(value, 1);
                let y = b.unary(Unary::Negate, y);
                b.insert(value, 1, y)
            }
        };
    }
    let value = recast(b, value, b.pointee(pointer));
    b.store(pointer, value);
}

fn store_scalars(b: &mut Builder, wire: Wire, row: Value, mut value: Value, position: &mut Value) {
    if let Some(count) = b.module.types.part_count(b.ty(value)) {
        for index in 0..count {
            let part = b.extract(value, index);
            store_scalars(b, wire, row, part, position);
        }
        return;
    }
    if wire.negate_y {
        value = negate_if_y(b, value, *position);
    }
    let is_scalar = b.module.types.part_count(b.pointee(row)).is_none();
    let pointer = if is_scalar { row } else { b.access(row, *position) };
    let (value, one) = (recast(b, value, b.pointee(pointer)), b.u32(1));
    b.store(pointer, value);
    *position = b.binary(Binary::Add, *position, one);
}

/// Appends the types of the scalars and vectors in `ty`.
pub(super) fn split(types: &Types, ty: TypeId, parts: &mut Vec<TypeId>) {
    match types.part_count(ty).filter(|_| ty.lanes().is_none()) {
        Some(count) => (0..count).for_each(|index| split(types, types.part(ty, index), parts)),
        None => parts.push(ty),
    }
}

fn next_part(b: &mut Builder, next: &mut GlobalId) -> Value {
    next.0 += 1;
    b.global(GlobalId(next.0 - 1))
}

fn load_parts(b: &mut Builder, next: &mut GlobalId, ty: TypeId) -> Value {
    let Some(count) = b.module.types.part_count(ty).filter(|_| ty.lanes().is_none()) else {
        let pointer = next_part(b, next);
        let value = b.load(pointer);
        return recast(b, value, ty);
    };
    let parts: Vec<_> =
        (0..count).map(|at| load_parts(b, next, b.module.types.part(ty, at))).collect();
    b.construct(ty, &parts)
}

fn store_parts(b: &mut Builder, next: &mut GlobalId, value: Value) {
    let ty = b.ty(value);
    let Some(count) = b.module.types.part_count(ty).filter(|_| ty.lanes().is_none()) else {
        let pointer = next_part(b, next);
        let value = recast(b, value, b.pointee(pointer));
        return b.store(pointer, value);
    };
    for index in 0..count {
        let part = b.extract(value, index);
        store_parts(b, next, part);
    }
}

fn negate_if_y(b: &mut Builder, value: Value, component: Value) -> Value {
    let (is_y, negated) = (b.index_is(component, 1), b.unary(Unary::Negate, value));
    b.select(is_y, negated, value)
}

fn scalar_count(types: &Types, ty: TypeId) -> u32 {
    types.part_count(ty).map_or(1, |count| count * scalar_count(types, types.part(ty, 0)))
}

/// The same numbers in a type of the same shape.
pub(super) fn recast(b: &mut Builder, value: Value, ty: TypeId) -> Value {
    if b.ty(value) == ty {
        return value;
    }
    if let Some((scalar, _)) = ty.lanes() {
        return b.convert(value, scalar);
    }
    let mut parts = Vec::new();
    for index in 0..b.module.types.part_count(ty).unwrap_or(0) {
        let part = b.extract(value, index);
        parts.push(recast(b, part, b.module.types.part(ty, index)));
    }
    b.construct(ty, &parts)
}

/// Whether [`recast`] can turn one type into the other.
pub(super) fn have_one_shape(types: &Types, a: TypeId, b: TypeId) -> bool {
    match (types.get(a), types.get(b)) {
        (Type::Array(a, m), Type::Array(b, n)) => m == n && have_one_shape(types, a, b),
        _ => a == b || matches!((a.lanes(), b.lanes()), (Some((_, m)), Some((_, n))) if m == n),
    }
}

/// The type with `uint` for each `bool`, which cannot pass between stages.
pub(super) fn without_bools(types: &mut Types, ty: TypeId) -> TypeId {
    let replaced = match types.get(ty) {
        Type::Scalar(ScalarType::Bool) => Type::Scalar(ScalarType::U32),
        Type::Vector(ScalarType::Bool, count) => Type::Vector(ScalarType::U32, count),
        Type::Matrix(ScalarType::Bool, rows, columns) => {
            Type::Matrix(ScalarType::U32, rows, columns)
        }
        Type::Array(element, length) => Type::Array(without_bools(types, element), length),
        Type::Struct(id) => {
            let (mut definition, mut differs) = (types.structs[id.index()].clone(), false);
            for member in &mut definition.members {
                let replaced = without_bools(types, member.ty);
                differs |= std::mem::replace(&mut member.ty, replaced) != replaced;
            }
            return if differs { types.add_struct(definition) } else { ty };
        }
        _ => return ty,
    };
    types.intern(replaced)
}

/// Whether `ty` holds a number that Vulkan cannot interpolate.
pub(super) fn must_be_flat(types: &Types, ty: TypeId) -> bool {
    match types.get(ty) {
        Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => {
            !matches!(scalar, ScalarType::Bool | ScalarType::F16 | ScalarType::F32)
        }
        Type::Array(element, _) => must_be_flat(types, element),
        Type::Struct(id) => {
            types.structs[id.index()].members.iter().any(|it| must_be_flat(types, it.ty))
        }
        _ => false,
    }
}
