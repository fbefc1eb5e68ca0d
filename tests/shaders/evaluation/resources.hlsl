// Resources in locals, statics, structs, arrays, parameters and results.
#include "put.hlsli"

//! set a: 1 2
//! set b: 3 4
StructuredBuffer<float> a, b;
RWStructuredBuffer<float> other;
static StructuredBuffer<float> chosen = b;

struct View {
    StructuredBuffer<float> items;
    int offset;
    float at(int i) { return items[offset + i]; }
};
static View current;

View view(StructuredBuffer<float> items, int offset) { View made = { items, offset }; return made; }
void choose(out StructuredBuffer<float> result, bool first) { if (first) result = a; else result = b; }
void store(RWStructuredBuffer<float> target, float x) { target[0] = x; }

[numthreads(1, 1, 1)]
void main() {
    put(chosen[1]);
    chosen = a;
    put(chosen[1]);
    //! expect output: 4 2
    View views[2] = { view(a, n(1)), view(b, 0) };
    [unroll] for (int i = 0; i < 2; ++i) put(views[i].at(0));
    //! expect output: 2 3
    current = views[1];
    for (int step = 0; step < n(2); ++step) {
        put(current.at(0));
        ++current.offset;
    }
    //! expect output: 3 4
    StructuredBuffer<float> local;
    choose(local, false);
    store(other, local[0]);
    //! expect other: 3
}
