//! flags: --wgpu

//! case nan_and_infinity
//! set input: nan 2 inf
//! expect found: 2 2 0 1 1 0 1 _
StructuredBuffer<float> input;
RWStructuredBuffer<float> found;
[numthreads(1, 1, 1)] void main() {
    found[0] = min(input[0], input[1]);
    found[1] = max(input[1], input[0]);
    found[2] = saturate(input[0]);
    found[3] = input[0] != input[0];
    found[4] = isnan(input[0]);
    found[5] = isinf(input[0]);
    found[6] = input[2] == asfloat(0x7f800000);
    found[7] = input[1] / 0.0;
}

//! case switches
//! expect found: 11 10 100 -7 1 2 2 2
RWStructuredBuffer<int> found;
int fall(int value) {
    int total = 0;
    switch (value) {
    case 0: total += 1;
    case 1: total += 10; break;
    default: total += 100; break;
    case 3: return total - 7;
    }
    return total;
}
[numthreads(4, 1, 1)] void main(uint thread : SV_GroupIndex) {
    found[thread] = fall(thread);
    switch (uint64_t(thread + 1) << 32) {
    case 0x100000000ull: found[4 + thread] = 1; break;
    default: found[4 + thread] = 2;
    }
}

//! case wide_integers
//! set input: -5 40
//! expect found: u64 0xfffffffffffffffb 0x10000000000 0xffffff0000000000
StructuredBuffer<int> input;
RWStructuredBuffer<uint64_t> found;
[numthreads(1, 1, 1)] void main() {
    found[0] = input[0];
    found[1] = 1ull << input[1];
    found[2] = -found[1];
}

//! case fetch_with_offset
//! texture image: 2x2 r32f
//! set image: 1 2 3 4
//! expect found: 4
Texture2D<float> image;
RWStructuredBuffer<float> found;
[numthreads(1, 1, 1)] void main() { found[0] = image.Load(int3(0, 1, 0), int2(1, 0)); }

//! case image_access_follows_use
//! contains: r32float, read>
//! contains: rgba8unorm, write>
RWTexture2D<float> source;
RWTexture2D<unorm float4> target;
[numthreads(1, 1, 1)] void main() { target[uint2(0, 0)] = source[uint2(0, 0)]; }

//! case waves
//! expect found: 1301 300 1311 310 320 320 330 330
//! lacks: subgroupElect
RWStructuredBuffer<uint> found;
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
    uint count = WaveActiveCountBits(lane < 3), before = WavePrefixCountBits(lane % 2 == 1);
    found[lane] = 100 * count + 10 * before;
    if (lane == 0 || lane == 2) found[lane] += 1000 * WaveActiveAllEqual(lane % 2) + (WaveIsFirstLane() || lane == 2);
}

//! case discard
//! flags: -fspv-extension=SPV_EXT_demote_to_helper_invocation
//! target: 2x1
//! expect SV_Target0: 0 0 0 0 | 1 1 1 1
//! contains: discard;
float4 pixel(float2 uv : UV) : SV_Target { clip(uv.x - 0.5); return 1; }

//! case refusals
RWTexture2D<uint> counts;
Texture2D<float> depth;
SamplerComparisonState less;
float4 pixel(float2 uv : UV, float distance : SV_ClipDistance) : SV_Target { //~ error: reading `SV_ClipDistance`
    DeviceMemoryBarrier(); //~ error: barriers outside compute shaders
    uint old;
    InterlockedAdd(counts[uint2(uv)], 1, old); //~ error: getting its old value
    float deep = depth.SampleCmpLevel(less, uv, 0.5, 2); //~ error: the level of a comparison
    return deep + distance + WaveActiveSum(uint64_t(old)); //~ error: wave operations on 64-bit numbers
}

//! case coherent_buffers
//! contains: @coherent var<storage, read_write> flags
globallycoherent RWByteAddressBuffer flags;
[numthreads(1, 1, 1)] void main() { flags.Store(0, flags.Load(4)); }

//! case coherent_textures
globallycoherent RWTexture2D<uint> mask; //~ error: `globallycoherent` on a texture
[numthreads(1, 1, 1)] void main() { mask[uint2(0, 0)]++; }

//! case first_blend_source_is_implied
//! count 2: @blend_src
void main([[vk::location(0)]] out float4 a : SV_Target0,
          [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { a = b = 1; }

//! case one_blend_source
//! count 0: @blend_src
void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0) { a = 1; }

//! case unlike_blend_sources
void main([[vk::location(0)]] out float4 a : SV_Target0,
          [[vk::location(0), vk::index(1)]] out float b : SV_Target1) { //~ error: dual-source blending
    a = b = 1;
}

//! case extensions_by_attribute
[[vk::ext_extension("SPV_KHR_shader_clock")]] //~ error: wgpu does not support inline SPIR-V
[numthreads(1, 1, 1)] void main() {}

//! case inputs_that_naga_lacks
//! flags: -enable-16bit-types
float4 pixel(int16_t2 uv : UV, //~ error: inputs and outputs of this type
             float3 near : SV_Barycentrics, //~ error: two `SV_Barycentrics`
             noperspective float3 flat : SV_Barycentrics1) : SV_Target {
    return float4(near + flat, uv.x);
}

//! case heap_of_two_types
float4 pixel() : SV_Target {
    Texture2D flat = ResourceDescriptorHeap[0];
    Texture3D deep = ResourceDescriptorHeap[1]; //~ error: several types of descriptor
    SamplerState nearest = SamplerDescriptorHeap[0];
    return flat.Sample(nearest, 0) + deep.Sample(nearest, 0);
}

//! case heaps_on_one_binding
//! flags: -fvk-bind-resource-heap 1 0 -fvk-bind-sampler-heap 1 0
float4 pixel() : SV_Target {
    Texture2D flat = ResourceDescriptorHeap[0];
    SamplerState nearest = SamplerDescriptorHeap[0]; //~ error: several types of descriptor
    return flat.Sample(nearest, 0);
}

//! case address_that_is_not_followed
vk::BufferPointer<uint> link;
RWStructuredBuffer<uint> found;
[numthreads(1, 1, 1)] void main() { found[0] = (bool)link; } //~ error: buffer addresses

//! case unassigned_texture
//! flags: -Wno-uninitialized
SamplerState nearest;
float4 pixel() : SV_Target {
    Texture2D nothing;
    return nothing.Sample(nearest, 0); //~ error: before anything is assigned
}

//! case index_beyond_the_end_in_a_branch_not_taken
//! set input: 1 2 3 4
//! expect found: 2
StructuredBuffer<float2> input;
RWStructuredBuffer<float> found;
groupshared float shared_pair[2];
[numthreads(1, 1, 1)] void main() {
    int beyond = 2, before = -1;
    shared_pair[0] = 0;
    found[0] = input[0].y;
    if (input[0].x == 0) found[0] = input[1][beyond] + shared_pair[beyond] + input[before].x;
}

//! case other_stages
struct Payload { float value; };
[shader("miss")] void miss(inout Payload payload) {} //~ error: wgpu cannot run a miss shader
