//! flags: --wgpu
StructuredBuffer<int> input;
RWStructuredBuffer<int> output;

//! case names_and_lines
//! set input: 3
//! expect output: 6 9
//! contains: particle.mass = doubled; // text.hlsl:13
//! contains: struct Particle {
struct Particle { int mass; }; groupshared Particle particle;
[numthreads(1, 1, 1)] void main() {
    int doubled = 2 * input[0];
    particle.mass = doubled;
    output[0] = particle.mass;
    output[1] = doubled + input[0];
}

//! case names_that_wgsl_reserves
//! set input: 2
//! expect output: 4 6 8 10
//! contains: fn step_1(
struct vec3 { int loop, fn; }; groupshared vec3 array;
[numthreads(1, 1, 1)] void step() {
    int textureLoad = 2 * input[0], __x = 3 * input[0], größe = 4 * input[0];
    array.fn = 5 * input[0];
    output[0] = textureLoad; output[1] = __x; output[2] = größe; output[3] = array.fn;
}

//! case comparisons_are_no_template
//! set input: 1 2 3
//! expect output: 1 1
[numthreads(1, 1, 1)] void main() {
    int a = input[0], b = input[1], c = input[2];
    int2 both = bool2(a < b, c > a);
    output[0] = both[a - 1];
    output[1] = both[a];
}

//! case a_load_is_not_moved_past_a_store
//! set output: 1 2
//! expect output: 2 1
[numthreads(1, 1, 1)] void main() { int pair[2] = { output[0], output[1] }; output[0] = pair[1]; output[1] = pair[0]; }

//! case variables_of_a_loop_change_at_once
//! set input: 5
//! expect output: 5 8 2
[numthreads(1, 1, 1)] void main() {
    int a = 0, b = 1, p = 1, q = 2;
    for (int i = 0; i < input[0]; i++) { int sum = a + b; a = b; b = sum; int t = p; p = q; q = t; }
    output[0] = a; output[1] = b; output[2] = p;
}

//! case a_continuing_block_has_no_let
//! set input: 6
//! expect output: 7
//! contains: continuing {
[numthreads(1, 1, 1)] void main() {
    for (int i = 0, before = 0; i < input[0]; before = i++) {
        if (i % 3 == 0) { output[1] = i; continue; }
        if (i == 1) { output[2] = i; continue; }
        output[0] += before * (i > 2);
    }
}

//! case nothing_fails_ahead
//! set input: 0
//! set DIVISOR: 0
//! expect output: 7
[[vk::constant_id(70000)]] const int DIVISOR = 2;
static const int table[2] = { 1, 2 };
[numthreads(1, 1, 1)] void main() {
    output[0] = 7;
    if (DIVISOR != 0) output[0] = 10 / DIVISOR + table[DIVISOR - 1];
    if (input[0]) output[0] = input[1] / 0 + int(smoothstep(1, 1, input[0]));
}

//! case a_wide_constant_is_two_overrides
//! set WIDE: 0x300000004
//! expect output: 4 3
[[vk::constant_id(1)]] const uint64_t WIDE = 1;
[numthreads(1, 1, 1)] void main() { output[0] = int(WIDE); output[1] = int(WIDE >> 32); }

//! case a_table_too_long_for_one_constructor
//! set input: 2046 2047 2559
//! expect output: 6 7 7
#define X8 0, 1, 2, 3, 4, 5, 6, 7
#define X64 X8, X8, X8, X8, X8, X8, X8, X8
#define X512 X64, X64, X64, X64, X64, X64, X64, X64
static const int table[] = { X512, X512, X512, X512, X512 };
[numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = table[input[i]]; }

//! case floats_become_16_bit_integers
//! flags: -enable-16bit-types
//! set input: -7
//! expect output: -3
[numthreads(1, 1, 1)] void main() { output[0] = int16_t(input[0] * 0.5); }

//! case nesting_has_a_limit
#define IF4 if (input[0]) if (input[1]) { output[0]++; if (input[2]) { output[1]++; if (input[3]) { output[2]++; if (input[4]) { output[3]++;
#define IF16 IF4 IF4 IF4 IF4
#define END16 }}}} }}}} }}}} }}}}
[numthreads(1, 1, 1)] void main() { IF16 IF16 IF16 IF16 IF16 IF16 IF16 IF16 END16 END16 END16 END16 END16 END16 END16 END16 } //~ error: nested this deeply

//! case a_member_with_two_columns_keeps_what_is_stored
//! set input: 1 2 3 4
//! expect output: 3 -2 22 3 7
struct Held { float2x2 square; float3x2 tall; }; groupshared Held held[2];
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
    held[i].square = float2x2(input[0], input[1], input[2], input[3]);
    held[i].tall = mul(float3x2(1, 0, 0, 1, 1, 1), held[i].square);
    GroupMemoryBarrierWithGroupSync();
    output[0] = held[i].square[1].x;
    output[1] = determinant(held[i].square);
    output[2] = mul(held[i].square, held[i].square)[1].y;
    output[3] = transpose(held[i].tall)[0].y;
    output[4] = mul(held[i].tall, float2(1, 1)).y;
}
