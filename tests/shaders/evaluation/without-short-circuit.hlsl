// Before HLSL 2021 every operand is evaluated, and a counter outlives its loop.
#include "put.hlsli"

//! flags: -HV 2018
int said(int x) { put(x); return n(x); }

[numthreads(1, 1, 1)]
void main() {
    put(said(0) && said(2));
    put(said(1) ? said(3) : said(4));
    //! expect output: 0 2 0 | 1 3 4 3
    put3(int3(n(1), 0, 2) ? float3(1, 2, 3) : 9);
    put2(int2(n(0), 0) || int2(0, 5));
    //! expect output: 1 9 3 | 0 1
    for (int i = 0; i < n(3); ++i) {}
    put(i);
    //! expect output: 3
}
