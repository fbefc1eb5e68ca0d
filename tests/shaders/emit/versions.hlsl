// Each target gets its own spelling, and only the capabilities and extensions that the code needs.

//! case buffer_block
//! flags: -fspv-target-env=vulkan1.0
//! contains: BufferBlock
//! count 1: OpCapability
//! lacks: OpExtension
//! expect output: 1
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)] void main() { output[0] = 1; }

//! case storage_buffer
//! flags: -fspv-target-env=vulkan1.4
//! lacks: BufferBlock
//! count 1: OpCapability
//! expect output: 1
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)] void main() { output[0] = 1; }

//! case extension_until_it_is_core
//! flags: -fspv-target-env=vulkan1.1
//! contains: OpExtension "SPV_EXT_descriptor_indexing"
Texture2D textures[];
float4 main(uint i : INDEX) : SV_Target { return textures[i][uint2(0, 0)]; }

//! case no_extension_once_it_is_core
//! flags: -fspv-target-env=vulkan1.2
//! contains: OpCapability RuntimeDescriptorArray
//! lacks: OpExtension
Texture2D textures[];
float4 main(uint i : INDEX) : SV_Target { return textures[i][uint2(0, 0)]; }

//! case waves_need_a_newer_target
//! flags: -fspv-target-env=vulkan1.0
//! message: vulkan = 1.1
RWStructuredBuffer<uint> output;
[numthreads(8, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    output[i] = WaveActiveSum(i); //~ error: too old for wave operations
}

//! case extension_that_is_not_allowed
//! flags: -fspv-extension=SPV_KHR_multiview
RWStructuredBuffer<uint64_t> output;
[numthreads(1, 1, 1)]
void main() {
    output[0] = vk::ReadClock(vk::SubgroupScope); //~ error: `SPV_KHR_shader_clock`, which is not allowed
}

//! case groupshared_outside_compute
groupshared float shared_value;
float main() : SV_Target {
    return shared_value; //~ error: a pixel shader cannot use `groupshared`
}

//! case specialized_group_size
//! variant: -fspv-target-env=vulkan1.0
//! variant: -fspv-target-env=vulkan1.3
//! set WIDTH: 3
//! expect output: 1 1 1 0
[[vk::constant_id(0)]] const int WIDTH = 1;
RWStructuredBuffer<uint> output;
[numthreads(WIDTH, 1, 1)] void main(uint i : SV_DispatchThreadID) { output[i] = 1; }

//! case unused_specialization_constant
//! count 1: SpecId
[[vk::constant_id(0)]] const uint USED = 1;
[[vk::constant_id(1)]] const double UNUSED = 2;
RWStructuredBuffer<uint> output;
[numthreads(1, 1, 1)] void main() { output[0] = USED; }
