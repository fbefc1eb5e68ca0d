// A division of which nothing is read goes, and is not left with an undefined divisor.
//! set input: 8 2 4 5
//! expect output: 13
//! lacks: OpSDiv
StructuredBuffer<int4> input;
RWStructuredBuffer<int> output;

[numthreads(1, 1, 1)]
void main() {
    int4 v = input[0];
    int2 quotient = v.xx / int2(v.y + 1, v.z + 1);
    quotient.x = v.w;
    output[0] = (quotient + v.xy).x;
}
