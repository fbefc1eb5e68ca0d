// An update works in the higher type, and arguments convert on the way in and out.
#include "put.hlsli"

void grow(inout float x) { x *= 1.5; }
void truth(out bool flag) { flag = true; }
void triple(out float3 v) { v = float3(1.5, 2.5, -3.5); }
void negate(inout int2x2 m) { m = -m; }

[numthreads(1, 1, 1)]
void main() {
    int i = n(5);
    put(i *= 1.5);
    put(i /= 0.5);
    put(i -= 0.25);
    put(i %= 4.5);
    //! expect output: 7 14 13 4
    i = n(-8);
    i /= 2u;
    put(i == 0x7ffffffc);
    int2 pair = n(3);
    pair *= float2(0.5, 2.5);
    put2(pair);
    //! expect output: 1 | 1 7
    i = n(3);
    grow(i);
    float f;
    truth(f);
    int3 whole;
    triple(whole);
    put2(float2(i, f));
    put3(whole);
    //! expect output: 4 1 | 1 2 -3
    float2x2 m = float2x2(n(3) / 2.0, 2.5, 3, 4);
    negate(m);
    put4((float4)m);
    //! expect output: -1 -2 -3 -4
    put4(float4(n(-11) / 2.0 % 2, n(11) / 2.0 % -2, n(1) ? 1 : 2.5, n(7) / 2 * 1.0));
    //! expect output: -1.5 1.5 1 3
}
