//! flags: -enable-16bit-types
//! set x: -8 5 0 -1
StructuredBuffer<int> x;
RWStructuredBuffer<int> output;
static uint next;
void put(int value) { output[next++] = value; }
void put4(int4 value) { put(value.x); put(value.y); put(value.z); put(value.w); }
int4 all4() { return int4(x[0], x[1], x[2], x[3]); }

//! case signs-pick-the-instruction
//! expect output: 8 -8 | -8 5 | 5 -8 | -2 2 | -1 1 0 -1 | 1 1 0 1 | -41 90
[numthreads(1, 1, 1)]
void main() {
    int a = x[0], b = x[1];
    uint u = a;
    put(abs(a)); put(abs(u)); put(min(a, b)); put(min(u, b)); put(max(a, b)); put(max(u, b));
    put(clamp(a, -2, 2)); put(clamp(u, 0, 2));
    put4(sign(all4())); put4(sign(uint4(all4())));
    put(mad(a, b, x[3])); put(dot(all4(), all4()));
}

//! case bits-32
//! expect output: 29 2 0 32 | 3 0 -1 0 | 2 2 -1 -1 | 31 2 -1 31 | 0x1fffffff 0xa0000000 0 -1
[numthreads(1, 1, 1)]
void main() {
    int4 v = all4();
    put4(countbits(v)); put4(firstbitlow(v)); put4(firstbithigh(v)); put4(firstbithigh(uint4(v)));
    put4(reversebits(v));
}

//! case bits-16
//! expect output: 13 2 0 16 | 3 0 -1 0 | 2 2 -1 -1 | 15 2 -1 15 | 0x1fff 0xa000 0 0xffff
[numthreads(1, 1, 1)]
void main() {
    int16_t4 v = int16_t4(all4());
    put4(countbits(v)); put4(firstbitlow(v)); put4(firstbithigh(v));
    put4(firstbithigh(uint16_t4(v))); put4(reversebits(uint16_t4(v)));
}

//! case bits-64
//! expect output: 21 2 0 24 | 43 40 -1 40 | 42 42 -1 39 | 63 42 -1 63 | 0x1fffff 0xa00000 0 0xffffff
[numthreads(1, 1, 1)]
void main() {
    int64_t4 v = int64_t4(all4()) << 40;
    put4(countbits(v)); put4(firstbitlow(v)); put4(firstbithigh(v));
    put4(firstbithigh(uint64_t4(v))); put4(int4(reversebits(v)));
}

//! case reinterpreting
//! expect output: 0x40a00000 5 0x4500 0x4500 -8 | 0 0xc0200000 -8 | 1
[numthreads(1, 1, 1)]
void main() {
    put(asint(float(x[1]))); put(asfloat(0x40a00000 + x[2])); put(f32tof16(x[1]));
    put(asuint16(half(x[1]))); put(f16tof32(0x1234c800 + x[2]));
    uint low, high;
    asuint(double(x[0]), low, high);
    put(low); put(high); put(int(asdouble(low, high)));
    put(asfloat16(0x3c00));
}

//! case packed-bytes
//! expect output: 0xff0005f8 0x9c007f80 0x0000ff00 | -8 5 0 -1 | 248 5 0 255 | -8 5 0 -1 | 91 126555
[numthreads(1, 1, 1)]
void main() {
    int8_t4_packed bytes = pack_s8(all4());
    put(bytes); put(pack_clamp_s8(all4() * 100)); put(pack_clamp_u8(int16_t4(all4() * 100)));
    put4(unpack_s8s32(bytes)); put4(unpack_u8u32(uint(bytes))); put4(unpack_s8s16(bytes));
    put(dot4add_i8packed(bytes, bytes, 1)); put(dot4add_u8packed(bytes, bytes, 1));
}

//! case sums
//! expect output: 10 23 36 49 | -9 5 -1 -1 | 90
[numthreads(1, 1, 1)]
void main() {
    put4(msad4(0x04030001 + x[2], uint2(0x04030201, 0x08070605), uint4(10, 20, 30, 40)));
    put4(AddUint64(all4(), uint4(x[3], x[3], x[3], x[2])));
    put(dot2add(half2(x[0], x[1]), half2(x[0], x[1]), 1));
}

//! case logic
//! expect output: 0 1 1 0 | 1 0 0 1 | 1 1 0 1 | -8 7 7 -1
[numthreads(1, 1, 1)]
void main() {
    int4 v = all4();
    put(all(v)); put(any(v)); put(all(float2x2(v.xyww))); put(any(v.zz));
    put4(and(v < 0, v)); put4(or(v < 0, v > 0)); put4(select(v < 0, v, 7));
}
