// The mark reaches the descriptor that is accessed, however far the index travels.

//! case through_arithmetic_and_a_loop
//! set tables[0]: 10
//! set tables[1]: 20
//! set tables[2]: 30
//! set steps: 1
//! expect output: 20 30 10
//! contains: OpCapability StorageBufferArrayNonUniformIndexing
StructuredBuffer<uint> tables[3];
StructuredBuffer<uint> steps;
RWStructuredBuffer<uint> output;
[numthreads(3, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    uint index = NonUniformResourceIndex(i);
    for (uint step = 0; step < steps[0]; step++) index = (index + 1) % 3;
    output[i] = tables[index][0];
}

//! case sampled_image
// The index, the pointer, the image and the image with its sampler.
//! count 4: OpDecorate * NonUniform
Texture2D textures[4];
SamplerState linear_sampler;
float4 main(uint i : INDEX, float2 uv : UV) : SV_Target {
    return textures[NonUniformResourceIndex(i)].Sample(linear_sampler, uv);
}

//! case texel_pointer
//! flags: --conventions=dxc
//! contains: OpCapability StorageImageArrayNonUniformIndexing
//! count 3: OpDecorate * NonUniform
RWTexture2D<uint> counts[4];
[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) { InterlockedAdd(counts[NonUniformResourceIndex(i)][uint2(0, 0)], 1); }

//! case uniform_index
//! lacks: NonUniform
Texture2D textures[4];
uint which;
float4 main() : SV_Target { return textures[which][uint2(0, 0)]; }

//! case two_dimensions
//! set tables[5]: 50
//! set tables[2]: 20
//! expect output: 20 50
StructuredBuffer<uint> tables[2][3];
RWStructuredBuffer<uint> output;
[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) { output[i] = tables[NonUniformResourceIndex(i)][2][0]; }
