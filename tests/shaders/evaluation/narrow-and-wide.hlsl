// 16-bit integers are not promoted, and 64-bit values keep all their bits.
#include "put.hlsli"

//! flags: -enable-16bit-types
[numthreads(1, 1, 1)]
void main() {
    uint16_t u = uint16_t(n(65535));
    int16_t s = int16_t(n(-32768));
    put4(float4(u + u, u + 1u, s - int16_t(1), u << uint16_t(17)));
    //! expect output: 65534 65536 32767 65534
    put2(float2(int(s) >> 15, uint(s) >> 16));
    //! expect output: -1 65535
    half h = half(n(2047));
    put2(float2(h--, h / half(4)));
    //! expect output: 2047 511.5
    double d = n(1 << 30);
    d = d * d + 1024;
    uint64_t exact = uint64_t(d);
    put2(float2(exact >> 50, exact & 0xffff));
    //! expect output: 1024 1024
    put2(float2(bool(exact << 8 >> 18 << 32), bool(double(n(1)) * 1e-300L)));
    //! expect output: 1 1
    int64_t2x2 m = n(-1);
    put2(float2((m << 40)._m11 >> 39, uint64_t2x2(m)._m00 >> 62));
    //! expect output: -2 3
}
