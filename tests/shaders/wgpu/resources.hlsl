//! flags: --wgpu
RWStructuredBuffer<float> output : register(u0, space1);

//! case a_struct_stays_a_struct
//! set points: f32 0..12
//! expect output: 8 11
//! contains: position: array<f32, 3>,
//! contains: uv: vec2<f32>,
struct Point { float3 position; bool visible; float2 uv; };
StructuredBuffer<Point> points;
[numthreads(1, 1, 1)] void main() { output[0] = points[1].position.z; output[1] = points[1].uv.y; }

//! case a_nested_struct_takes_whole_registers
//! set Scene: f32 0..12
//! expect output: 0 8
struct Inner { float first; };
cbuffer Scene { Inner inner : packoffset(c0); float last : packoffset(c2); };
[numthreads(1, 1, 1)] void main() { output[0] = inner.first; output[1] = last; }

//! case packed_texels
//! set colours: 0 51 102 255
//! expect output: ~0.001 0.2 1
//! contains: var<storage, read> colours: array<u32>
[[vk::image_format("rgba8")]] Buffer<float4> colours;
[numthreads(1, 1, 1)] void main() { output[0] = colours[0].g; output[1] = colours[0].a; }

//! case an_array_beside_a_cbuffer
//! set Pick: 1
//! set layers[0]: 3
//! set layers[1]: 4
//! expect output: 4
//! lacks: binding_array
cbuffer Pick : register(b0) { uint pick; };
Texture2D<float> layers[2] : register(t1);
[numthreads(1, 1, 1)] void main() { output[0] = layers[pick][uint2(0, 0)]; }

//! case compared_and_sampled
//! set depth: 0.25
//! expect output: 0 0.25
//! contains: texture_depth_2d
Texture2D<float> depth; SamplerComparisonState less; SamplerState nearest;
[numthreads(1, 1, 1)] void main() {
    output[0] = depth.SampleCmpLevelZero(less, 0.5, 0.5);
    output[1] = depth.SampleLevel(nearest, 0.5, 0);
}

//! case one_shader_decides_for_all
//! count 2: texture_depth_2d
//! count 2: r32float, read_write>
Texture2D<float> depth; SamplerComparisonState less; RWTexture2D<float> scratch;
[numthreads(1, 1, 1)] void compares() { scratch[uint2(0, 0)] = depth.SampleCmpLevelZero(less, 0.5, 0.5); }
[numthreads(1, 1, 1)] void loads() { output[0] = depth[uint2(0, 0)] + scratch[uint2(0, 0)]; }

//! case a_video_frame
//! flags: --external-textures=frame
//! contains: var frame: texture_external
//! contains: textureSampleBaseClampToEdge(
Texture2D frame; SamplerState smooth;
float4 main(float2 uv : UV) : SV_Target { return frame.Sample(smooth, uv) + frame[uv]; }

//! case a_video_frame_is_a_plain_texture
//! flags: --external-textures=frame
Texture3D frame; //~ error: must be one `Texture2D`
float4 main(float3 uv : UV) : SV_Target { return frame[uv]; }

//! case scenes_without_a_bound
RaytracingAccelerationStructure scenes[];
[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {
    RayQuery<0> query; RayDesc ray = (RayDesc)1;
    query.TraceRayInline(scenes[i], 0, 1, ray); //~ error: array of acceleration structures
}

//! case a_typed_buffer_is_resident
//! set texels: 5
//! expect output: 5 1
Buffer<float> texels;
[numthreads(1, 1, 1)] void main() { uint status; output[0] = texels.Load(0, status); output[1] = CheckAccessFullyMapped(status); }

//! case a_comparison_with_a_bias
Texture2D<float> depth; SamplerComparisonState less;
float4 main(float2 uv : UV) : SV_Target { return depth.SampleCmpBias(less, uv, 0.5, 1); } //~ error: the level of a comparison

//! case a_comparison_with_gradients
Texture2D<float> depth; SamplerComparisonState less;
float4 main(float2 uv : UV) : SV_Target { return depth.SampleCmpGrad(less, uv, 0.5, uv, uv); } //~ error: the level of a comparison

//! case a_comparison_with_a_clamp
Texture2D<float> depth; SamplerComparisonState less;
float4 main(float2 uv : UV) : SV_Target { return depth.SampleCmp(less, uv, 0.5, 0, 2); } //~ error: the level of a comparison

//! case a_comparison_in_a_group
Texture2D<float> depth; SamplerComparisonState less;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = depth.SampleCmp(less, i, 0.5); } //~ error: the level of a comparison
