// The result of an assignment or a prefix step is its target, and can be written.
#include "put.hlsli"

void twice(inout int x) { x *= 2; }
static int calls;
int numbered(int x = ++calls) { return x; }

[numthreads(1, 1, 1)]
void main() {
    int a = n(1), list[2] = { 3, 4 }, i = n(0);
    ++++a;
    (a += 2) *= 3;
    put(a);
    //! expect output: 15
    twice(++list[i++]);
    put3(int3(list, i));
    //! expect output: 8 4 1
    put3(int3(numbered(), numbered(7), numbered()));
    //! expect output: 1 7 2
}
