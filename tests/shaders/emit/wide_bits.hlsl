// Vulkan scans, counts and reverses only 32-bit integers.
//! flags: -enable-16bit-types

//! case unsigned_64
//! set input: 0 1 0x100000000 0x8000000000000010
//! expect output: 0 0xffffffff 0xffffffff | 1 0 0 | 1 32 32 | 2 4 63
//! expect reversed: 0 0x8000000000000000 0x80000000 0x0800000000000001
StructuredBuffer<uint64_t> input;
RWStructuredBuffer<uint> output;
RWStructuredBuffer<uint64_t> reversed;
[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    output[3 * i] = countbits(input[i]);
    output[3 * i + 1] = firstbitlow(input[i]);
    output[3 * i + 2] = firstbithigh(input[i]);
    reversed[i] = reversebits(input[i]);
}

//! case signed_64
//! set input: -1 -2 -8589934592 4294967296
//! expect output: -1 0 32 32
StructuredBuffer<int64_t> input;
RWStructuredBuffer<int> output;
[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) { output[i] = firstbithigh(input[i]); }

//! case signed_16
//! set input: -1 -32768 6 0
//! expect output: 16 0 -1 | 1 15 14 | 2 1 2 | 0 -1 -1
//! expect reversed: 0xffff 1 0x6000 0
StructuredBuffer<int16_t> input;
RWStructuredBuffer<int> output;
RWStructuredBuffer<uint16_t> reversed;
[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    output[3 * i] = countbits(input[i]);
    output[3 * i + 1] = firstbitlow(input[i]);
    output[3 * i + 2] = firstbithigh(input[i]);
    reversed[i] = reversebits(input[i]);
}

//! case packed_dot
//! variant: -fspv-target-env=vulkan1.3
//! set input: 0x01ff0280 0x02030405
//! expect output: -623 1425
StructuredBuffer<uint> input;
RWStructuredBuffer<int> output;
[numthreads(1, 1, 1)]
void main() {
    output[0] = dot4add_i8packed(input[0], input[1], 10);
    output[1] = dot4add_u8packed(input[0], input[1], 10u);
}
