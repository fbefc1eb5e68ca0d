//! case the waves of a group
//! flags: -T cs_6_10 -fspv-target-env=vulkan1.2
//! expect output: 20*8 21*8
RWStructuredBuffer<uint> output;
[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = 10 * GetGroupWaveCount() + GetGroupWaveIndex(); }

//! case a breakpoint
//! flags: -T cs_6_10
//! contains: OpExtInstImport "NonSemantic.DebugBreak"
[numthreads(1, 1, 1)] void main() { DebugBreak(); }

//! case a position of halves is widened
//! flags: -enable-16bit-types
//! expect SV_Target0: 1 2 3 4
half4 vertex(uint i : SV_VertexID) : SV_Position { return half4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }
float4 pixel() : SV_Target { return float4(1, 2, 3, 4); }

//! case a scene at an address
//! flags: -fspv-target-env=vulkan1.2
//! wgpu: refused
//! contains: OpConvertUToAccelerationStructureKHR
[[vk::ext_instruction(4447)]] RaytracingAccelerationStructure scene_at(uint64_t address);
RWStructuredBuffer<uint64_t> data;
[numthreads(1, 1, 1)] void main() {
    RayQuery<RAY_FLAG_NONE> query;
    RaytracingAccelerationStructure scene = scene_at(data[0]);
    query.TraceRayInline(scene, 0, 1, (RayDesc)1);
    data[1] = query.Proceed();
}

//! case a request before a mode
//! wgpu: refused
//! contains: OpCapability RoundingModeRTZ
[numthreads(1, 1, 1)] void main() {
    [[vk::ext_capability(4468), vk::ext_extension("SPV_KHR_float_controls")]] vk::ext_execution_mode(4463, 32);
}

//! case a combined sampler has no variable of its own
//! lacks: OpTypeSampler
[[vk::combinedImageSampler, vk::binding(0)]] Texture2D image;
[[vk::combinedImageSampler, vk::binding(0)]] SamplerState smooth;
float4 main(float2 uv : UV) : SV_Target { return image.Sample(smooth, uv); }
