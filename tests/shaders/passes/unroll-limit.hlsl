RWStructuredBuffer<uint> output;

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < 100000000; i++) output[0] += i; //~ error: the limit is 16384 iterations
}
