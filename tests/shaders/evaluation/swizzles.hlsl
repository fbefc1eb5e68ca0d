// Swizzles as the targets of every kind of write.
#include "put.hlsli"

void rotate(inout int3 v) { v = v.yzx; }
void halves(float x, out float2 both) { both = float2(x, x / 2); }

[numthreads(1, 1, 1)]
void main() {
    int4 v = int4(n(1), 2, 3, 4);
    v.wzyx = v;
    put4(v);
    //! expect output: 4 3 2 1
    v.zxw.yz = int2(7, 8);
    put4(v);
    //! expect output: 7 3 2 8
    v.wy[n(1)] += 10;
    put2(v.xz++);
    put4(v);
    //! expect output: 7 2 | 8 13 3 8
    rotate(v.zyx);
    put4(v);
    //! expect output: 3 8 13 8
    halves(n(7), v.wx);
    put4(v);
    //! expect output: 3 8 13 7
    int s = n(2);
    s.x += 1;
    put3(s.xxx);
    //! expect output: 3 3 3
    int2 rows[2] = { 1, 2, 3, 4 };
    int i = n(0);
    --rows[i++].yx;
    put3(int3(i, rows[0]));
    //! expect output: 1 0 1
}
