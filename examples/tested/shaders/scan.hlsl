RWStructuredBuffer<uint> data;
groupshared uint sums[64];

/// Replaces each number with the sum up to it.
[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
    sums[i] = data[i];
    for (uint step = 1; step < 64; step *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint before = i >= step ? sums[i - step] : 0;
#ifndef HASTY
        GroupMemoryBarrierWithGroupSync();
#endif
        sums[i] += before;
    }
    data[i] = sums[i];
}
