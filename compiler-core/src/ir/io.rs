//! Moves values between their declared types and the variables of a stage.
//!
//! Invariant: a variable has either the shape of the declared type, with other scalars, or holds
//! its scalars in a row.

use crate::ir::{Builder, GlobalId, IoVariable, Type, TypeId, Types, Value};
use crate::ops::{Binary, ScalarType, Unary};

/// Builds a value of type `ty` from the next variables, at `vertex` if they have one element for each.
pub(crate) fn gather(
    b: &mut Builder,
    ty: TypeId,
    variables: &mut dyn Iterator<Item = IoVariable>,
    vertex: Option<Value>,
) -> Value {
    if let Type::Struct(_) = b.module.types.get(ty) {
        let mut parts = Vec::new();
        for index in 0..b.module.types.part_count(ty).unwrap_or(0) {
            parts.push(gather(b, b.module.types.part(ty, index), variables, vertex));
        }
        return b.construct(ty, &parts);
    }
    match variables.next() {
        Some(variable) => load(b, variable, ty, vertex),
        None => b.undefined(ty),
    }
}

/// Stores the parts of `value` to the next variables.
pub(crate) fn scatter(
    b: &mut Builder,
    value: Value,
    variables: &mut dyn Iterator<Item = IoVariable>,
    vertex: Option<Value>,
) {
    let ty = b.ty(value);
    if let Type::Struct(_) = b.module.types.get(ty) {
        for index in 0..b.module.types.part_count(ty).unwrap_or(0) {
            let part = b.extract(value, index);
            scatter(b, part, variables, vertex);
        }
    } else if let Some(variable) = variables.next() {
        store(b, variable, ty, vertex, &[], value);
    }
}

fn pointer(b: &mut Builder, variable: IoVariable, vertex: Option<Value>) -> Value {
    let whole = b.global(variable.global);
    if !variable.per_vertex {
        return whole;
    }
    let vertex = vertex.unwrap_or_else(|| b.u32(0));
    b.access(whole, vertex)
}

fn load(b: &mut Builder, variable: IoVariable, ty: TypeId, vertex: Option<Value>) -> Value {
    if variable.is_split {
        return load_parts(b, &mut { variable.global }, ty);
    }
    let pointer = pointer(b, variable, vertex);
    let mut value = b.load(pointer);
    if variable.invert_w {
        let (one, w) = (b.float(TypeId::F32, 1.0), b.extract(value, 3));
        let w = b.binary(Binary::Div, one, w);
        value = b.insert(value, 3, w);
    }
    if let Some(base) = variable.base {
        let base = b.global(base);
        let base = b.load(base);
        let base = recast(b, base, b.ty(value));
        value = b.binary(Binary::Sub, value, base);
    }
    match variable.first {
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

/// Stores `value` to the part at `path` of a variable whose declared type is `ty`.
pub(crate) fn store(
    b: &mut Builder,
    variable: IoVariable,
    ty: TypeId,
    vertex: Option<Value>,
    path: &[Value],
    mut value: Value,
) {
    if variable.is_split {
        return store_parts(b, &mut { variable.global }, value);
    }
    let mut pointer = pointer(b, variable, vertex);
    if let Some(first) = variable.first {
        let (mut position, mut part) = (b.u32(first), ty);
        for &index in path {
            part = b.module.types.part(part, 0);
            let (index, stride) =
                (b.convert(index, ScalarType::U32), b.u32(scalar_count(&b.module.types, part)));
            let step = b.binary(Binary::Mul, index, stride);
            position = b.binary(Binary::Add, position, step);
        }
        return store_scalars(b, variable, pointer, value, &mut position);
    }
    for &index in path {
        pointer = b.access(pointer, index);
    }
    if variable.negate_y {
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

fn store_scalars(
    b: &mut Builder,
    variable: IoVariable,
    row: Value,
    mut value: Value,
    position: &mut Value,
) {
    if let Some(count) = b.module.types.part_count(b.ty(value)) {
        for index in 0..count {
            let part = b.extract(value, index);
            store_scalars(b, variable, row, part, position);
        }
        return;
    }
    if variable.negate_y {
        value = negate_if_y(b, value, *position);
    }
    let is_scalar = b.module.types.part_count(b.pointee(row)).is_none();
    let pointer = if is_scalar { row } else { b.access(row, *position) };
    let (value, one) = (recast(b, value, b.pointee(pointer)), b.u32(1));
    b.store(pointer, value);
    *position = b.binary(Binary::Add, *position, one);
}

/// Appends the types of the scalars and vectors in `ty`.
pub(crate) fn split(types: &Types, ty: TypeId, parts: &mut Vec<TypeId>) {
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
pub(crate) fn recast(b: &mut Builder, value: Value, ty: TypeId) -> Value {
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
pub(crate) fn have_one_shape(types: &Types, a: TypeId, b: TypeId) -> bool {
    match (types.get(a), types.get(b)) {
        (Type::Array(a, m), Type::Array(b, n)) => m == n && have_one_shape(types, a, b),
        _ => a == b || matches!((a.lanes(), b.lanes()), (Some((_, m)), Some((_, n))) if m == n),
    }
}

/// The type with `uint` for each `bool`, which cannot pass between stages.
pub(crate) fn without_bools(types: &mut Types, ty: TypeId) -> TypeId {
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
pub(crate) fn must_be_flat(types: &Types, ty: TypeId) -> bool {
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
