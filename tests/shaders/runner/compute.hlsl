// Each case holds one part of the runner to what tests/README.md says of it.

//! case buffers
//! set input: 1..5
//! set Scale: 2 0.5
//! set push: 100
//! set OFFSET: 1000
//! dispatch: 2
//! expect output: 1102.5 1104.5 1106.5 1108.5 0
struct Push { float add; };
[[vk::push_constant]] ConstantBuffer<Push> push;
[[vk::constant_id(3)]] const int OFFSET = 0;
cbuffer Scale { float factor; float bias; };
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;
[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) { output[i] = input[i] * factor + bias + push.add + OFFSET; }

//! case textures
//! texture source: 2x2 mips 2 r32f
//! set source: 1 2 3 4 | 9
//! sampler blend: linear
//! texture layers: 1x1 layers 2 rgba8
//! set layers: 0 0 0 0 | 255 0 0 0
//! texture target: 2x1
//! set texels[1]: 5 6 7 8
//! expect target: 2.5 9 1 6 | 0 0 0 0
Texture2D<float> source;
Texture2DArray<float4> layers;
SamplerState blend;
Buffer<float4> texels[2];
RWTexture2D<float4> target;
[numthreads(1, 1, 1)]
void main() {
    float middle = source.SampleLevel(blend, float2(0.5, 0.5), 0);
    float layer = layers.Load(int4(0, 0, 1, 0)).r;
    target[uint2(0, 0)] = float4(middle, source.Load(int3(0, 0, 1)), layer, texels[1][0].y);
}

//! case depths
//! set shadow: 0.5
//! sampler test: greater
//! expect output: 0 1
Texture2D<float> shadow;
SamplerComparisonState test;
RWStructuredBuffer<float> output;
[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) { output[i] = shadow.SampleCmpLevelZero(test, 0.5, i); }

//! case counter
//! set queue.counter: 1
//! expect queue: 0 7
//! expect queue.counter: 2
AppendStructuredBuffer<uint> queue;
[numthreads(1, 1, 1)]
void main() { queue.Append(7); }

//! case waves
//! expect output: 8
RWStructuredBuffer<uint> output;
[numthreads(16, 1, 1)]
void main() { output[0] = WaveGetLaneCount(); }

//! case addresses
//! wgpu: refused
//! set push: &far
//! set far: 41
//! expect far: 41 42
struct Push { uint64_t address; };
[[vk::push_constant]] Push push;
[numthreads(1, 1, 1)]
void main() { vk::RawBufferStore<uint>(push.address + 4, vk::RawBufferLoad<uint>(push.address) + 1); }
