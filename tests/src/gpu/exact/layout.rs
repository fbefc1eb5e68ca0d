//! A pipeline layout with every descriptor that a shader declares, as the helpers make it.
//!
//! Invariant: a descriptor is visible to the shader's stages if the shader uses it.

use super::Objects;
use crate::gpu::{create, descriptors::descriptor_type};
use crate::{Result, fail};
use ash::vk::{self, DescriptorType as Type};
use compiler_core::Interface;
use compiler_core::interface::Count;
use std::collections::BTreeMap;

/// More than lavapipe binds.
const MAX_SETS: u32 = 32;

/// The type of a binding that two variables share.
fn shared_type(a: Type, b: Type) -> Result<Type> {
    let parts = [Type::SAMPLER, Type::SAMPLED_IMAGE, Type::COMBINED_IMAGE_SAMPLER];
    match a == b {
        true => Ok(a),
        false if parts.contains(&a) && parts.contains(&b) => Ok(Type::COMBINED_IMAGE_SAMPLER),
        false => fail!("one binding has descriptors of several types"),
    }
}

impl Objects<'_> {
    pub(super) fn layout(
        &mut self,
        interface: &Interface,
        stages: vk::ShaderStageFlags,
    ) -> Result<vk::PipelineLayout> {
        let count = interface.bindings.iter().map(|it| it.set.saturating_add(1)).max().unwrap_or(0);
        let sets = (0..count.min(MAX_SETS)).map(|set| self.set_layout(interface, set, stages));
        let sets = sets.collect::<Result<Vec<_>>>()?;
        let size = interface.push_constants.as_ref().map_or(0, |it| it.ty.size.next_multiple_of(4));
        let range =
            (size > 0).then_some(vk::PushConstantRange { stage_flags: stages, offset: 0, size });
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(range.as_slice());
        Ok(create!(self, create_pipeline_layout, destroy_pipeline_layout, info))
    }

    fn set_layout(
        &mut self,
        interface: &Interface,
        set: u32,
        stages: vk::ShaderStageFlags,
    ) -> Result<vk::DescriptorSetLayout> {
        let mut joined = BTreeMap::new();
        for binding in interface.bindings.iter().filter(|it| it.set == set) {
            let ty = descriptor_type(binding);
            let first = vk::DescriptorSetLayoutBinding::default()
                .binding(binding.binding)
                .descriptor_type(ty);
            let (entry, flags) = joined
                .entry(binding.binding)
                .or_insert((first, vk::DescriptorBindingFlags::empty()));
            entry.descriptor_type = shared_type(entry.descriptor_type, ty)?;
            let length = if let Count::Array(length) = binding.count { length } else { 1 };
            entry.descriptor_count = entry.descriptor_count.max(length);
            if binding.used {
                entry.stage_flags = stages;
            }
            if binding.count == Count::Unbounded {
                *flags = vk::DescriptorBindingFlags::PARTIALLY_BOUND;
            }
        }
        let (bindings, flags): (Vec<_>, Vec<_>) = joined.into_values().unzip();
        let mut flags =
            vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let info =
            vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings).push_next(&mut flags);
        Ok(create!(self, create_descriptor_set_layout, destroy_descriptor_set_layout, info))
    }
}
