// Correct kernels. A test takes out each barrier in turn, and expects a report unless it is marked as spare.
//! set input: 3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> data;
groupshared uint cells[16];

//! case reduction
//! expect data: 80
[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) {
    cells[i] = input[i];
    GroupMemoryBarrierWithGroupSync();
    for (uint step = 8; step > 0; step /= 2) {
        if (i < step) cells[i] += cells[i + step];
        GroupMemoryBarrierWithGroupSync();
    }
    if (i == 0) data[0] = cells[0];
}

//! case scan up and down a tree
//! expect data: 0 3 4 8 9 14 23 25 31 36 39 44 52 61 68 77
[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) {
    cells[i] = input[i];
    for (uint up = 1; up < 16; up *= 2) {
        GroupMemoryBarrierWithGroupSync();
        if ((i + 1) % (2 * up) == 0) cells[i] += cells[i - up];
    }
    GroupMemoryBarrierWithGroupSync();
    if (i == 0) cells[15] = 0;
    for (uint down = 8; down > 0; down /= 2) {
        GroupMemoryBarrierWithGroupSync();
        if ((i + 1) % (2 * down) == 0) {
            uint left = cells[i - down];
            cells[i - down] = cells[i];
            cells[i] += left;
        }
    }
    GroupMemoryBarrierWithGroupSync();
    data[i] = cells[i];
}

//! case bitonic sort
//! expect data: 1 1 2 3 3 3 4 5 5 5 6 7 8 9 9 9
[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) {
    cells[i] = input[i];
    for (uint run = 2; run <= 16; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            GroupMemoryBarrierWithGroupSync();
            uint own = cells[i], other = cells[i ^ gap];
            GroupMemoryBarrierWithGroupSync();
            cells[i] = ((i & run) == 0) == ((i & gap) == 0) ? min(own, other) : max(own, other);
        }
    }
    GroupMemoryBarrierWithGroupSync(); // spare
    data[i] = cells[i];
}

//! case histogram
//! expect data: 0 2 1 3 1 3 1 1 1 3 0 0 0 0 0 0
[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) {
    cells[i] = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(cells[input[i]], 1);
    GroupMemoryBarrierWithGroupSync();
    data[i] = cells[i];
}

//! case product of tiles
//! expect data: 43 31 43 44 124 134 102 93 127 103 123 87 134 120 122 132
groupshared uint left[4][2], right[2][4];
[numthreads(4, 4, 1)] void main(uint2 at : SV_GroupThreadID) {
    uint sum = 0;
    for (uint tile = 0; tile < 4; tile += 2) {
        if (at.x < 2) left[at.y][at.x] = input[4 * at.y + tile + at.x];
        if (at.y < 2) right[at.y][at.x] = input[4 * (tile + at.y) + at.x];
        GroupMemoryBarrierWithGroupSync();
        sum += left[at.y][0] * right[0][at.x] + left[at.y][1] * right[1][at.x];
        GroupMemoryBarrierWithGroupSync();
    }
    data[4 * at.y + at.x] = sum;
}

//! case rotation through a buffer
//! expect data: 1 4 1 3
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    data[i] = input[i];
    DeviceMemoryBarrierWithGroupSync();
    uint next = data[(i + 1) % 4];
    AllMemoryBarrierWithGroupSync();
    data[i] = next;
}

//! case only the last thread reads what all have added
//! expect data: 4 4
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    InterlockedAdd(data[1], 1);
    DeviceMemoryBarrierWithGroupSync();
    if (i == 3) data[0] = data[1];
}

//! case the thread that clears a counter is the first to add to it
//! expect data: 5
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
    if (i == 0) data[0] = 1;
    DeviceMemoryBarrierWithGroupSync();
    InterlockedAdd(data[0], 1);
}
