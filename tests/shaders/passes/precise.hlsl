// The product and sum that feed the precise variable are marked, through a call and a loop.
//! count 2: NoContraction
//! set input: 2 3
//! expect output: 12 18
StructuredBuffer<float> input;
RWStructuredBuffer<float> output;

float step(float sum) { return sum + input[0] * input[1]; }

[numthreads(1, 1, 1)]
void main() {
    float sum = 0;
    for (int i = 0; i < input[0]; i++) sum = step(sum);
    precise float kept = sum;
    output[0] = kept;
    output[1] = input[1] * input[1] + 9;
}
