//! Image instructions.
//!
//! Invariant: an image is joined with its sampler in the block that samples it.

use super::function::Slot;
use super::pointers::{Pointer, PointerId};
use super::{Id, Writer};
use crate::Capability;
use crate::diagnostic::Diagnostic;
use crate::ir::{Handle, Image, ImageClass, ImageOp, ImageParts, Inst, Type, TypeId, Value};
use spirv::{Decoration, ImageOperands, Op, StorageClass};

/// The arguments of an image instruction.
#[derive(Clone, Copy)]
struct Access<'v> {
    op: ImageOp,
    image: Image,
    descriptor: PointerId,
    parts: ImageParts,
    values: &'v [Value],
}

impl<'v> Access<'v> {
    /// The values from `part` on, if it is present.
    fn from(&self, part: ImageParts) -> Option<&'v [Value]> {
        let before = ImageParts(self.parts.0 & (part.0 - 1));
        let index = before.0.count_ones() as usize + usize::from(before.has(ImageParts::GRAD));
        self.parts.has(part).then(|| &self.values[index..])
    }

    fn get(&self, part: ImageParts) -> Option<Value> {
        self.from(part).map(|values| values[0])
    }

    fn instruction(&self) -> Op {
        use Op::*;
        let has = |part| self.parts.has(part);
        let compares = has(ImageParts::REFERENCE);
        let explicit = has(ImageParts::LOD) || has(ImageParts::GRAD);
        let (plain, sparse) = match self.op {
            ImageOp::Sample => match (compares, explicit) {
                (false, false) => (ImageSampleImplicitLod, ImageSparseSampleImplicitLod),
                (false, true) => (ImageSampleExplicitLod, ImageSparseSampleExplicitLod),
                (true, false) => (ImageSampleDrefImplicitLod, ImageSparseSampleDrefImplicitLod),
                (true, true) => (ImageSampleDrefExplicitLod, ImageSparseSampleDrefExplicitLod),
            },
            ImageOp::Gather if compares => (ImageDrefGather, ImageSparseDrefGather),
            ImageOp::Gather => (ImageGather, ImageSparseGather),
            ImageOp::Load => match self.image.class {
                ImageClass::Sampled | ImageClass::Combined => (ImageFetch, ImageSparseFetch),
                ImageClass::Storage | ImageClass::Subpass => (ImageRead, ImageSparseRead),
            },
            ImageOp::Store => return ImageWrite,
            ImageOp::Pointer => return ImageTexelPointer,
            ImageOp::QueryLod => return ImageQueryLod,
            ImageOp::QuerySize if explicit => return ImageQuerySizeLod,
            ImageOp::QuerySize => return ImageQuerySize,
            ImageOp::QueryLevels => return ImageQueryLevels,
            ImageOp::QuerySamples => return ImageQuerySamples,
        };
        if has(ImageParts::SPARSE) { sparse } else { plain }
    }
}

impl Writer<'_> {
    pub(super) fn image(
        &mut self,
        op: ImageOp,
        parts: ImageParts,
        inst: &Inst,
        arguments: &[Value],
    ) -> Slot {
        let Type::Handle(Handle::Image(image)) = self.module.types.get(self.type_of(arguments[0]))
        else {
            return Slot::Plain(self.fail("this operation needs a texture"));
        };
        let descriptor = self.path(arguments[0]);
        let access = Access { op, image, descriptor, parts, values: &arguments[1..] };
        self.require_for_image(access);
        if op == ImageOp::Pointer {
            return Slot::Pointer(self.texel_pointer(access));
        }
        let mut operands = vec![0];
        for part in [
            ImageParts::COORDINATE,
            ImageParts::REFERENCE,
            ImageParts::COMPONENT,
            ImageParts::TEXEL,
        ] {
            if let Some(value) = access.get(part) {
                operands.push(self.id(value));
            }
        }
        match op {
            ImageOp::QuerySize => {
                operands.extend(access.get(ImageParts::LOD).map(|it| self.id(it)))
            }
            _ => self.push_image_operands(access, &mut operands),
        }
        let samples = matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::QueryLod);
        operands[0] =
            if samples { self.sampled_image(access) } else { self.bare_image(descriptor) };
        if op == ImageOp::Store {
            self.code.add(Op::ImageWrite, &operands);
            return Slot::Plain(0);
        }
        Slot::Plain(self.compute_for(inst, access.instruction(), &operands))
    }

    fn require_for_image(&mut self, access: Access) {
        let global = self.pointer(access.descriptor).global;
        let format = global.and_then(|id| self.module.globals[id.index()].format);
        let is_formatless = access.image.class == ImageClass::Storage && format.is_none();
        match access.op {
            ImageOp::Load if is_formatless => {
                self.require(Capability::StorageImageReadWithoutFormat)
            }
            ImageOp::Store if is_formatless => {
                self.require(Capability::StorageImageWriteWithoutFormat);
            }
            ImageOp::QueryLod
            | ImageOp::QuerySize
            | ImageOp::QueryLevels
            | ImageOp::QuerySamples => {
                self.require(Capability::ImageQuery);
            }
            _ => {}
        }
        if access.parts.has(ImageParts::SPARSE) {
            self.require(Capability::SparseResidency);
        }
        if access.parts.has(ImageParts::MIN_LOD) {
            self.require(Capability::MinLod);
        }
    }

    /// The type of a descriptor's image, and whether the descriptor holds its sampler too.
    fn image_type_of(&mut self, descriptor: PointerId) -> (Id, bool) {
        let pointer = self.pointer(descriptor);
        let held = self.forms.get(pointer.form);
        let image_type = match (pointer.global, self.module.types.get(held.ty)) {
            (Some(global), _) => self.variable(global).image_type,
            (None, Type::Handle(Handle::Image(image))) if image.class == ImageClass::Combined => {
                self.bare_handle_type(Handle::Image(Image { class: ImageClass::Sampled, ..image }))
            }
            _ => held.id,
        };
        (image_type, image_type != held.id)
    }

    fn bare_image(&mut self, descriptor: PointerId) -> Id {
        let (held, (ty, is_combined)) =
            (self.load_handle(descriptor), self.image_type_of(descriptor));
        if !is_combined {
            return held;
        }
        let image = self.compute(Op::Image, ty, &[held]);
        if self.pointer(descriptor).non_uniform {
            self.decorate(image, Decoration::NonUniform, &[]);
        }
        image
    }

    fn sampled_image(&mut self, access: Access) -> Id {
        let (image_type, is_combined) = self.image_type_of(access.descriptor);
        let own = self
            .pointer(access.descriptor)
            .global
            .and_then(|it| self.module.globals[it.index()].slot);
        let is_own = |sampler| matches!(self.body.root(self.module, sampler), crate::ir::Root::Global(id) if self.module.globals[id.index()].slot == own);
        let sampler = match access.get(ImageParts::SAMPLER) {
            Some(sampler) if !is_combined || !is_own(sampler) => self.path(sampler),
            _ => return self.load_handle(access.descriptor),
        };
        let operands = [self.bare_image(access.descriptor), self.load_handle(sampler)];
        let ty = self.sampled_image_type(image_type);
        let id = self.compute(Op::SampledImage, ty, &operands);
        if self.pointer(access.descriptor).non_uniform || self.pointer(sampler).non_uniform {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }

    /// Appends the mask of optional operands and then those operands, in the order of its bits.
    fn push_image_operands(&mut self, access: Access, operands: &mut Vec<u32>) {
        let (start, mut mask) = (operands.len(), ImageOperands::empty());
        let optional = [
            (ImageParts::BIAS, ImageOperands::BIAS),
            (ImageParts::LOD, ImageOperands::LOD),
            (ImageParts::GRAD, ImageOperands::GRAD),
            (ImageParts::OFFSET, ImageOperands::CONST_OFFSET),
            (ImageParts::SAMPLE, ImageOperands::SAMPLE),
            (ImageParts::MIN_LOD, ImageOperands::MIN_LOD),
        ];
        for (part, mut bit) in optional {
            let Some(values) = access.from(part) else { continue };
            match part {
                ImageParts::GRAD => operands.extend(self.ids(&values[..2])),
                ImageParts::OFFSET => operands.push(self.offset(access, values[0], &mut bit)),
                _ => operands.push(self.id(values[0])),
            }
            mask |= bit;
        }
        if self.vulkan_memory_model && access.image.class == ImageClass::Storage {
            mask |= self.push_texel_sharing(access, operands);
        }
        if !mask.is_empty() {
            operands.insert(start, mask.bits());
        }
    }

    /// The id of an offset. `bit` is changed if it is not constant.
    fn offset(&mut self, access: Access, offset: Value, bit: &mut ImageOperands) -> Id {
        if let Some(constant) = self.constant_expression(offset) {
            return constant;
        }
        if access.op != ImageOp::Gather {
            let error = Diagnostic::error(
                self.span,
                "the offset of this texture access must be a constant",
            );
            return self.report_each(
                error.help("add the offset to the coordinate, or unroll the loop that varies it"),
            );
        }
        self.require(Capability::ImageGatherExtended);
        *bit = ImageOperands::OFFSET;
        self.id(offset)
    }

    fn push_texel_sharing(&mut self, access: Access, operands: &mut Vec<u32>) -> ImageOperands {
        let pointer = self.pointer(access.descriptor);
        let publish = match access.op {
            ImageOp::Load => ImageOperands::MAKE_TEXEL_VISIBLE,
            ImageOp::Store => ImageOperands::MAKE_TEXEL_AVAILABLE,
            _ => return ImageOperands::empty(),
        };
        let mut mask = ImageOperands::empty();
        mask.set(ImageOperands::VOLATILE_TEXEL, pointer.volatile);
        if let Some(scope) = self.sharing_scope(&pointer) {
            mask |= publish | ImageOperands::NON_PRIVATE_TEXEL;
            operands.push(self.u32(scope as u32));
        }
        mask
    }

    fn texel_pointer(&mut self, access: Access) -> PointerId {
        let mut operands = vec![self.pointer_id(access.descriptor)];
        for part in [ImageParts::COORDINATE, ImageParts::SAMPLE] {
            operands.push(match access.get(part) {
                Some(value) => self.id(value),
                None => self.u32(0),
            });
        }
        let form = self.logical(TypeId::scalar(access.image.scalar));
        let descriptor = self.pointer(access.descriptor);
        let id =
            if descriptor.global.is_some_and(|it| self.module.globals[it.index()].in_native_heap) {
                operands.insert(0, self.forms.get(descriptor.form).id);
                let ty = self.untyped_pointer(StorageClass::Image);
                self.compute(Op::UntypedImageTexelPointerEXT, ty, &operands)
            } else {
                let ty = self.pointer_type(StorageClass::Image, self.forms.get(form).id);
                self.compute(Op::ImageTexelPointer, ty, &operands)
            };
        if self.pointer(access.descriptor).non_uniform {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
        self.add_pointer(Pointer::root(id, form, StorageClass::Image))
    }
}
