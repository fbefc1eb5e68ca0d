// A bit-field is a value of its own type, in lists, casts and calls too.
#include "put.hlsli"

enum Kind : uint { None, Some, Many, All };
struct Packed { uint low : 3; int middle : 5; uint high : 24; bool flag : 1; Kind kind : 2; };
struct Plain { int v[5]; };
struct Wide { uint64_t a : 40; int64_t b : 24; };
struct Word { uint low : 3; uint middle : 5; uint high : 24; };
RWStructuredBuffer<Word> stored;

void twice(inout int x) { x *= 2; }

[numthreads(1, 1, 1)]
void main() {
    Packed p = { n(13), n(-3), 1000, n(8), All };
    Plain plain = (Plain)p;
    for (int i = 0; i < 5; ++i) put(plain.v[i]);
    //! expect output: 5 -3 1000 1 3
    put(p.low = n(9));
    put(p.middle += 19);
    put(p.middle--);
    put(++p.middle);
    //! expect output: 1 -16 -16 -16
    p.middle = 9;
    twice(p.middle);
    put3(float3(p.low, p.middle, p.high));
    //! expect output: 1 -14 1000
    Packed filled = (Packed)n(15);
    put4(float4(filled.low, filled.middle, filled.high, filled.flag));
    //! expect output: 7 15 15 1
    Wide wide = { uint64_t(n(3)) << 39, n(-5) };
    put2(float2(wide.a, wide.b));
    //! expect output: 549755813888 -5
    //! set stored: 0xffffffff
    stored[0].middle = n(0);
    //! expect stored: 0xffffff07
}
