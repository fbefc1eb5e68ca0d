//! The pipeline layout, and a resource for each descriptor in it.
//!
//! Invariant: all shaders of a run share one layout, and every descriptor in it is written.

use super::formats::Format;
use super::images::LAYOUT;
use super::{Flags, Run, create};
use crate::{Result, Shader};
use ash::vk::{self, DescriptorType as Type, ImageUsageFlags as Usage};
use compiler_core::Traits;
use compiler_core::interface::{Binding, BindingKind as Kind, Count};
use std::collections::BTreeMap;

const PUSH_CONSTANTS_SIZE: usize = 256;

/// The declarations that share a set and a binding number.
struct Slot<'a> {
    aliases: Vec<(&'a Binding, Type)>,
    count: u32,
}

impl Slot<'_> {
    fn types(&self) -> Vec<Type> {
        let mut types: Vec<_> = self.aliases.iter().map(|alias| alias.1).collect();
        types.sort();
        types.dedup();
        types
    }

    fn layout_type(&self) -> Type {
        if let [only] = self.types()[..] { only } else { Type::MUTABLE_EXT }
    }
}

pub(super) fn descriptor_type(binding: &Binding) -> Type {
    match binding.kind {
        Kind::UniformBuffer(_) => Type::UNIFORM_BUFFER,
        Kind::SampledImage(_) => Type::SAMPLED_IMAGE,
        Kind::StorageImage(_) => Type::STORAGE_IMAGE,
        Kind::CombinedImageSampler(_) => Type::COMBINED_IMAGE_SAMPLER,
        Kind::UniformTexelBuffer(_) => Type::UNIFORM_TEXEL_BUFFER,
        Kind::StorageTexelBuffer(_) => Type::STORAGE_TEXEL_BUFFER,
        Kind::Sampler | Kind::ComparisonSampler => Type::SAMPLER,
        Kind::AccelerationStructure => Type::ACCELERATION_STRUCTURE_KHR,
        Kind::InputAttachment(..) => Type::INPUT_ATTACHMENT,
        _ => Type::STORAGE_BUFFER,
    }
}

/// `lights` and 2 for `lights[2]` or `lights[2].counter`.
pub(crate) fn base_name(name: &str) -> (&str, u32) {
    let name = name.strip_suffix(".counter").unwrap_or(name);
    let indexed = name.strip_suffix(']').and_then(|name| name.rsplit_once('['));
    indexed.and_then(|(base, index)| Some((base, index.parse().ok()?))).unwrap_or((name, 0))
}

pub(crate) fn element_name(binding: &Binding, index: u32) -> String {
    let suffix = if binding.kind == Kind::Counter { ".counter" } else { "" };
    match binding.count {
        Count::One => format!("{}{suffix}", binding.name),
        _ => format!("{}[{index}]{suffix}", binding.name),
    }
}

impl Run<'_> {
    pub(super) fn bind_resources(&mut self, shaders: &[Shader]) -> Result<()> {
        let sets = self.slots(shaders)?;
        let mut layouts = Vec::new();
        for slots in &sets {
            let layout = self.set_layout(slots)?;
            let set = self.allocate_set(slots, layout)?;
            for slot in slots.values() {
                (0..slot.count).try_for_each(|index| self.write(set, slot, index))?;
            }
            layouts.push(layout);
            self.sets.push(set);
        }
        for block in shaders.iter().filter_map(|shader| shader.interface.push_constants.as_ref()) {
            if let Some(bytes) = self.contents(&block.name)? {
                self.push_constants = bytes;
            }
        }
        self.push_constants.resize(PUSH_CONSTANTS_SIZE, 0);
        let size = PUSH_CONSTANTS_SIZE as u32;
        let ranges = [vk::PushConstantRange { stage_flags: Flags::ALL, offset: 0, size }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
        let info = info.push_constant_ranges(&ranges);
        self.layout = create!(self, create_pipeline_layout, destroy_pipeline_layout, info);
        Ok(())
    }

    /// The slots of each set, by binding number. There is at least one set.
    fn slots<'s>(&self, shaders: &'s [Shader]) -> Result<Vec<BTreeMap<u32, Slot<'s>>>> {
        let mut sets = vec![BTreeMap::new()];
        let is_wgsl = shaders.iter().any(|shader| shader.wgsl.is_some());
        for binding in shaders.iter().flat_map(|shader| &shader.interface.bindings) {
            let ty = match descriptor_type(binding) {
                Type::UNIFORM_TEXEL_BUFFER | Type::STORAGE_TEXEL_BUFFER if is_wgsl => {
                    Type::STORAGE_BUFFER
                }
                _ if binding.traits.has(Traits::AS_STORAGE) => Type::STORAGE_BUFFER,
                ty => ty,
            };
            let set = binding.set as usize;
            sets.resize_with(sets.len().max(set + 1), BTreeMap::new);
            let empty = Slot { aliases: Vec::new(), count: 1 };
            let slot = sets[set].entry(binding.binding).or_insert(empty);
            // A module that uses a texture knows best whether it holds depths.
            let place = slot.aliases.partition_point(|alias| alias.0.used >= binding.used);
            slot.aliases.insert(place, (binding, ty));
            let named = self.job.names().map(|name| base_name(name));
            let last = named.filter(|name| name.0 == binding.name).map(|name| name.1).max();
            slot.count = slot.count.max(match binding.count {
                Count::One => 1,
                Count::Array(length) => length,
                Count::Unbounded => last.unwrap_or(0) + 1,
            });
        }
        Ok(sets)
    }

    fn set_layout(&mut self, slots: &BTreeMap<u32, Slot>) -> Result<vk::DescriptorSetLayout> {
        let (mut bindings, mut choices) = (Vec::new(), Vec::new());
        for (&number, slot) in slots {
            let binding = vk::DescriptorSetLayoutBinding::default().stage_flags(Flags::ALL);
            let binding = binding.binding(number).descriptor_type(slot.layout_type());
            bindings.push(binding.descriptor_count(slot.count));
            choices.push(Some(slot.types()).filter(|types| types.len() > 1).unwrap_or_default());
        }
        let list = vk::MutableDescriptorTypeListEXT::default();
        let lists: Vec<_> = choices.iter().map(|types| list.descriptor_types(types)).collect();
        let mutable = vk::MutableDescriptorTypeCreateInfoEXT::default();
        let mut mutable = mutable.mutable_descriptor_type_lists(&lists);
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        if choices.iter().any(|types| !types.is_empty()) {
            info = info.push_next(&mut mutable);
        }
        Ok(create!(self, create_descriptor_set_layout, destroy_descriptor_set_layout, info))
    }

    fn allocate_set(
        &mut self,
        slots: &BTreeMap<u32, Slot>,
        layout: vk::DescriptorSetLayout,
    ) -> Result<vk::DescriptorSet> {
        let size =
            |it: &Slot| vk::DescriptorPoolSize { ty: it.layout_type(), descriptor_count: it.count };
        let sizes: Vec<_> = slots.values().map(size).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = create!(self, create_descriptor_pool, destroy_descriptor_pool, info);
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        Ok(unsafe { self.device.allocate_descriptor_sets(&info.set_layouts(&layouts)) }?[0])
    }

    /// The declaration that the job says most about for one element of a slot.
    fn choose<'s>(&self, slot: &Slot<'s>, index: u32) -> (&'s Binding, Type) {
        let score = |&(binding, ty): &(&Binding, Type)| {
            let name = element_name(binding, index);
            (self.job.kinds.get(&name) != Some(&ty), self.job.names().all(|it| *it != name))
        };
        slot.aliases.iter().copied().min_by_key(score).unwrap_or(slot.aliases[0])
    }

    fn write(&mut self, set: vk::DescriptorSet, slot: &Slot, index: u32) -> Result<()> {
        let (binding, ty) = self.choose(slot, index);
        let name = &element_name(binding, index);
        let mut buffer = [vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE)];
        let mut image = [vk::DescriptorImageInfo::default().image_layout(LAYOUT)];
        let (mut texels, mut scene) = ([Default::default()], [Default::default()]);
        match &binding.kind {
            Kind::SampledImage(it) => {
                image[0].image_view = self.texture(name, it, Usage::SAMPLED)?
            }
            Kind::StorageImage(it) => {
                image[0].image_view = self.texture(name, it, Usage::STORAGE)?
            }
            Kind::CombinedImageSampler(it) => {
                image[0].image_view = self.texture(name, it, Usage::SAMPLED)?;
                image[0].sampler = self.sampler(name, it.compared)?;
            }
            Kind::Sampler => image[0].sampler = self.sampler(name, false)?,
            Kind::ComparisonSampler => image[0].sampler = self.sampler(name, true)?,
            Kind::UniformTexelBuffer(it) | Kind::StorageTexelBuffer(it)
                if ty != Type::STORAGE_BUFFER =>
            {
                texels[0] =
                    self.texel_buffer(name, Format::of(it, self.job.textures.get(name))?)?;
            }
            Kind::AccelerationStructure => scene[0] = self.scene(name)?,
            Kind::UniformBuffer(ty) => {
                buffer[0].buffer =
                    self.named_buffer(name, ty.size.next_multiple_of(16) as usize)?.handle;
            }
            _ => buffer[0].buffer = self.named_buffer(name, 0)?.handle,
        }
        let scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default();
        let mut scenes = scenes.acceleration_structures(&scene);
        let mut write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(binding.binding)
            .dst_array_element(index)
            .descriptor_type(ty)
            .buffer_info(&buffer)
            .image_info(&image)
            .texel_buffer_view(&texels);
        if ty == Type::ACCELERATION_STRUCTURE_KHR {
            write = write.push_next(&mut scenes);
        }
        unsafe { self.device.update_descriptor_sets(&[write], &[]) };
        Ok(())
    }

    fn texel_buffer(&mut self, name: &str, format: Format) -> Result<vk::BufferView> {
        let buffer = self.named_buffer(name, format.size())?.handle;
        let info = vk::BufferViewCreateInfo::default().buffer(buffer).format(format.vulkan);
        Ok(create!(self, create_buffer_view, destroy_buffer_view, info.range(vk::WHOLE_SIZE)))
    }
}
