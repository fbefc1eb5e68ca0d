kernel void run(global const uint *source, global uint *result) {
    local uint sums[256];
    uint id = get_global_id(0), i = get_local_id(0);
    sums[i] = source[id];
    for (uint step = 1; step < 256; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint before = i >= step ? sums[i - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[i] += before;
    }
    result[id] = sums[i];
}
