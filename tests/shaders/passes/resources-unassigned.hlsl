//! set output: 5
//! expect output: 0
RWStructuredBuffer<int> output;

[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<int> nothing;
    nothing[1] = 1; //~ warning: this buffer is used before anything is assigned to it
    output[0] = nothing[0];
}
