//! Intrinsics, built-in types and their methods.
//!
//! Invariant: all that is known about them is in static tables, so a compilation sets nothing up.

mod buffers;
mod calls;
mod fold;
pub(crate) mod intrinsics;
mod matching;
mod members;
mod names;
mod objects;
pub(crate) mod operation;
mod signature;
pub(crate) mod textures;
pub(crate) mod vulkan;

pub(crate) use members::method_names;
pub(crate) use names::{find_row, is_type, lookup, names};
pub(crate) use objects::object_name;
pub(crate) use operation::StageCall;

use super::Checker;
use super::tree::{Expr, ExprKind};
use super::types::{Object, ObjectKind, TypeId};
use crate::diagnostic::Result;
use crate::source::Span;
use intrinsics::INTRINSICS;

/// Which intrinsic or method is called. At most eight bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Builtin {
    /// A row of [`INTRINSICS`].
    Intrinsic(u16),
    Texture(textures::TextureCall),
    Buffer(operation::BufferCall),
    Stream(StageCall),
    /// A heap itself, which only a subscript can use.
    Heap,
    /// Index.
    HeapElement,
    /// Element of a heap.
    HeapResource {
        samplers: bool,
    },
    Vulkan(vulkan::Call),
}

impl Builtin {
    /// Whether a call that has a result may also write to an argument.
    pub(crate) fn writes_arguments(self) -> bool {
        match self {
            Self::Intrinsic(row) => {
                matches!(INTRINSICS[usize::from(row)].operation, operation::Operation::Split(_))
            }
            Self::Texture(_) | Self::Buffer(operation::BufferCall::Load) | Self::Vulkan(_) => true,
            _ => false,
        }
    }
}

/// What a name means unless the program declares it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Name {
    Function(FunctionName),
    Type(TypeName),
    Value(ValueName),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FunctionName {
    /// The first row with that name.
    Intrinsic(u16),
    Unsupported(u8),
    Vulkan(vulkan::FunctionName),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeName {
    Object(ObjectKind),
    /// An enum of `Barrier`'s flags.
    Flags,
    Unsupported(u8),
    Vulkan(vulkan::TypeName),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ValueName {
    Flag(u8),
    Heap { samplers: bool },
    Vulkan(vulkan::ValueName),
}

impl Expr {
    pub(crate) fn builtin(builtin: Builtin, arguments: Vec<Self>, ty: TypeId, span: Span) -> Self {
        Self { kind: ExprKind::Builtin(builtin, arguments), ty, span }
    }
}

impl Checker<'_, '_> {
    pub(crate) fn builtin_value(&mut self, name: ValueName, span: Span) -> Result<Expr> {
        match name {
            ValueName::Flag(bits) => Ok(Expr::constant(TypeId::UINT, &[bits.into()], span)),
            ValueName::Vulkan(name) => self.vulkan_value(name, span),
            ValueName::Heap { samplers } => {
                let kind = ObjectKind::Heap { samplers };
                self.require_model(&objects::kind_name(kind), 6, span)?;
                let ty = self.object_type(Object::new(kind, TypeId::VOID));
                Ok(Expr::builtin(Builtin::Heap, Vec::new(), ty, span))
            }
        }
    }
}
