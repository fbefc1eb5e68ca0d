// Work on a struct follows its declaration, not the number of its leaves.
//! validate
RWStructuredBuffer<float> output;

#define TWICE(outer, inner) struct outer { inner a, b; };
#define TIMES_16(outer, inner) \
    TWICE(outer##2, inner) TWICE(outer##4, outer##2) TWICE(outer##8, outer##4) TWICE(outer, outer##8)
struct Leaf { Texture2D unused; float x; };
TIMES_16(A, Leaf) TIMES_16(B, A) TIMES_16(C, B) TIMES_16(D, C) TIMES_16(E, D) TIMES_16(F, E)
static F all;

void pass(F whole) {}

[numthreads(1, 1, 1)]
void main() {
    pass(all);
    output[0] = 1;
}
