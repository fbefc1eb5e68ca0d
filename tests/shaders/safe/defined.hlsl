//! flags: --safe -enable-16bit-types
RWStructuredBuffer<int> output;
static uint next;
void put(int value) { output[next++] = value; }

//! case division
//! set x: 7 0 -2147483648 -1
//! expect output: -1 -1 -1 -1 | -2147483648 0 | -7 -1 | 65535 -1 | -1
StructuredBuffer<int> x;
[numthreads(1, 1, 1)]
void main() {
    put(x[0] / x[1]); put(x[0] % x[1]); put(uint(x[0]) / x[1]); put(uint(x[0]) % x[1]);
    put(x[2] / x[3]); put(x[2] % x[3]);
    int2 pair = x[0] / int2(x[3], x[1]);
    put(pair.x); put(pair.y);
    put(uint16_t(x[0]) / uint16_t(x[1])); put(int((int64_t(x[0]) / x[1]) >> 32));
    int zero = 0;
    put(3 / zero);
}

//! case floats-saturate
//! set x: nan 1e30 -1e30 2147483520 -0.5 inf
//! expect output: 0 0 0 0 | 0x7fffffff -1 32767 0x7fffffff | 0x80000000 0 -32768 0x80000000
//! expect output: 2147483520 2147483520 32767 0 | 0 0 0 0 | 0x7fffffff -1 32767 0x7fffffff
StructuredBuffer<float> x;
[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 6; i++) {
        put(int(x[i])); put(uint(x[i])); put(int16_t(half(x[i]))); put(int(int64_t(double(x[i])) >> 32));
    }
}

//! case variables-start-as-zero
//! set output: 9*8
//! expect output: 0*8
//! dispatch: 2 1 1
struct S { int a; float2 b[3]; };
groupshared S shared_[5][7];
static int global;
void forget(out int never) {}
[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
    int local, array[4], given;
    S s;
    forget(given);
    put(local); put(array[i]); put(s.b[i].y); put(global); put(given);
    for (int round = 0; round < 2; round++) {
        int again;
        put(again);
        again = 1;
    }
    put(shared_[4][4 + i].a);
    GroupMemoryBarrierWithGroupSync();
    shared_[4][4 + i].a = 1;
}

//! case accesses
//! set data: 1 2
//! expect data: 1 2
//! expect output: 0 0 0 0
//! lacks: Binding 999
RWStructuredBuffer<int> data;
Texture2D<int> planes[2];
[numthreads(1, 1, 1)]
void main() {
    int two = data[1], local[2] = { 5, 6 };
    data[two] = 3;
    local[two] = 7;
    put(data[two]); put(local[two]); put(planes[two][uint2(0, 0)]); put(planes[0][uint2(two, 0)]);
}

//! case a-proven-check-costs-nothing
//! validate
//! count 2: OpULessThan
//! count 1: OpArrayLength
[numthreads(16, 4, 1)]
void main(uint i : SV_GroupIndex, uint2 id : SV_GroupThreadID, uint far : SV_DispatchThreadID) {
    int table[64], sum = 0;
    [loop] for (int k = 0; k < 64; k++) table[k] = k * far;
    sum += table[i] + table[4 * id.x + id.y] + table[far % 64] + table[far & 63] + table[far >> 26];
    sum += table[min(far, 63)] + table[clamp(sum, 0, 63)];
    if (far < 64) sum += table[far];
    uint count, stride;
    output.GetDimensions(count, stride);
    if (far < count) output[far] = sum;
}

//! case what-only-looks-proven-is-checked
//! set x: -1 0x7fffffff
//! expect output: 0 0 3 0 0
StructuredBuffer<int> x;
[numthreads(1, 1, 1)]
void main() {
    int before[4] = { 9, 9, 9, 9 }, table[4] = { 1, 2, 3, 4 }, negative = x[0], sum = 0, turns = 0;
    before[x[1] & 1] = 8;
    if (negative < 4) put(table[negative]);
    put(table[negative % 4]);
    [loop] for (int down = 1; down < 4 && turns++ < 4; down--) sum += table[down];
    put(sum);
    [loop] for (int up = 3; up < 4; up += x[1]) if (up < 0) { put(table[up]); break; }
    put(table[(x[1] & 3) + 1] * before[x[1] & 3]);
}

//! case a-maximum-with-nan-is-the-other-operand
//! set x: nan
//! expect output: 0
//! contains: NClamp
StructuredBuffer<float> x;
[numthreads(1, 1, 1)] void main() { put(uint(max(frac(x[0]), -5.0))); }
