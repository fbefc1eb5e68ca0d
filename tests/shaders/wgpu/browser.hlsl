//! flags: --webgpu
RWStructuredBuffer<uint> output;

//! case push_constants_are_a_buffer
//! contains: @group(3) @binding(0) var<uniform> pushed
struct Pushed { uint value; }; [[vk::push_constant]] Pushed pushed;
[numthreads(1, 1, 1)] void main() { output[0] = pushed.value; }

//! case derivatives_in_a_branch
//! contains: diagnostic(off, derivative_uniformity);
float4 main(float x : X) : SV_Target { [branch] if (x > 0) return ddx(x); return 0; }

//! case a_shared_condition_is_broadcast
//! expect output: 3 3 3 3
//! count 1: workgroupUniformLoad
groupshared uint rounds;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 0) rounds = 3;
    GroupMemoryBarrierWithGroupSync();
    for (uint round = 0; round < rounds; round++) { output[i]++; GroupMemoryBarrierWithGroupSync(); }
}

//! case threads_that_meet_again
//! lacks: workgroupUniformLoad
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {
    for (uint at = 0; at < i; at++) if (output[at]++) break;
    if (group > 0) GroupMemoryBarrierWithGroupSync();
}

//! case threads_that_have_left
//! message: threads may part here
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 0) return;
    GroupMemoryBarrierWithGroupSync(); //~ error: only some threads may reach
}

//! case a_guessed_format_is_one_that_browsers_have
//! contains: r32float, read_write>
//! contains: rgba8unorm, write>
RWTexture2D<unorm float> mask; RWTexture2D<unorm float2> pairs;
[numthreads(1, 1, 1)] void main(uint2 at : SV_GroupID) { pairs[at] = mask[at]++; }

//! case a_named_format_must_be
[[vk::image_format("r8")]] RWTexture2D<float> mask; //~ error: of the format `r8`
[numthreads(1, 1, 1)] void main(uint2 at : SV_GroupID) { mask[at] = 1; }

//! case wide_numbers
[numthreads(1, 1, 1)] void main() { output[0] = uint(uint64_t(output[1]) * output[2] >> 32); } //~ error: 64-bit integers
