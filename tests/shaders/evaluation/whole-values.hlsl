// An assignment reads all of its value before it writes any of its target.
#include "put.hlsli"

struct Pair { int a, b; };
struct Nest { Pair pairs[2]; row_major float2x2 m; bool flag; };
RWStructuredBuffer<Nest> stored;
groupshared Nest common;
static const Pair table[2] = { 1, 2, 3, 4 };

Pair swapped(Pair p) { Pair q = { p.b, p.a }; return q; }
int spoil(Pair copy) { stored[0].pairs[0].a = -1; return copy.a; }

[numthreads(1, 1, 1)]
void main() {
    Nest nest = { table[n(1)], table[n(0)], 5, 6, 7, 8, 9 };
    stored[0] = common = nest;
    stored[0].pairs[0] = swapped(stored[0].pairs[0]);
    stored[0].m = transpose(stored[0].m);
    common.m._m00_m01_m10_m11 = common.m._m11_m00_m01_m10;
    put4((float4)stored[0].m);
    put4((float4)common.m);
    //! expect output: 5 7 6 8 | 8 5 6 7
    put(spoil(stored[0].pairs[0]));
    //! expect output: 4
    Nest before = stored[0];
    stored[0].pairs[1].b = 20;
    stored[1] = before;
    put3(int3(before.pairs[n(1)].b, stored[1].pairs[1].b, stored[1].flag));
    //! expect output: 2 2 1
    int list[3] = { n(1), 2, 0 };
    int old[3] = list;
    list[list[0]] = list[list[1]];
    put4(int4(list, old[n(1)]));
    //! expect output: 1 0 0 2
    Pair x = table[0], y = table[1];
    Pair chosen = n(1) ? x : y;
    x.a = 30;
    put2(int2(chosen.a, (n(0) ? x : y).b));
    //! expect output: 1 4
}
