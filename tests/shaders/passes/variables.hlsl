// Variables that are split, promoted, or indexed at run time.
//! set input: 0 1 2
//! expect output: 1 9 3 | 7 4 | 30 5 | 2 1 | 14 | 8 0
StructuredBuffer<int> input;
RWStructuredBuffer<int> output;

struct Inner { int values[3]; int2x2 grid; };
struct Outer { int tag; Inner inner[2]; };
static const int table[3] = { 10, 20, 30 };
static Outer state;
static int calls = 0;

void bump(inout Inner inner, int at) { inner.values[at] += ++calls; }

[numthreads(1, 1, 1)]
void main() {
    int zero = input[0], one = input[1], two = input[2];
    int3 v = int3(1, 2, 3);
    v[one] = 9;
    output[0] = v.x; output[1] = v.y; output[2] = v.z;

    int2x2 m = { 1, 2, 3, 4 };
    m[one][zero] = 7;
    output[3] = m._21; output[4] = m[one][one];

    int copy[3] = table;
    copy[zero] = 5;
    output[5] = table[two]; output[6] = copy[0];

    int a = 1, b = 2;
    for (int i = 0; i <= two; i++) { int t = a; a = b; b = t; }
    output[7] = a; output[8] = b;

    state = (Outer)4;
    for (int j = 0; j < 2 * two; j++) bump(state.inner[1], two);
    output[9] = state.inner[1].values[2];

    int big[1000];
    big[999] = 8;
    big[zero] = 0;
    output[10] = big[999]; output[11] = big[0];
}
