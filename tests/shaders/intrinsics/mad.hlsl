// The multiply-add is marked, and the product that feeds it is not.
//! count 1: NoContraction
//! set values: 2 3 4
//! expect values: 28 3 4
RWStructuredBuffer<float> values;

[numthreads(1, 1, 1)]
void main() { values[0] = mad(values[0] * values[1], values[2], values[2]); }
