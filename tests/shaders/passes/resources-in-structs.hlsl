// Structs that hold resources are chosen and indexed at run time like the resources themselves.
//! set many[0]: 100
//! set many[1]: 200
//! set input: 0 1
//! warnings: none
StructuredBuffer<int> many[2], input;
RWStructuredBuffer<int> output;

struct Layer {
    StructuredBuffer<int> source;
    int weights[2];
    int read(int at) { return source[0] + weights[at]; }
};
struct Outer { int bias; Layer layer; };

Layer make(int n) {
    Layer layer = { many[n], { 10 * n + 1, 10 * n + 2 } };
    return layer;
}

//! case constant_array
//! expect output: 211 102 12
[numthreads(1, 1, 1)]
void main() {
    const Layer layers[2] = { make(0), make(1) };
    output[0] = layers[input[1]].source[0] + layers[input[1]].weights[0];
    output[1] = layers[input[0]].read(input[1]);
    output[2] = layers[input[1]].weights[input[1]];
}

//! case written_array
//! expect output: 205 113 326
[numthreads(1, 1, 1)]
void main() {
    Outer all[2];
    for (int i = 0; i <= input[1]; i++) {
        all[i].layer = make(1 - i);
        all[i].bias = i;
    }
    all[input[0]].layer.weights[input[1]] = 5;
    all[input[1]].layer.weights[0] += 12;
    output[0] = all[0].layer.read(1);
    output[1] = all[input[1]].layer.read(0);
    for (int j = 0; j <= input[1]; j++) output[2] += all[j].layer.read(0) + 2 * all[j].bias;
}

//! case copied
//! expect output: 212
[numthreads(1, 1, 1)]
void main() {
    Layer layers[2] = { make(0), make(1) };
    Layer chosen = layers[input[0]];
    if (input[1]) chosen = layers[input[1]];
    output[0] = chosen.read(1);
}

//! case safe
//! flags: --safe
//! expect output: 0 0 101 0 7
[numthreads(1, 1, 1)]
void main() {
    Layer layers[2];
    layers[0] = make(0);
    output[0] = layers[1].weights[0];
    output[1] = layers[input[1]].weights[input[1]];
    output[2] = layers[input[0]].read(0);
    output[3] = layers[input[1] + 1].weights[0];
    layers[input[1] + 1].weights[0] = 9;
    output[4] = layers[0].weights[0] + 6;
}

//! case ambiguous
//! wgpu: refused
StructuredBuffer<int> other;

[numthreads(1, 1, 1)]
void main() {
    const Layer layers[2] = { make(0), { other, { 0, 0 } } };
    output[0] = layers[input[1]].source[0]; //~ error: cannot tell whether this buffer is `many` or `other`
}
