// What HLSL can say and Vulkan forbids gives an error, not an invalid module.
RWStructuredBuffer<float> output;

//! case atomic_on_packed_texels
[[vk::image_format("rgba8ui")]] RWTexture2D<uint> image;
[numthreads(1, 1, 1)] void main() { InterlockedAdd(image[int2(0, 0)], 1); } //~ error: format `rgba8ui`

//! case atomic_on_unknown_texels
//! flags: -fspv-use-unknown-image-format
//! contains: OpTypeImage %uint Buffer * R32ui
RWBuffer<uint> texels;
[numthreads(1, 1, 1)] void main() { InterlockedAdd(texels[0], 1); }

//! case unsuitable_format_of_an_array
//! wgpu: refused
//! contains: OpTypeImage %uint 2D * Unknown
[[vk::image_format("rgba8")]] RWTexture2D<uint4> images[2]; //~ warning: cannot hold
[numthreads(1, 1, 1)] void main() { images[1][int2(0, 0)] = 1; }

//! case format_of_another_sign
[[vk::image_format("rgba8ui")]] RWTexture2D<int4> images[2]; //~ warning: cannot hold
[numthreads(1, 1, 1)] void main() { images[1][int2(0, 0)] = 1; } //~ error: another sign

//! case combined_without_sampling
[[vk::combinedImageSampler]] RWTexture2D<float> image; //~ error: cannot be combined with a sampler
[[vk::combinedImageSampler]] Buffer<float> texels; //~ error: cannot be combined with a sampler
[numthreads(1, 1, 1)] void main() {}

//! case group_size_of_another_type
[[vk::constant_id(0)]] const float real = 2;
[numthreads(real, 1, 1)] void main() {} //~ error: must be an `int` or a `uint`

//! case group_size_of_another_width
[[vk::constant_id(0)]] const uint64_t wide = 2;
[numthreads(wide, 1, 1)] void main() {} //~ error: must be an `int` or a `uint`

//! case derivatives_in_a_specialized_row
//! contains: DerivativeGroupLinear
[[vk::constant_id(0)]] const uint width = 8;
[numthreads(width, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = ddx(output[i]); }

//! case undefined_offset
//! validate
Texture2D<float> image;
[numthreads(1, 1, 1)] void main() {
    int2 offset;
    output[0] = image.Load(0, offset);
}

//! case offsets_behind_an_address
struct Odd { float a; [[vk::offset(5)]] float b; }; //~ error: `b` is not aligned at byte 5
struct Twice { float a; [[vk::offset(0)]] float b; }; //~ error: `b` overlaps `a`
[numthreads(1, 1, 1)] void main() {
    output[0] = vk::BufferPointer<Odd>(16).Get().b + vk::RawBufferLoad<Twice>(16).b;
}

//! case offsets_in_the_heap
struct Odd { float a; [[vk::offset(5)]] float b; }; //~ error: `b` is not aligned at byte 5
[numthreads(1, 1, 1)] void main() {
    StructuredBuffer<Odd> odd = ResourceDescriptorHeap[0];
    output[0] = odd[0].b;
}

//! case one_type_from_both_heaps
//! contains: %ResourceDescriptorHeap = OpVariable
//! contains: %SamplerDescriptorHeap = OpVariable
Texture2D<float> image;
[numthreads(1, 1, 1)] void main() {
    SamplerState first = ResourceDescriptorHeap[0], second = SamplerDescriptorHeap[0];
    output[0] = image.SampleLevel(first, 0, 0) + image.SampleLevel(second, 0, 0);
}

//! case depth_that_changes
[[vk::depth_unchanged]] float main() : SV_DepthLessEqual { return 0; } //~ error: contradicts

//! case evaluated_half
//! flags: -enable-16bit-types
float main(half x : X) : SV_Target { return EvaluateAttributeCentroid(x); } //~ error: 32-bit floats

//! case resource_in_a_payload
//! flags: -fspv-target-env=vulkan1.3
struct Payload { Texture2D image; uint count; };
[numthreads(1, 1, 1)] void task() {
    Payload sent;
    DispatchMesh(1, 1, 1, sent); //~ error: cannot hold a resource
}

//! case resource_in_a_received_payload
struct Payload { Texture2D image; uint count; };
struct Vertex { float4 position : SV_Position; };
[outputtopology("point"), numthreads(1, 1, 1)]
void mesh(in payload Payload given, out vertices Vertex v[1], out indices uint i[1]) {} //~ error: cannot hold a resource

//! case shader_records
//! flags: -fspv-target-env=vulkan1.2
struct Record { float x; };
[[vk::shader_record_ext]] ConstantBuffer<Record> first;
[[vk::shader_record_ext]] ConstantBuffer<Record> second;
[shader("raygeneration")] void rays() { output[0] = first.x + second.x; } //~ error: only one shader record

//! case shader_record_without_rays
//! flags: -fspv-target-env=vulkan1.2
struct Record { float x; };
[[vk::shader_record_ext]] ConstantBuffer<Record> record;
[numthreads(1, 1, 1)] void main() { output[0] = record.x; } //~ error: cannot use a shader record

//! case renamed_to_another_entry_point
//! flags: -T lib_6_3 -fspv-entrypoint-name=second
[shader("pixel")] void first() {}
[shader("pixel")] void second() {} //~ error: two entry points are called `second`

//! case clip_that_is_never_reached
//! expect output: 1
void shade(bool is_masked) {
    if (is_masked) clip(output[1]);
    output[0] = 1;
}
[numthreads(1, 1, 1)] void main() { shade(false); }

//! case clip_outside_a_pixel_shader
//! variant: -fspv-target-env=vulkan1.3
[numthreads(1, 1, 1)] void main() { clip(output[0]); } //~ error: `clip` cannot be used in the compute stage

//! case point_size_in_a_pixel_shader
struct Point { [[vk::builtin("PointSize")]] float size : SIZE; float shade : SHADE; };
float passes(Point given) : SV_Target { return given.shade; }
float reads(Point given) : SV_Target { return given.size; } //~ error: cannot use `PointSize`

//! case more_primitives_than_room
//! flags: -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; };
[outputtopology("point"), numthreads(1, 1, 1)]
void main(out vertices Vertex v[2], out indices uint i[2]) {
    SetMeshOutputCounts(2, 3); //~ error: sets 3 primitives, but their array has room for 2
}

//! case negative_index_that_never_runs
//! set output: 0 5
//! expect output: 5
StructuredBuffer<float> others[2];
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
    const float pair[2] = { output[1], output[2] };
    [unroll] for (int step = -1; step <= 0; step++) {
        [branch] if (i == 7) output[step] = others[step][0] + pair[step];
    }
    output[0] = pair[i];
}

//! case group_whose_size_wraps
[numthreads(65536, 65536, 1)] void main() {} //~ error: cannot have more than 1024 threads

//! case vector_across_a_register
//! flags: --conventions=dxc
//! message: layout = scalar
struct Odd { float a; [[vk::offset(8)]] float4 b; }; //~ error: `b` is not aligned at byte 8
ConstantBuffer<Odd> odd;
[numthreads(1, 1, 1)] void main() { output[0] = odd.a; }

//! case micromap_flag
//! flags: -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure scene;
[numthreads(1, 1, 1)] void main() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0x400, 1, (RayDesc)1); //~ error: opacity micromaps
}

//! case shared_resource
struct Layer { Texture2D image; float weight; };
groupshared Layer layers[2]; //~ error: cannot be stored in memory
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { output[0] = layers[i].weight; }

//! case padding_between_stages
struct Padded { uint : 4; float4 position : SV_Position; }; //~ error: a field without a name
Padded main() { return (Padded)0; }

//! case undefined_type_that_is_preserved
//! flags: -fspv-preserve-bindings
vk::ext_type<1> unknown; //~ error: is not defined
[numthreads(1, 1, 1)] void main() {}

//! case wide_parts_of_a_split_output
//! flags: --wgpu
float4 main(out uint64_t4 wide[2] : WIDE) : SV_Position { //~ error: inputs and outputs of this type
    wide[0] = wide[1] = 1;
    return 0;
}

//! case built_in_struct_without_semantics
[shader("vertex")] void main(BuiltInTriangleIntersectionAttributes hit) {} //~ error: `barycentrics` needs a semantic
