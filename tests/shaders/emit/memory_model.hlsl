//! case glsl
//! contains: OpDecorate %output Coherent
//! expect output: 1
globallycoherent RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)] void main() { output[0] = 1; }

//! case vulkan
//! wgpu: refused
//! flags: -fspv-use-vulkan-memory-model
//! contains: OpMemoryModel Logical Vulkan
//! contains: OpStore * MakePointerAvailable|NonPrivatePointer %uint_5
//! contains: OpImageWrite * MakeTexelAvailable|NonPrivateTexel %uint_5
//! lacks: Coherent
//! expect output: 3 2 1 0 4
globallycoherent RWStructuredBuffer<uint> output;
globallycoherent RWTexture2D<float4> image;
groupshared uint exchanged[4];
[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    exchanged[i] = i;
    image[uint2(0, 0)] = 1;
    AllMemoryBarrierWithGroupSync();
    output[i] = exchanged[3 - i];
    InterlockedAdd(output[4], 1);
}

//! case inline_atomic_keeps_its_scope
//! wgpu: refused
//! flags: -fspv-use-vulkan-memory-model
//! expect output: 4
[[vk::ext_instruction(234)]] uint AtomicAdd([[vk::ext_reference]] uint target, uint scope, uint semantics, uint value);
RWStructuredBuffer<uint> output;
[numthreads(4, 1, 1)] void main() { AtomicAdd(output[0], vk::DeviceScope, 0, 1); }
