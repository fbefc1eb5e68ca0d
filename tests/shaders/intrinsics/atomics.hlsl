//! case buffers-and-textures
//! set signed_: 0 0 | 7 | 0
//! set bits: 0xff 0 0 1
//! texture image: 2x1 r32ui
//! expect signed_: -3 4 | 9 | 7
//! expect bits: 0 0xff 0xff 0xfffffffc
//! expect image: 0 28
RWStructuredBuffer<int> signed_;
RWStructuredBuffer<uint4> bits;
RWTexture2D<uint> image;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    InterlockedMin(signed_[0], int(i) - 3);
    InterlockedMax(signed_[1], i - 3); // The destination decides the sign.
    InterlockedAnd(bits[0].x, ~(1 << i));
    InterlockedOr(bits[0].y, 1 << i);
    InterlockedXor(bits[0].z, 1 << i);
    InterlockedMax(bits[0].w, int(i) - 11);
    InterlockedAdd(image[uint2(1, 0)], i);
    if (i == 0) {
        InterlockedCompareStore(signed_[2], 6, 8);
        InterlockedCompareExchange(signed_[2], 7, 9, signed_[3]);
    }
}

//! case groupshared-and-barriers
//! expect output: 64 2016 64
RWStructuredBuffer<uint> output;
groupshared uint counts[2];
void count(inout uint counter, uint amount) { InterlockedAdd(counter, amount); }

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
    if (i < 2) counts[i] = 0;
    GroupMemoryBarrierWithGroupSync();
    uint ticket;
    InterlockedAdd(counts[0], 1, ticket);
    count(counts[1], ticket);
    Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    if (i < 2) output[i] = counts[i];
    AllMemoryBarrierWithGroupSync();
    Barrier(output, DEVICE_SCOPE);
    if (i == 63) output[2] = output[0];
}

//! case wide-and-float
//! set wide: 0xffffffff -1
//! set real: 1.5 0
//! expect wide: 0x100000007 -8589934592
//! expect real: 2.5 1.5
RWStructuredBuffer<int64_t> wide;
RWStructuredBuffer<float> real;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    InterlockedAdd(wide[0], 1);
    InterlockedMin(wide[1], -(int64_t(i % 3) << 32));
    if (i == 0) InterlockedExchange(real[0], 2.5, real[1]);
}

//! case wrong-destinations
RWStructuredBuffer<float> real;
RWStructuredBuffer<uint2> pairs;
StructuredBuffer<uint> fixed;

[numthreads(1, 1, 1)]
void main() {
    InterlockedAdd(real[0], 1); //~ error: must be a 32-bit or 64-bit integer, not `float`
    InterlockedAdd(pairs[0], 1); //~ error: must be a scalar
    InterlockedAdd(fixed[0], 1); //~ error:
    Barrier(UAV_MEMORY, pairs[0].x); //~ error: must be a constant
}

//! case no-group-to-wait-for
float4 main() : SV_Target {
    DeviceMemoryBarrier();
    GroupMemoryBarrierWithGroupSync(); //~ error: cannot be used in the pixel stage
    return 0;
}
