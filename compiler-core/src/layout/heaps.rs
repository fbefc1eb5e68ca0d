//! The bindings of the descriptor heaps.
//!
//! Invariant: where each kind has a binding of its own, that follows from the options and the
//! declarations, so all shaders that declare a set alike agree on it.

use super::bindings::Slots;
use super::formats;
use crate::ops::Dimension;
use crate::sema::Checked;
use crate::sema::types::{Access, Object, ObjectKind, Texture};
use crate::{HeapLayout, Slot};

/// A binding of the heaps, as an index into their slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heap(pub usize);

impl Heap {
    /// All resources, or else the sampled images.
    pub(crate) const RESOURCES: Self = Self(0);
    pub(crate) const SAMPLERS: Self = Self(1);
    pub(crate) const COUNTERS: Self = Self(2);
    const STORAGE_BUFFERS: Self = Self(3);
    const STORAGE_IMAGES: Self = Self(4);
    const UNIFORM_BUFFERS: Self = Self(5);
    const UNIFORM_TEXEL_BUFFERS: Self = Self(6);
    const STORAGE_TEXEL_BUFFERS: Self = Self(7);
    const ACCELERATION_STRUCTURES: Self = Self(8);
    const COMBINED_IMAGES: Self = Self(9);
    const KINDS: usize = 10;

    /// Where a binding has one type, these are apart too.
    const COMPARISON_SAMPLERS: Self = Self(10);
    const WRITABLE_BUFFERS: Self = Self(11);
    const RAW_BUFFERS: Self = Self(12);
    const WRITABLE_RAW_BUFFERS: Self = Self(13);
    const FIRST_TEXTURE: usize = 14;
    const TYPES: usize = Self::FIRST_TEXTURE + 3 * TEXTURE_SHAPES.len();

    /// The binding from which `object` is read by way of one heap or the other.
    pub(crate) fn of(cx: Checked, object: Object, from_samplers: bool) -> Self {
        if cx.options.bindings.heap != Some(HeapLayout::ByKind) {
            return if from_samplers { Self::SAMPLERS } else { Self::RESOURCES };
        }
        let by_type = Self::by_type(cx, object).filter(|_| is_by_type(cx));
        by_type.unwrap_or(match object.kind {
            ObjectKind::Sampler | ObjectKind::ComparisonSampler => Self::SAMPLERS,
            ObjectKind::ConstantBuffer => Self::UNIFORM_BUFFERS,
            ObjectKind::AccelerationStructure => Self::ACCELERATION_STRUCTURES,
            ObjectKind::Texture(texture) => match (texture.dimension, texture.access) {
                (Dimension::Buffer, Access::Read) => Self::UNIFORM_TEXEL_BUFFERS,
                (Dimension::Buffer, _) => Self::STORAGE_TEXEL_BUFFERS,
                (_, Access::Read) if texture.combined => Self::COMBINED_IMAGES,
                (_, Access::Read) => Self::RESOURCES,
                _ => Self::STORAGE_IMAGES,
            },
            _ => Self::STORAGE_BUFFERS,
        })
    }

    fn by_type(cx: Checked, object: Object) -> Option<Self> {
        match object.kind {
            ObjectKind::ComparisonSampler => Some(Self::COMPARISON_SAMPLERS),
            ObjectKind::ByteAddressBuffer(Access::Read) => Some(Self::RAW_BUFFERS),
            ObjectKind::ByteAddressBuffer(_) => Some(Self::WRITABLE_RAW_BUFFERS),
            ObjectKind::Texture(Texture { dimension, arrayed, multisampled, access, .. }) => {
                let shape =
                    TEXTURE_SHAPES.iter().position(|it| *it == (dimension, arrayed, multisampled));
                let scalar = formats::sampled_scalar(cx, object);
                let numbers =
                    if scalar.is_float() { 0 } else { 1 + usize::from(scalar.is_signed()) };
                Some(Self(
                    Self::FIRST_TEXTURE + 3 * shape.filter(|_| access == Access::Read)? + numbers,
                ))
            }
            kind => (kind.access() != Access::Read).then_some(Self::WRITABLE_BUFFERS),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::SAMPLERS | Self::COMPARISON_SAMPLERS => "SamplerDescriptorHeap",
            _ => "ResourceDescriptorHeap",
        }
    }
}

fn is_by_type(cx: Checked) -> bool {
    cx.options.bindings.heap_by_type || cx.options.abilities().writes_wgsl
}

/// Each dimension, and whether it has layers and samples.
const TEXTURE_SHAPES: [(Dimension, bool, bool); 7] = [
    (Dimension::D1, false, false),
    (Dimension::D2, false, false),
    (Dimension::D2, true, false),
    (Dimension::D2, false, true),
    (Dimension::D3, false, false),
    (Dimension::Cube, false, false),
    (Dimension::Cube, true, false),
];

/// Gives a place to each heap that has none, and then to each further kind after those of its heap.
pub(super) fn reserve(cx: Checked, heaps: &mut Vec<Option<Slot>>, taken: &mut Slots) {
    for slot in heaps.iter_mut() {
        slot.get_or_insert_with(|| taken.take_free(Slot { set: 0, binding: 0 }, 1));
    }
    if cx.options.bindings.heap == Some(HeapLayout::ByKind) {
        let kinds = if is_by_type(cx) { Heap::TYPES } else { Heap::KINDS };
        for kind in (heaps.len()..kinds).map(Heap) {
            let first =
                if kind == Heap::COMPARISON_SAMPLERS { Heap::SAMPLERS } else { Heap::RESOURCES };
            heaps.push(heaps[first.0].map(|start| taken.take_free(start, 1)));
        }
    }
}
