//! Image types, and texels as HLSL and as SPIR-V have them.
//!
//! Invariant: an image holds four components of 32 or 64 bits, whatever its element is.

use super::{Lowerer, by_lanes, lanes};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, ImageClass, ImageOp, ImageParts, Op, TypeId, Value};
use crate::layout::formats::sampled_scalar;
use crate::ops::ScalarType;
use crate::sema::types::{Access, Object, ObjectKind};

impl Lowerer<'_> {
    /// The scalar that an image of this object's elements holds.
    fn texel_scalar(&self, object: Object) -> ScalarType {
        match sampled_scalar(self.cx, object) {
            ScalarType::F64 => ScalarType::F32,
            scalar => scalar,
        }
    }

    /// The same, for an image that is used. One of `double` can only be declared.
    pub(super) fn accessed_scalar(&mut self, object: Object) -> Result<ScalarType> {
        if lanes(self.ty(object.element)).0 != ScalarType::F64 {
            return Ok(self.texel_scalar(object));
        }
        let error = Diagnostic::error(self.b.span, "Vulkan has no texels of `double`");
        Err(self.diagnostics.report(error.help("store `uint2`, and convert with `asdouble`")))
    }

    pub(super) fn image_type(&mut self, object: Object) -> Option<ir::Image> {
        let texture = object.image()?;
        let class = match object.kind {
            ObjectKind::SubpassInput { .. } => ImageClass::Subpass,
            _ if texture.combined => ImageClass::Combined,
            _ if texture.access == Access::Read => ImageClass::Sampled,
            _ => ImageClass::Storage,
        };
        Some(ir::Image {
            class,
            dimension: texture.dimension,
            arrayed: texture.arrayed,
            multisampled: texture.multisampled,
            scalar: self.texel_scalar(object),
        })
    }

    /// The first components of what an image gives, as a `ty`.
    pub(super) fn narrow_texel(&mut self, texel: Value, ty: TypeId) -> Value {
        let (scalar, count) = lanes(ty);
        let used = self.b.shuffle(texel, &[0, 1, 2, 3][..count.into()]);
        self.b.convert(used, scalar)
    }

    /// The parts and operands of an access by subscript, which takes the first level or sample.
    fn subscripted(&mut self, object: Object, operands: &mut Vec<Value>) -> ImageParts {
        let part = match object.image() {
            Some(texture) if texture.has_levels() => ImageParts::LOD,
            Some(texture) if texture.multisampled => ImageParts::SAMPLE,
            _ => return ImageParts::COORDINATE,
        };
        operands.push(self.b.u32(0));
        ImageParts::COORDINATE.with(part)
    }

    pub(in crate::lower) fn read_texel(
        &mut self,
        object: Object,
        image: Value,
        coordinate: Value,
    ) -> Result<Value> {
        let mut operands = vec![image, coordinate];
        let parts = self.subscripted(object, &mut operands);
        let (wide, ty) =
            (TypeId::vector(self.accessed_scalar(object)?, 4), self.ty(object.element));
        let texel = self.b.op(Op::Image(ImageOp::Load, parts), wide, &operands);
        Ok(self.narrow_texel(texel, ty))
    }

    pub(in crate::lower) fn write_texel(
        &mut self,
        object: Object,
        image: Value,
        coordinate: Value,
        texel: Value,
    ) -> Result<()> {
        // Vulkan wants as many components as the format has, which the shader may not know.
        let (scalar, count) = (self.accessed_scalar(object)?, lanes(self.b.ty(texel)).1);
        let texel = self.b.convert(texel, scalar);
        let texel = by_lanes(&mut self.b, TypeId::vector(scalar, 4), &mut |b, lane| {
            if lane < count.into() {
                b.extract(texel, lane)
            } else {
                b.zero(TypeId::scalar(scalar))
            }
        });
        let mut operands = vec![image, coordinate, texel];
        let parts = self.subscripted(object, &mut operands).with(ImageParts::TEXEL);
        self.b.op(Op::Image(ImageOp::Store, parts), TypeId::VOID, &operands);
        Ok(())
    }
}
