[numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<int> nothing;
    nothing[0] = 1; //~ error: this buffer is used before anything is assigned to it
}
