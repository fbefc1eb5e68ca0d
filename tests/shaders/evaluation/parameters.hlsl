// `out` and `inout` parameters are copies, written back from left to right.
#include "put.hlsli"

static int global;
RWStructuredBuffer<int> cells;

void both(inout int a, inout int b) { a += 1; b += 10; put2(int2(a, b)); }
int peek_global(inout int x) { x += 5; return global; }
int forward(inout int x) { return peek_global(x); }
int peek_cell(inout int x) { x += 5; return cells[0]; }
int own_copy(int list[2]) { list[0] = 9; return list[0] + list[1]; }
void halve(inout float x) { x /= 2; }
void make(out int list[2], int x) { list[0] = x; list[1] = -x; }

[numthreads(1, 1, 1)]
void main() {
    int x = n(1);
    both(x, x);
    put(x);
    //! expect output: 2 11 11
    global = n(1);
    put(forward(global));
    put(global);
    //! expect output: 1 6
    cells[0] = 2;
    put(peek_cell(cells[0]));
    put(cells[0]);
    //! expect output: 2 7
    int list[2];
    make(list, n(3));
    put(own_copy(list));
    put(list[0]);
    //! expect output: 6 3
    int i = n(0);
    halve(list[i++]);
    put3(int3(list, i));
    //! expect output: 1 -3 1
}
