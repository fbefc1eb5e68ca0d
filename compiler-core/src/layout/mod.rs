//! Memory layouts, sets and bindings, and stage inputs and outputs.
//!
//! Invariant: everything here follows from declarations alone.

mod bindings;
mod calls;
mod entry_points;
pub(crate) mod formats;
mod heaps;
pub(crate) mod linking;
mod locations;
pub(crate) mod offsets;
mod registers;
mod resources;
pub(crate) mod rules;
pub(crate) mod semantics;
pub(crate) mod signature;
pub(crate) mod stages;
pub(crate) mod wave_size;

pub(crate) use entry_points::{Entry, declares_entry_point, entry_points, exports};
pub(crate) use heaps::Heap;

use crate::diagnostic::{Diagnostics, Result};
use crate::ir::memory::Memories;
use crate::ops::{AddressSpace, ScalarType};
use crate::sema::Checked;
use crate::sema::tree::{GlobalId, Modifiers};
use crate::sema::types::{Access, Object, ObjectKind, Type, TypeId};
use crate::source::Span;
use crate::{LayoutRules, MatrixOrder, Slot};
use rules::{Extent, Extents, Packer, Rule};

/// What a file asks of its host.
#[derive(Default)]
pub(crate) struct Layout {
    /// By global.
    pub roles: Vec<Role>,
    pub resources: Vec<Resource>,
    pub spec_constants: Vec<SpecConstant>,
    /// By [`Heap`]. One without a place takes the first free binding when code uses it.
    pub heaps: Vec<Option<Slot>>,
    pub taken: bindings::Slots,
    /// What every module's layouts start from.
    pub memories: Memories,
    pub extents: Extents,
}

/// What a global is to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Internal,
    /// The index of its resource, or of the first of those that it is split into.
    Resources(usize),
    /// The index of a resource, and its position among that one's members.
    Member(usize, u32),
    Spec(usize),
    /// A built-in input or output that inline SPIR-V names by number.
    Builtin(u32, AddressSpace),
    /// An external variable whose storage class inline SPIR-V names.
    Storage,
}

/// A descriptor, an array of them, the push constants or a shader record.
#[derive(Clone)]
pub(crate) struct Resource {
    pub name: String,
    /// `None` for `$Globals` and heaps.
    pub global: Option<GlobalId>,
    pub span: Span,
    pub content: Content,
    pub space: AddressSpace,
    /// The layout of what a buffer holds.
    pub buffer: Option<(Rule, Extent)>,
    pub slot: Option<Slot>,
    /// A counter without a place takes the first free binding of its set when code uses it.
    pub counter: Option<Slot>,
    pub format: Option<crate::Format>,
    pub is_format_named: bool,
    pub attachment: Option<u32>,
    pub modifiers: Modifiers,
    /// Whether it has `vk::combinedImageSampler`.
    pub combined: bool,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// An object or an array of objects, and that object.
    Object(TypeId, Object),
    /// A `cbuffer`, a `tbuffer` or `$Globals`.
    Members(Vec<GlobalId>),
    /// Push constants or a shader record, declared as a struct.
    Struct(TypeId),
}

pub(crate) struct SpecConstant {
    pub name: String,
    pub id: u32,
    pub scalar: ScalarType,
    pub default: u64,
    pub span: Span,
}

/// Lays out every global of the program.
pub(crate) fn declare(cx: Checked, diagnostics: &mut Diagnostics) -> Result<Layout> {
    let (mut layout, requests) = resources::collect(cx, diagnostics)?;
    bindings::assign(cx, &mut layout, &requests, diagnostics)?;
    Ok(layout)
}

impl Layout {
    /// Whether the global is anything but a variable of the shader's own.
    pub(crate) fn is_external(&self, id: GlobalId) -> bool {
        self.roles[id.index()] != Role::Internal
    }
}

impl Resource {
    pub(crate) fn new(
        name: String,
        global: Option<GlobalId>,
        span: Span,
        content: Content,
        space: AddressSpace,
    ) -> Self {
        Self {
            name,
            global,
            span,
            content,
            space,
            buffer: None,
            slot: None,
            counter: None,
            format: None,
            is_format_named: false,
            attachment: None,
            modifiers: Modifiers::NONE,
            combined: false,
        }
    }

    /// The array as which a heap holds objects of the type `ty`, without the layout of their contents.
    pub(crate) fn heap_view(
        cx: Checked,
        heap: Heap,
        ty: TypeId,
        object: Object,
        span: Span,
    ) -> Self {
        let space = storage_of(object, cx.options.layout_rules()).0;
        let view =
            Self::new(heap.name().to_owned(), None, span, Content::Object(ty, object), space);
        Self { format: formats::implied(cx, object), ..view }
    }

    pub(crate) fn object(&self) -> Option<Object> {
        match self.content {
            Content::Object(_, object) => Some(object),
            _ => None,
        }
    }

    pub(crate) fn is_descriptor(&self) -> bool {
        !matches!(self.space, AddressSpace::PushConstant | AddressSpace::ShaderRecord)
    }

    pub(crate) fn access(&self) -> Access {
        self.object().map_or(Access::Read, |object| object.kind.access())
    }

    /// Whether its type has methods that need a counter.
    pub(crate) fn has_counter(&self) -> bool {
        self.object().is_some_and(|object| is_structured(object.kind))
            && self.access() != Access::Read
    }

    pub(crate) fn always_has_counter(&self) -> bool {
        let kind = self.object().map(|object| object.kind);
        matches!(kind, Some(ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer))
    }
}

pub(crate) fn is_structured(kind: ObjectKind) -> bool {
    matches!(
        kind,
        ObjectKind::StructuredBuffer(_) | ObjectKind::AppendBuffer | ObjectKind::ConsumeBuffer
    )
}

/// The resource that `ty` is or is an array of, if all of it has one binding.
pub(crate) fn descriptor_object(cx: Checked, ty: TypeId) -> Option<Object> {
    let types = &cx.program.types;
    if cx.options.bindings.flatten_arrays && matches!(types.get(ty), Type::Array(_, Some(_))) {
        return None;
    }
    types.as_object(types.innermost(ty)).filter(|object| object.kind.is_resource())
}

/// The storage class of a descriptor, and for a buffer the rule of its contents.
pub(crate) fn storage_of(object: Object, rules: LayoutRules) -> (AddressSpace, Option<Rule>) {
    match object.kind {
        ObjectKind::ConstantBuffer => {
            (AddressSpace::Uniform, Some(Rule::of_uniform_buffers(rules)))
        }
        ObjectKind::TextureBuffer => (AddressSpace::Storage, Some(Rule::of_texture_buffers(rules))),
        kind if is_structured(kind) || matches!(kind, ObjectKind::ByteAddressBuffer(_)) => {
            (AddressSpace::Storage, Some(Rule::of_storage_buffers(rules)))
        }
        _ => (AddressSpace::Handle, None),
    }
}

/// The extents of a buffer's element and of all that it holds.
pub(crate) fn measure_buffer(packer: &mut Packer, buffer: Object) -> (Extent, Extent) {
    let element = match buffer.kind {
        ObjectKind::ByteAddressBuffer(_) => packer.measure(TypeId::UINT, MatrixOrder::ColumnMajor),
        _ => packer.measure(buffer.element, buffer.order),
    };
    match buffer.kind {
        ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer => (element, element),
        _ => (element, packer.array(element, 0)),
    }
}
