uint mixed(uint x) {
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca77u;
    return x ^ x >> 16;
}

kernel void run(global const uint *source, global uint *result) {
    uint i = get_global_id(0), x = source[i];
    for (uint round = 0; round < 64; round++) x = mixed(x + round);
    result[i] = x;
}
