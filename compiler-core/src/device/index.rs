//! The declarations of a module that the device's rules ask about.
//!
//! Invariant: a missing id or operand reads as nothing, so no words make it panic.

use crate::hash::HashMap;
use spirv::{Decoration, Dim, Op, StorageClass};

const HEADER_WORDS: usize = 5;
/// The `Sampled` operand of an image type that is used without a sampler.
const STORAGE: u32 = 2;

/// Each opcode with the words after it.
pub(super) fn instructions(words: &[u32]) -> impl Iterator<Item = (Op, Operands<'_>)> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        let (own, after) = rest.split_at_checked((first >> 16).max(1) as usize)?;
        rest = after;
        Some((Op::from_u32(first & 0xFFFF).unwrap_or(Op::Nop), Operands(&own[1..])))
    })
}

#[derive(Clone, Copy, Default)]
pub(super) struct Operands<'a>(pub &'a [u32]);

impl Operands<'_> {
    pub(super) fn at(self, position: usize) -> u32 {
        self.0.get(position).copied().unwrap_or(0)
    }
}

/// An id, or a member of the struct type with that id.
type Subject = (u32, Option<u32>);

/// A global variable of a descriptor type.
#[derive(Clone, Copy)]
pub(super) struct Descriptor {
    /// The word for its kind in the names of features, such as `storage_image`.
    pub kind: &'static str,
    pub is_array: bool,
    pub is_formatless: bool,
    pub has_attachment_index: bool,
    pub is_readable: bool,
    pub is_writable: bool,
}

#[derive(Default)]
pub(super) struct Index<'a> {
    decorations: HashMap<(Subject, u32), u32>,
    /// With the operands after the result.
    types: HashMap<u32, (Op, Operands<'a>)>,
    /// With the low word of those that are numbers.
    constants: HashMap<u32, u32>,
    /// The type of each value that is a pointer.
    pointers: HashMap<u32, u32>,
    descriptors: HashMap<u32, Descriptor>,
    /// The struct types, each after those that it holds.
    pub structs: Vec<u32>,
    /// The types in memory that the host lays out, each with whether it is a uniform buffer.
    pub blocks: Vec<(u32, bool)>,
    /// Whether storage buffers are in the class `Uniform`, as they are before SPIR-V 1.3.
    pub has_buffer_blocks: bool,
}

impl<'a> Index<'a> {
    pub(super) fn add(&mut self, op: Op, it: Operands<'a>) {
        match op {
            Op::Decorate => _ = self.decorations.insert(((it.at(0), None), it.at(1)), it.at(2)),
            Op::MemberDecorate => {
                self.decorations.insert(((it.at(0), Some(it.at(1))), it.at(2)), it.at(3));
            }
            Op::Variable => self.add_variable(it),
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::ImageTexelPointer
            | Op::ConvertUToPtr
            | Op::Bitcast
            | Op::CompositeExtract
            | Op::CopyObject
            | Op::FunctionCall
            | Op::FunctionParameter
            | Op::Load
            | Op::Phi
            | Op::Select
                if self.ty(it.at(0)).0 == Op::TypePointer =>
            {
                self.pointers.insert(it.at(1), it.at(0));
            }
            Op::TypeForwardPointer => {}
            _ if op.is_constant() => _ = self.constants.insert(it.at(1), it.at(2)),
            _ if op.is_type() => self.add_type(op, it),
            _ => {}
        }
    }

    fn add_type(&mut self, op: Op, it: Operands<'a>) {
        self.types.insert(it.at(0), (op, Operands(it.0.get(1..).unwrap_or_default())));
        if op == Op::TypeStruct {
            self.structs.push(it.at(0));
        } else if op == Op::TypePointer && it.at(1) == StorageClass::PhysicalStorageBuffer as u32 {
            self.blocks.push((it.at(2), false));
        }
    }

    fn add_variable(&mut self, it: Operands) {
        let id = it.at(1);
        self.pointers.insert(id, it.at(0));
        let Some((class, pointee)) = self.pointer(id) else { return };
        let ty = self.without_arrays(pointee);
        let (op, image) = self.ty(ty);
        let is_uniform =
            class == StorageClass::Uniform && !self.is((ty, None), Decoration::BufferBlock);
        let kind = match class {
            StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR => {
                return self.blocks.push((pointee, false));
            }
            StorageClass::Uniform | StorageClass::StorageBuffer => {
                self.blocks.push((ty, is_uniform));
                self.has_buffer_blocks |= class == StorageClass::Uniform && !is_uniform;
                if is_uniform { "uniform_buffer" } else { "storage_buffer" }
            }
            _ if op == Op::TypeImage => image_kind(image),
            _ if op == Op::TypeSampledImage => image_kind(self.ty(image.at(0)).1),
            _ if op == Op::TypeSampler => "sampled_image",
            _ => return,
        };
        let is_storage = kind.starts_with("storage");
        let descriptor = Descriptor {
            kind,
            is_array: ty != pointee,
            is_formatless: kind == "storage_image" && image.at(6) == 0,
            has_attachment_index: self.is((id, None), Decoration::InputAttachmentIndex),
            is_readable: !self.is((id, None), Decoration::NonReadable),
            is_writable: is_storage && !self.is_read_only(id, ty),
        };
        self.descriptors.insert(id, descriptor);
    }

    fn is_read_only(&self, variable: u32, ty: u32) -> bool {
        let (op, members) = self.ty(ty);
        let is_marked = |member| self.is((ty, Some(member)), Decoration::NonWritable);
        self.is((variable, None), Decoration::NonWritable)
            || op == Op::TypeStruct && (0..members.0.len() as u32).all(is_marked)
    }

    fn is(&self, subject: Subject, decoration: Decoration) -> bool {
        self.number(subject, decoration).is_some()
    }

    /// The first operand of a decoration, or zero if it has none.
    pub(super) fn number(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(subject, decoration as u32)).copied()
    }

    pub(super) fn ty(&self, id: u32) -> (Op, Operands<'a>) {
        self.types.get(&id).copied().unwrap_or((Op::Nop, Operands::default()))
    }

    fn without_arrays(&self, mut ty: u32) -> u32 {
        while let (Op::TypeArray | Op::TypeRuntimeArray, array) = self.ty(ty) {
            ty = array.at(0);
        }
        ty
    }

    /// Whether a scalar or vector type holds floats, and the bits of each number.
    pub(super) fn number_type(&self, ty: u32) -> Option<(bool, u32)> {
        let (op, vector) = self.ty(ty);
        let (op, scalar) = if op == Op::TypeVector { self.ty(vector.at(0)) } else { (op, vector) };
        matches!(op, Op::TypeInt | Op::TypeFloat).then_some((op == Op::TypeFloat, scalar.at(0)))
    }

    pub(super) fn constant(&self, id: u32) -> Option<u32> {
        self.constants.get(&id).copied()
    }

    /// Where a value points, and at what type.
    pub(super) fn pointer(&self, value: u32) -> Option<(StorageClass, u32)> {
        let (_, pointer) = self.ty(*self.pointers.get(&value)?);
        Some((StorageClass::from_u32(pointer.at(0))?, pointer.at(1)))
    }

    pub(super) fn descriptor(&self, variable: u32) -> Option<Descriptor> {
        self.descriptors.get(&variable).copied()
    }

    pub(super) fn has_writable_descriptors(&self) -> bool {
        self.descriptors.values().any(|it| it.is_writable)
    }
}

fn image_kind(image: Operands) -> &'static str {
    match (Dim::from_u32(image.at(1)), image.at(5) == STORAGE) {
        (Some(Dim::DimSubpassData), _) => "input_attachment",
        (Some(Dim::DimBuffer), true) => "storage_texel_buffer",
        (Some(Dim::DimBuffer), false) => "uniform_texel_buffer",
        (_, true) => "storage_image",
        (_, false) => "sampled_image",
    }
}
