//! Makes and reads constants.
//!
//! Invariant: a constant vector or matrix is a `Composite` whose leaves are all `Scalar`s.

use super::Builder;
use super::resources::SELECTED_PARTS;
use crate::ir::{Constant, GlobalId, Type, TypeId, Value};
use crate::ops::{ScalarType, fold};

/// The components of a scalar or vector; those past its size mean nothing.
pub(super) type Lanes = [u64; 4];

impl Builder<'_> {
    pub(crate) fn constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        self.module.constant(ty, constant)
    }

    /// A scalar, vector or matrix with these bits in every component.
    pub(crate) fn number(&mut self, ty: TypeId, bits: u64) -> Value {
        let Some(count) = self.module.types.part_count(ty) else {
            return self.constant(ty, Constant::Scalar(bits));
        };
        let part = self.number(self.module.types.part(ty, 0), bits);
        self.constant(ty, Constant::Composite(vec![part; count as usize]))
    }

    /// A scalar, vector or matrix with this value in every component.
    pub(crate) fn float(&mut self, ty: TypeId, value: f64) -> Value {
        let scalar = match self.module.types.get(ty) {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => scalar,
            _ => ScalarType::F32,
        };
        self.number(ty, fold::convert(ScalarType::F64, scalar, value.to_bits()))
    }

    pub(crate) fn u32(&mut self, value: u32) -> Value {
        self.constant(TypeId::U32, Constant::Scalar(value as u64))
    }

    pub(crate) fn i32(&mut self, value: i32) -> Value {
        self.constant(TypeId::I32, Constant::Scalar(value as u32 as u64))
    }

    pub(crate) fn bool(&mut self, value: bool) -> Value {
        self.constant(TypeId::BOOL, Constant::Scalar(value as u64))
    }

    /// Undefined for what has no zero, such as a handle, also where that is part of a struct.
    pub(crate) fn zero(&mut self, ty: TypeId) -> Value {
        match self.module.types.get(ty) {
            _ if self.module.types.is_opaque(ty) => self.zero_beside_resources(ty),
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) => self.number(ty, 0),
            Type::Array(..) | Type::Struct(_) | Type::Address(_) | Type::Spirv(_) => {
                self.constant(ty, Constant::Zero)
            }
            _ => self.undefined(ty),
        }
    }

    fn zero_beside_resources(&mut self, ty: TypeId) -> Value {
        let types = &self.module.types;
        let count =
            types.part_count(ty).filter(|&it| it <= SELECTED_PARTS && !types.is_resource(ty));
        let Some(count) = count else { return self.undefined(ty) };
        let parts = (0..count).map(|at| self.zero(self.module.types.part(ty, at))).collect();
        self.constant(ty, Constant::Composite(parts))
    }

    pub(crate) fn undefined(&mut self, ty: TypeId) -> Value {
        self.constant(ty, Constant::Undefined)
    }

    pub(crate) fn literal(&mut self, word: u32) -> Value {
        self.constant(TypeId::U32, Constant::Literal(word))
    }

    /// A pointer to a global that is not a descriptor.
    pub(crate) fn global(&mut self, global: GlobalId) -> Value {
        let ty = self.pointer_type(self.module.globals[global.index()].ty);
        self.constant(ty, Constant::Global(global))
    }

    #[inline(always)]
    pub(crate) fn as_scalar(&self, value: Value) -> Option<u64> {
        self.module.as_scalar(value)
    }

    #[inline(always)]
    pub(crate) fn is_undefined(&self, value: Value) -> bool {
        matches!(self.module.as_constant(value), Some(Constant::Undefined))
    }

    /// The bits of a constant scalar, or of a constant vector whose components are all the same.
    pub(crate) fn as_splat(&self, value: Value) -> Option<u64> {
        match self.module.as_constant(value) {
            Some(Constant::Scalar(bits)) => Some(*bits),
            Some(Constant::Composite(parts)) if parts.iter().all(|part| part.0 == parts[0].0) => {
                self.as_scalar(*parts.first()?)
            }
            _ => None,
        }
    }

    pub(super) fn as_lanes(&self, value: Value) -> Option<Lanes> {
        match self.module.as_constant(value) {
            Some(Constant::Scalar(bits)) => Some([*bits; 4]),
            Some(Constant::Composite(parts)) if parts.len() <= 4 => {
                let mut lanes = [0; 4];
                for (lane, &part) in lanes.iter_mut().zip(parts) {
                    *lane = self.as_scalar(part)?;
                }
                Some(lanes)
            }
            _ => None,
        }
    }

    /// The constant scalar or vector whose components `lane` gives, if it gives them all.
    pub(super) fn fold_lanes(
        &mut self,
        ty: TypeId,
        lane: &dyn Fn(usize) -> Option<u64>,
    ) -> Option<Value> {
        let (scalar, count) = ty.lanes()?;
        if count == 1 {
            return Some(self.constant(ty, Constant::Scalar(lane(0)?)));
        }
        let mut parts = Vec::with_capacity(count as usize);
        for at in 0..count as usize {
            parts.push(self.constant(TypeId::scalar(scalar), Constant::Scalar(lane(at)?)));
        }
        Some(self.constant(ty, Constant::Composite(parts)))
    }
}
