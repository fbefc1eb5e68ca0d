//! Variables, pointers, loads and stores.
//!
//! Invariant: memory is taken to be constant only if no thread of the dispatch can write it.

use super::Builder;
use crate::ir::Decoration;
use crate::ir::{Body, Global, Handle, ImageClass, ImageOp, Inst, Module, Op, Root};
use crate::ir::{Type, TypeId, Value};
use crate::ops::{AddressSpace, BuiltIn, Effect};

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

/// A set of spaces.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spaces(u8);

impl Spaces {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u8::MAX);

    /// Those that an instruction may change, apart from what its blocks do.
    #[inline(always)]
    pub(crate) fn written_by(module: &Module, body: &Body, inst: &Inst) -> Self {
        match inst.op {
            Op::Store => match volatility(module, body, body.arguments(inst)[0]) {
                Volatility::Written(space) => Self(1 << space as u8),
                _ => Self::ALL,
            },
            Op::Binary(_) | Op::Load | Op::Access | Op::Note(_) => Self::NONE,
            op if op.is_terminator() || op.label().is_some() => Self::NONE,
            op if matches!(op.effect(module), Effect::Write) => Self::ALL,
            _ => Self::NONE,
        }
    }

    /// Those whose contents the result of an instruction may depend on, apart from its blocks.
    pub(crate) fn read_by(module: &Module, body: &Body, inst: &Inst) -> Self {
        match inst.op {
            Op::Load => match volatility(module, body, body.arguments(inst)[0]) {
                Volatility::Constant => Self::NONE,
                Volatility::Written(space) => Self(1 << space as u8),
                Volatility::Volatile => Self::ALL,
            },
            Op::Image(ImageOp::Load, _) if is_sampled(module, body, body.arguments(inst)[0]) => {
                Self::NONE
            }
            Op::Variable => Self::NONE,
            op if matches!(op.effect(module), Effect::Read | Effect::Convergent) => Self::ALL,
            _ => Self::NONE,
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, more: Self) {
        self.0 |= more.0;
    }

    #[inline(always)]
    pub(super) fn has(self, space: usize) -> bool {
        self.0 >> space & 1 != 0
    }
}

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
    BuiltIn::RayTmax,
    BuiltIn::SubgroupSize,
    BuiltIn::SubgroupLocalInvocationId,
];

fn volatility_of(global: &Global) -> Volatility {
    let mut volatility = match global.space {
        AddressSpace::Uniform | AddressSpace::PushConstant => return Volatility::Constant,
        AddressSpace::Input | AddressSpace::ShaderRecord => Volatility::Constant,
        AddressSpace::Private => Volatility::Written(Space::Local),
        AddressSpace::Output => Volatility::Written(Space::Output),
        AddressSpace::Workgroup => Volatility::Written(Space::Workgroup),
        _ => Volatility::Written(Space::Other),
    };
    for decoration in &global.decorations {
        match decoration {
            Decoration::Volatile | Decoration::Coherent => return Volatility::Volatile,
            Decoration::ReadOnly => volatility = Volatility::Constant,
            Decoration::BuiltIn(input) if CHANGING_INPUTS.contains(input) => {
                volatility = Volatility::Written(Space::Other);
            }
            _ => {}
        }
    }
    volatility
}

fn volatility(module: &Module, body: &Body, pointer: Value) -> Volatility {
    match body.root(module, pointer) {
        Root::Global(global) => volatility_of(&module.globals[global.index()]),
        Root::Variable(_) => Volatility::Written(Space::Local),
        Root::Unknown => Volatility::Volatile,
    }
}

/// Whether a handle is that of an image which no thread can write.
pub(super) fn is_sampled(module: &Module, body: &Body, handle: Value) -> bool {
    match module.types.get(body.ty(module, handle)) {
        Type::Handle(Handle::Image(image)) => {
            matches!(image.class, ImageClass::Sampled | ImageClass::Combined)
        }
        _ => false,
    }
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

    #[inline(always)]
    pub(super) fn volatility(&self, pointer: Value) -> Volatility {
        volatility(self.module, &self.body, pointer)
    }

    /// Whether no thread of the dispatch can write what `pointer` points to.
    pub(crate) fn is_constant_memory(&self, pointer: Value) -> bool {
        self.volatility(pointer) == Volatility::Constant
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
        (is_whole && self.is_constant_memory(array)).then(|| self.load(array))
    }

    /// A pointer to the memory that `value` was loaded from, if that still holds it. Another thread
    /// may change it only across a barrier, which counts as a write.
    pub(super) fn current_source(&mut self, value: Value) -> Option<Value> {
        match self.definition(value)? {
            (Op::Load, &[pointer]) => match self.volatility(pointer) {
                Volatility::Constant => Some(pointer),
                Volatility::Volatile | Volatility::Written(Space::Output) => None,
                Volatility::Written(space) => {
                    let is_current = value.index() >= self.unchanged_since[space as usize];
                    (self.tracks_memory && is_current).then_some(pointer)
                }
            },
            (Op::Extract(index), &[whole]) => {
                let pointer = self.current_source(whole)?;
                Some(self.member(pointer, index))
            }
            _ => None,
        }
    }
}
