StructuredBuffer<uint> source;
RWStructuredBuffer<uint> result;

uint mixed(uint x) {
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca77u;
    return x ^ x >> 16;
}

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    uint x = source[i];
    for (uint round = 0; round < 64; round++) x = mixed(x + round);
    result[i] = x;
}
