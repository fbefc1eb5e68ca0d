// A loop that waits for another thread stays, though nothing uses what it reads.
//! wgpu: refused
//! set flags: 1 7
//! set mask: 1
//! expect output: 7
//! count 2: OpLoopMerge
globallycoherent RWStructuredBuffer<uint> flags;
globallycoherent RWTexture2D<uint> mask;
RWStructuredBuffer<uint> output;

[numthreads(1, 1, 1)]
void main() {
    while (flags[0] == 0) {}
    while (mask[uint2(0, 0)] == 0) {}
    DeviceMemoryBarrier();
    output[0] = flags[1];
}
