//! One shader over a heap of several kinds, with each layout and each graphics crate.

use ash::vk;
use include_hlsl::{BindingKind, TypedBuffer, include_hlsl};
use support::{Gpu, Picture, Result};
use vulkano::buffer::BufferUsage;
use vulkano::pipeline::PipelineBindPoint;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

macro_rules! heap_shader {
    ($($name:ident: { $($options:tt)* })*) => {$(
        include_hlsl!("../shaders/heap.hlsl", name = $name, handles = { target = RWTexture2D }, $($options)*);
    )*};
}

heap_shader! {
    by_kind: { api = ash }
    mutable: { api = ash, heap = mutable }
    checked: { api = ash, checked }
    for_vulkano: { api = vulkano, heap_size = 16, sampler_heap_size = 4 }
    for_wgpu: { api = wgpu, heap_size = 16, sampler_heap_size = 4 }
}

const WORDS: [u32; 3] = [102, 153, 204];
const WEIGHTS: [f32; 2] = [0.5, 0.25];

/// Two that give 51 under their weights, and the target.
fn pictures() -> [Picture; 3] {
    [102, 204, 0].map(|red| Picture::from_fn(64, 4, |_, _| [red, 0, 0]))
}

/// The set is made of an empty heap, and gets its resources after it is bound.
macro_rules! with_ash {
    ($shader:ident, $gpu:ident, { $($field:ident: $value:expr),* }, |$set:ident| $sets:expr) => {{
        let device = &$gpu.device;
        let [first, second, target] = pictures().map(|picture| $gpu.image(&picture).unwrap());
        let mut heap = $shader::set0::DescriptorHeap::new();
        unsafe {
            let layout = $shader::PipelineLayout::new(device)?;
            let pool = $shader::PipelineLayout::create_pool(device, 1)?;
            let pipeline = $shader::main::create_pipeline(device, layout.handle)?;
            let $set = $shader::set0::Resources { heap: &heap, $($field: $value),* }.create_set(device, pool, layout.set0)?;
            let layers = [heap.add(first.sampled())?, heap.add(second.sampled())?];
            let inputs = $shader::Inputs {
                layers: heap.add($gpu.storage(&[0, 1].map(|at| $shader::Layer::new(layers[at], WEIGHTS[at])))?)?,
                filter: heap.add($gpu.linear_sampler()?)?,
                words: heap.add($gpu.storage(&WORDS)?)?,
                target: heap.add(target.view)?,
            };
            $gpu.run(|commands| {
                device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
                $shader::set0::bind(device, commands, vk::PipelineBindPoint::COMPUTE, layout.handle, $set);
                $shader::push_constants(device, commands, layout.handle, &inputs);
                device.cmd_dispatch(commands, 8, 1, 1);
                $shader::set0::update_heap(device, &mut heap, &[$sets]);
            })?;
            device.destroy_pipeline(pipeline, None);
            device.destroy_descriptor_pool(pool, None);
            layout.destroy(device);
        }
        crate::check(&$gpu.picture(&target)?)
    }};
}

#[test]
fn each_kind_has_a_binding_by_default() -> Result {
    assert!(by_kind::REQUIREMENTS.extensions.is_empty());
    assert_eq!(by_kind::set0::BINDINGS.len(), 4);
    let gpu = Gpu::new(&[by_kind::REQUIREMENTS])?;
    with_ash!(by_kind, gpu, {}, |set| set)
}

#[test]
fn a_mutable_heap_has_one_binding_and_needs_its_extension() -> Result {
    use BindingKind::{Mutable, SampledImage, StorageBuffer, StorageImage};
    let heap = mutable::set0::RESOURCE_DESCRIPTOR_HEAP;
    assert_eq!(
        (heap.kind, heap.heap_kinds),
        (Mutable, &[StorageBuffer, SampledImage, StorageImage][..])
    );
    assert_eq!(mutable::REQUIREMENTS.extensions, [ash::ext::mutable_descriptor_type::NAME]);
    let gpu = Gpu::new(&[mutable::REQUIREMENTS])?;
    with_ash!(mutable, gpu, {}, |set| set)
}

#[test]
fn a_checked_shader_knows_which_slots_are_written() -> Result {
    let gpu = Gpu::new(&[checked::REQUIREMENTS])?;
    let mut reports = unsafe { checked::ReportBuffer::new(&gpu.device, &gpu.memory, 16) }?;
    let table = unsafe { checked::set0::DescriptorTable::new(&gpu.device, &gpu.memory) }?;
    with_ash!(checked, gpu, { reports: reports.binding(), descriptor_table: &table }, |set| (set, &table))?;
    assert_eq!(unsafe { reports.take(&[checked::CHECKS]) }.to_string(), "");

    // This table is told of no slot, though the set has them all.
    let other = unsafe { checked::set0::DescriptorTable::new(&gpu.device, &gpu.memory) }?;
    let drawn = with_ash!(checked, gpu, { reports: reports.binding(), descriptor_table: &other }, |set| (set, &table));
    let told = unsafe { reports.take(&[checked::CHECKS]) }.to_string();
    assert!(drawn.is_err() && told.contains("that descriptor is not written"), "{told}");
    unsafe { reports.destroy(&gpu.device) };
    [table, other].iter().for_each(|table| unsafe { table.destroy(&gpu.device) });
    Ok(())
}

#[test]
fn vulkano_makes_a_set_of_the_heap() -> Result {
    use for_vulkano as shader;
    let mut gpu =
        support::vulkano::Gpu::new(shader::device_features(), shader::device_extensions())?;
    let [first, second, target] = pictures().map(|picture| gpu.image(&picture).unwrap());
    let (mut heap, usage) = (shader::set0::DescriptorHeap::new(), BufferUsage::STORAGE_BUFFER);
    let layers = [heap.add(first)?, heap.add(second)?];
    let inputs = shader::Inputs {
        layers: heap.add(
            gpu.buffer(usage, &[0, 1].map(|at| shader::Layer::new(layers[at], WEIGHTS[at])))?,
        )?,
        filter: heap
            .add(vulkano::image::sampler::Sampler::new(gpu.device.clone(), Default::default())?)?,
        words: heap.add(gpu.buffer(usage, &WORDS)?)?,
        target: heap.add(target.clone())?,
    };
    let layout = shader::create_pipeline_layout(&gpu.device)?;
    let set = shader::set0::Resources { heap: &heap }.create_set(gpu.sets.clone(), &layout)?;
    gpu.commands.bind_pipeline_compute(shader::main::create_pipeline(&gpu.device, &layout)?)?;
    gpu.commands.bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set)?;
    shader::push_constants(&mut gpu.commands, &layout, &inputs)?;
    unsafe { gpu.commands.dispatch([8, 1, 1]) }?;
    crate::check(&gpu.finish(&target)?)
}

#[test]
fn wgpu_makes_a_bind_group_of_the_heap() -> Result {
    use for_wgpu as shader;
    let limits = shader::device_limits(wgpu::Limits::default());
    let (device, queue) = &support::wgpu::open(shader::device_features(), limits)?;
    let [first, second, target] =
        pictures().map(|picture| support::wgpu::texture(device, queue, &picture));
    let mut heap = shader::set0::DescriptorHeap::new();
    let layers = [heap.add(first)?, heap.add(second)?];
    let inputs = shader::Inputs {
        layers: heap
            .add(storage(device, &[0, 1].map(|at| shader::Layer::new(layers[at], WEIGHTS[at]))))?,
        filter: heap.add(device.create_sampler(&Default::default()))?,
        words: heap.add(storage(device, &WORDS))?,
        target: heap.add(target.clone())?,
    };
    let layout = shader::PipelineLayout::new(device);
    let mut commands = device.create_command_encoder(&Default::default());
    let mut pass = commands.begin_compute_pass(&Default::default());
    pass.set_pipeline(&shader::main::create_pipeline(device, &layout.handle));
    pass.set_bind_group(
        0,
        &shader::set0::Resources { heap: &heap }.create_bind_group(device, &layout.set0),
        &[],
    );
    shader::push_constants(&mut pass, &inputs);
    pass.dispatch_workgroups(8, 1, 1);
    drop(pass);
    crate::check(&support::wgpu::finish(device, queue, commands, &target)?)
}

fn storage<T: include_hlsl::bytemuck::Pod>(
    device: &wgpu::Device,
    values: &[T],
) -> TypedBuffer<[T], wgpu::Buffer> {
    let (usage, contents) =
        (wgpu::BufferUsages::STORAGE, include_hlsl::bytemuck::cast_slice(values));
    TypedBuffer::new(device.create_buffer_init(&BufferInitDescriptor {
        label: None,
        usage,
        contents,
    }))
}

include_hlsl!(
    name = counted,
    api = ash,
    source = r"
    struct Scale { uint by; };
    [numthreads(4, 1, 1)] void main() {
        AppendStructuredBuffer<uint> list = ResourceDescriptorHeap[0];
        ConstantBuffer<Scale> scale = ResourceDescriptorHeap[1];
        list.Append(scale.by);
    }
"
);

#[test]
fn slots_can_be_chosen_and_a_buffer_can_have_a_counter() -> Result {
    use include_hlsl::{Handle, heap::ConstantBuffer};
    let (gpu, usage) = (Gpu::new(&[counted::REQUIREMENTS])?, vk::BufferUsageFlags::STORAGE_BUFFER);
    let (list, count, device) =
        (gpu.buffer(usage, &[0_u32; 5])?, gpu.buffer(usage, &[1_u32])?, &gpu.device);
    let (mut heap, first) = (counted::set0::DescriptorHeap::new(), Handle::new(0));
    heap.set_counter::<u32>(first, count.typed());
    heap.set(first, list.typed());
    heap.set(Handle::<ConstantBuffer<_>>::new(1), gpu.uniform(counted::Scale::new(7))?);
    unsafe {
        let (layout, pool) = (
            counted::PipelineLayout::new(device)?,
            counted::PipelineLayout::create_pool(device, 1)?,
        );
        let pipeline = counted::main::create_pipeline(device, layout.handle)?;
        let set = counted::set0::Resources { heap: &heap }.create_set(device, pool, layout.set0)?;
        gpu.run(|commands| {
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            counted::set0::bind(
                device,
                commands,
                vk::PipelineBindPoint::COMPUTE,
                layout.handle,
                set,
            );
            device.cmd_dispatch(commands, 1, 1, 1);
        })?;
        device.destroy_pipeline(pipeline, None);
        device.destroy_descriptor_pool(pool, None);
        layout.destroy(device);
    }
    assert_eq!((gpu.read::<u32>(&list)?, gpu.read::<u32>(&count)?), (vec![0, 7, 7, 7, 7], vec![5]));
    Ok(())
}
