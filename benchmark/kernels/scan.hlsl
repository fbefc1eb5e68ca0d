StructuredBuffer<uint> source;
RWStructuredBuffer<uint> result;
groupshared uint sums[256];

[numthreads(256, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint i : SV_GroupIndex) {
    sums[i] = source[id];
    for (uint step = 1; step < 256; step *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint before = i >= step ? sums[i - step] : 0;
        GroupMemoryBarrierWithGroupSync();
        sums[i] += before;
    }
    result[id] = sums[i];
}
