//! set input: 1000
//! expect output: 499500
//! lacks: OpLoopMerge
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;

[numthreads(1, 1, 1)]
void main() {
    uint sum = 0;
    [unroll] for (uint i = 0; i < 1024; i++) sum += i < input[0] ? i : 0;
    output[0] = sum;
}
