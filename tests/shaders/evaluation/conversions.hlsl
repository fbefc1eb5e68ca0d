// Conversions of scalars and shapes.
#include "put.hlsli"

enum Colour { Red = 1, Blue = 5 };

[numthreads(1, 1, 1)]
void main() {
    float x = n(11) / 4.0;
    put4(float4(int(x), int(-x), uint(x), bool(x - 2)));
    //! expect output: 2 -2 2 1
    float nan = asfloat(n(0x7fc00000));
    put3(float3(bool(nan), nan != nan, nan == nan));
    //! expect output: 1 1 0
    put2(float2(uint(n(-256)), int(uint(n(-256)))));
    //! expect output: 4294967040 -256
    int3x3 m = { n(1), 2, 3, 4, 5, 6, 7, 8, 9 };
    put4((float4)(float2x2)m);
    //! expect output: 1 2 4 5
    put3((float3)(int3x1)m);
    //! expect output: 1 4 7
    put2((float2)(int1x2)m);
    //! expect output: 1 2
    put2(((int2x2)float4(x, 3, 4, 5))[1]);
    //! expect output: 4 5
    bool2x3 splat = x;
    put3(splat[1]);
    //! expect output: 1 1 1
    put2(float2((Colour)n(5) == Blue, Colour(n(1)) + 0.5));
    //! expect output: 1 1.5
}
