// What is evaluated, how often and in which order.
#include "put.hlsli"

int said(int x) { put(x); return n(x); }
int difference(int a, int b) { return a - b; }

[numthreads(1, 1, 1)]
void main() {
    put(said(1) - said(2) * said(3));
    //! expect output: 1 2 3 -5
    put(difference(said(4), said(6)));
    //! expect output: 4 6 -2
    int list[2] = { 0, 0 };
    list[said(1)] += said(7);
    put(list[1]);
    //! expect output: 7 1 7
    put(said(0) && said(8));
    put(said(2) || said(8));
    put(said(0) || said(8));
    //! expect output: 0 0 | 2 1 | 0 8 1
    put(said(0) ? said(1) : said(2));
    put(select(said(0), said(1), said(2)));
    //! expect output: 0 2 2 | 0 1 2 2
    put((said(5), said(6)));
    (void)said(9);
    n(1) ? put(3) : put(4);
    //! expect output: 5 6 6 | 9 | 3
    int zero = n(0);
    put(zero != 0 ? 10 / zero : 20);
    //! expect output: 20
}
