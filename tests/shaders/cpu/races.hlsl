RWStructuredBuffer<uint> data;
groupshared uint sums[8];

//! case a prefix sum with its barriers
//! set data: 1*8
//! expect data: 1..9
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    sums[i] = data[i];
    for (uint step = 1; step < 8; step *= 2) {
        GroupMemoryBarrierWithGroupSync();
        uint before = i >= step ? sums[i - step] : 0;
        GroupMemoryBarrierWithGroupSync();
        sums[i] += before;
    }
    data[i] = sums[i];
}

//! case a write after another thread's read
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    sums[i] = i;
    GroupMemoryBarrierWithGroupSync();
    uint next = sums[(i + 1) % 8];
    sums[i] = next; //~ fault: write of sums[0] by thread 0,0,0 races with a read by thread 7,0,0
}

//! case the writer has read last
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 0) sums[0] = 1;
    GroupMemoryBarrierWithGroupSync();
    data[i] = sums[0];
    if (i == 7) sums[0] = 2; //~ fault: races with a read
}

//! case a barrier for buffers does not order shared memory
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    sums[i] = i;
    DeviceMemoryBarrierWithGroupSync();
    data[i] = sums[7 - i]; //~ fault: read of sums[7]
}

//! case a barrier for shared memory does not order buffers
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    data[i] = i;
    GroupMemoryBarrierWithGroupSync();
    data[8 + i] = data[7 - i]; //~ fault: read of byte 28 of data
}

//! case a fence alone orders nothing
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
    sums[i] = i;
    GroupMemoryBarrier();
    data[i] = sums[7 - i]; //~ fault: races with a write
}

//! case no barrier orders groups
//! dispatch: 2 1 1
[numthreads(1, 1, 1)] void main(uint group : SV_GroupID) {
    AllMemoryBarrierWithGroupSync();
    data[0] = group + 1; //~ fault: groups run in any order
    AllMemoryBarrierWithGroupSync();
}

//! case the last group to finish reads what the others wrote
//! dispatch: 3 1 1
//! expect data: 60
globallycoherent RWStructuredBuffer<uint> parts;
RWStructuredBuffer<uint> finished;
[numthreads(1, 1, 1)] void main(uint group : SV_GroupID) {
    parts[group] = 10 * (group + 1);
    DeviceMemoryBarrierWithGroupSync();
    uint before;
    InterlockedAdd(finished[0], 1, before);
    DeviceMemoryBarrierWithGroupSync();
    if (before == 2) data[0] = parts[0] + parts[1] + parts[2];
}

//! case atomics, components of one vector, and one value from all
//! expect data: 4 6 9
groupshared uint4 lanes;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    InterlockedAdd(data[0], 1);
    lanes[i] = i;
    sums[0] = 9;
    GroupMemoryBarrierWithGroupSync();
    data[1] = dot(lanes, 1);
    data[2] = sums[0];
}

//! case a read beside atomics
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    InterlockedAdd(data[0], 1);
    data[1 + i] = data[0]; //~ fault: races with an atomic update
}

//! case a barrier that some threads skip
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {
    if (group == 0) GroupMemoryBarrierWithGroupSync();
    if (i == 5) return;
    GroupMemoryBarrierWithGroupSync(); //~ fault: thread 5,0,0 does not come
}
