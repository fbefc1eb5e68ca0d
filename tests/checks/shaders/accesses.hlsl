// Each case runs once in a compute, a vertex and a pixel shader. `zero` is 0, but only at run time.
//! flags: --checked -DIN_STAGE
//! draw: 3
RWStructuredBuffer<int> output : register(u9);
[[vk::push_constant]] struct { int zero; } constants;
static const int zero = constants.zero;
static uint next;
void put(int value) { output[next++] = value; }
void test();

#if defined(IN_COMPUTE)
[numthreads(1, 1, 1)] void main() { test(); }
#elif defined(IN_PIXEL)
float4 main() : SV_Target { test(); return 0; }
#else
float4 main(uint vertex : SV_VertexID) : SV_Position { if (vertex == 0) test(); return 0; }
#endif

//! case structured-buffers
//! set data: 1 2 3
//! expect data: 1 2 14
//! expect output: 3 0 0 0
RWStructuredBuffer<int> data : register(u0);
void test() {
    int old = 7;
    put(data[zero + 2]);
    put(data[zero + 3]); //> read of data[3], but the buffer holds 3 elements (set 0, binding 300; THREAD)
    put(data.Load(zero - 1)); //> read of data[-1], but the buffer holds 3 elements (set 0, binding 300; THREAD)
    data[zero + 2] = 4;
    data[zero + 3] = 5; //> write to data[3], but the buffer holds 3 elements (set 0, binding 300; THREAD)
    InterlockedAdd(data[zero + 2], 10);
    InterlockedAdd(data[zero + 3], 10, old); //> atomic operation on data[3], but the buffer holds 3 elements (set 0, binding 300; THREAD)
    put(old);
}

//! case byte-address-buffers
//! set data: 1 2 3
//! expect data: 1 2 8
//! expect output: 3 0
RWByteAddressBuffer data : register(u0);
void test() {
    uint2 pair = data.Load2(zero + 8); //> read of data at byte 12, but the buffer holds 12 bytes (set 0, binding 300; THREAD)
    put(pair.x); put(pair.y);
    data.Store2(zero + 8, uint2(8, 9)); //> write to data at byte 12, but the buffer holds 12 bytes (set 0, binding 300; THREAD)
}

//! case append-buffers
//! set queue: 1 2
//! set queue.counter: 1
//! expect queue: 1 5
AppendStructuredBuffer<int> queue : register(u0);
void test() {
    queue.Append(5);
    queue.Append(6); //> write to queue[2], but the buffer holds 2 elements (set 0, binding 300; THREAD)
}

//! case arrays-and-matrices-in-buffers
//! set data: 1..13
//! expect data: 1 2 3 4 5 6 7 8 9 10 11 12
//! expect output: 2 0 7 0
struct S { int a[2]; row_major int2x2 m; };
RWStructuredBuffer<S> data : register(u0);
void test() {
    put(data[0].a[zero + 1]);
    put(data[0].a[zero + 2]); //> read of data[0].a[2], but the array holds 2 elements (set 0, binding 300; THREAD)
    put(data[1].a[zero]);
    put(data[0].m[zero + 2].x); //> read of data[0].m[2], but the matrix has 2 rows (set 0, binding 300; THREAD)
    data[0].m[1][zero + 2] = 0; //> write to data[0].m[1][2], but the vector has 2 components (set 0, binding 300; THREAD)
}

//! case uniform-buffers-that-are-too-small
//! set Rows: 1..13
//! set Columns: 1..13
// Both buffers are said to hold 36 bytes.
//! set $DescriptorTable: 2 3 6 | 1 0 36 | 1 0 36
//! expect output: 9 0 9 0 0
struct Holder { column_major int2x2 m; };
cbuffer Rows : register(b0) { int4 first; row_major int2x2 rows; }
cbuffer Columns : register(b1) { int4 pad; Holder holders[1]; }
void test() {
    put(rows[zero + 1][0]);
    put(rows[zero + 1][1]); //> read of Rows at bytes 36 to 39, but the buffer holds 36 bytes (set 0, binding 0; THREAD)
    put(holders[zero].m[0][1]);
    put(holders[zero].m[1][1]); //> read of Columns at bytes 36 to 39, but the buffer holds 36 bytes (set 0, binding 1; THREAD)
    put(holders[zero + 1].m[0][0]); //> read of holders[1], but the array holds 1 element (set 0, binding 1; THREAD)
}

//! case images
//! texture image: 2x2 r32i
//! set image: 1 2 3 4
//! expect image: 1 2 3 15
//! expect output: 4 0
RWTexture2D<int> image : register(u0);
void test() {
    put(image[zero + int2(1, 1)]);
    put(image[zero + int2(2, 0)]); //> read of image[2,0], but the image's size is 2x2 (set 0, binding 300; THREAD)
    image[zero + int2(1, 1)] = 5;
    image[zero + int2(0, -1)] = 6; //> write to image[0,-1], but the image's size is 2x2 (set 0, binding 300; THREAD)
    InterlockedAdd(image[zero + int2(1, 1)], 10);
    InterlockedAdd(image[zero + int2(0, 2)], 10); //> atomic operation on image[0,2], but the image's size is 2x2 (set 0, binding 300; THREAD)
}

//! case levels-layers-samples-and-texel-buffers
//! texture plane: 2x2 mips 2 layers 2 r32i
//! set plane: 1..11
//! set samples: 5 5 5 5
//! texture texels: r32i
//! set texels: 1 2
//! expect output: 10 0 0 0 0 | 5 0 | 2 0
Texture2DArray<int> plane : register(t0);
Texture2DMS<float4> samples : register(t1);
Buffer<int> texels : register(t2);
void test() {
    put(plane.Load(zero + int4(0, 0, 1, 1)));
    put(plane.Load(zero + int4(0, 0, 0, 2))); //> read of plane at level 2, but the image has 2 levels (set 0, binding 100; THREAD)
    put(plane.Load(zero + int4(1, 0, 0, 1))); //> read of plane[1,0,0], but the image's size is 1x1x2 (set 0, binding 100; THREAD)
    put(plane[zero + int3(0, 0, 2)]); //> read of plane[0,0,2], but the image's size is 2x2x2 (set 0, binding 100; THREAD)
    put(plane.Load(zero, int2(0, 2))); //> read of plane[0,2,0], but the image's size is 2x2x2 (set 0, binding 100; THREAD)
    put(samples.Load(0, zero + 3).x);
    put(samples.Load(0, zero + 4).x); //> read of samples at sample 4, but the image has 4 samples (set 0, binding 101; THREAD)
    put(texels[zero + 1]);
    put(texels[zero + 2]); //> read of texels[2], but the buffer holds 2 elements (set 0, binding 102; THREAD)
}

//! case arrays-of-descriptors
//! set buffers[1]: 7
//! set planes[1]: 8 8 8 8
//! expect buffers[1]: 7
//! expect output: 7 0 0 8 0
RWStructuredBuffer<int> buffers[2] : register(u0);
Texture2D planes[2] : register(t0);
SamplerState nearest;
void test() {
    put(buffers[zero + 1][0]);
    put(buffers[zero + 1][1]); //> read of buffers[1][1], but the buffer holds 1 element (set 0, binding 300; THREAD)
    put(buffers[zero + 2][0]); //> read of buffers[2], but the array holds 2 descriptors (set 0, binding 300; THREAD)
    buffers[zero + 2][0] = 1; //> write to buffers[2], but the array holds 2 descriptors (set 0, binding 300; THREAD)
    put(planes[zero + 1].SampleLevel(nearest, 0, 0).x);
    put(planes[zero + 2].SampleLevel(nearest, 0, 0).x); //> read of planes[2], but the array holds 2 descriptors (set 0, binding 100; THREAD)
}

//! case unbounded-and-unwritten-descriptors
//! set buffers[1]: 6
//! set buffers[2]: 7
// Of three descriptors, the second is said not to be written.
//! set $DescriptorTable: 1 2 | 3 0 -1 0 -1
//! expect output: 7 0 0
[[vk::binding(0, 1)]] StructuredBuffer<int> buffers[];
void test() {
    put(buffers[zero + 2][0]);
    put(buffers[zero + 1][0]); //> read of buffers[1], but that descriptor is not written (set 1, binding 0; THREAD)
    put(buffers[zero + 3][0]); //> read of buffers[3], but the array holds 3 descriptors (set 1, binding 0; THREAD)
}

//! case variables
//! expect output: 3 0 0 | 1 2 4 9 | 0 0 | 0
static const int table[2] = { 1, 2 };
int third(int values[3], int i) { return values[i]; } //> read of values[5], but the array holds 3 elements (THREAD)
void test() {
    int local[3] = { 1, 2, 3 }, after = 9;
    int2 pair = 5;
    int2x3 m = 6;
    put(local[zero + 2]);
    put(local[zero + 3]); //> read of local[3], but the array holds 3 elements (THREAD)
    put(table[zero + 2]); //> read of table[2], but the array holds 2 elements (THREAD)
    local[zero + 2] = 4;
    local[zero + 3] = 5; //> write to local[3], but the array holds 3 elements (THREAD)
    put(local[0]); put(local[1]); put(local[2]); put(after);
    put(pair[zero + 2]); //> read of pair[2], but the vector has 2 components (THREAD)
    put(m[zero + 2].x); //> read of m[2], but the matrix has 2 rows (THREAD)
    put(third(local, 5));
}

//! case indices-that-the-compiler-knows
//! expect output: 1 3 3
static const int table[2] = { 1, 2 };
void test() {
    int five = 5, sum = 0;
    int3 triple = zero + 1;
    put(table[five] + 1); //> read of table[5], but the array holds 2 elements (THREAD)
    put(triple[five] * 2 + 3); //> read of triple[5], but the vector has 3 components (THREAD)
    [unroll] for (int i = 0; i <= 2; i++) sum += table[i]; //> read of table[2], but the array holds 2 elements (THREAD)
    put(sum);
}

//! case methods-of-elements
//! expect output: 2 0 1 2
struct Counter { int count; int add() { count++; return count; } };
void test() {
    Counter counters[2] = { 1, 1 };
    put(counters[zero + 1].add());
    put(counters[zero + 2].add()); //> use of counters[2], but the array holds 2 elements (THREAD)
    put(counters[0].count); put(counters[1].count);
}

//! case printing-and-asserting
//! expect output: 0
void test() {
    put(zero);
    assert(zero == 0);
    assert(zero > 1); //> assert(zero > 1) failed (THREAD)
    printf("%d, %v2f and %lx\n", zero - 1, float2(0.5, zero), uint64_t(zero + 1) << 32); //> -1, 0.500000, 0.000000 and 100000000 (THREAD)
}
