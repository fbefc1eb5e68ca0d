#include <depth.hlsli>

RWByteAddressBuffer result : register(u1);

[numthreads(WIDTH, TALL * (NEGATIVE), DEPTH)]
void main() { result.Store(0, 1); }
