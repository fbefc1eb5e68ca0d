//! Variables, pointers, loads and stores.
//!
//! Invariant: memory is taken to be constant only if no thread of the dispatch can write it.

use super::Builder;
use crate::ir::{Global, Op, Operands, Root, TypeId, Value};
use spirv::{BuiltIn, Decoration, StorageClass};

/// A store to one of these changes nothing in the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Local,
    Workgroup,
    /// Its loads always stay: other threads may write it, and some stages must not read it.
    Output,
    Other,
}

pub(super) const SPACES: usize = Space::Other as usize + 1;

/// When a load may give another value than the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Volatility {
    Constant,
    /// After a write or a barrier.
    Written(Space),
    Volatile,
}

/// The inputs that change when a thread is demoted, reports a hit or moves to another wave.
const CHANGING_INPUTS: [BuiltIn; 4] = [
    BuiltIn::HelperInvocation,
    BuiltIn::RayTmaxKHR,
    BuiltIn::SubgroupSize,
    BuiltIn::SubgroupLocalInvocationId,
];

fn volatility_of(global: &Global) -> Volatility {
    let mut volatility = match global.storage {
        StorageClass::Uniform | StorageClass::PushConstant => return Volatility::Constant,
        StorageClass::Input | StorageClass::ShaderRecordBufferKHR => Volatility::Constant,
        StorageClass::Output => Volatility::Written(Space::Output),
        StorageClass::Workgroup => Volatility::Written(Space::Workgroup),
        _ => Volatility::Written(Space::Other),
    };
    for decoration in &global.decorations {
        let kind = decoration.kind;
        if kind == Decoration::Volatile as u32 || kind == Decoration::Coherent as u32 {
            return Volatility::Volatile;
        } else if kind == Decoration::NonWritable as u32 {
            volatility = Volatility::Constant;
        } else if kind == Decoration::BuiltIn as u32
            && let Operands::Literals(words) = &decoration.operands
            && CHANGING_INPUTS.iter().any(|&input| words.contains(&(input as u32)))
        {
            volatility = Volatility::Written(Space::Other);
        }
    }
    volatility
}

impl Builder<'_> {
    pub(crate) fn variable(&mut self, ty: TypeId) -> Value {
        let pointer = self.pointer_type(ty);
        self.op(Op::Variable, pointer, &[])
    }

    pub(crate) fn access(&mut self, pointer: Value, index: Value) -> Value {
        let member = self.as_scalar(index).unwrap_or(0) as u32;
        let part = self.module.types.part(self.pointee(pointer), member);
        let ty = self.pointer_type(part);
        self.op(Op::Access, ty, &[pointer, index])
    }

    pub(crate) fn member(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.u32(index);
        self.access(pointer, index)
    }

    pub(crate) fn load(&mut self, pointer: Value) -> Value {
        self.op(Op::Load, self.pointee(pointer), &[pointer])
    }

    pub(crate) fn store(&mut self, pointer: Value, value: Value) {
        self.op(Op::Store, TypeId::VOID, &[pointer, value]);
    }

    pub(super) fn volatility(&self, pointer: Value) -> Volatility {
        match self.body.root(self.module, pointer) {
            Root::Global(global) => volatility_of(&self.module.globals[global.index()]),
            Root::Variable(_) => Volatility::Written(Space::Local),
            Root::Unknown => Volatility::Volatile,
        }
    }

    /// A load of the array in constant memory from which all these were loaded, in order.
    pub(super) fn reloaded(&mut self, ty: TypeId, elements: &[Value]) -> Option<Value> {
        let array_of = |at: usize| {
            let (Op::Load, &[pointer]) = self.definition(elements[at])? else { return None };
            let (Op::Access, &[array, index]) = self.definition(pointer)? else { return None };
            (self.as_scalar(index)? == at as u64).then_some(array)
        };
        let array = array_of(0).filter(|&array| self.pointee(array) == ty)?;
        let is_whole = (1..elements.len()).all(|at| array_of(at) == Some(array));
        (is_whole && self.volatility(array) == Volatility::Constant).then(|| self.load(array))
    }

    /// A pointer to constant memory that holds `value`, if it was loaded from there.
    pub(super) fn constant_source(&mut self, value: Value) -> Option<Value> {
        match self.definition(value)? {
            (Op::Load, &[pointer]) => {
                (self.volatility(pointer) == Volatility::Constant).then_some(pointer)
            }
            (Op::Extract(index), &[whole]) => {
                let pointer = self.constant_source(whole)?;
                Some(self.member(pointer, index))
            }
            _ => None,
        }
    }
}
