//! Reads descriptors, push constants, shader records and specialization constants.
//!
//! Invariant: the result is ordered as [`Interface`] promises, and everything in it has a name.

use super::binary::Instruction;
use super::declarations::{Declarations, Variable};
use super::types::{Types, scalar};
use super::usage::{self, Usage};
use super::{Result, damaged, unsupported};
use crate::hash::HashMap;
use crate::interface::{
    Binding, BindingKind, Block, Count, DataType, Dimension, Image, Interface, SpecConstant,
    StorageBuffer,
};
use spirv::{Decoration, Dim, Op, StorageClass};

pub(super) fn spec_constants(module: &Declarations) -> Result<Vec<SpecConstant>> {
    let mut constants = Vec::new();
    for constant in &module.binary.instructions {
        let (Some(result), Some(ty)) = (constant.result, constant.ty) else { continue };
        let Some(id) = module.number((result, None), Decoration::SpecId) else { continue };
        let (scalar, size) = scalar(module.get(ty))?;
        let bits = module.constant(result).ok_or_else(|| damaged("a SpecId marks no constant"))?;
        let name =
            module.name((result, None)).map_or_else(|| format!("constant{id}"), str::to_owned);
        let default = bits & (u64::MAX >> (64 - 8 * size));
        constants.push(SpecConstant {
            name,
            id,
            scalar,
            default,
            declared_at: None,
            doc: String::new(),
        });
    }
    constants.sort_by_key(|constant| constant.id);
    constants.dedup_by_key(|constant| constant.id);
    Ok(constants)
}

pub(super) fn add_resources<'a>(
    module: &'a Declarations<'a>,
    usage: &'a Usage,
    types: &mut Types<'a>,
    interface: &mut Interface,
) -> Result<()> {
    let variables: Vec<_> =
        module.all(Op::Variable).filter_map(|it| module.variable(it.result?)).collect();
    let counted = variables.iter().filter_map(|buffer| {
        Some((module.number((buffer.id, None), Decoration::CounterBuffer)?, buffer.id))
    });
    let mut reader = Reader { module, usage, types, counted: counted.collect() };
    for variable in &variables {
        match variable.class {
            StorageClass::PushConstant => {
                // Each entry point may have a block of its own; the largest covers them all.
                let block = reader.block(variable)?;
                if interface.push_constants.as_ref().is_none_or(|it| it.ty.size < block.ty.size) {
                    interface.push_constants = Some(block);
                }
            }
            StorageClass::ShaderRecordBufferKHR => {
                interface.shader_records.push(reader.block(variable)?)
            }
            _ => interface.bindings.extend(reader.binding(variable)?),
        }
    }
    interface.bindings.sort_by_key(|binding| (binding.set, binding.binding));
    Ok(())
}

struct Reader<'a, 'b> {
    module: &'a Declarations<'a>,
    usage: &'a Usage,
    types: &'b mut Types<'a>,
    /// The buffer that each counter variable belongs to.
    counted: HashMap<u32, u32>,
}

impl<'a> Reader<'a, '_> {
    fn block(&mut self, variable: &Variable) -> Result<Block> {
        let ty = self.types.block(variable.pointee)?;
        let name = self.module.name((variable.id, None)).unwrap_or(&ty.name).to_owned();
        Ok(Block { declared_at: None, name, ty, used: self.usage.is_used(variable.id) })
    }

    fn binding(&mut self, variable: &Variable) -> Result<Option<Binding>> {
        let (module, subject) = (self.module, (variable.id, None));
        let Some(binding) = module.number(subject, Decoration::Binding) else { return Ok(None) };
        let set = module.number(subject, Decoration::DescriptorSet).unwrap_or(0);
        let (ty, count) = self.element_and_count(variable.pointee)?;
        let (name, kind) = match self.counted_buffer(variable.id) {
            Some(buffer) => (buffer, BindingKind::Counter),
            None => (module.name(subject), self.kind(variable, ty)?),
        };
        // A block without an instance name is known by its type.
        let name = name.or(module.name((ty, None)).filter(|name| !name.starts_with("type.")));
        let name = name.map_or_else(|| format!("binding{binding}"), str::to_owned);
        let used = self.usage.is_used(variable.id);
        let (coherent, doc) = (used && module.has(subject, Decoration::Coherent), String::new());
        Ok(Some(Binding {
            name,
            set,
            binding,
            kind,
            count,
            used,
            coherent,
            traits: crate::Traits::default(),
            declared_at: None,
            doc,
        }))
    }

    /// If `variable` is a counter, the name of its buffer. DXC and glslang each mark it by name.
    fn counted_buffer(&self, variable: u32) -> Option<Option<&'a str>> {
        if let Some(&buffer) = self.counted.get(&variable) {
            return Some(self.module.name((buffer, None)));
        }
        let name = self.module.name((variable, None))?;
        name.strip_prefix("counter.var.").or(name.strip_suffix("@count")).map(Some)
    }

    fn element_and_count(&self, mut ty: u32) -> Result<(u32, Count)> {
        let mut count = Count::One;
        loop {
            let array = self.module.get(ty);
            count = match (array.op, count) {
                (Op::TypeRuntimeArray, _) | (Op::TypeArray, Count::Unbounded) => Count::Unbounded,
                (Op::TypeArray, Count::One) => Count::Array(self.module.count(array.word(1))?),
                (Op::TypeArray, Count::Array(outer)) => {
                    let total = outer.checked_mul(self.module.count(array.word(1))?);
                    Count::Array(
                        total.ok_or_else(|| unsupported("a descriptor array is too long"))?,
                    )
                }
                _ => return Ok((ty, count)),
            };
            ty = array.word(0);
        }
    }

    fn kind(&mut self, variable: &Variable, ty: u32) -> Result<BindingKind> {
        let definition = self.module.get(ty);
        Ok(match definition.op {
            Op::TypeStruct => self.buffer(variable, ty)?,
            Op::TypeSampler if self.usage.is(variable.id, usage::COMPARED) => {
                BindingKind::ComparisonSampler
            }
            Op::TypeSampler => BindingKind::Sampler,
            Op::TypeAccelerationStructureKHR => BindingKind::AccelerationStructure,
            Op::TypeImage => self.image_kind(variable.id, definition)?,
            Op::TypeSampledImage => {
                match self.image_kind(variable.id, self.module.get(definition.word(0)))? {
                    BindingKind::SampledImage(image) => BindingKind::CombinedImageSampler(image),
                    texel_buffer => texel_buffer,
                }
            }
            op => return Err(unsupported(format_args!("an Op{op:?} is no Vulkan descriptor"))),
        })
    }

    fn buffer(&mut self, variable: &Variable, ty: u32) -> Result<BindingKind> {
        let module = self.module;
        let block = self.types.block(ty)?;
        if variable.class == StorageClass::Uniform
            && !module.has((ty, None), Decoration::BufferBlock)
        {
            return Ok(BindingKind::UniformBuffer(block));
        }
        let read_only = |subject| module.has(subject, Decoration::NonWritable);
        let mut members = (0..block.members.len() as u32).map(|index| (ty, Some(index)));
        let writable = !read_only((variable.id, None)) && !members.all(read_only);
        let raw = block.name.ends_with("ByteAddressBuffer");
        let content = match &block.members[..] {
            [only] if only.offset == 0 && is_unbounded(&only.ty) => only.ty.clone(),
            _ => DataType::Struct(block),
        };
        Ok(BindingKind::StorageBuffer(StorageBuffer { content, writable, raw }))
    }

    fn image_kind(&self, variable: u32, ty: &Instruction) -> Result<BindingKind> {
        let (Op::TypeImage, &[texel, dim, _, arrayed, multisampled, sampled, format, ..]) =
            (ty.op, ty.words)
        else {
            return Err(damaged("a sampled image holds no image"));
        };
        let dim = Dim::from_u32(dim);
        let format = crate::Format::from_spirv(format);
        let image = Image {
            dimension: match dim {
                Some(Dim::Dim1D) => Dimension::D1,
                Some(Dim::Dim3D) => Dimension::D3,
                Some(Dim::DimCube) => Dimension::Cube,
                Some(Dim::DimBuffer) => Dimension::Buffer,
                _ => Dimension::D2,
            },
            arrayed: arrayed != 0,
            multisampled: multisampled != 0,
            scalar: scalar(self.module.get(texel))?.0,
            format,
            compared: self.usage.is(variable, usage::COMPARED),
            sampled: self.usage.is(variable, usage::SAMPLED),
            read: self.usage.is(variable, usage::READ),
            written: self.usage.is(variable, usage::WRITTEN),
        };
        let attachment = self.module.number((variable, None), Decoration::InputAttachmentIndex);
        Ok(match (dim, sampled == 2) {
            (Some(Dim::DimSubpassData), _) => {
                BindingKind::InputAttachment(image, attachment.unwrap_or(0))
            }
            (Some(Dim::DimBuffer), true) => BindingKind::StorageTexelBuffer(image),
            (Some(Dim::DimBuffer), false) => BindingKind::UniformTexelBuffer(image),
            (_, true) => BindingKind::StorageImage(image),
            (_, false) => BindingKind::SampledImage(image),
        })
    }
}

fn is_unbounded(ty: &DataType) -> bool {
    matches!(ty, DataType::Array(array) if array.length.is_none())
}
