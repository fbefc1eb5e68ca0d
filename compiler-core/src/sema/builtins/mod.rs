//! Intrinsics, built-in types and their methods.
//!
//! Invariant: all that is known about them is in static tables, so a compilation sets nothing up.

mod buffers;
mod calls;
mod fold;
pub(crate) mod intrinsics;
mod matching;
mod members;
mod objects;
pub(crate) mod operation;
mod signature;
pub(crate) mod textures;
pub(crate) mod vulkan;

pub(crate) use objects::object_name;
pub(crate) use operation::StageCall;

use super::Checker;
use super::tree::{Expr, ExprKind};
use super::types::{Object, ObjectKind, TypeId};
use crate::diagnostic::Result;
use crate::source::Span;
use intrinsics::INTRINSICS;
use operation::barrier;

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

#[derive(Default)]
pub(crate) struct State {
    pub vulkan: vulkan::State,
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

const fn flag(bits: u8) -> Name {
    Name::Value(ValueName::Flag(bits))
}

static OTHER_NAMES: &[(&str, Name)] = &[
    ("ResourceDescriptorHeap", Name::Value(ValueName::Heap { samplers: false })),
    ("SamplerDescriptorHeap", Name::Value(ValueName::Heap { samplers: true })),
    ("MEMORY_TYPE_FLAG", Name::Type(TypeName::Flags)),
    ("UAV_MEMORY", flag(barrier::UAV_MEMORY)),
    ("GROUP_SHARED_MEMORY", flag(barrier::GROUP_SHARED_MEMORY)),
    ("NODE_INPUT_MEMORY", flag(4)),
    ("NODE_OUTPUT_MEMORY", flag(8)),
    ("ALL_MEMORY", flag(barrier::ALL_MEMORY)),
    ("BARRIER_SEMANTIC_FLAG", Name::Type(TypeName::Flags)),
    ("GROUP_SYNC", flag(barrier::GROUP_SYNC)),
    ("GROUP_SCOPE", flag(barrier::GROUP_SCOPE)),
    ("DEVICE_SCOPE", flag(barrier::DEVICE_SCOPE)),
];

pub(crate) fn lookup(text: &str, in_vk: bool) -> Option<Name> {
    if !in_vk && let Some(row) = find_intrinsic(text) {
        return Some(Name::Function(FunctionName::Intrinsic(row)));
    }
    if let Some(kind) = objects::lookup(text, in_vk) {
        return Some(Name::Type(TypeName::Object(kind)));
    }
    let found = vulkan::lookup(text, in_vk);
    if found.is_some() || in_vk {
        return found;
    }
    if let Some(row) = OTHER_NAMES.iter().find(|row| row.0 == text) {
        return Some(row.1);
    }
    let matches = |row: &(&str, &str)| match row.0.strip_suffix('*') {
        Some(start) => text.starts_with(start),
        None => row.0 == text,
    };
    if let Some(position) = intrinsics::UNSUPPORTED.iter().position(matches) {
        return Some(Name::Function(FunctionName::Unsupported(position as u8)));
    }
    let position = objects::UNSUPPORTED.iter().position(matches)?;
    Some(Name::Type(TypeName::Unsupported(position as u8)))
}

fn find_intrinsic(text: &str) -> Option<u16> {
    let (mut row, length) = (0, text.len());
    while row < INTRINSICS.len() {
        let name = INTRINSICS[row].name;
        if name.len() == length && name == text {
            return Some(row as u16);
        }
        row += 1;
    }
    None
}

/// The names that a misspelt one may stand for.
pub(crate) fn names() -> Vec<&'static str> {
    let mut names = vulkan::names();
    names.extend(INTRINSICS.iter().map(|row| row.name));
    names.extend(OTHER_NAMES.iter().map(|row| row.0));
    names.extend(objects::names());
    names
}

impl Expr {
    pub(crate) fn builtin(builtin: Builtin, arguments: Vec<Self>, ty: TypeId, span: Span) -> Self {
        Self { kind: ExprKind::Builtin(builtin, arguments), ty, span }
    }
}

impl Checker<'_> {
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
