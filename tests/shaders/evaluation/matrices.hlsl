// Operators work on each element of a matrix, of any scalar and shape.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int2x3 a = { n(1), 2, 3, 4, 5, 6 };
    put3((a * a - 1)[1]);
    put3((-a % 4)[1]);
    put3((a << a)[0]);
    //! expect output: 15 24 35 | 0 -1 -2 | 2 8 24
    bool2x3 odd = a & 1;
    put3((!odd)[0]);
    put3(select(a > 4, a, -a)[1]);
    //! expect output: 0 1 0 | -4 5 6
    a._m12_m00 = a._11_23;
    a[n(1)][n(1)] *= 3;
    a._m01_m10[n(1)] = 40;
    put3(a[0]);
    put3(a[1]);
    //! expect output: 6 2 3 | 40 15 1
    float2x2 f = float2x2(n(1), 2, 3, 4);
    put4((float4)(f++ / 2));
    put4((float4)f);
    //! expect output: 0.5 1 1.5 2 | 2 3 4 5
    float1x3 row = { n(1), 2, 3 };
    float3x1 column = { n(4), 5, 6 };
    row[0][n(2)] = column[n(1)][0];
    column[2] = row._m01;
    float1x1 one = n(9);
    put3(row[0]);
    put4(float4(column, one[0][0]));
    //! expect output: 1 2 5 | 4 5 2 9
}
