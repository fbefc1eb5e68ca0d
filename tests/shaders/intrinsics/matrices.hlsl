//! set x: 1 2 3 4 5 6
//! variant: -DT=int
//! variant: -DT=double
//! variant: -DT=uint64_t
#ifndef T
#define T float
#endif
StructuredBuffer<int> x;
RWStructuredBuffer<int> output;
static uint next;
template <int R, int C> matrix<T, R, C> make() {
    matrix<T, R, C> m;
    for (int i = 0; i < R * C; i++) m[i / C][i % C] = x[i];
    return m;
}
template <int R, int C> void put(matrix<T, R, C> m) {
    for (int i = 0; i < R * C; i++) output[next++] = int(m[i / C][i % C]);
}
template <int N> void put(vector<T, N> v) { put(matrix<T, 1, N>(v)); }

//! case products
//! expect output: 22 28 49 64 | 14 32 | 9 12 15 | 14 | 2 4 6 8 10 12 | 3 6 9
[numthreads(1, 1, 1)]
void main() {
    vector<T, 3> v = make<1, 3>()[0];
    put(mul(make<2, 3>(), make<3, 2>())); put(mul(make<2, 3>(), v)); put(mul(v.xy, make<2, 3>()));
    output[next++] = int(mul(v, v));
    put(mul(v.y, make<2, 3>())); put(mul(v, v.z));
}

//! case products-of-one-row-or-column
//! expect output: 1 2 3 2 4 6 | 14 | 22 28 | 14 32 | 2 4 6 | 2 4
[numthreads(1, 1, 1)]
void main() {
    put(mul(make<2, 1>(), make<1, 3>())); put(mul(make<1, 3>(), make<3, 1>()));
    put(mul(make<1, 3>(), make<3, 2>())); put(mul(make<2, 3>(), make<3, 1>()));
    vector<T, 1> two = x[1];
    put(mul(two, make<1, 3>())); put(mul(make<2, 1>(), two));
}

//! case the-longer-inner-dimension-is-cut
//! expect output: 7 10 | 5 14
[numthreads(1, 1, 1)]
void main() {
    vector<T, 2> v = make<1, 2>()[0];
    put(mul(v, make<3, 2>())); put(mul(make<2, 3>(), v));
}

//! case each-element
//! expect output: 1 4 2 5 3 6 | 2 2 3 4 5 5 | 2 6 12 20 30 42 | -2 | 1 0 1 1
[numthreads(1, 1, 1)]
void main() {
    matrix<T, 2, 3> m = make<2, 3>();
    put(transpose(m)); put(clamp(m, 2, 5)); put(mad(m, m, m));
    output[next++] = int(round(determinant(float2x2(make<2, 2>()))));
    put(matrix<T, 2, 2>(transpose(make<2, 2>() != 3)));
}
