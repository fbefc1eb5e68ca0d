// Initializer lists and casts take arrays and structs apart scalar by scalar.
#include "put.hlsli"

struct Empty {};
struct Base { int a; float2 b; };
struct Derived : Base { Empty nothing; bool c; int d[2]; };
struct Flat { float v[6]; };

[numthreads(1, 1, 1)]
void main() {
    Derived d = { float3(n(3) / 2.0, 2.5, 3), n(7), int2(8, 9) };
    Flat flat = (Flat)d;
    for (int i = 0; i < 6; ++i) put(flat.v[i]);
    //! expect output: 1 2.5 3 1 8 9
    Base base = (Base)d;
    put3(float3(base.a, base.b));
    //! expect output: 1 2.5 3
    Base pair[2] = { base, 0.5, base.b.yx };
    put3(float3(pair[1].a, pair[1].b));
    //! expect output: 0 3 2.5
    float3x2 rows = { flat };
    put2(rows[2]);
    //! expect output: 8 9
    Derived same = (Derived)(n(5) / 2.0);
    put4(float4(same.a, same.b.y, same.c, same.d[1]));
    //! expect output: 2 2.5 1 2
    int2 regrouped[3] = (int2[3])flat.v;
    put2(regrouped[n(2)]);
    //! expect output: 8 9
    Base copy = pair[0];
    pair[0].a = 40;
    put(copy.a);
    //! expect output: 1
}
