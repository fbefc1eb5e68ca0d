//! flags: --checked

//! case repeats-are-merged
//! set data: 0*3
//! expect data: 1 1 1
RWStructuredBuffer<int> data : register(u0);
[numthreads(67, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    data[i] = 1; //> write to data[3], but the buffer holds 3 elements (set 0, binding 300; thread 3,0,0 and 63 more)
    if (i < 3) printf("%u", i / 2); //> 0 (thread 0,0,0 and 1 more) //> 1 (thread 2,0,0)
}

//! case groupshared
//! expect output: 1 2 3 0 | 9 9 9 9
RWStructuredBuffer<int> output;
groupshared int shared_[3];
groupshared int neighbour;
void add(inout int target, int amount) { InterlockedAdd(target, amount); }
[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    neighbour = 9;
    shared_[i] = i; //> write to shared_[3], but the array holds 3 elements (thread 3,0,0)
    add(shared_[i], 1); //> use of shared_[3], but the array holds 3 elements (thread 3,0,0)
    GroupMemoryBarrierWithGroupSync();
    output[i] = shared_[i]; //> read of shared_[3], but the array holds 3 elements (thread 3,0,0)
    output[4 + i] = neighbour;
}

//! case a-wave-stays-together
//! set data: 1 2 3 4 5 6
//! expect output: 21*8 | 8*8
StructuredBuffer<int> data : register(t0);
RWStructuredBuffer<int> output;
[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    output[i] = WaveActiveSum(data[i]); //> read of data[6], but the buffer holds 6 elements (set 0, binding 100; thread 6,0,0 and 1 more)
    output[8 + i] = WaveActiveCountBits(true);
}

//! case a-quad-keeps-its-derivatives
//! target: 2x2
//! texture planes[0]: 2x2 mips 2 r32f
//! set planes[0]: 1 1 1 1 | 9
//! expect SV_Target0: 9*4 0*4 9*8
Texture2D<float> planes[1] : register(t0);
SamplerState nearest;
float4 main(float2 uv : TEXCOORD) : SV_Target {
    uint which = uv.x > 0.5 && uv.y < 0.5;
    return planes[NonUniformResourceIndex(which)].Sample(nearest, 2 * uv); //> read of planes[1], but the array holds 1 descriptor (set 0, binding 100; pixel 1,0)
}

//! case a-binding-that-is-taken
[[vk::binding(999)]] RWBuffer<uint> taken; //~ error: run-time checks need binding 999 of set 0, which `taken` has
[numthreads(1, 1, 1)] void main() { taken[0] = 1; }
