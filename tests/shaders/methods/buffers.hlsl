//! case structured
//! set input: 1 2 3 | 4 5 6
//! expect output: 2 12 5
struct S { uint a, b, c; };
StructuredBuffer<S> input;
RWStructuredBuffer<uint> output;

[numthreads(1, 1, 1)]
void main() {
    input.GetDimensions(output[0], output[1]);
    output[2] = input.Load(output.Load(0) - 1).b;
}

//! case counters
//! set stack: 10 20 30
//! set stack.counter: 3
//! set counted.counter: 5
//! expect queue: 30 20
//! expect queue.counter: 2
//! expect stack.counter: 1
//! expect counted: 5 6 6
//! expect counted.counter: 6
ConsumeStructuredBuffer<uint> stack;
AppendStructuredBuffer<uint> queue;
RWStructuredBuffer<uint> counted;

[numthreads(1, 1, 1)]
void main() {
    queue.Append(stack.Consume());
    queue.Append(stack.Consume());
    counted[0] = counted.IncrementCounter();
    counted[1] = counted.IncrementCounter();
    counted[2] = counted.DecrementCounter();
}

//! case words
//! set input: 1 2 3 4 5
//! expect output: 20 2 | 2 3 | 3 4 5 | 2 3 4 5 | 0x3fc00000 -1 1
ByteAddressBuffer input;
RWByteAddressBuffer output;

[numthreads(1, 1, 1)]
void main() {
    uint size, at = 4 * input.Load(0);
    input.GetDimensions(size);
    output.Store(0, size);
    output.Store(4, input.Load(at));
    output.Store2(8, input.Load2(at));
    output.Store3(16, input.Load3(at + 4));
    output.Store4(28, input.Load4(at));
    output.Store(44, 1.5);
    output.Store(48, -1);
    output.Store(52, input.Load<bool>(8));
}

//! case matrices-are-stored-by-column
//! set input: 1 2 3 4 5 6
//! expect output: 1 3 5 | 1 3 5 2 4 6
ByteAddressBuffer input;
RWByteAddressBuffer output;

[numthreads(1, 1, 1)]
void main() {
    int2x3 m = input.Load<int2x3>(0);
    output.Store(0, m[0]);
    output.Store(12, transpose(m));
}

//! case structs-follow-the-layout-rule
//! set input: 0..16
//! expect output: 0 1 2 3 4 5 6
//! flags: -fvk-use-scalar-layout
struct Inner { uint a; uint2 b; };
struct Outer { Inner inner[2]; uint last; };
ByteAddressBuffer input;
RWByteAddressBuffer output;

[numthreads(1, 1, 1)]
void main() { output.Store<uint[7]>(0, (uint[7])input.Load<Outer>(0)); }

//! case wide-values
//! set input: u32 9 | u64 0x100000002 | f64 1.5
//! expect output: u32 0 | u64 0x200000004 | f64 3
ByteAddressBuffer input;
RWByteAddressBuffer output;

[numthreads(1, 1, 1)]
void main() {
    output.Store(4, 2 * input.Load<uint64_t>(4));
    output.Store(12, 2 * input.Load<double>(12));
}

//! case halves-leave-their-neighbours
//! flags: -enable-16bit-types
//! set input: i16 -1 -2 -3 -4 -5 -6 -7 -8 | f16 0.5 1.5
//! set output: i16 7*20
//! expect output: i16 -1 -2 -3 -4 -5 -6 -7 -8 | 7 -2 -3 -4 | -1 -2 -3 7 | 7 f16 1.5 0.5 i16 7
ByteAddressBuffer input;
RWByteAddressBuffer output;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    output.Store(2 * i, input.Load<int16_t>(2 * i));
    if (i == 0) {
        output.Store(18 + i, input.Load<int16_t3>(2 + i));
        output.Store(24 + i, input.Load<int16_t3>(i));
        output.Store(34, input.Load<half2>(16).yx);
    }
}

//! case atomics
//! set data: 0 | 5 5 5 | 1.5 2.5 | 0 0
//! expect data: 8 | -3 0 6 | 3.5 4.5 | 1.5 2.5
RWByteAddressBuffer data;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    data.InterlockedAdd(0, 1);
    data.InterlockedMin(4, int(i) - 3);
    data.InterlockedMin(8, i - 3);
    if (i != 0) return;
    float2 old;
    data.InterlockedCompareStore(12, 5, 6);
    data.InterlockedExchangeFloat(16, 3.5, old.x);
    data.InterlockedCompareExchangeFloatBitwise(20, 2.5, 4.5, old.y);
    data.Store(24, old);
}

//! case a-status-says-mapped
//! set words: 7 8
//! set bytes: 9
//! expect output: 8 1 9 1
StructuredBuffer<uint> words;
ByteAddressBuffer bytes;
RWStructuredBuffer<uint> output;

[numthreads(1, 1, 1)]
void main() {
    uint first = 1, second = 0;
    output[0] = words.Load(first, first); //~ warning: always says that the memory is mapped
    output[1] = CheckAccessFullyMapped(first);
    output[2] = bytes.Load(second, second); //~ warning: always says
    output[3] = CheckAccessFullyMapped(second);
}

//! case a-texture-from-the-heap-of-samplers
//! validate
float4 main() : SV_Target {
    Texture2D plane = SamplerDescriptorHeap[3]; //~ warning: is not meant to hold a `Texture2D<float4>`
    return plane.Load(0);
}

//! case wrong-calls
//! message: did you mean `Load2`
ByteAddressBuffer bytes;
StructuredBuffer<uint> words;
AppendStructuredBuffer<uint> queue;

[numthreads(1, 1, 1)]
void main() {
    bytes.Store(0, 1); //~ error: `ByteAddressBuffer` has no method `Store`
    bytes.load2(0); //~ error: has no method `load2`
    bytes.Load<Texture2D>(0); //~ error: holds more than numbers
    bytes.Load2<uint>(0); //~ error: takes no template arguments
    words[uint2(0, 0)]; //~ error: is indexed by `uint`, not `uint2`
    queue[0]; //~ error: cannot be indexed
}
