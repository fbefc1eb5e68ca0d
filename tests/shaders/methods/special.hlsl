//! case descriptor-heaps
//! bind ResourceDescriptorHeap[0]: storage_buffer
//! bind ResourceDescriptorHeap[1]: storage_buffer
//! set ResourceDescriptorHeap[1]: 5 6
//! expect ResourceDescriptorHeap[0]: 10 12
[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {
    RWStructuredBuffer<uint> output = ResourceDescriptorHeap[group];
    RWStructuredBuffer<uint> input = ResourceDescriptorHeap[group + 1];
    output[i] = 2 * input[i];
}

//! case descriptors-that-differ-between-threads
//! set inputs[0]: 10
//! set inputs[1]: 20
//! set inputs[2]: 30
//! expect output: 10 20 30 10
StructuredBuffer<uint> inputs[3];
RWStructuredBuffer<uint> output;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) { output[i] = inputs[NonUniformResourceIndex(i % 3)][0]; }

//! case derivatives-in-compute
//! variant: -DSIZE=2,2,1
//! contains: DerivativeGroup
//! expect output: 1 4 | 1 8 | 5 4 | 5 8
#ifndef SIZE
#define SIZE 4, 1, 1
#endif
RWStructuredBuffer<float2> output;

[numthreads(SIZE)]
void main(uint i : SV_GroupIndex) {
    float square = i * i;
    output[i] = float2(ddx_fine(square), ddy_fine(square));
}

//! case subpass-inputs
//! validate
//! count 2: OpTypeImage * SubpassData
//! contains: OpImageRead * Sample %
[[vk::input_attachment_index(0)]] SubpassInput color;
[[vk::input_attachment_index(1)]] SubpassInputMS<uint> ids;

float4 main() : SV_Target { return color.SubpassLoad() * ids.SubpassLoad(2); }

//! case subpass-inputs-need-pixels
//! wgpu: refused
[[vk::input_attachment_index(0)]] SubpassInput color;

float4 main() : SV_Position {
    return color.SubpassLoad(); //~ error: cannot be used in the vertex stage
}
