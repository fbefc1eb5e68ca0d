// Integer operators, on constants and at run time.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put4(int4(n(7), n(-7), n(7), n(-7)) / int4(2, 2, -2, -2));
    //! expect output: 3 -3 -3 3
    put4(int4(n(7), n(-7), n(7), n(-7)) % int4(4, 4, -4, -4));
    //! expect output: 3 -3 3 -3
    put4(float4(n(1) << n(33), n(-16) >> n(34), uint(n(-16)) >> 60, n(3) << n(-31)));
    //! expect output: 2 -4 15 6
    put3(float3(n(-1) < 1u, n(-1) < 1, n(-2) / 2u == 0x7fffffffu));
    //! expect output: 0 1 1
    put2(float2(n(0x7fffffff) + 1 < 0, uint(n(0)) - 1 == ~0u));
    //! expect output: 1 1
    put4(int4(n(12) & 10, n(12) | 10, n(12) ^ 10, ~n(12)));
    //! expect output: 8 14 6 -13
    bool yes = n(5);
    put4(int4(yes + yes, -yes, ~yes, !yes));
    //! expect output: 2 -1 -2 0
    uint64_t wide = uint64_t(n(1)) << n(64 + 40);
    put2(float2(wide, -int64_t(wide) >> 39));
    //! expect output: 1099511627776 -2
}
