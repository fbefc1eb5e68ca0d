//! The functions of the option `cpu` take Rust's types, and give a kernel's results or its faults.

#![cfg(feature = "cpu")]

use include_hlsl::cpu::{Dispatch, Edge, Faults, Resource, Sampler, Texture, address, trace};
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
        RWStructuredBuffer<uint> output = ResourceDescriptorHeap[2];
        ByteAddressBuffer input = ResourceDescriptorHeap[0];
        Texture2D<float> ramp = ResourceDescriptorHeap[1];
        SamplerState blending = SamplerDescriptorHeap[0];
        output[0] = input.Load(0) + ramp.SampleLevel(blending, 0.5, 0);
    }
"
);

#[test]
fn a_heap_is_a_list_of_resources() -> Result<(), Faults> {
    let run = |last: Option<Resource>| {
        let mut heap = vec![
            Resource::buffer(&[6u32]),
            Resource::texture(Texture::new([2, 1, 1], &[10f32, 30.0])),
        ];
        heap.extend(last);
        heap::cpu::main(
            [1, 1, 1],
            heap::cpu::Resources {
                resource_descriptor_heap: heap,
                sampler_descriptor_heap: vec![Sampler::LINEAR],
            },
        )
    };
    let mut output = [0u32];
    run(Some(Resource::buffer_mut(&mut output)))?;
    assert_eq!(output, [26]);

    assert_eq!(
        run(None).unwrap_err().0[0].text,
        "nothing was given for `ResourceDescriptorHeap[2]`"
    );
    let wanted =
        "thread 0,0,0 writes to `ResourceDescriptorHeap[2]`, which was given without `mut`";
    assert_eq!(run(Some(Resource::buffer(&output))).unwrap_err().0[0].text, wanted);
    Ok(())
}

include_hlsl!(
    name = linked,
    cpu,
    source = "
    struct Node { uint value; uint next; };
    struct Push { vk::BufferPointer<Node> from; vk::BufferPointer<Node> to; };
    [[vk::push_constant]] Push push;
    uint valueAt(vk::BufferPointer<Node> node) { return node.Get().value; }
    [numthreads(1, 1, 1)] void main() { push.to.Get().value = valueAt(push.from); }
"
);

#[test]
fn an_address_is_a_place_in_a_list() -> Result<(), Faults> {
    let (from, mut to) = ([1, 2].map(|it| linked::Node::new(it, 0)), [linked::Node::new(0, 0)]);
    let resources = linked::cpu::Resources {
        addressed: vec![Resource::buffer_mut(&mut to), Resource::buffer(&from)],
        push_constants: &linked::Push::new(address(1).at(1), address(0)),
    };
    linked::cpu::main([1, 1, 1], resources)?;
    assert_eq!(to[0].value, 2);

    let resources = linked::cpu::ValueAtResources { addressed: vec![Resource::buffer(&from)] };
    assert_eq!(linked::cpu::value_at(address(0), resources), 1);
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
fn the_layout_of_a_parameter_takes_no_name_from_the_program() {
    let weights = two_layouts::Weights::new([1.0, 2.0]);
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
        around: Sampler { edge: Edge::Repeat, ..Sampler::LINEAR },
        output: Texture::new([2, 1, 1], &mut output),
    };
    filtered::cpu::main([1, 1, 1], resources)?;
    assert_eq!(output, [6.0, 4.0, 5.0, 8.0]);
    Ok(())
}

#[test]
#[allow(clippy::float_cmp, reason = "the results are exact")]
fn methods_and_instances_of_templates_have_twins() {
    use functions::{Counter, cpu};
    let mut counter = Counter::new(1);
    cpu::counter_add(&mut counter, 2);
    assert_eq!((cpu::counter_doubled(counter), cpu::counter_limit()), (6, 9));
    assert_eq!(cpu::counter_add_2(counter, counter), Counter::new(6));
    assert_eq!((cpu::times_float2_3([1.0, 2.0]), cpu::times_int_10(4)), ([3.0, 6.0], 40));
}

#[test]
#[allow(clippy::float_cmp, reason = "the weights are exact")]
fn a_function_takes_the_resources_that_it_reaches() {
    use functions::{Settings, cpu};
    let resources =
        cpu::TwiceShiftedResources { settings: &Settings::new(1), table: &[10, 20, 30, 40] };
    assert_eq!(cpu::twice_shifted(1, resources), 80);

    assert_eq!(cpu::fetch(Texture::new([2, 1, 1], &[1.0, 2.0]), Sampler::LINEAR, [0.5, 0.5]), 1.5);
    let mut counts = [0, 5];
    cpu::bump(&mut counts, 1);
    assert_eq!(counts, [0, 6]);
}

include_hlsl!(
    name = drawn,
    cpu,
    source = "
    struct Varyings { float4 position : SV_Position; float2 uv : UV; };
    cbuffer View { float scale; };
    Texture2D<float> levels;
    SamplerState nearest;
    RWStructuredBuffer<uint> shaded;
    [shader(\"vertex\")] Varyings vertex(float2 corner : CORNER) {
        Varyings result = { float4(corner * scale, __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX, 1), corner };
        return result;
    }
    [shader(\"pixel\")] float4 pixel(Varyings input) : SV_Target {
        clip(input.position.z);
        InterlockedAdd(shaded[0], 1);
        return float4(ddx(input.uv.x), ddy(input.uv.y), levels.Sample(nearest, input.uv), WaveActiveSum(1));
    }
"
);

#[test]
#[allow(clippy::float_cmp, reason = "the results are exact")]
fn a_vertex_shader_runs_on_a_vertex_and_a_pixel_shader_on_a_quad() {
    let vertex = drawn::cpu::vertex(
        [1.0, 2.0],
        drawn::cpu::VertexResources { view: &drawn::View::new(3.0) },
    );
    assert_eq!(vertex, drawn::Varyings::new([3.0, 6.0, 1.0, 1.0], [1.0, 2.0]));

    let (mut levels, mut shaded) = (Texture::new([2, 2, 1], &[1.0, 1.0, 1.0, 1.0, 7.0][..]), [0]);
    levels.shape.mips = 2;
    let corners = [(0.0, 0.0, 0.0), (1.0, 0.0, -1.0), (0.0, 0.5, 0.0), (1.0, 0.5, 0.0)];
    let quad = corners.map(|(u, v, z)| drawn::Varyings::new([0.0, 0.0, z, 1.0], [u, v]));
    let colors = drawn::cpu::pixel(
        quad,
        drawn::cpu::PixelResources { levels, nearest: Sampler::NEAREST, shaded: &mut shaded },
    );
    let color = Some([1.0, 0.5, 7.0, 3.0]);
    assert_eq!((colors, shaded), ([color, None, color, color], [3]));
}

include_hlsl!("shaders/traced.hlsli", cpu);

#[test]
fn a_trace_has_the_first_nan_and_what_was_printed() {
    let (result, seen) = trace(|| [traced::cpu::brightness(4.0), traced::cpu::brightness(-4.0)]);
    assert!(result[1].is_nan());
    let origin =
        seen.first_non_finite.unwrap().to_string().replace("include-hlsl/tests/shaders/", "");
    assert_eq!(
        origin.lines().next().unwrap().rsplit('/').next(),
        Some("traced.hlsli:2:12: thread 0,0,0 computes NaN")
    );
    assert!(origin.contains("traced.hlsli:9:16: in this call of `root`"), "{origin}");
    assert_eq!(seen.printed, ["-4.0 is negative: -1, 2"]);
    assert!(trace(|| traced::cpu::brightness(1.0)).1.first_non_finite.is_none());
}

#[test]
fn coverage_counts_the_lines_that_ran_and_those_that_did_not() {
    let lcov = trace(|| [1.0, 4.0].map(traced::cpu::brightness)).1.coverage.lcov();
    let lines: Vec<_> =
        lcov.lines().filter(|it| it.starts_with("DA:") || it.starts_with("FNDA:")).collect();
    let functions = ["FNDA:2,root:1", "FNDA:2,brightness:5", "FNDA:0,unused:12"];
    assert_eq!(
        lines,
        [&functions[..], &["DA:2,2", "DA:6,2", "DA:7,0", "DA:9,2", "DA:13,0"]].concat()
    );
    assert!(lcov.starts_with("SF:") && lcov.ends_with("LF:5\nLH:3\nend_of_record\n"), "{lcov}");
}
