// What only a whole entry point shows to be wrong.
RWStructuredBuffer<float> output;
float declared(float x);
float never_called(float x);

void drop() {
    discard; //~ error: only a pixel shader can discard
}

void call() {
    output[0] = declared(1); //~ error: `declared` is called, but never defined
}

[numthreads(1, 1, 1)]
void main() {
    drop();
    call();
}
