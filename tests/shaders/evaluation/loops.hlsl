// Loops, with every way to leave or repeat them.
#include "put.hlsli"

int next(int i) { put(-i); return i + 1; }

int find(int product) {
    for (int a = 2; a < 9; ++a)
        for (int b = a;; ++b) {
            if (a * b == product) return 10 * a + b;
            if (b == 8) break;
        }
    return -1;
}

[numthreads(1, 1, 1)]
void main() {
    for (int i = 1; i < n(4); i = next(i)) {
        if (i == 2) continue;
        put(i);
    }
    //! expect output: 1 -1 -2 3 -3
    int k = 0;
    do {
        if (k == 1) continue;
        put(k);
    } while (++k < n(2));
    put(k);
    //! expect output: 0 2
    do {
        if (n(1)) break;
        put(99);
    } while (false);
    while (int left = n(4) - k++) put(left);
    //! expect output: 2 1
    put2(int2(find(n(35)), find(n(11))));
    //! expect output: 57 -1
    int a = 0, b = 1;
    [unroll] for (int step = 0; step < 9; ++step) {
        int sum = a + b;
        a = b;
        b = sum;
        if (b > n(10)) break;
    }
    put2(int2(a, b));
    //! expect output: 8 13
}
