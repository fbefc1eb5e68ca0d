//! flags: -fspv-target-env=vulkan1.2
//! wgpu: refused
RWByteAddressBuffer bytes;

//! case both words change at once
//! set bytes: u32 0xffffffff 0 5 0 7 0 9 9
//! expect bytes: u32 7 1 3 7 0xffffffff 0xffffffff 9 9
[numthreads(8, 1, 1)] void main(uint thread : SV_GroupIndex) {
    bytes.InterlockedAdd64(0, 1);
    bytes.InterlockedMax64(8, (uint64_t)thread << 32 | 3);
    bytes.InterlockedMin64(16, -(int64_t)(thread & 1));
    // Past the end.
    bytes.InterlockedOr64(32 + 8 * thread, 1);
}

//! case the value from before, beside plain accesses
//! set bytes: u32 1 2 0 0
//! expect bytes: u32 8 9 1 2
[numthreads(1, 1, 1)] void main() {
    uint64_t before;
    bytes.InterlockedCompareExchange64(0, 0x200000001, 0x900000008, before);
    bytes.Store<uint64_t>(8, before);
}
