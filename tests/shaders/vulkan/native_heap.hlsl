//! flags: -fspv-target-env=vulkan1.3 -fspv-use-descriptor-heap
//! wgpu: refused

//! case buffers of each kind share the slots
//! bind ResourceDescriptorHeap[0]: storage_buffer
//! bind ResourceDescriptorHeap[1]: uniform_buffer
//! bind ResourceDescriptorHeap[2]: uniform_texel_buffer
//! bind ResourceDescriptorHeap[3]: storage_buffer
//! bind ResourceDescriptorHeap[5]: storage_texel_buffer
//! set ResourceDescriptorHeap[1]: 100 200 0 0
//! set ResourceDescriptorHeap[2]: 10 20
//! set ResourceDescriptorHeap[3]: 1 2
//! expect ResourceDescriptorHeap[0]: 211 222
//! expect ResourceDescriptorHeap[5]: 2 3
struct Numbers { uint first, second; };
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {
    RWStructuredBuffer<uint> output = ResourceDescriptorHeap[group];
    ConstantBuffer<Numbers> numbers = ResourceDescriptorHeap[group + 1];
    Buffer<uint> texels = ResourceDescriptorHeap[2];
    ByteAddressBuffer bytes = ResourceDescriptorHeap[3];
    RWBuffer<uint> sizes = ResourceDescriptorHeap[5];
    output[i] = numbers.second + texels[i] + bytes.Load(4 * i);
    uint size;
    bytes.GetDimensions(size);
    sizes[i] = size / 4 + i;
}

//! case threads differ in the slot
//! bind ResourceDescriptorHeap[0]: storage_buffer
//! bind ResourceDescriptorHeap[1]: storage_buffer
//! bind ResourceDescriptorHeap[2]: storage_buffer
//! set ResourceDescriptorHeap[1]: 7
//! set ResourceDescriptorHeap[2]: 30
//! expect ResourceDescriptorHeap[0]: 74
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    RWStructuredBuffer<uint> output = ResourceDescriptorHeap[0];
    StructuredBuffer<uint> input = ResourceDescriptorHeap[NonUniformResourceIndex(1 + i % 2)];
    InterlockedAdd(output[0], input[0]);
}

//! case textures and samplers
//! contains: ResourceHeapEXT
//! contains: SamplerHeapEXT
//! lacks: DescriptorSet
float4 main(float2 uv : UV, uint i : INDEX) : SV_Target {
    Texture2D<float4> colors = ResourceDescriptorHeap[i];
    SamplerState linearly = SamplerDescriptorHeap[i + 1];
    return colors.Sample(linearly, uv);
}

//! case no checks
//! flags: --safe
float4 main() : SV_Target { Texture2D<float4> colors = ResourceDescriptorHeap[0]; return colors[uint2(0, 0)]; }
//~^ error: a native heap cannot be `safe` or `checked`
