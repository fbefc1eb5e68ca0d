// A loop that breaks, continues, doubles its counter, counts with a float or holds a loop is left for
// the driver to unroll.
//! set input: 1 2 3 4 5 6 7 8 9
//! expect output: 6 19 6 8 6
//! count 5: OpLoopMerge * Unroll
StructuredBuffer<int> input;
RWStructuredBuffer<int> output;

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (int i = 0; i < 8; i++) {
        if (input[i] == 4) break;
        output[0] += input[i];
    }
    [unroll] for (int j = 1; j < 16; j *= 2) output[1] += input[j];
    [unroll] for (int k = 0; k < 3; k++)
        for (int n = 0; n < input[k]; n++) output[2]++;
    [unroll] for (int m = 0; m < 4; m++) {
        if (m == 1) continue;
        output[3] += input[m];
    }
    [unroll] for (float f = 0.5; f < 3; f++) output[4] += input[int(f)];
}
