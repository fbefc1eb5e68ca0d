// A resource that is assigned to starts as what the host binds.
//! set first: 1
//! set second: 2
StructuredBuffer<uint> first, second;
RWStructuredBuffer<uint> output;

//! case in_a_function
//! expect output: 1 2 2
void advance() { first = second; }
[numthreads(1, 1, 1)] void main() {
    output[0] = first[0];
    advance();
    output[1] = first[0];
    output[2] = second[0];
}

//! case never_reached
//! expect output: 3
void advance() { first = second; }
static const uint sum = first[0] + second[0];
[numthreads(1, 1, 1)] void main() { output[0] = sum; }

//! case written_through
//! expect output: 0
//! expect spare: 3
RWStructuredBuffer<uint> spare;
[numthreads(1, 1, 1)] void main() {
    output[0] = 0;
    output = spare;
    output[0] = first[0] + second[0];
}
