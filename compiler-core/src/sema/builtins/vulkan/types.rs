//! The types of ray tracing, buffer pointers and inline SPIR-V.
//!
//! Invariant: inline SPIR-V types are interned, so two spellings of one are the same type.

use super::TypeName;
use super::rays::{FLOAT2, FLOAT3};
use crate::diagnostic::{Diagnostic, Result};
use crate::sema::types::{
    Object, ObjectKind, Scalar, Shape, SpirvOperand, SpirvType, SpirvTypeId, TypeId,
};
use crate::sema::{Checker, Qualified, TemplateValue, builtins};
use crate::source::Span;

/// In place of an opcode: a `vk::integral_constant` or `vk::Literal`, which is its one operand.
pub(crate) const OPERAND: u32 = 1 << 16;
/// In place of an opcode: the `vk::ext_type` whose number is its one operand.
pub(crate) const DEFINED: u32 = OPERAND + 1;
/// A `vk::ext_type` has no known size, so in a buffer it gets the room of a vector.
const DEFINED_EXTENT: (u32, u32) = (16, 16);

impl TypeName {
    fn usage(self) -> &'static str {
        match self {
            Self::RayQuery => "`RayQuery<flags>`",
            Self::BufferPointer => "`vk::BufferPointer<T>` or `vk::BufferPointer<T, alignment>`",
            Self::SpirvType { is_opaque: true } => "`vk::SpirvOpaqueType<opcode, operands...>`",
            Self::SpirvType { .. } => "`vk::SpirvType<opcode, size, alignment, operands...>`",
            Self::IntegralConstant => "`vk::integral_constant<T, value>`, with an integer type `T`",
            Self::Literal => "`vk::Literal<vk::integral_constant<T, value> >`",
            Self::Defined => "`vk::ext_type<number>`",
            Self::ResultId => "`vk::ext_result_id<T>`",
            _ => "the name alone",
        }
    }
}

fn as_word(argument: TemplateValue) -> Option<u32> {
    match argument {
        TemplateValue::Value(_, bits) => bits.try_into().ok(),
        TemplateValue::Type(_) => None,
    }
}

impl Checker<'_, '_> {
    pub(in crate::sema::builtins) fn vulkan_type(
        &mut self,
        name: TypeName,
        arguments: Option<&[TemplateValue]>,
        span: Span,
    ) -> Result<TypeId> {
        use TemplateValue::{Type, Value};
        let found = match (name, arguments.unwrap_or(&[])) {
            (TypeName::AccelerationStructure, []) => {
                Some(self.object_type(Object::new(ObjectKind::AccelerationStructure, TypeId::VOID)))
            }
            (TypeName::RayQuery, &[Value(_, flags)] | &[Value(_, flags), Value(_, 0)]) => {
                let query = Object::new(ObjectKind::RayQuery, TypeId::VOID);
                Some(self.object_type(Object { count: flags as u32, ..query }))
            }
            (TypeName::RayDesc, []) => Some(self.ray_desc()),
            (TypeName::TriangleAttributes, []) => Some(self.triangle_attributes()),
            (TypeName::ResultId, &[Type(ty)]) => Some(ty.ty),
            (TypeName::Flags, []) => Some(TypeId::UINT),
            (TypeName::BufferPointer, arguments) => self.buffer_pointer(arguments, span)?,
            (TypeName::SpirvType { is_opaque }, arguments) => self.spelt_type(is_opaque, arguments),
            (TypeName::IntegralConstant, &[Type(ty), Value(_, bits)]) => {
                self.integral_constant(ty.ty, bits)
            }
            (TypeName::Literal, &[Type(constant)]) => match self.as_operand(constant.ty) {
                SpirvOperand::Constant(scalar, bits) => {
                    Some(self.spirv_type(OPERAND, None, vec![SpirvOperand::Literal(scalar, bits)]))
                }
                _ => None,
            },
            (TypeName::Defined, &[Value(_, number)]) => {
                let number = SpirvOperand::Literal(Scalar::Uint, number);
                Some(self.spirv_type(DEFINED, Some(DEFINED_EXTENT), vec![number]))
            }
            _ => None,
        };
        found.ok_or_else(|| {
            let error = Diagnostic::error(span, "wrong template arguments for this type");
            self.diagnostics.report(error.help(format!("write {}", name.usage())))
        })
    }

    pub(super) fn ray_desc(&mut self) -> TypeId {
        let ty = self.builtin_structs.ray_desc.unwrap_or_else(|| {
            let float = TypeId::FLOAT;
            let fields =
                [("Origin", FLOAT3), ("TMin", float), ("Direction", FLOAT3), ("TMax", float)];
            self.define_struct("RayDesc", &fields)
        });
        *self.builtin_structs.ray_desc.insert(ty)
    }

    fn triangle_attributes(&mut self) -> TypeId {
        let ty = self.builtin_structs.triangle_attributes.unwrap_or_else(|| {
            self.define_struct("BuiltInTriangleIntersectionAttributes", &[("barycentrics", FLOAT2)])
        });
        *self.builtin_structs.triangle_attributes.insert(ty)
    }

    /// `None` if the arguments are not a type and perhaps an alignment.
    pub(super) fn buffer_pointer(
        &mut self,
        arguments: &[TemplateValue],
        span: Span,
    ) -> Result<Option<TypeId>> {
        let (target, alignment) = match *arguments {
            [TemplateValue::Type(target)] => (target, 0),
            [TemplateValue::Type(target), TemplateValue::Value(_, alignment)] => {
                (target, alignment)
            }
            _ => return Ok(None),
        };
        if alignment != 0 {
            self.check_alignment(alignment, span)?;
        }
        self.check_addressable(target.ty, span)?;
        let mut pointer = Object::new(ObjectKind::BufferPointer, target.ty);
        pointer.count = alignment as u32;
        Ok(Some(self.object_type(pointer)))
    }

    pub(super) fn check_alignment(&mut self, alignment: u64, span: Span) -> Result<()> {
        if alignment.is_power_of_two() && alignment <= u32::MAX.into() {
            return Ok(());
        }
        Err(self.diagnostics.error(span, "an alignment must be a power of two"))
    }

    pub(super) fn check_addressable(&mut self, ty: TypeId, span: Span) -> Result<()> {
        if ty == TypeId::VOID
            || ty == TypeId::STRING
            || self.program.types.summary(ty).has_resources
        {
            let text = format!("`{}` cannot be stored at a buffer address", self.type_name(ty));
            return Err(self.diagnostics.error(span, text));
        }
        Ok(())
    }

    fn integral_constant(&mut self, ty: TypeId, bits: u64) -> Option<TypeId> {
        let (scalar, Shape::Scalar) = self.program.types.arithmetic(ty)? else { return None };
        let bits = match scalar.stored() {
            crate::ops::ScalarType::Bool => u64::from(bits != 0),
            stored if stored.is_float() => return None,
            stored => bits & crate::ops::fold::mask(stored),
        };
        Some(self.spirv_type(OPERAND, None, vec![SpirvOperand::Constant(scalar, bits)]))
    }

    fn spelt_type(&mut self, is_opaque: bool, arguments: &[TemplateValue]) -> Option<TypeId> {
        let (numbers, rest) = arguments.split_at_checked(if is_opaque { 1 } else { 3 })?;
        let opcode = as_word(numbers[0]).filter(|&opcode| opcode < OPERAND)?;
        let extent = match *numbers {
            // DXC defines the opaque type as the other one with these numbers.
            [_, TemplateValue::Value(_, 0), TemplateValue::Value(_, 0)] => None,
            [_, size, alignment] => Some((as_word(size)?, as_word(alignment)?.max(1))),
            _ => None,
        };
        let mut operands = Vec::new();
        for operand in rest {
            let TemplateValue::Type(operand) = operand else { return None };
            operands.push(self.as_operand(operand.ty));
        }
        Some(self.spirv_type(opcode, extent, operands))
    }

    /// The arguments with which the template `name` gives an inline type.
    pub(in crate::sema) fn spirv_arguments(
        &mut self,
        name: builtins::TypeName,
        id: SpirvTypeId,
    ) -> Vec<TemplateValue> {
        use SpirvOperand::{Constant, Literal};
        let SpirvType { opcode, extent, operands } = self.program.types.spirv[id.index()].clone();
        let number = |value: u32| TemplateValue::Value(Scalar::Uint, value.into());
        let as_value = |ty| TemplateValue::Type(Qualified::plain(ty));
        let mut as_type = |operand| match operand {
            SpirvOperand::Type(ty) => as_value(ty),
            _ => as_value(self.spirv_type(OPERAND, None, vec![operand])),
        };
        let builtins::TypeName::Vulkan(name) = name else { return Vec::new() };
        match (name, opcode, &operands[..]) {
            (TypeName::IntegralConstant, OPERAND, &[Constant(scalar, bits)]) => {
                vec![as_value(TypeId::scalar(scalar)), TemplateValue::Value(scalar, bits)]
            }
            (TypeName::Literal, OPERAND, &[Literal(scalar, bits)]) => {
                vec![as_type(Constant(scalar, bits))]
            }
            (TypeName::SpirvType { is_opaque }, ..OPERAND, _) => {
                let extent = Some(extent.unwrap_or_default()).filter(|_| !is_opaque);
                let sizes = extent.into_iter().flat_map(<[u32; 2]>::from);
                let numbers = [opcode].into_iter().chain(sizes).map(number);
                numbers.chain(operands.into_iter().map(as_type)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn as_operand(&self, ty: TypeId) -> SpirvOperand {
        let types = &self.program.types;
        match types.as_object(ty).map(|object| object.kind) {
            Some(ObjectKind::Spirv(id)) if types.spirv[id.index()].opcode == OPERAND => {
                types.spirv[id.index()].operands[0]
            }
            _ => SpirvOperand::Type(ty),
        }
    }

    fn spirv_type(
        &mut self,
        opcode: u32,
        extent: Option<(u32, u32)>,
        operands: Vec<SpirvOperand>,
    ) -> TypeId {
        let id = self.program.types.intern_spirv(SpirvType { opcode, extent, operands });
        self.object_type(Object::new(ObjectKind::Spirv(id), TypeId::VOID))
    }
}
