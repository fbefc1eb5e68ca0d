//! The functions of the option `cpu` take Rust's types, and give a kernel's results or its faults.

#![cfg(feature = "cpu")]

use include_hlsl::cpu::{Dispatch, Edge, Faults, Sampler, Texture};
use include_hlsl::include_hlsl;

include_hlsl!(
    name = scan,
    cpu,
    flags = [SAFE],
    source = "
    RWStructuredBuffer<uint> data;
    groupshared uint sums[64];
    [numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {
        sums[i] = data[i];
        for (uint step = 1; step < 64; step *= 2) {
            GroupMemoryBarrierWithGroupSync();
            uint before = i >= step ? sums[i - step] : 0;
            #ifdef SAFE
            GroupMemoryBarrierWithGroupSync();
            #endif
            sums[i] += before;
        }
        data[i] = sums[i];
    }
"
);

#[test]
fn a_permutation_gives_its_values_or_its_race() -> Result<(), Faults> {
    let mut data = vec![1; 64];
    scan::cpu::main(scan::Key { safe: true }, [1, 1, 1], scan::cpu::Resources { data: &mut data })?;
    assert!(data.iter().copied().eq(1..=64));

    let resources = scan::cpu::Resources { data: &mut data };
    let faults = scan::cpu::main(scan::Key { safe: false }, [1, 1, 1], resources).unwrap_err();
    let wanted = "write of sums[0] by thread 0,0,0 races with a read by thread 1,0,0";
    assert!(faults.0.iter().any(|fault| fault.text == wanted), "{faults}");
    Ok(())
}

include_hlsl!(
    name = kinds,
    cpu,
    source = "
    struct Particle { float3 position; bool alive; };
    struct Push { float time; };
    cbuffer Frame { float3 wind; uint first; };
    [[vk::push_constant]] Push push;
    [[vk::constant_id(0)]] const int SCALE = 1;
    StructuredBuffer<Particle> sources[2];
    AppendStructuredBuffer<Particle> moved;
    RWByteAddressBuffer lanes;
    [numthreads(2, 1, 1)] void advance(uint i : SV_GroupIndex) {
        Particle particle = sources[NonUniformResourceIndex(i)][first];
        particle.position += wind * push.time * SCALE;
        if (particle.alive) moved.Append(particle);
        lanes.Store(0, WaveGetLaneCount());
    }
"
);

#[test]
fn every_kind_of_buffer_has_its_type() -> Result<(), Faults> {
    let particle = |x, alive| kinds::Particle::new([x, 0.0, 0.0], alive);
    let (dead, alive) = ([particle(1.0, false)], [particle(2.0, true)]);
    let (mut moved, mut count, mut lanes) = ([particle(0.0, false); 2], 0, [0]);
    let resources = kinds::cpu::Resources {
        frame: &kinds::Frame::new([1.0, 0.0, 0.0], 0),
        push_constants: &kinds::Push::new(0.5),
        spec: kinds::Spec { scale: -6 },
        sources: vec![&dead, &alive],
        moved: &mut moved,
        moved_counter: &mut count,
        lanes: &mut lanes,
    };
    let mut dispatch = Dispatch::new([1, 1, 1]);
    dispatch.wave_size = 64;
    kinds::cpu::advance(dispatch, resources)?;
    assert_eq!((count, moved[0], lanes), (1, particle(-1.0, true), [64]));
    Ok(())
}

include_hlsl!(
    name = heap,
    cpu,
    source = "
    [numthreads(1, 1, 1)] void main() {
        RWStructuredBuffer<uint> output = ResourceDescriptorHeap[1];
        ByteAddressBuffer input = ResourceDescriptorHeap[0];
        output[0] = input.Load(0) + 1;
    }
"
);

#[test]
fn a_heap_is_a_list_of_bytes() -> Result<(), Faults> {
    let (mut input, mut output) = (6u32.to_le_bytes(), [0; 4]);
    heap::cpu::main(
        [1, 1, 1],
        heap::cpu::Resources { resource_descriptor_heap: vec![&mut input, &mut output] },
    )?;
    assert_eq!(output, 7u32.to_le_bytes());

    let resources = heap::cpu::Resources { resource_descriptor_heap: vec![&mut input] };
    let faults = heap::cpu::main([1, 1, 1], resources).unwrap_err();
    assert_eq!(faults.0[0].text, "nothing was given for `ResourceDescriptorHeap[1]`");
    Ok(())
}

include_hlsl!("shaders/functions.hlsli", cpu, warnings = allow);
include_hlsl!(
    "shaders/functions.hlsli",
    name = with_glam,
    cpu,
    math = glam,
    wgsl,
    warnings = allow
);

#[test]
#[allow(clippy::float_cmp, reason = "the results are exact")]
fn functions_take_and_give_plain_types() {
    use functions::{Side, cpu};
    assert_eq!((cpu::twice(3), cpu::twice_2([1.0, 2.0, 3.0])), (6, [2.0, 4.0, 6.0]));
    assert_eq!(
        (cpu::opposite(Side::LEFT), cpu::negated([true, false])),
        (Side::RIGHT, [false, true])
    );

    let (mut points, mut sum) = ([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], [0.0; 3]);
    cpu::swap_and_add(&mut points, &mut sum);
    assert_eq!((points, sum), ([[4.0, 5.0, 6.0], [1.0, 2.0, 3.0]], [5.0, 7.0, 9.0]));

    // Matrices are lists of columns.
    assert_eq!(cpu::first_row([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]), [1.0, 3.0, 5.0]);
    assert_eq!(cpu::counting(), [[1.0, 4.0, 7.0], [2.0, 5.0, 8.0], [3.0, 6.0, 9.0]]);
    assert_eq!(with_glam::cpu::counting().row(0), glam::vec3(1.0, 2.0, 3.0));
    assert_eq!(with_glam::cpu::twice_2(glam::Vec3::X), glam::vec3(2.0, 0.0, 0.0));

    let ball = cpu::shapes_grown(functions::shapes::Ball::new([1.0, 2.0, 3.0], 4.0));
    assert_eq!(ball, functions::shapes::Ball::new([1.0, 2.0, 3.0], 5.0));
}

#[test]
#[should_panic = "functions.hlsli:19:"]
fn a_fault_in_a_function_panics_with_its_place() {
    assert_eq!(functions::cpu::lookup(1), 20);
    let _ = functions::cpu::lookup(2);
}

include_hlsl!(
    name = two_layouts,
    cpu,
    source = "
    struct Weights { float each[2]; };
    ConstantBuffer<Weights> weights;
    float total(Weights given) { return given.each[0] + given.each[1]; }
    float4 main() : SV_Target { return total(weights); }
"
);

#[test]
#[allow(clippy::float_cmp, reason = "the sum is exact")]
fn a_parameter_has_the_layout_of_a_storage_buffer() {
    let weights = two_layouts::WeightsUniform::new([1.0, 2.0]);
    assert_eq!(size_of_val(&weights), 32);
    assert_eq!(two_layouts::cpu::total(weights.into()), 3.0);
}

include_hlsl!(
    name = filtered,
    cpu,
    source = "
    Texture2D<float> input;
    SamplerState around;
    RWTexture2D<float2> output;
    [numthreads(2, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
        output[at] = float2(input.SampleLevel(around, float2(at.x * 0.375, 0.5), 0), input[at]);
    }
"
);

#[test]
#[allow(clippy::float_cmp, reason = "the weights are exact")]
fn textures_are_slices() -> Result<(), Faults> {
    let mut output = [0.0; 4];
    let resources = filtered::cpu::Resources {
        input: Texture::new([2, 1, 1], &[4.0, 8.0]),
        around: Sampler { linear: true, edge: Edge::Repeat, ..Sampler::default() },
        output: Texture::new([2, 1, 1], &mut output),
    };
    filtered::cpu::main([1, 1, 1], resources)?;
    assert_eq!(output, [6.0, 4.0, 5.0, 8.0]);
    Ok(())
}
