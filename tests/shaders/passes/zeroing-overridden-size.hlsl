// The threads that share the clearing of `groupshared` memory are those that the group really has.
//! flags: --safe -fspv-target-env=vulkan1.3
//! expect output: 5 0
//! contains: OpIAdd %uint * %uint_3
groupshared uint tile[64];
RWStructuredBuffer<uint> output;

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    vk::ext_execution_mode_id(38, 3, 1, 1); // LocalSizeId
    if (thread == 0) output[0] = tile[output[1] + 40] + 5;
}
