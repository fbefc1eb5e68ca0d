// Values change their form at the boundary of a buffer.
//! variant: -fspv-target-env=vulkan1.0

//! case bools
//! set input: 7 0 0 5 0 0 0 9
//! expect output: 0 1 0 0 1 1 1 0
struct Flags { bool a; bool b[3]; bool4 c; };
StructuredBuffer<Flags> input;
RWStructuredBuffer<Flags> output;
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    Flags flags = input[0];
    flags.a = !flags.a;
    flags.b[i] = true;
    flags.b[i + 2] = false;
    flags.c = !flags.c;
    output[0] = flags;
}

//! case uniform_to_storage
//! set Constants: 1 _ _ _ 2 _ _ _ 3
//! expect output: 1 2 3
struct Weights { uint each[2]; uint total; };
cbuffer Constants { uint first[2]; uint4 rest; };
RWStructuredBuffer<Weights> output;
[numthreads(1, 1, 1)]
void main() {
    Weights weights = { first, rest.x };
    output[0] = weights;
}

//! case integer_matrices
//! set input: 1 2 3 4 | 1 2 3 4
//! expect output: 1 3 2 4 | 1 2 3 4 | 2 4 3 4
//! expect written: 1 8 3 9 | 1 3 2 4
struct Pair { column_major int2x2 columns; row_major int2x2 rows; };
StructuredBuffer<Pair> input;
RWStructuredBuffer<int4> output;
RWStructuredBuffer<Pair> written;
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    output[0] = int4(input[0].columns);
    output[1] = int4(input[0].rows);
    output[2] = int4(input[0].columns[i + 1], input[0].rows[i + 1]);
    written[0].columns = input[0].columns;
    written[0].columns[i + 1] = int2(8, 9);
    written[0].columns[i][i + 1] = 3;
    written[0].rows = input[0].columns;
}

//! case long_arrays_are_copied_by_a_loop
//! set input: 0..1000
//! expect output: 0 0 1*998
//! contains: OpLoopMerge
struct Mask { bool bits[1000]; };
StructuredBuffer<Mask> input;
RWStructuredBuffer<Mask> output;
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    Mask mask = input[0];
    mask.bits[i + 1] = false;
    output[0] = mask;
}

//! case selecting_structs
//! set input: 1 2 3 4
//! expect output: 3 4 1 2
struct Pair { uint a, b; };
StructuredBuffer<Pair> input;
RWStructuredBuffer<Pair> output;
[numthreads(2, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    Pair first = input[0], second = input[1], chosen = first;
    if (i == 0) chosen = second;
    output[i] = chosen;
}

//! case structs_are_built_in_the_form_of_the_buffer
//! expect output: 5 1 6 7 | 0 0 0 0 | 1 1 2 3
//! set output: 9*12
//! lacks: OpCopyLogical
struct Entry { uint key; bool used; uint values[2]; };
RWStructuredBuffer<Entry> output;
[numthreads(1, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
    Entry computed = { i + 5, i == 0, i + 6, i + 7 }, fixed = { 1, true, 2, 3 };
    output[0] = computed;
    output[1] = (Entry)0;
    output[2] = fixed;
}

//! case a_copied_bool_is_zero_or_one
//! set input: 4 0 7 9
//! expect output: 1 0 1 1 | 1 0 0 0
struct Flags { bool a; bool b[3]; };
StructuredBuffer<Flags> input;
RWStructuredBuffer<Flags> output;
[numthreads(1, 1, 1)]
void main() {
    output[0] = input[0];
    output[1].a = input[0].a;
}
