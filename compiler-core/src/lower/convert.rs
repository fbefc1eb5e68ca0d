//! Conversions between types, and operations on the components of vectors and matrices.
//!
//! Invariant: components are counted row by row, whatever order a matrix has in memory.

use super::Lowerer;
use crate::diagnostic::Result;
use crate::ir::{self, Builder, Value};
use crate::ops::ScalarType;
use crate::sema::types::{ObjectKind, Shape, TypeId};

/// The component of a `from` that becomes the one at `position` of a `to`.
pub(super) fn source_component(from: Shape, to: Shape, position: u8) -> u8 {
    match (from, to) {
        _ if from.count() == 1 => 0,
        (Shape::Matrix(rows, columns), Shape::Matrix(kept_rows, kept_columns))
            if kept_rows <= rows && kept_columns <= columns =>
        {
            position / kept_columns * columns + position % kept_columns
        }
        _ => position,
    }
}

impl Lowerer<'_> {
    pub(super) fn convert(&mut self, value: Value, from: TypeId, to: TypeId) -> Result<Value> {
        if from == to || to == TypeId::VOID {
            return Ok(value);
        }
        let types = self.types();
        if let (Some((_, shape)), Some((scalar, new_shape))) =
            (types.arithmetic(from), types.arithmetic(to))
        {
            return Ok(if shape.count() < new_shape.count() {
                let value = self.convert_scalars(value, scalar.stored());
                self.reshape(value, shape, new_shape)
            } else {
                let value = self.reshape(value, shape, new_shape);
                self.convert_scalars(value, scalar.stored())
            });
        }
        if let Some(distance) = self.base_distance(from, to) {
            return Ok((0..distance).fold(value, |derived, _| self.b.extract(derived, 0)));
        }
        let lowered = self.ty(to);
        if self.b.ty(value) == lowered {
            return Ok(value);
        }
        let is_address =
            |ty| types.as_object(ty).is_some_and(|object| object.kind == ObjectKind::BufferPointer);
        let is_one_number = |ty| types.arithmetic(ty).is_some_and(|(_, shape)| shape.count() == 1);
        if is_address(to) && (is_address(from) || is_one_number(from)) {
            let bits =
                if is_address(from) { value } else { self.b.convert(value, ScalarType::U64) };
            Ok(self.b.bitcast(bits, lowered))
        } else if is_address(from) && is_one_number(to) {
            let bits = self.b.bitcast(value, ir::TypeId::scalar(ScalarType::U64));
            Ok(self.convert_scalars(bits, self.scalar_in(lowered)))
        } else if is_one_number(from) {
            self.spread(value, from, to)
        } else if types.as_object(from).is_some() && types.as_object(to).is_some() {
            let (from, to) = (types.name(from), types.name(to));
            Err(self.fail(format!("`{from}` cannot be used as `{to}`")))
        } else {
            self.regroup(&[(value, from)], to)
        }
    }

    /// How many times `derived` must be taken to its base to give `base`, if that ever does.
    pub(super) fn base_distance(&self, mut derived: TypeId, base: TypeId) -> Option<u32> {
        let mut distance = 0;
        while derived != base {
            derived = self.types().as_struct(derived)?.base?;
            distance += 1;
        }
        Some(distance)
    }

    fn scalar_in(&self, ty: ir::TypeId) -> ScalarType {
        match self.b.module.types.get(ty) {
            ir::Type::Scalar(scalar) | ir::Type::Vector(scalar, _) => scalar,
            ir::Type::Matrix(scalar, ..) => scalar,
            _ => ScalarType::U32,
        }
    }

    fn convert_scalars(&mut self, value: Value, to: ScalarType) -> Value {
        let ty = self.b.ty(value);
        match self.b.module.types.get(ty) {
            ir::Type::Matrix(from, ..) if from == to => value,
            ir::Type::Matrix(_, rows, columns) => {
                let result = self.b.module.types.intern(ir::Type::Matrix(to, rows, columns));
                self.by_rows(result, &[value], &mut |b, _, row| b.convert(row[0], to))
            }
            _ => self.b.convert(value, to),
        }
    }

    fn reshape(&mut self, value: Value, from: Shape, to: Shape) -> Value {
        if from == to {
            return value;
        }
        let mut sources = [0; 16];
        for position in 0..to.count() {
            sources[usize::from(position)] = source_component(from, to, position);
        }
        let sources = &sources[..to.count().into()];
        let Shape::Matrix(rows @ 2.., columns @ 2..) = to else { return self.pick(value, sources) };
        let mut parts = [value; 4];
        for (part, row) in parts.iter_mut().zip(sources.chunks(columns.into())) {
            *part = self.pick(value, row);
        }
        let scalar = self.scalar_in(self.b.ty(value));
        let ty = self.b.module.types.intern(ir::Type::Matrix(scalar, rows, columns));
        self.b.construct(ty, &parts[..rows.into()])
    }

    /// Up to four components of a scalar, vector or matrix, as a scalar or vector.
    pub(super) fn pick(&mut self, value: Value, components: &[u8]) -> Value {
        let ty = self.b.ty(value);
        let ir::Type::Matrix(scalar, _, columns) = self.b.module.types.get(ty) else {
            return self.b.shuffle(value, components);
        };
        let (count, first_row) = (components.len(), components[0] / columns);
        if components.iter().all(|component| component / columns == first_row) {
            let mut in_row = [0; 4];
            for (column, component) in in_row.iter_mut().zip(components) {
                *column = component % columns;
            }
            let row = self.b.extract(value, first_row.into());
            return self.b.shuffle(row, &in_row[..count]);
        }
        let mut parts = [value; 4];
        for (part, component) in parts.iter_mut().zip(components) {
            let row = self.b.extract(value, (component / columns).into());
            *part = self.b.extract(row, (component % columns).into());
        }
        self.b.construct(ir::TypeId::vector(scalar, count as u8), &parts[..count])
    }

    /// Calls `operate` with the result's type and the operands: once, or for a matrix once for
    /// each row, with that row of every operand that is a matrix.
    pub(super) fn by_rows(
        &mut self,
        result: ir::TypeId,
        operands: &[Value],
        operate: &mut dyn FnMut(&mut Builder, ir::TypeId, &[Value]) -> Value,
    ) -> Value {
        let ir::Type::Matrix(scalar, rows, columns) = self.b.module.types.get(result) else {
            return operate(&mut self.b, result, operands);
        };
        let (mut arguments, mut parts) = (operands.to_vec(), Vec::with_capacity(4));
        for row in 0..rows {
            for (argument, &operand) in arguments.iter_mut().zip(operands) {
                if let ir::Type::Matrix(..) = self.b.module.types.get(self.b.ty(operand)) {
                    *argument = self.b.extract(operand, row.into());
                }
            }
            parts.push(operate(&mut self.b, ir::TypeId::vector(scalar, columns), &arguments));
        }
        self.b.construct(result, &parts)
    }
}
