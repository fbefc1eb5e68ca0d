//! flags: -T cs_6_9
//! set input: 1..17
StructuredBuffer<int> input;
RWStructuredBuffer<int> output;
typedef vector<int, 6> int6;
int6 read(uint first) {
    int6 v;
    for (uint i = 0; i < 6; i++) v[i] = input[first + i];
    return v;
}
template <typename T, int N> void write(uint first, vector<T, N> v) {
    for (uint i = 0; i < N; i++) output[first + i] = v[i];
}

//! case operators work on each component
//! expect output: 9 18 29 42 57 74  -1 -2 -3 -4 -5 -6  0 0 0 1 1 1
[numthreads(1, 1, 1)] void main() {
    int6 a = read(0), b = read(6);
    write(0, a * b + 2);
    write(6, -a);
    write(12, a > 3);
}

//! case updates
//! expect output: 2 4 6 8 10 12  3 5 7 9 11 13  2 4 6 8 10 12
[numthreads(1, 1, 1)] void main() {
    int6 a = read(0);
    a += a;
    write(0, a++);
    write(6, a);
    write(12, --a);
}

//! case an operand is evaluated once
//! expect output: 2 3 4 5 6 7  1
static int calls = 0;
int next() { return ++calls; }
[numthreads(1, 1, 1)] void main() {
    write(0, read(0) + next());
    output[6] = calls;
}

//! case conversions repeat, cut and change the scalar
//! expect output: 1 1 1 1 1  1 2 3  0 1 1 2 2 3  1 2 3 9 8 7
[numthreads(1, 1, 1)] void main() {
    vector<int, 5> same = input[0];
    write(0, same);
    write(5, (int3)read(0));
    vector<float, 6> halves = read(0);
    write(8, int6(halves / 2));
    int6 listed = { (int3)read(0), 9, int2(8, 7) };
    write(14, listed);
}

//! case intrinsics
//! expect output: 2 2 3 4 5 5  217 1 0  7 8 9 4 5 6  24
[numthreads(1, 1, 1)] void main() {
    int6 a = read(0), b = read(6);
    write(0, clamp(a, 2, 5));
    output[6] = dot(a, b);
    output[7] = any(a == 6);
    output[8] = all(a < 6);
    write(9, select(a > 3, a, b));
    output[15] = sizeof(int6);
}

//! case in buffers
//! set rows: 0..12
//! set bytes: 0..12
//! expect output: 7 9 11 13 15 17
StructuredBuffer<int6> rows;
ByteAddressBuffer bytes;
[numthreads(1, 1, 1)] void main() { write(0, rows[1] + bytes.Load<int6>(4)); }

//! case lengths must agree
[numthreads(1, 1, 1)] void main() { write(0, read(0) + (vector<int, 7>)1); }
//~^ error: a long vector goes only with scalars and with vectors of its length

//! case no swizzles
[numthreads(1, 1, 1)] void main() { output[0] = read(0).x; }
//~^ error: vector<int, 6>

//! case an intrinsic that takes none
[numthreads(1, 1, 1)] void main() { output[0] = length((vector<float, 6>)read(0)); }
//~^ error: `length` does not take a long vector
