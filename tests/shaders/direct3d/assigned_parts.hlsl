// A part of an assignment's result is what was stored, even where the store does nothing.
//! set pairs: 5 6
//! expect output: -1 8 7
RWStructuredBuffer<int2> pairs;
RWStructuredBuffer<int> output;

[numthreads(1, 1, 1)]
void main() {
    int outside = pairs[0].x;
    output[0] = (--pairs[outside].yx).y;
    output[1] = (pairs[outside] = int2(7, 8))[1];
    output[2] = (pairs[0] += 1).y;
}
